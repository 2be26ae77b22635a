/* Parallel work with results in input order. */
#ifndef BASE_WORKERS_H
#define BASE_WORKERS_H

#include <perfreport/basics.h>

enum { WORKERS_MAX = 256 };

/* 0 follows the CPUs this process may use. Call before any work starts. */
void workers_set_count(size_t count);
size_t workers_count(void);
/* For a thread that others will have to wait for. While it is urgent, they use one worker fewer. */
void workers_set_urgent(bool urgent);

/* The contract is that of PrWorkersApi.run. */
bool workers_run(size_t count, PrStep work, PrStep deliver, void *context, PrError *error);

/* The same on up to `threads` threads whatever -j is, for steps that mostly wait. */
bool workers_overlap(size_t threads, size_t count, PrStep work, PrStep deliver, void *context,
                     PrError *error);

/* For a few large items of unequal size, each of which may use all the workers itself. */
bool workers_run_large(size_t count, PrStep work, void *context, PrError *error);

typedef enum WorkTaken { WORK_TAKEN, WORK_NONE_LEFT, WORK_FAILED } WorkTaken;

/* Fetches item number `item` into the worker's scratch space. Called in order, one at a time. */
typedef WorkTaken (*WorkTake)(void *context, size_t item, size_t worker, PrError *error);

/* Like workers_run, when the number of items is found out by taking them. */
bool workers_stream(WorkTake take, PrStep work, PrStep deliver, void *context, PrError *error);

#endif
