/* Giving each entity, such as a GPU, one colour throughout a report. */
#ifndef REPORT_COMPOSE_PALETTE_H
#define REPORT_COMPOSE_PALETTE_H

#include "document/chart.h"

#include <perfreport/basics.h>

/* Start from all zeros. */
typedef struct Palette {
    PrDict *entities;
    size_t *colors;
} Palette;

/* The palette's colour of that name; PR_NOT_FOUND if it has none, with the names in `error`. */
size_t palette_find(PrText name, PrError *error);
/* Gives an entity this colour from now on. */
void palette_choose(Palette *palette, PrText entity, size_t color);
/* An entity keeps its colour unless another in the same chart has it too. */
void palette_color_chart(Palette *palette, Chart *chart);
void palette_release(Palette *palette);

#endif
