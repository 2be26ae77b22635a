/* Part of <perfreport/plugin.h>. */
#ifndef PERFREPORT_INPUT_H
#define PERFREPORT_INPUT_H

#include "source.h"

#endif
