/* Part of <perfreport/plugin.h>. */
#ifndef PERFREPORT_CSV_H
#define PERFREPORT_CSV_H

#include "source.h"

#endif
