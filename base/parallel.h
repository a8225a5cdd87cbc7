/* Jobs that do not depend on each other, shared among the host's cores. */
#ifndef TWIN8_BASE_PARALLEL_H
#define TWIN8_BASE_PARALLEL_H

#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

enum { PARALLEL_THREAD_LIMIT = 15 };

/* All zeros has no jobs. */
struct parallel {
    void (*do_job)(void *context, size_t index);
    void *context;
    size_t count;
    atomic_size_t next;
    pthread_t threads[PARALLEL_THREAD_LIMIT];
    int thread_count;
};

/* Begins `count` jobs on the other cores, and returns. The struct must not move until the finish.
 */
void parallel_start(struct parallel *parallel, void (*do_job)(void *context, size_t index),
                    void *context, size_t count);

/* Joins in, and returns when every job is done. */
void parallel_finish(struct parallel *parallel);

#endif
