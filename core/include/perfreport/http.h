/* Part of <perfreport/plugin.h>. */
#ifndef PERFREPORT_HTTP_H
#define PERFREPORT_HTTP_H

#include "source.h"

#endif
