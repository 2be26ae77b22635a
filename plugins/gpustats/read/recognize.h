/* What kind of file this is, from its start. */
#ifndef GPUSTATS_READ_RECOGNIZE_H
#define GPUSTATS_READ_RECOGNIZE_H

#include "layout.h"

#define LOGGING_COMMAND                                                                           \
    "nvidia-smi --format=csv,nounits -l 5 --query-gpu=timestamp,index,uuid,name,utilization.gpu," \
    "utilization.memory,memory.used,memory.total,temperature.gpu,clocks.sm,power.draw,"           \
    "clocks_throttle_reasons.active"

typedef enum Content {
    CONTENT_UNKNOWN,
    CONTENT_LOG,
    CONTENT_NO_HEADER,
    CONTENT_PROCESSES,  /* nvidia-smi pmon */
    CONTENT_SCREEN,     /* the table that nvidia-smi draws for people */
    CONTENT_ROCM_SCREEN /* and that of rocm-smi */
} Content;

typedef struct Recognition {
    Content content;
    PrClaim claim;
    char separator;
    int64_t line; /* of the header, or of the first sample without one */
    PrText text;  /* that line */
} Recognition;

Recognition recognize(PrText head);

#endif
