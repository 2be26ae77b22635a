/* What to take from each kind of run. */
#ifndef COMPARE_RECIPES_H
#define COMPARE_RECIPES_H

#include <perfreport/kit.h>

typedef enum Summary { SUMMARY_MEAN, SUMMARY_SUM, SUMMARY_MAX } Summary;

typedef struct FigureRecipe {
    const char *column; /* NULL ends a list */
    const char *label;
    Summary summary;
    PrBetter better; /* PR_BETTER_NEITHER leaves the figure out of the verdict */
} FigureRecipe;

typedef struct Recipe {
    const char *plugin;
    const char *kind; /* "a GPU log" */
    const char *line_table;
    const char *line_columns; /* between blanks; NULL for every column of numbers */
    const char *line_part;    /* a text column whose values each get lines of their own, or NULL */
    const char *figure_table;
    const FigureRecipe *figures; /* NULL for the mean of each line */
    const char *weight;          /* the column that weights means, or NULL */
    /* The table has a row for each measurement, with `metric`, `value`, `unit` and `better`. */
    bool is_long;
    const char *const *options; /* for the plugin, as pr_read_with takes them */
} Recipe;

/* A plugin without a recipe of its own gets one for its first table, which has no name. */
const Recipe *recipe_for(const char *plugin);

#endif
