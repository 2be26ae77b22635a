/* Part of <perfreport/plugin.h>. */
#ifndef PERFREPORT_PATTERN_H
#define PERFREPORT_PATTERN_H

#include "source.h"

#endif
