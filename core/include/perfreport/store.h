/* Part of <perfreport/plugin.h>. */
#ifndef PERFREPORT_STORE_H
#define PERFREPORT_STORE_H

#include "source.h"

#endif
