/* One task that runs beside the caller's own work. */
#ifndef BASE_BACKGROUND_H
#define BASE_BACKGROUND_H

typedef struct Background Background;

/* Without a thread to spare, the task is done before this returns. */
Background *background_start(void (*task)(void *context), void *context);
/* Returns once the task is done. Any other thread may call, any number of times. */
void background_await(Background *background);
/* Awaits it first. Accepts NULL. */
void background_destroy(Background *background);

#endif
