#include "verify/tests/test.h"

#include "verify/reports/report.h"
#include "verify/tests/test_keys.h"

#include <stdlib.h>

void tester_choose(struct tester *tester, const struct test *test)
{
    *VECTOR_ADD(tester->tests) = test;
}

bool tester_has_tests(const struct tester *tester, bool are_booted)
{
    VECTOR_EACH (test, tester->tests) {
        if ((*test)->is_booted == are_booted) {
            return true;
        }
    }
    return false;
}

static void free_origin(struct test_origin *origin)
{
    run_free(&origin->run);
    disk_image_free(&origin->disk);
    *origin = (struct test_origin){0};
}

bool tester_boot(struct tester *tester, bool are_booted, const struct machine_config *config,
                 struct diagnostics *diagnostics)
{
    struct test_origin *origin = &tester->origins[are_booted];
    struct run *run = &origin->run;
    free_origin(origin);
    origin->config = *config;
    if (are_booted) {
        disk_image_copy(&origin->disk, config->disk);
        origin->config.disk = &origin->disk;
    }
    if (!run_start(run, &origin->config, tester->program, diagnostics)) {
        return false;
    }
    run_sanitize(run, tester->options->checks);
    run_reach_entry(run);
    if (!report_check(run, diagnostics)) {
        return false;
    }
    if (!are_booted) {
        test_memory_load_files(run);
    }
    if (test_keys_use_mouse(tester->program->checks, config->target)) {
        run->machine->ops->move_mouse(run->machine, 0, 0);
    }
    if (!are_booted) {
        /* Each test then jumps to its start. */
        run->machine->ops->skip_frame(run->machine);
        machine_report_cpu_edit(run->machine, CPU_CHANGED);
    }
    return true;
}

void tester_free(struct tester *tester)
{
    for (size_t i = 0; i < COUNT_OF(tester->origins); i++) {
        free_origin(&tester->origins[i]);
    }
    tally_free(&tester->coverage);
    free(tester->is_reached);
    free(tester->tests.items);
}
