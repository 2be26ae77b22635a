/* How busy the GPUs were, which two playbooks ask. */
#ifndef PLAYBOOK_UTILIZATION_H
#define PLAYBOOK_UTILIZATION_H

#include "playbook/check.h"

/* A MIG slice repeats its card, so slices count only where no whole card reports. */
#define UTILIZATION_SIGNALS                                                                      \
    {"gpu_utilization",       NULL,                                                              \
     "GPU utilization",       "DCGM_FI_DEV_GPU_UTIL DCGM_FI_DEV_GPU_UTIL_RATIO utilization_gpu", \
     .avoiding = "GPU_I_ID=", .unit = "%",                                                       \
     .threshold = 70,         .grain = BY_GPU},                                                  \
    {                                                                                            \
        "engine_activity", NULL, "GPU engine activity",                                          \
            "DCGM_FI_PROF_GR_ENGINE_ACTIVE DCGM_FI_PROF_GR_ENGINE_UTIL_RATIO",                   \
            .avoiding = "GPU_I_ID=", .unit = "%", .grain = BY_GPU                                \
    }

/* The mean of the GPUs in percent, supported if it is under the threshold. */
Figure utilization_figure(const Comparison *comparison);

#endif
