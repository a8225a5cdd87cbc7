/*
 * An EXPECT that has a label after it shares that label's address, so arriving there is not enough.
 * Each instruction that leads through the EXPECT has a breakpoint too, and issues a ticket which
 * the arrival uses up. A ticket holds the stack's level, so it waits out calls and interrupts.
 *
 * No loop is slowed unless it passes through: those breakpoints wait for the heading that leads to
 * the EXPECT, and its own sleeps while there is no ticket.
 */
#include "verify/expect.h"

#include "verify/code.h"
#include "verify/expect_cpu.h"
#include "verify/expect_triggers.h"

#include <stdlib.h>

/* In the order in which they must act at one address. */
enum purpose { START_STOPWATCH, CHECK, END_TEST, LEAD_ON, LEAD_BY_JUMP };

/* The most that one instruction adds to the stack. */
enum { PUSH_SIZE = 2 };

struct expectation_state {
    VECTOR(int32_t) tickets; /* each is the lowest stack level at which it counts */
    bool is_reached;
    size_t trigger; /* that checks it */
};

struct checker {
    const struct checks *checks;
    const struct timeline *timeline;
    struct machine *machine;
    struct gallery *gallery;
    struct triggers triggers;
    size_t program_trigger_count;
    VECTOR(struct expectation_state) expectations;
    VECTOR(size_t) program_expectations;

    const struct test *test;
    struct state state;
    struct failure failure;
};

/* The lines of the program, or of a test. */
struct lines {
    const struct program_line *items;
    size_t count;
    bool is_in_test;
};

static struct trigger trigger_at(const struct checker *checker, enum purpose purpose,
                                 size_t subject, struct anchor anchor)
{
    static const unsigned headings[] = {
        [START_STOPWATCH] = HEADING_ANY,
        [CHECK] = HEADING_ANY,
        [END_TEST] = HEADING_ANY,
        [LEAD_ON] = HEADING_ON,
        [LEAD_BY_JUMP] = HEADING_TO_OPERAND,
    };
    const struct machine *machine = checker->machine;
    return (struct trigger){
        .purpose = purpose,
        .subject = subject,
        .address = anchor.address,
        .headings = headings[purpose],
        .ram_offset = anchor.is_in_test ? machine->ops->ram_offset(machine, anchor.offset)
                                        : (int32_t)anchor.offset,
    };
}

static size_t add_trigger_with_lines(struct checker *checker, struct trigger trigger,
                                     struct lines lines, size_t first)
{
    if (!lines.is_in_test && first < lines.count) {
        trigger.lines = lines.items + first;
        trigger.line_count = lines.count - first;
    }
    return triggers_add(&checker->triggers, trigger);
}

static void add_line_trigger(struct checker *checker, enum purpose purpose, size_t subject,
                             struct lines lines, size_t index)
{
    const struct program_line *line = &lines.items[index];
    struct anchor anchor = {line->address, line->offset, lines.is_in_test};
    struct trigger trigger = trigger_at(checker, purpose, subject, anchor);
    trigger.may_be_patched = true;
    add_trigger_with_lines(checker, trigger, lines, index);
}

static bool ends_at(const struct program_line *line, uint32_t offset)
{
    return line->offset + line->length == offset;
}

static bool is_call(const struct checker *checker, const struct program_line *line)
{
    const uint8_t bytes[LONGEST_INSTRUCTION] = {line->first_byte};
    enum instruction_set set = code_instruction_set(checker->machine);
    return line->is_instruction && instruction_decode(set, bytes, 0).flow == FLOW_CALL;
}

/* Watches the line before the EXPECT, or a call whose arguments fill the lines between. */
static void add_lead_in(struct checker *checker, size_t index, struct lines lines)
{
    const struct expectation *expectation = &checker->checks->expectations.items[index];
    if (expectation->lines_before == 0) {
        return;
    }
    size_t last = expectation->lines_before - 1;
    if (!ends_at(&lines.items[last], expectation->anchor.offset)) {
        return;
    }
    size_t call = last;
    while (call > 0 && !lines.items[call].is_instruction &&
           ends_at(&lines.items[call - 1], lines.items[call].offset)) {
        call--;
    }
    add_line_trigger(checker, LEAD_ON, index, lines,
                     is_call(checker, &lines.items[call]) ? call : last);
}

