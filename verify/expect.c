/*
 * An EXPECT that has a label after it shares that label's address, so arriving there is not enough.
 * Each instruction that leads through the EXPECT has a breakpoint too, and issues a ticket which
 * the arrival uses up. A ticket holds the stack's level, so it waits out calls and interrupts.
 */
#include "verify/expect.h"

#include "verify/code.h"
#include "verify/expect_cpu.h"
#include "verify/expect_triggers.h"
#include "verify/timeline.h"

#include <stdlib.h>

/* In the order in which they must act at one address. */
enum purpose { START_STOPWATCH, CHECK, END_TEST, LEAD_ON, LEAD_BY_JUMP };

/* The most that one instruction adds to the stack. */
enum { PUSH_SIZE = 2 };

struct expectation_state {
    VECTOR(int32_t) tickets; /* each is the lowest stack level at which it counts */
    bool is_reached;
};

struct stopwatch_state {
    uint64_t last; /* the cycles of two arrivals, or NEVER */
    uint64_t previous;
};

struct checker {
    const struct program *program;
    const struct checks *checks;
    const struct machine_config *config;
    struct gallery *gallery;
    struct triggers triggers;
    size_t program_link_count;
    size_t expectation_count; /* so that it can be freed after the program */
    struct expectation_state *expectations;
    struct stopwatch_state *stopwatches;
    VECTOR(size_t) program_expectations;

    struct machine *machine;
    const struct test *test;
    uint64_t start_cycle;
    const struct expectation *current;
    struct buffer complaint;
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
    const struct machine *machine = checker->machine;
    return (struct trigger){
        .purpose = purpose,
        .subject = subject,
        .address = anchor.address,
        .ram_offset = anchor.is_in_test ? machine->ops->ram_offset(machine, anchor.offset)
                                        : (int32_t)anchor.offset,
    };
}

static void add_trigger_with_lines(struct checker *checker, struct trigger trigger,
                                   struct lines lines, size_t first)
{
    if (!lines.is_in_test && first < lines.count) {
        trigger.lines = lines.items + first;
        trigger.line_count = lines.count - first;
    }
    triggers_add(&checker->triggers, trigger);
}

static void add_line_trigger(struct checker *checker, enum purpose purpose, size_t subject,
                             struct lines lines, size_t index)
{
    const struct program_line *line = &lines.items[index];
    struct anchor anchor = {line->address, line->offset, lines.is_in_test};
    add_trigger_with_lines(checker, trigger_at(checker, purpose, subject, anchor), lines, index);
}

static bool ends_at(const struct program_line *line, uint32_t offset)
{
    return line->offset + line->length == offset;
}

static bool is_call(const struct checker *checker, const struct program_line *line)
{
    const uint8_t bytes[LONGEST_INSTRUCTION] = {line->first_byte};
    enum instruction_set set = checker->config->target == TARGET_SAM ? SET_Z80 : SET_6502;
    return line->is_instruction && instruction_decode(set, bytes, 0).flow == FLOW_CALL;
}

/* Watches the line before the EXPECT, or a call whose arguments fill the lines between. */
static void add_lead_in(struct checker *checker, size_t index, struct lines lines)
{
    const struct expectation *expectation = &checker->checks->expectations.items[index];
    size_t last = expectation->lines_before - 1;
    if (expectation->lines_before == 0 ||
        !ends_at(&lines.items[last], expectation->anchor.offset)) {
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
    add_trigger_with_lines(checker, trigger_at(checker, CHECK, index, expectation->anchor), lines,
                           expectation->lines_before);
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
        for (size_t i = first; i < checker->checks->expectations.count && all[i].has_label_after &&
                               stand_together(&all[i], &all[first]);
             i++) {
            add_line_trigger(checker, LEAD_BY_JUMP, i, lines, line);
        }
    }
}

struct checker *checker_create(struct source_map *map, const struct machine_config *config,
                               struct gallery *gallery)
{
    const struct program *program = map->program;
    const struct checks *checks = program->checks;
    struct checker *checker = memory_alloc(sizeof *checker);
    checker->program = program;
    checker->checks = checks;
    checker->config = config;
    checker->gallery = gallery;
    checker->triggers.map = map;
    checker->triggers.has_pages = config->target == TARGET_SAM;
    checker->expectation_count = checks->expectations.count;
    checker->expectations =
        memory_alloc((checks->expectations.count + 1) * sizeof *checker->expectations);
    checker->stopwatches =
        memory_alloc((checks->stopwatches.count + 1) * sizeof *checker->stopwatches);

