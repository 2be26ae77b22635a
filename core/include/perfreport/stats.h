/* Part of <perfreport/plugin.h>. */
#ifndef PERFREPORT_STATS_H
#define PERFREPORT_STATS_H

#include "source.h"

#endif
