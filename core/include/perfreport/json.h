/* Part of <perfreport/plugin.h>. */
#ifndef PERFREPORT_JSON_H
#define PERFREPORT_JSON_H

#include "source.h"

#endif
