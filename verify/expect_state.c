#include "verify/expect_state.h"

#include "verify/expect_cpu.h"

/* One evaluation of a condition. */
struct reading {
    const struct state *state;
    const struct expectation *expectation;
    uint64_t timed_from;
    struct buffer complaint;
};

static const char *answer_elapsed(struct reading *reading, uint64_t from, int64_t *answer)
{
    reading->timed_from = from;
    *answer = reading->state->machine->cycle - from;
    return NULL;
}

static const char *read_stopwatch(struct reading *reading, uint16_t address, int64_t *answer)
{
    const struct stopwatch *stopwatches = reading->state->program->checks->stopwatches.items;
    size_t number = reading->expectation->first_stopwatch;
    while (stopwatches[number].anchor.address != address) {
        number++;
    }
    const struct stopwatch *stopwatch = &stopwatches[number];
    const struct stopwatch_state *arrivals = &reading->state->stopwatches[number];
    bool is_yet_to_pass =
        stopwatch->is_written_later && arrivals->last == reading->state->machine->cycle;
    uint64_t from = is_yet_to_pass ? arrivals->previous : arrivals->last;
    if (from != NEVER) {
        return answer_elapsed(reading, from, answer);
    }
    buffer_printf(&reading->complaint, "ELAPSED: %s (&%04X) has not been reached",
                  stopwatch->label ? stopwatch->label : "the address", address);
    return buffer_text(&reading->complaint);
}

static const char *complain_of_register(struct reading *reading, const char *name)
{
    struct machine_register registers[MACHINE_REGISTER_LIMIT];
    size_t count = reading->state->machine->ops->registers(reading->state->machine, registers);
    buffer_printf(&reading->complaint, "there is no register %s; they are", name);
    for (size_t i = 0; i < count; i++) {
        buffer_printf(&reading->complaint, " %s", registers[i].name);
    }
    return buffer_text(&reading->complaint);
}

static const char *complain_of_flag(struct reading *reading, const char *name)
{
    buffer_printf(&reading->complaint, "there is no flag %s; they are %s", name,
                  cpu_flag_names(reading->state->machine));
    return buffer_text(&reading->complaint);
}

static const char *ask(void *context, enum state_query query, const char *name, uint16_t address,
                       int64_t *answer)
{
    struct reading *reading = context;
    struct machine *machine = reading->state->machine;
    reading->complaint.length = 0;
    switch (query) {
    case STATE_REGISTER:
        *answer = cpu_register(machine, name);
        return *answer < 0 ? complain_of_register(reading, name) : NULL;
    case STATE_FLAG:
        *answer = cpu_flag(machine, name);
        return *answer < 0 ? complain_of_flag(reading, name) : NULL;
    case STATE_BYTE:
        *answer = machine->ops->peek(machine, address);
        return NULL;
    case STATE_BEAM_LINE:
        *answer = machine->ops->beam(machine).line;
        return NULL;
    case STATE_CYCLES_SINCE_START:
        return answer_elapsed(reading, reading->state->start_cycle, answer);
    default:
        return read_stopwatch(reading, address, answer);
    }
}

bool state_satisfies(const struct state *state, const struct expectation *expectation,
                     struct failure *failure)
{
    struct reading reading = {state, expectation, .timed_from = NEVER};
    bool holds = expectation_holds(state->evaluator, expectation,
                                   &(struct machine_view){ask, &reading}, &failure->explanation);
    if (!holds) {
        failure->timed_from = reading.timed_from;
    }
    buffer_free(&reading.complaint);
    return holds;
}
