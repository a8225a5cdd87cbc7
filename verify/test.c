#include "verify/test.h"

#include "verify/expect_clues.h"
#include "verify/history.h"
#include "verify/report.h"

#include <inttypes.h>
#include <stdlib.h>

/* Below this lie an Acorn machine's stack and vectors, and so data that was assembled from 0. */
enum { FIRST_LOADABLE_ADDRESS = 0x400 };

static bool holds_address(const struct program_file *file, uint16_t address)
{
    return (uint16_t)(address - file->load) < file->length;
}

/* `booted` may be NULL. */
static void load_around(const struct program_file *file, const struct program_file *booted,
                        struct machine *machine)
{
    uint16_t load = file->load;
    for (size_t i = 0; i < file->length && load + i <= UINT16_MAX; i++) {
        if (!booted || !holds_address(booted, load + i)) {
            machine->ops->poke(machine, load + i, file->bytes[i]);
        }
    }
}

/* The program would load its other files itself. None may replace the one that booted. */
static void load_other_files(const struct program *program, struct machine *machine)
{
    const struct program_file *booted = NULL;
    VECTOR_EACH (file, program->files) {
        if (file->is_saved && (uint16_t)file->exec == machine->pc) {
            booted = file;
        }
    }
    VECTOR_EACH (file, program->files) {
        if (file->is_saved && (uint16_t)file->load >= FIRST_LOADABLE_ADDRESS) {
            load_around(file, booted, machine);
        }
    }
}

static void make_pokes(const struct program *program, struct machine *machine)
{
    VECTOR_EACH (poke, program->pokes) {
        for (size_t i = 0; i < poke->length; i++) {
            machine->ops->poke(machine, poke->address + i, poke->bytes[i]);
        }
    }
}

/* Takes a machine to the start of the test in hand. */
static void prepare(void *context, struct machine *machine)
{
    const struct tester *tester = context;
    const struct test *test = tester->test;
    machine->ops->copy(machine, tester->boot.machine);
    for (size_t i = 0; i < test->piece_count; i++) {
        const struct test_bytes *piece = &test->pieces[i];
        for (uint32_t j = 0; j < piece->length; j++) {
            machine->ops->poke(machine, piece->address + j, piece->bytes[j]);
        }
    }
    machine->ops->jump(machine, test->start);
}

bool tester_start(struct tester *tester, const struct machine_config *config,
                  const struct program *program, struct gallery *gallery,
                  struct diagnostics *diagnostics)
{
    struct run *boot = &tester->boot;
    if (!run_start(boot, config, program, diagnostics)) {
        return false;
    }
    while (boot->phase == RUN_BOOTING && run_advance(boot)) {
    }
    if (!report_check(boot, diagnostics)) {
        return false;
    }
    load_other_files(program, boot->machine);
    make_pokes(program, boot->machine);
    tester->timeline = (struct timeline){
        .config = config,
        .now = replay_open_now(&boot->timeline),
        .prepare = prepare,
        .context = tester,
    };
    tester->machine = tester->timeline.now.machine;
    tester->machine->breakpoints = boot->machine->breakpoints;
    tester->checker = checker_create(&boot->map, &tester->timeline, gallery);
    if (tester->wants_coverage) {
        tally_start(&tester->coverage, &boot->map);
        tester->machine->observer =
            (struct machine_observer){.context = &tester->coverage, .step = tally_step};
    }
    return true;
}

/* The first of the test's bytes that the machine does not hold, or NO_ADDRESS. */
static int32_t find_missing_byte(const struct machine *machine, const struct test *test)
{
    for (size_t i = 0; i < test->piece_count; i++) {
        const struct test_bytes *piece = &test->pieces[i];
        for (uint32_t j = 0; j < piece->length; j++) {
            if (machine->ops->peek(machine, piece->address + j) != piece->bytes[j]) {
                return piece->address + j;
            }
        }
    }
    return NO_ADDRESS;
}

static bool fail(struct failure *failure, place_t place, const char *cause)
{
    failure->place = place;
    buffer_add_text(&failure->cause, cause);
    return false;
}

static bool check_placing(const struct machine *machine, const struct test *test,
                          struct failure *failure)
{
    bool starts_in_ram = machine->ops->ram_offset(machine, test->start) >= 0;
    int32_t address = starts_in_ram ? find_missing_byte(machine, test) : test->start;
    if (address == NO_ADDRESS) {
        return true;
    }
    buffer_printf(&failure->cause, "&%04X is not RAM at entry, ", address);
    return fail(failure, test->place, "so the test cannot stand there");
}

static bool check_ending(const struct tester *tester, const struct test *test,
                         struct failure *failure)
{
    const struct expectation *unreached = checker_first_unreached(tester->checker);
    if (unreached) {
        return fail(failure, unreached->place, "the test ended without reaching this");
    }
    return test->expectation_count > 0 || fail(failure, test->place, "this test has no EXPECT");
}

