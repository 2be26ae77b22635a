/* The table of calls that every plugin is handed. */
#ifndef HOST_SERVICES_H
#define HOST_SERVICES_H

#include <perfreport/plugin.h>

extern const PrHost HOST_SERVICES;

#endif