static void add_expectation(struct checker *checker, size_t index, struct lines lines)
{
    const struct expectation *expectation = &checker->checks->expectations.items[index];
    struct trigger check = trigger_at(checker, CHECK, index, expectation->anchor);
    checker->expectations.items[index].trigger =
        add_trigger_with_lines(checker, check, lines, expectation->lines_before);
    if (expectation->has_label_after) {
        add_lead_in(checker, index, lines);
    }
    for (size_t i = 0; i < expectation->stopwatch_count; i++) {
        size_t number = expectation->first_stopwatch + i;
        const struct stopwatch *stopwatch = &checker->checks->stopwatches.items[number];
        struct trigger trigger = trigger_at(checker, START_STOPWATCH, number, stopwatch->anchor);
        trigger.ram_offset = stopwatch->label ? trigger.ram_offset : ANY_OFFSET;
        triggers_add(&checker->triggers, trigger);
    }
}

static bool stand_together(const struct expectation *a, const struct expectation *b)
{
    return a->test == b->test && a->anchor.offset == b->anchor.offset &&
           a->lines_before == b->lines_before;
}

/* Watches each line whose operand is a label before an EXPECT that has another after it. */
static void add_jumps(struct checker *checker, struct lines lines)
{
    const struct expectation *all = checker->checks->expectations.items;
    for (size_t line = 0; line < lines.count; line++) {
        size_t first = lines.items[line].expectations_before;
        for (size_t i = first; i < checker->checks->expectations.count; i++) {
            if (!all[i].has_label_after || !stand_together(&all[i], &all[first])) {
                break;
            }
            add_line_trigger(checker, LEAD_BY_JUMP, i, lines, line);
        }
    }
}

static struct lines program_lines(const struct checker *checker)
{
    const struct program *program = checker->state.program;
    return (struct lines){program->lines.items, program->lines.count, false};
}

struct checker *checker_create(struct source_map *map, const struct timeline *timeline,
                               struct gallery *gallery)
{
    const struct checks *checks = map->program->checks;
    struct checker *checker = memory_alloc(sizeof *checker);
    checker->checks = checks;
    checker->timeline = timeline;
    checker->machine = timeline->now.machine;
    checker->gallery = gallery;
    checker->triggers.map = map;
    checker->triggers.machine = checker->machine;
    checker->state = (struct state){
        .program = map->program,
        .evaluator = evaluator_create(map->program),
        .machine = checker->machine,
        .stopwatches =
            memory_alloc((checks->stopwatches.count + 1) * sizeof(struct stopwatch_state)),
    };

    struct lines lines = program_lines(checker);
    for (size_t i = 0; i < checks->expectations.count; i++) {
        *VECTOR_ADD(checker->expectations) = (struct expectation_state){0};
        if (checks->expectations.items[i].test == NO_TEST) {
            *VECTOR_ADD(checker->program_expectations) = i;
            add_expectation(checker, i, lines);
        }
    }
    add_jumps(checker, lines);
    checker->program_trigger_count = checker->triggers.all.count;
    return checker;
}

static void sleep_unless_ticketed(struct checker *checker, size_t index)
{
    const struct expectation_state *state = &checker->expectations.items[index];
    if (checker->checks->expectations.items[index].has_label_after) {
        triggers_set_headings(&checker->triggers, state->trigger,
                              state->tickets.count ? HEADING_ANY : 0);
    }
}

static void issue_ticket(struct checker *checker, size_t index, int32_t lowest_level)
{
    struct expectation_state *state = &checker->expectations.items[index];
    /* Any from as deep in the stack belong to calls that never came back. */
    while (state->tickets.count && *VECTOR_LAST(state->tickets) <= lowest_level) {
        state->tickets.count--;
    }
    *VECTOR_ADD(state->tickets) = lowest_level;
    sleep_unless_ticketed(checker, index);
}

static bool take_ticket(struct checker *checker, size_t index)
{
    struct expectation_state *state = &checker->expectations.items[index];
    bool has_ticket =
        state->tickets.count && cpu_stack_level(checker->machine) >= *VECTOR_LAST(state->tickets);
    if (has_ticket) {
        state->tickets.count--;
        sleep_unless_ticketed(checker, index);
    }
    return has_ticket;
}

static void reset_expectation(struct checker *checker, size_t index)
{
    const struct expectation *expectation = &checker->checks->expectations.items[index];
    checker->expectations.items[index].tickets.count = 0;
    checker->expectations.items[index].is_reached = false;
    sleep_unless_ticketed(checker, index);
    for (size_t i = 0; i < expectation->stopwatch_count; i++) {
        checker->state.stopwatches[expectation->first_stopwatch + i] =
            (struct stopwatch_state){NEVER, NEVER};
    }
}

