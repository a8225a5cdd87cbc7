#include "verify/tests/test_rig.h"

#include "verify/tests/page_in.h"

#include <stdlib.h>

static bool poke(struct test_rig *rig, const struct action *action, const struct operands *operands)
{
    struct run *run = &rig->run;
    int32_t physical;
    if (!places_find(&run->map.blocks, operands->anchor, &physical)) {
        buffer_printf(&run->failure.cause, "'%s' " PLACE_IS_NOWHERE, operands->label);
        return false;
    }
    if (physical < 0) {
        buffer_printf(&run->failure.cause, "&%04X is not RAM, so POKE cannot write there",
                      anchor_address(operands->anchor));
        return false;
    }
    uint8_t value = operands->numbers[1];
    struct edit edit = {.kind = EDIT_RAM, .at = physical, .place = action->place};
    timeline_store(&run->timeline, edit, &value, 1);
    return true;
}

/* The test's own bytes stay at their address, whatever comes to be paged in there. */
static bool page_in_under_test(struct test_rig *rig, const struct operands *operands)
{
    struct test_code *code = &rig->code;
    const struct machine *machine = rig->run.machine;
    int32_t old_start = machine->ops->physical(machine, code->test->start);
    if (code->test->is_booted) {
        test_code_save_cpu(code);
    }
    if (!page_in(&rig->run, operands->anchor, operands->label, code->test->is_booted)) {
        return false;
    }
    if (!test_code_is_stored(code) ||
        machine->ops->physical(machine, code->test->start) == old_start) {
        return true;
    }
    test_code_remove(code);
    return test_code_store(code, EDIT_LOAD);
}

bool test_rig_act(struct test_rig *rig, const struct action *action,
                  const struct operands *operands)
{
    struct run *run = &rig->run;
    switch (action->kind) {
    case ACTION_POKE:
        return poke(rig, action, operands);
    case ACTION_PAGE_IN:
        return page_in_under_test(rig, operands);
    case ACTION_MOUSE:
        timeline_edit(&run->timeline, (struct edit){.kind = EDIT_MOUSE,
                                                    .at = (int32_t)operands->numbers[0],
                                                    .up = (int32_t)operands->numbers[1]});
        return true;
    default:
        inputs_set_key(&run->inputs, &run->timeline, keys_find(run->machine->target, action->text),
                       action->kind == ACTION_PRESS);
        return true;
    }
}

static bool act(void *rig, const struct action *action, const struct operands *operands)
{
    return test_rig_act(rig, action, operands);
}

static void reach(void *context, const struct action *action)
{
    const struct test_rig *rig = context;
    rig->options.reach(rig->options.context, action);
}

/* Patches change the blocks, so each rig has its own. */
static struct program copy_program(const struct test_rig *rig)
{
    const struct rig_options *options = &rig->options;
    const struct program *original = options->origin->map.program;
    if (options->only_test) {
        return test_memory_join(original, options->only_test, &rig->paging_at_entry);
    }
    struct program program = *original;
    program.blocks = (__typeof__(program.blocks)){0};
    VECTOR_COPY(program.blocks, original->blocks);
    return program;
}

struct test_rig *test_rig_create(struct rig_options options)
{
    struct test_rig *rig = memory_alloc(sizeof *rig);
    rig->options = options;
    rig->paging_at_entry = paging_now(options.origin->machine);
    rig->program = copy_program(rig);
    rig->memory.program = &rig->program;
    rig->code.run = &rig->run;

    /* The origin has been started from the same config, so this cannot fail. */
    struct diagnostics repeated = {0};
    run_start(&rig->run, options.origin->timeline.config, &rig->program, &repeated);
    diag_free(&repeated);
    rig->run.plan = (struct run_plan){.frame_limit = NEVER, .cycle_limit = NEVER};
    run_sanitize(&rig->run, options.origin->checks);
    run_check_expects(&rig->run, (struct checker_host){.gallery = options.gallery,
                                                       .shown = sink_into(&rig->shown),
                                                       .act = act,
                                                       .reach = options.reach ? reach : NULL,
                                                       .context = rig});
    if (options.is_for_booted_tests) {
        checker_watch_for_booted_tests(rig->run.checker);
        test_code_start(&rig->code);
    }
    return rig;
}

