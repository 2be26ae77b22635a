#include "compare/recipes.h"

static const FigureRecipe GPU_FIGURES[] = {
    {"duration", "Duration", SUMMARY_MAX, PR_BETTER_LOWER},
    {"utilization_mean", "GPU utilization", SUMMARY_MEAN, PR_BETTER_HIGHER},
    {"idle_share", "Time idle", SUMMARY_MEAN, PR_BETTER_NEITHER},
    {"gpu_hours", "GPU-hours", SUMMARY_SUM, PR_BETTER_NEITHER},
    {"thermal_share", "Time slowed by heat", SUMMARY_MEAN, PR_BETTER_LOWER},
    {"temperature_peak", "Peak temperature", SUMMARY_MAX, PR_BETTER_NEITHER},
    {"memory_peak", "Peak memory", SUMMARY_MAX, PR_BETTER_NEITHER},
    {"power_mean", "Mean power of a GPU", SUMMARY_MEAN, PR_BETTER_NEITHER},
    {"energy", "Energy", SUMMARY_SUM, PR_BETTER_NEITHER},
    {0},
};

static const FigureRecipe TRACE_FIGURES[] = {
    {"runtime", "Runtime", SUMMARY_SUM, PR_BETTER_LOWER},
    {"io_time", "I/O time", SUMMARY_SUM, PR_BETTER_LOWER},
    {"bandwidth", "Bandwidth", SUMMARY_MEAN, PR_BETTER_HIGHER},
    {"read_time", "Time reading", SUMMARY_SUM, PR_BETTER_NEITHER},
    {"write_time", "Time writing", SUMMARY_SUM, PR_BETTER_NEITHER},
    {"meta_time", "Time in metadata", SUMMARY_SUM, PR_BETTER_NEITHER},
    {"bytes_read", "Bytes read", SUMMARY_SUM, PR_BETTER_NEITHER},
    {"bytes_written", "Bytes written", SUMMARY_SUM, PR_BETTER_NEITHER},
    {"ops", "I/O operations", SUMMARY_SUM, PR_BETTER_NEITHER},
    {"files", "Files", SUMMARY_SUM, PR_BETTER_NEITHER},
    {"processes", "Processes", SUMMARY_SUM, PR_BETTER_NEITHER},
    {0},
};

static const char *const ALL_DAYS[] = {"days", "0", NULL};

static const Recipe RECIPES[] = {
    {"gpustats", "a GPU log", "samples",
     "utilization_gpu memory_used power_draw temperature_gpu clocks_sm", NULL, "gpus", GPU_FIGURES,
     .weight = "duration"},
    {"iotrace", "an I/O trace", "bandwidth", "read write", "layer", "summary",
     .figures = TRACE_FIGURES},
    {"hfbench", "a benchmark result", "records", .is_long = true, .options = ALL_DAYS},
    {"table", "a table", .line_table = "rows"},
    {"parquet", "a table", .line_table = "rows"},
};

const Recipe *recipe_for(const char *plugin)
{
    static const Recipe ANY = {0};
    for (size_t i = 0; i < PR_COUNT(RECIPES); i++) {
        if (strcmp(RECIPES[i].plugin, plugin) == 0) {
            return &RECIPES[i];
        }
    }
    return &ANY;
}
