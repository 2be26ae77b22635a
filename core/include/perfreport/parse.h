/* Part of <perfreport/plugin.h>. */
#ifndef PERFREPORT_PARSE_H
#define PERFREPORT_PARSE_H

#include "source.h"

#endif