    struct lines lines = {program->lines.items, program->lines.count, false};
    for (size_t i = 0; i < checks->expectations.count; i++) {
        if (checks->expectations.items[i].test == NO_TEST) {
            *VECTOR_ADD(checker->program_expectations) = i;
            add_expectation(checker, i, lines);
        }
    }
    add_jumps(checker, lines);
    checker->program_link_count = checker->triggers.links.count;
    return checker;
}

static void issue_ticket(struct checker *checker, size_t index, int32_t lowest_level)
{
    struct expectation_state *state = &checker->expectations[index];
    /* Any from as deep in the stack belong to calls that never came back. */
    while (state->tickets.count && *VECTOR_LAST(state->tickets) <= lowest_level) {
        state->tickets.count--;
    }
    *VECTOR_ADD(state->tickets) = lowest_level;
}

static bool take_ticket(struct checker *checker, size_t index)
{
    struct expectation_state *state = &checker->expectations[index];
    bool has_ticket =
        state->tickets.count && cpu_stack_level(checker->machine) >= *VECTOR_LAST(state->tickets);
    state->tickets.count -= has_ticket;
    return has_ticket;
}

static void reset_expectation(struct checker *checker, size_t index)
{
    const struct expectation *expectation = &checker->checks->expectations.items[index];
    checker->expectations[index].tickets.count = 0;
    checker->expectations[index].is_reached = false;
    for (size_t i = 0; i < expectation->stopwatch_count; i++) {
        checker->stopwatches[expectation->first_stopwatch + i] =
            (struct stopwatch_state){NEVER, NEVER};
    }
}

static void add_test(struct checker *checker, const struct test *test)
{
    struct lines lines = {test->lines, test->line_count, true};
    for (size_t i = 0; i < test->expectation_count; i++) {
        size_t index = test->first_expectation + i;
        const struct expectation *expectation = &checker->checks->expectations.items[index];
        reset_expectation(checker, index);
        add_expectation(checker, index, lines);
        if (expectation->lines_before == 0 && expectation->anchor.address == test->start) {
            issue_ticket(checker, index, 0);
        }
    }
    add_jumps(checker, lines);
    triggers_add(&checker->triggers, trigger_at(checker, END_TEST, 0, test->end));
}

void checker_start(struct checker *checker, struct machine *machine, const struct test *test)
{
    checker->machine = machine;
    checker->test = test;
    checker->start_cycle = machine->cycle;
    checker->failure.cause.length = 0;
    checker->failure.explanation.text.length = 0;
    checker->failure.explanation.suspect_address = NO_ADDRESS;
    checker->failure.is_timed = false;
    triggers_truncate(&checker->triggers, checker->program_link_count);
    triggers_restart(&checker->triggers);
    VECTOR_EACH (index, checker->program_expectations) {
        reset_expectation(checker, *index);
    }
    if (test) {
        add_test(checker, test);
    }
}

uint8_t *checker_breakpoints(struct checker *checker)
{
    return checker->triggers.breakpoints;
}

static const char *answer_elapsed(struct checker *checker, uint64_t from, int64_t *answer)
{
    checker->failure.is_timed = true;
    checker->failure.timed_from = from;
    *answer = checker->machine->cycle - from;
    return NULL;
}

static const char *read_stopwatch(struct checker *checker, uint16_t address, int64_t *answer)
{
    size_t number = checker->current->first_stopwatch;
    while (checker->checks->stopwatches.items[number].anchor.address != address) {
        number++;
    }
    const struct stopwatch *stopwatch = &checker->checks->stopwatches.items[number];
    const struct stopwatch_state *state = &checker->stopwatches[number];
    bool is_yet_to_pass = stopwatch->is_written_later && state->last == checker->machine->cycle;
    uint64_t from = is_yet_to_pass ? state->previous : state->last;
    if (from != NEVER) {
        return answer_elapsed(checker, from, answer);
    }
    buffer_printf(&checker->complaint, "ELAPSED: %s (&%04X) has not been reached",
                  stopwatch->label ? stopwatch->label : "the address", address);
    return buffer_text(&checker->complaint);
}

static const char *complain_of_register(struct checker *checker, const char *name)
{
    struct machine_register registers[MACHINE_REGISTER_LIMIT];
    size_t count = checker->machine->ops->registers(checker->machine, registers);
    buffer_printf(&checker->complaint, "there is no register %s; they are", name);
    for (size_t i = 0; i < count; i++) {
        buffer_printf(&checker->complaint, " %s", registers[i].name);
    }
    return buffer_text(&checker->complaint);
}