static void forget_test(struct test_rig *rig)
{
    test_memory_unpatch(&rig->memory);
    test_code_restart(&rig->code, NULL);
    rig->shown.length = 0;
    rig->is_at_breakpoint = false;
}

/* These are the edits that come before a test's first moment. */
static bool set_up(struct test_rig *rig, const struct test *test)
{
    struct run *run = &rig->run;
    int32_t address = test_memory_patch(&rig->memory, test, rig->options.origin, &run->timeline);
    if (address != NO_ADDRESS) {
        buffer_printf(
            &run->failure.cause,
            "&%04X is not RAM at entry, and no file holds it, so the test cannot put bytes there",
            address);
        return false;
    }
    test_code_restart(&rig->code, test);
    if (test->is_booted) {
        return true;
    }
    if (!test_code_store(&rig->code, EDIT_RAM)) {
        return false;
    }
    timeline_edit(&run->timeline, (struct edit){.kind = EDIT_JUMP, .address = test->start});
    return true;
}

static void restart_sanitizer(struct test_rig *rig)
{
    struct sanitizer *sanitizer = rig->run.sanitizer;
    if (sanitizer && rig->has_started_from_origin) {
        sanitizer_revert(sanitizer, rig->options.origin->sanitizer);
    } else if (sanitizer) {
        sanitizer_copy(sanitizer, rig->options.origin->sanitizer);
    }
    rig->has_started_from_origin = true;
}

static void add_test(struct test_rig *rig, const struct test *test)
{
    checker_add_test(rig->run.checker, test);
    if (rig->run.sanitizer) {
        sanitizer_add_lines(rig->run.sanitizer, test->lines, test->line_count);
    }
}

bool test_rig_restart(struct test_rig *rig, const struct test *test)
{
    struct run *run = &rig->run;
    const struct run *origin = rig->options.origin;
    forget_test(rig);
    failure_clear(&run->failure);
    timeline_restart(&run->timeline, origin->machine);
    restart_sanitizer(rig);
    run->breakpoints.test_paging = rig->paging_at_entry;
    bool is_ready = !test || set_up(rig, test);
    timeline_end_setup(&run->timeline);
    block_tracker_copy(&run->map.blocks, &origin->map.blocks);
    run_enter(run);
    if (!is_ready) {
        run->failure.place = test->place;
        return false;
    }
    if (test) {
        add_test(rig, test);
    }
    checker_begin(run->checker);
    return true;
}

void test_rig_copy(struct test_rig *rig, const struct test_rig *from)
{
    forget_test(rig);
    run_copy(&rig->run, &from->run);
    rig->has_started_from_origin = false;
    rig->is_at_breakpoint = from->is_at_breakpoint;
}

void test_rig_adopt(struct test_rig *rig, const struct test *test)
{
    if (!rig->code.test) {
        test_code_restart(&rig->code, test);
        add_test(rig, test);
    }
}

bool test_rig_advance(struct test_rig *rig)
{
    bool goes_on = run_advance(&rig->run);
    if (rig->options.follow) {
        rig->options.follow(rig->options.context, &rig->run);
    }
    return goes_on;
}

void test_rig_free(struct test_rig *rig)
{
    if (!rig) {
        return;
    }
    test_memory_free(&rig->memory);
    test_code_free(&rig->code);
    run_free(&rig->run);
    if (rig->options.only_test) {
        test_memory_free_joined(&rig->program);
    } else {
        free(rig->program.blocks.items);
    }
    buffer_free(&rig->shown);
    free(rig);
}
