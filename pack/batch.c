#include "pack/batch.h"

#include "base/parallel.h"

static void pack_one(void *context, size_t index)
{
    struct pack_job *job = (struct pack_job *)context + index;
    job->packed = pack_bytes(job->format, job->bytes, job->length);
}

void pack_batch(struct pack_job *jobs, size_t count)
{
    struct parallel parallel;
    parallel_start(&parallel, pack_one, jobs, count);
    parallel_finish(&parallel);
}