static void add_test(struct checker *checker, const struct test *test)
{
    struct lines lines = {test->lines, test->line_count, true};
    for (size_t i = 0; i < test->expectation_count; i++) {
        size_t index = test->first_expectation + i;
        const struct expectation *expectation = &checker->checks->expectations.items[index];
        add_expectation(checker, index, lines);
        reset_expectation(checker, index);
        if (expectation->lines_before == 0 && expectation->anchor.address == test->start) {
            issue_ticket(checker, index, 0);
        }
    }
    add_jumps(checker, lines);
    triggers_add(&checker->triggers, trigger_at(checker, END_TEST, 0, test->end));
}

static void clear_failure(struct failure *failure)
{
    failure->cause.length = 0;
    failure->explanation.text.length = 0;
    failure->explanation.suspect_address = NO_ADDRESS;
    failure->timed_from = NEVER;
}

void checker_start(struct checker *checker, const struct test *test)
{
    checker->test = test;
    checker->state.start_cycle = checker->machine->cycle;
    clear_failure(&checker->failure);
    triggers_restart(&checker->triggers, checker->program_trigger_count);
    VECTOR_EACH (index, checker->program_expectations) {
        reset_expectation(checker, *index);
    }
    if (test) {
        add_test(checker, test);
    }
}

static bool holds(struct checker *checker, const struct expectation *expectation)
{
    struct failure *failure = &checker->failure;
    if (expectation->condition) {
        return state_satisfies(&checker->state, expectation, failure);
    }
    return gallery_check(checker->gallery, expectation->picture_path, checker->timeline,
                         &failure->explanation.text);
}

static void name_cause(struct failure *failure, const struct expectation *expectation)
{
    failure->place = expectation->place;
    buffer_printf(&failure->cause, "%s failed", expectation->condition ? "EXPECT" : "EXPECTSCREEN");
    if (expectation->why) {
        buffer_printf(&failure->cause, ": %s", expectation->why);
    }
}

/* Returns false if the EXPECT fails. */
static bool check(struct checker *checker, size_t index)
{
    const struct expectation *expectation = &checker->checks->expectations.items[index];
    if (expectation->has_label_after && !take_ticket(checker, index)) {
        return true;
    }
    checker->expectations.items[index].is_reached = true;
    if (holds(checker, expectation)) {
        return true;
    }
    name_cause(&checker->failure, expectation);
    return false;
}

/* The lowest stack level at which the next instruction can lead to the EXPECT. */
static int32_t arrival_level(const struct checker *checker, enum purpose purpose, unsigned heading)
{
    int32_t level = cpu_stack_level(checker->machine);
    if (purpose == LEAD_ON && (heading & HEADING_CALL) == HEADING_CALL) {
        return level;
    }
    return cpu_will_move_stack(checker->machine) ? 0 : level - PUSH_SIZE;
}

static void start_stopwatch(struct checker *checker, size_t number)
{
    struct stopwatch_state *state = &checker->state.stopwatches[number];
    *state = (struct stopwatch_state){.last = checker->machine->cycle, .previous = state->last};
}

enum checker_news checker_arrive(struct checker *checker)
{
    struct trigger_visit visit = triggers_visit(&checker->triggers);
    for (;;) {
        const struct trigger *trigger = triggers_next(&checker->triggers, &visit);
        if (!trigger) {
            return CHECKER_QUIET;
        }
        switch (trigger->purpose) {
        case START_STOPWATCH:
            start_stopwatch(checker, trigger->subject);
            break;
        case CHECK:
            if (!check(checker, trigger->subject)) {
                return CHECKER_FAILED;
            }
            break;
        case END_TEST:
            return CHECKER_AT_END_OF_TEST;
        default:
            issue_ticket(checker, trigger->subject,
                         arrival_level(checker, trigger->purpose, visit.heading));
        }
    }
}

struct failure *checker_failure(struct checker *checker)
{
    return &checker->failure;
}

const struct expectation *checker_first_unreached(const struct checker *checker)
{
    for (size_t i = 0; i < checker->test->expectation_count; i++) {
        size_t index = checker->test->first_expectation + i;
        if (!checker->expectations.items[index].is_reached) {
            return &checker->checks->expectations.items[index];
        }
    }
    return NULL;
}

void checker_free(struct checker *checker)
{
    if (!checker) {
        return;
    }
    VECTOR_EACH (state, checker->expectations) {
        free(state->tickets.items);
    }
    triggers_free(&checker->triggers);
    free(checker->expectations.items);
    evaluator_free(checker->state.evaluator);
    free(checker->state.stopwatches);
    free(checker->program_expectations.items);
    buffer_free(&checker->failure.cause);
    buffer_free(&checker->failure.explanation.text);
    free(checker);
}
