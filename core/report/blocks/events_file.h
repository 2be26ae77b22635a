/* The CSV file of an [events] section: a time and a text on each row, under an optional header. */
#ifndef REPORT_BLOCKS_EVENTS_FILE_H
#define REPORT_BLOCKS_EVENTS_FILE_H

#include "config/options.h"
#include "document/document.h"

/* Start with `zone`, and release `items` with free(). */
typedef struct EventList {
    const PrZone *zone;
    Event *items;
    size_t count;
} EventList;

/* Fails past the limit. */
bool events_add(EventList *list, PrTime time, const char *text, PrError *error);

/* Those that the options `time` and `text` name; else the time column, and the likeliest text. */
bool events_choose_columns(const Schema *schema, const Options *options, size_t *time, size_t *text,
                           PrError *error);

/* Any row that cannot be read is an error. */
bool events_read_file(EventList *list, const char *path, const Options *options, PrError *error);

#endif