static bool fail_at_stop(const struct tester *tester, const struct test *test,
                         enum machine_stop stop, struct failure *failure)
{
    if (stop == STOP_TIME) {
        buffer_printf(&failure->cause, "after %" PRIu64 " cycles ", tester->cycle_limit);
        return fail(failure, test->place, "the test has not ended; --cycles sets the limit");
    }
    return fail(failure, test->place,
                stop == STOP_FAULT ? tester->machine->fault
                                   : "the test returned, or reset the machine, before its ENDTEST");
}

static bool run_to_end(struct tester *tester, const struct test *test, struct failure *failure)
{
    struct machine *machine = tester->machine;
    uint64_t limit = machine->cycle + tester->cycle_limit;
    for (;;) {
        /* One more, so that a test may end on the limit itself. */
        enum machine_stop stop = machine->ops->run(machine, limit + 1, NEVER);
        if (stop != STOP_BREAKPOINT) {
            return fail_at_stop(tester, test, stop, failure);
        }
        enum checker_news news = checker_arrive(tester->checker);
        if (news != CHECKER_QUIET) {
            return news == CHECKER_AT_END_OF_TEST && check_ending(tester, test, failure);
        }
    }
}

/* The program as it is during the test. Only its lists of lines and symbols are its own. */
static struct program join_test(const struct program *program, const struct test *test,
                                const struct machine *at_start)
{
    struct program joined = *program;
    joined.lines = (__typeof__(joined.lines)){0};
    joined.symbols = (__typeof__(joined.symbols)){0};
    VECTOR_EACH (line, program->lines) {
        *VECTOR_ADD(joined.lines) = *line;
    }
    for (size_t i = 0; i < test->line_count; i++) {
        struct program_line *line = VECTOR_ADD(joined.lines);
        *line = test->lines[i];
        line->offset = at_start->ops->ram_offset(at_start, line->offset);
    }
    VECTOR_EACH (symbol, program->symbols) {
        *VECTOR_ADD(joined.symbols) = *symbol;
    }
    *VECTOR_ADD(joined.symbols) = (struct program_symbol){
        .name = "TEST",
        .value = test->start,
        .is_label = true,
        .is_global = true,
        .offset = at_start->ops->ram_offset(at_start, test->start),
    };
    return joined;
}

/* Only code counts: a test's data is there to be written. */
static void note_overwriting(const struct machine *machine, const struct test *test,
                             struct buffer *out)
{
    for (size_t i = 0; i < test->line_count; i++) {
        const struct program_line *line = &test->lines[i];
        if (line->is_instruction &&
            machine->ops->peek(machine, line->address) != line->first_byte) {
            buffer_printf(out,
                          "the test's own code at &%04X has been overwritten or paged out; "
                          "TEST \"name\", address puts it elsewhere\n",
                          line->address);
            return;
        }
    }
}

static void add_history(const struct timeline *timeline, struct log_origin origin,
                        struct buffer *out)
{
    const struct machine *machine = timeline->now.machine;
    buffer_add_text(out, "stopped at ");
    source_map_add_address(origin.map, location_now(machine, machine->pc), out);
    buffer_printf(out, " after %" PRIu64 " cycles, with ", machine->cycle - origin.cycle);
    trace_add_registers(machine, out);
    buffer_add_byte(out, '\n');
    history_write(timeline, origin, out);
}

static void write_report(const struct tester *tester, const struct test *test,
                         struct failure *failure, struct test_result *result)
{
    const struct timeline *timeline = &tester->timeline;
    struct moment start = replay_open(timeline, 0);
    struct program program = join_test(tester->boot.map.program, test, start.machine);
    struct source_map map = {.program = &program};
    struct log_origin origin = {NULL, &map, start.machine->cycle, start.machine->frame};

    struct position position = sources_position(&program.sources, failure->place);
    buffer_printf(&result->cause, "%s:%" PRIu32 ": %s", position.path, position.line,
                  buffer_text(&failure->cause));
    clues_add(failure, timeline, origin);
    clues_add_text(position, &result->report);
    buffer_printf(&result->report, "\n%s", buffer_text(&failure->explanation.text));
    if (failure->place == test->place && result->cycles > 0) {
        note_overwriting(tester->machine, test, &result->report);
    }
    add_history(timeline, origin, &result->report);

    source_map_free(&map);
    free(program.lines.items);
    free(program.symbols.items);
    replay_close(&start);
}

void tester_run(struct tester *tester, const struct test *test, struct test_result *result)
{
    struct machine *machine = tester->machine;
    tester->test = test;
    prepare(tester, machine);
    checker_start(tester->checker, test);
    struct failure *failure = checker_failure(tester->checker);
    uint64_t start = machine->cycle;
    result->has_passed = check_placing(machine, test, failure) && run_to_end(tester, test, failure);
    result->cycles = machine->cycle - start;
    tally_pause(&tester->coverage, machine->cycle);
    if (!result->has_passed) {
        write_report(tester, test, failure, result);
    }
}

void tester_free(struct tester *tester)
{
    timeline_free(&tester->timeline);
    checker_free(tester->checker);
    tally_free(&tester->coverage);
    run_free(&tester->boot);
    *tester = (struct tester){.cycle_limit = tester->cycle_limit,
                              .wants_coverage = tester->wants_coverage};
}

void test_result_free(struct test_result *result)
{
    buffer_free(&result->cause);
    buffer_free(&result->report);
}
