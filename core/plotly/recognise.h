/* Telling a Plotly figure from other JSON and HTML. */
#ifndef PLOTLY_RECOGNISE_H
#define PLOTLY_RECOGNISE_H

#include <stdbool.h>

/* Only plain files named .json, .html or .htm are looked at. */
bool fig_file_is_figure(const char *path);

#endif
