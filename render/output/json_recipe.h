/* What the JSON report holds so that its figures can be made again and compared. */
#ifndef RENDER_OUTPUT_JSON_RECIPE_H
#define RENDER_OUTPUT_JSON_RECIPE_H

#include "document/document.h"

#include <perfreport/kit.h>

/* Puts "recipe" and "charts", unless the recipe is empty. */
void json_recipe_put(PrJsonWriter *writer, const Document *document);

#endif