static const char *complain_of_flag(struct checker *checker, const char *name)
{
    buffer_printf(&checker->complaint, "there is no flag %s; they are %s", name,
                  cpu_flag_names(checker->machine));
    return buffer_text(&checker->complaint);
}

static const char *ask(void *context, enum state_query query, const char *name, uint16_t address,
                       int64_t *answer)
{
    struct checker *checker = context;
    struct machine *machine = checker->machine;
    checker->complaint.length = 0;
    switch (query) {
    case STATE_REGISTER:
        *answer = machine_register(machine, name);
        return *answer < 0 ? complain_of_register(checker, name) : NULL;
    case STATE_FLAG:
        *answer = cpu_flag(machine, name);
        return *answer < 0 ? complain_of_flag(checker, name) : NULL;
    case STATE_BYTE:
        *answer = machine->ops->peek(machine, address);
        return NULL;
    case STATE_BEAM_LINE:
        *answer = machine->ops->beam(machine).line;
        return NULL;
    case STATE_CYCLES_SINCE_START:
        return answer_elapsed(checker, checker->start_cycle, answer);
    default:
        return read_stopwatch(checker, address, answer);
    }
}

static bool check(struct checker *checker, size_t index)
{
    const struct expectation *expectation = &checker->checks->expectations.items[index];
    struct failure *failure = &checker->failure;
    if (expectation->has_label_after && !take_ticket(checker, index)) {
        return true;
    }
    checker->expectations[index].is_reached = true;
    checker->current = expectation;
    bool holds =
        expectation->condition
            ? expectation_holds(checker->program, expectation, &(struct machine_view){ask, checker},
                                &failure->explanation)
            : gallery_check(checker->gallery, expectation->picture_path, checker->config,
                            checker->machine, &failure->explanation.text);
    if (holds) {
        failure->is_timed = false;
        return true;
    }
    failure->place = expectation->place;
    buffer_printf(&failure->cause, "%s failed", expectation->condition ? "EXPECT" : "EXPECTSCREEN");
    if (expectation->why) {
        buffer_printf(&failure->cause, ": %s", expectation->why);
    }
    return false;
}

static void lead(struct checker *checker, const struct trigger *trigger)
{
    enum course course = cpu_course(checker->machine);
    bool is_jump = course == COURSE_JUMP || course == COURSE_CALL;
    if (trigger->purpose == LEAD_BY_JUMP ? is_jump : course == COURSE_NEXT) {
        issue_ticket(checker, trigger->subject, cpu_stack_level(checker->machine) - PUSH_SIZE);
    } else if (trigger->purpose == LEAD_ON && course == COURSE_CALL) {
        issue_ticket(checker, trigger->subject, cpu_stack_level(checker->machine));
    } else if (trigger->purpose == LEAD_ON && course == COURSE_NEW_STACK) {
        issue_ticket(checker, trigger->subject, 0);
    }
}

enum checker_news checker_arrive(struct checker *checker)
{
    uint32_t cursor = 0;
    for (const struct trigger *trigger;
         (trigger = triggers_next(&checker->triggers, checker->machine, &cursor));) {
        if (trigger->purpose == START_STOPWATCH) {
            struct stopwatch_state *state = &checker->stopwatches[trigger->subject];
            *state = (struct stopwatch_state){checker->machine->cycle, state->last};
        } else if (trigger->purpose == END_TEST) {
            return CHECKER_AT_END_OF_TEST;
        } else if (trigger->purpose != CHECK) {
            lead(checker, trigger);
        } else if (!check(checker, trigger->subject)) {
            return CHECKER_FAILED;
        }
    }
    return CHECKER_QUIET;
}

struct failure *checker_failure(struct checker *checker)
{
    return &checker->failure;
}

const struct expectation *checker_first_unreached(const struct checker *checker)
{
    for (size_t i = 0; i < checker->test->expectation_count; i++) {
        size_t index = checker->test->first_expectation + i;
        if (!checker->expectations[index].is_reached) {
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
    for (size_t i = 0; i < checker->expectation_count; i++) {
        free(checker->expectations[i].tickets.items);
    }
    triggers_free(&checker->triggers);
    free(checker->expectations);
    free(checker->stopwatches);
    free(checker->program_expectations.items);
    buffer_free(&checker->complaint);
    buffer_free(&checker->failure.cause);
    buffer_free(&checker->failure.explanation.text);
    free(checker);
}
