/* A plugin's file. */
#ifndef HOST_LIBRARY_H
#define HOST_LIBRARY_H

#include <perfreport/plugin.h>

/* Fails if every user could replace the file, and so run code as whoever runs perfreport. */
bool library_check_rights(const char *path, PrError *error);

/* Loads it into this process for good, and validates its descriptor. NULL on failure. */
const PrPlugin *library_open(const char *path, const char *name, PrError *error);

#endif
