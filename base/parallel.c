#include "base/parallel.h"

#include "base/extremes.h"
#include "base/host.h"

static void *work(void *context)
{
    struct parallel *parallel = context;
    for (size_t i = parallel->next++; i < parallel->count; i = parallel->next++) {
        parallel->do_job(parallel->context, i);
    }
    return NULL;
}

/* If a thread cannot be started, the others do its share. */
void parallel_start(struct parallel *parallel, void (*do_job)(void *context, size_t index),
                    void *context, size_t count)
{
    *parallel = (struct parallel){.do_job = do_job, .context = context, .count = count};
    int64_t wanted = smaller(smaller(count, host_processor_count()) - 1, PARALLEL_THREAD_LIMIT);
    while (parallel->thread_count < wanted &&
           pthread_create(&parallel->threads[parallel->thread_count], NULL, work, parallel) == 0) {
        parallel->thread_count++;
    }
}

void parallel_finish(struct parallel *parallel)
{
    work(parallel);
    while (parallel->thread_count > 0) {
        pthread_join(parallel->threads[--parallel->thread_count], NULL);
    }
}
