/* What a result says about its circumstances, such as its host, driver or image. */
#ifndef HFBENCH_FIELDS_H
#define HFBENCH_FIELDS_H

#include <perfreport/kit.h>

/* A run's fields are one interned text, so that the many runs that are alike share them. */
typedef struct Field {
    PrText name; /* "driver", or "environment.driver" */
    PrText value;
} Field;

/* The members of `object`, and of objects in it, that are no results and no secrets. */
const char *fields_read(const PrJson *object);
/* Removes the first field from *rest. False if none is left. */
bool fields_next(PrText *rest, Field *field);
/* Empty if there is no such field. */
PrText fields_value(const char *fields, PrText name);
/* Interned, or NULL. */
const char *fields_host(const char *fields);

#endif
