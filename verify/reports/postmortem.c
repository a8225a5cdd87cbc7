#include "verify/reports/postmortem.h"

#include "base/extremes.h"
#include "base/text.h"
#include "verify/profile/profile.h"
#include "verify/profile/tally.h"
#include "verify/reports/columns.h"
#include "verify/reports/trace.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { DEAREST_LINE_COUNT = 16, NUMBER_WIDTH = 10, CALL_LIMIT = 16 };

/* A replay, and the instruments on it. */
struct examination {
    struct postmortem *postmortem;
    struct moment replay;
    struct observers observers;
    struct source_map map;
    struct profile *profile;
    struct line_tally tally;
    struct trace trace;
    place_t last_place;
    uint64_t damaged_at; /* NEVER once it has passed */
};

void postmortem_add_text(struct position position, struct buffer *out)
{
    const char *text = text_skip_blanks(position.text);
    buffer_add(out, text, position.text + position.text_length - text);
}

static void add_source(const struct program *program, place_t place, struct buffer *out)
{
    struct position position = sources_position(&program->sources, place);
    position_add_line(position, out);
    buffer_add_text(out, ": ");
    postmortem_add_text(position, out);
}

static void add_time_of_write(const struct examination *examination, uint64_t cycle,
                              struct buffer *out)
{
    buffer_printf(out, "last written in cycle %" PRIu64 ", by ",
                  cycle - examination->postmortem->origin.cycle);
}

static void add_writer(struct examination *examination, const struct writer *writer,
                       struct buffer *out)
{
    add_time_of_write(examination, writer->cycle, out);
    if (writer->instruction.line) {
        add_source(examination->map.program, writer->instruction.line->place, out);
    } else {
        source_map_add_address(&examination->map, writer->instruction, out);
    }
}

/* NULL unless something has written the byte since the origin. */
static const struct writer *find_writer(const struct examination *examination, int32_t physical)
{
    const struct writer *writer = writers_find(&examination->trace.writers, physical);
    return writer && writer->cycle >= examination->postmortem->origin.cycle ? writer : NULL;
}

static void add_suspect(struct examination *examination, const struct failure *failure,
                        struct buffer *out)
{
    if (failure->suspect < 0) {
        buffer_printf(out, "&%04X is not RAM\n", failure->suspect_address);
        return;
    }
    const struct machine *machine = examination->replay.machine;
    struct location byte =
        source_map_look_up(&examination->map, failure->suspect_address, failure->suspect,
                           machine->ops->ram(machine)[failure->suspect]);
    const struct writer *writer = find_writer(examination, failure->suspect);
    const struct edit *store = timeline_find_store(examination->postmortem->timeline,
                                                   &examination->replay, failure->suspect);
    bool is_stored =
        store && store->place != NO_PLACE && (!writer || store->cycle >= writer->cycle);
    source_map_add_address(&examination->map, byte, out);
    buffer_add_text(out, writer || is_stored ? " was " : " has not been written");
    if (is_stored) {
        add_time_of_write(examination, store->cycle, out);
        add_source(examination->map.program, store->place, out);
    } else if (writer) {
        add_writer(examination, writer, out);
    } else if (byte.line) {
        buffer_add_text(out, "; it is from ");
        add_source(examination->map.program, byte.line->place, out);
    }
    buffer_add_byte(out, '\n');
}

static void add_changed_code(struct examination *examination, struct buffer *out)
{
    const struct machine *machine = examination->replay.machine;
    struct location next = location_now(&examination->map, machine->pc);
    if (!next.line || source_map_find_change(&examination->map, next, 1) == NO_ADDRESS) {
        return;
    }
    buffer_add_text(out, "the byte at ");
    source_map_add_address(&examination->map, next, out);
    buffer_add_text(out, " is no longer the source's");
    const struct writer *writer = find_writer(examination, next.physical);
    if (writer) {
        buffer_add_text(out, ": it was ");
        add_writer(examination, writer, out);
    }
    buffer_add_byte(out, '\n');
}

static int compare_dearness(const void *left, const void *right)
{
    const struct line_cost *a = left;
    const struct line_cost *b = right;
    int order = (a->count.cycles < b->count.cycles) - (a->count.cycles > b->count.cycles);
    return order ? order : tally_compare_places(left, right);
}

/* The dearest statements, in the source's order. Returns how many. */
static size_t find_dearest(const struct line_tally *tally, struct line_cost *costs)
{
    size_t count = tally_by_place(tally, costs);
    qsort(costs, count, sizeof *costs, compare_dearness);
    size_t kept = 0;
    while (kept < count && kept < DEAREST_LINE_COUNT && costs[kept].count.cycles) {
        kept++;
    }
    qsort(costs, kept, sizeof *costs, tally_compare_places);
    return kept;
}

static void add_costs(const struct line_tally *tally, uint64_t total, struct buffer *out)
{
    const struct program *program = tally->map->program;
    struct line_cost *costs = memory_alloc((program->lines.count + 1) * sizeof *costs);
    size_t count = find_dearest(tally, costs);
    buffer_printf(out, "%*s %*s  where the time went\n", NUMBER_WIDTH, "cycles", NUMBER_WIDTH,
                  "runs");
    for (size_t i = 0; i < count; i++) {
        column_decimal(out, costs[i].count.cycles, NUMBER_WIDTH);
        column_decimal(out, costs[i].count.runs, NUMBER_WIDTH);
        buffer_add_byte(out, ' ');
        add_source(program, costs[i].place, out);
        buffer_add_byte(out, '\n');
        total -= costs[i].count.cycles;
    }
    if (total) {
        buffer_printf(out, "%*" PRIu64 " %*s  elsewhere\n", NUMBER_WIDTH, total, NUMBER_WIDTH, "");
    }
    free(costs);
}

static void add_call(struct source_map *map, const struct activation *activation,
                     struct buffer *out)
{
    static const char *const ways[] = {
        [BY_JUMP] = "jumped to from", [BY_CALL] = "called from", [BY_INTERRUPT] = "interrupting"};
    buffer_printf(out, "  %s, %s ", activation->routine->name, ways[activation->kind]);
    source_map_add_address(map, activation->from, out);
    if (activation->from.line) {
        buffer_add_text(out, " at ");
        source_map_add_position(map, activation->from, out);
    }
    buffer_add_byte(out, '\n');
}

static bool is_same_call(const struct activation *a, const struct activation *b)
{
    return a->routine == b->routine && a->kind == b->kind && a->from.physical == b->from.physical;
}

/* Calls that repeat: a group of `length` of them comes `count` times more. */
struct recursion {
    size_t length;
    size_t count;
};

/* Of the calls from that level outwards. */
static struct recursion find_recursion(const struct call_stack *stack, size_t level)
{
    enum { LONGEST_GROUP = 6, LEAST_FOLDED = 2 };
    for (size_t length = 1; length <= LONGEST_GROUP; length++) {
        size_t same = 0;
        while (same + length < level && is_same_call(&stack->activations[level - same],
                                                     &stack->activations[level - same - length])) {
            same++;
        }
        if (same / length >= LEAST_FOLDED) {
            return (struct recursion){length, same / length};
        }
    }
    return (struct recursion){1, 0};
}

/* Innermost first. Firmware's calls to itself are left out. */
static void add_call_stack(struct source_map *map, const struct call_stack *stack,
                           struct buffer *out)
{
    size_t shown_count = 0;
    size_t level = stack->depth - 1;
    while (level > 0 && shown_count < CALL_LIMIT) {
        struct recursion recursion = find_recursion(stack, level);
        size_t shown_before = shown_count;
        for (size_t i = 0; i < recursion.length; i++) {
            const struct activation *activation = &stack->activations[level--];
            if (activation->from.physical >= 0 || activation->routine != activation[-1].routine) {
                add_call(map, activation, out);
                shown_count++;
            }
        }
        if (recursion.count && shown_count > shown_before) {
            buffer_printf(out, "  (the last %s %zu more times)\n",
                          shown_count - shown_before > 1 ? "lines, in turn," : "line",
                          recursion.count);
        }
        level -= recursion.length * recursion.count;
    }
    if (level > 0) {
        buffer_printf(out, "  (%zu more)\n", level);
    }
    buffer_printf(out, "  %s\n", stack->activations[0].routine->name);
}

static void trace_step_in_ram(void *context, const struct machine_step *step)
{
    struct examination *examination = context;
    if (step->physical >= 0) {
        trace_step(&examination->trace, step);
        place_t place = location_place(location_of_step(&examination->map, step));
        examination->last_place = place == NO_PLACE ? examination->last_place : place;
    }
}

static void replay_to(struct examination *examination, uint64_t cycle)
{
    const struct machine *machine = examination->replay.machine;
    bool has_moved = true;
    while (has_moved && machine->cycle < cycle) {
        uint64_t frame = machine->frame;
        observers_connect(&examination->observers);
        has_moved = replay_step(examination->postmortem->timeline, &examination->replay, cycle);
        if (examination->profile && machine->frame != frame) {
            profile_end_frame(examination->profile);
        }
    }
}

static void run_to(struct examination *examination, uint64_t cycle)
{
    if (examination->damaged_at < cycle) {
        replay_to(examination, examination->damaged_at + 1);
        examination->damaged_at = NEVER;
        add_call_stack(&examination->map, &examination->profile->stack,
                       &examination->postmortem->calls_at_damage);
    }
    replay_to(examination, cycle);
}

static void begin(struct examination *examination, const struct failure *failure)
{
    const struct postmortem *postmortem = examination->postmortem;
    examination->replay = replay_open(postmortem->timeline, 0);
    examination->observers.machine = examination->replay.machine;
    source_map_start(&examination->map, postmortem->program, &examination->observers);
    if (postmortem->blocks_at_start) {
        block_tracker_copy(&examination->map.blocks, postmortem->blocks_at_start);
    }
    replay_to(examination, postmortem->origin.cycle);
    block_tracker_enter(&examination->map.blocks);
    trace_prepare(&examination->trace, &examination->map);
    if (failure->has_suspect) {
        writers_watch(&examination->trace.writers, failure->suspect);
    }
    examination->profile = profile_create(&examination->map, PROFILE_COSTS);
    examination->damaged_at =
        failure->damaged_at > postmortem->origin.cycle ? failure->damaged_at : NEVER;
}

/* Each of the slower instruments joins in only where it is needed. */
static void run_to_end(struct examination *examination, uint64_t timed_from)
{
    struct postmortem *postmortem = examination->postmortem;
    uint64_t traced_from =
        history_find_start(postmortem->timeline, postmortem->origin, postmortem->end);
    while (earlier(timed_from, traced_from) != NEVER) {
        run_to(examination, earlier(timed_from, traced_from));
        struct observer observer = {.context = &examination->tally, .step = tally_step};
        if (timed_from < traced_from) {
            tally_start(&examination->tally, &examination->map);
            timed_from = NEVER;
        } else {
            trace_start(&examination->trace,
                        (struct log_origin){&examination->map, postmortem->origin.cycle,
                                            postmortem->origin.frame});
            observer = (struct observer){.context = examination, .step = trace_step_in_ram};
            traced_from = NEVER;
        }
        observers_add(&examination->observers, observer);
    }
    run_to(examination, postmortem->end.cycle);
    observers_connect(&examination->observers);
    replay_catch_up(postmortem->timeline, &examination->replay);
}

static void add_findings(struct examination *examination, struct failure *failure)
{
    struct postmortem *postmortem = examination->postmortem;
    const struct machine *machine = examination->replay.machine;
    if (failure->has_suspect) {
        add_suspect(examination, failure, &failure->details);
    }
    if (examination->tally.counts) {
        tally_pause(&examination->tally, machine->cycle);
        add_costs(&examination->tally, machine->cycle - failure->timed_from, &failure->details);
    }
    if (!failure->notes.count) {
        add_changed_code(examination, &failure->details);
    }
    source_map_add_address(&examination->map, location_now(&examination->map, machine->pc),
                           &postmortem->stop);
    trace_add_registers(machine, &postmortem->registers);
    profile_catch_up(examination->profile);
    add_call_stack(&examination->map, &examination->profile->stack, &postmortem->call_stack);
    if (strcmp(buffer_text(&postmortem->calls_at_damage), buffer_text(&postmortem->call_stack)) ==
        0) {
        postmortem->calls_at_damage.length = 0;
    }
    if (failure->place == NO_PLACE) {
        failure->place = location_place(location_now(&examination->map, failure->address));
    }
    failure->place = failure->place == NO_PLACE ? examination->last_place : failure->place;
}

void postmortem_examine(struct postmortem *postmortem, struct failure *failure)
{
    struct examination examination = {.postmortem = postmortem, .trace.out = &postmortem->history};
    bool is_timed = failure->is_timed && failure->timed_from < postmortem->end.cycle;
    begin(&examination, failure);
    run_to_end(&examination, is_timed ? failure->timed_from : NEVER);
    add_findings(&examination, failure);

    trace_free(&examination.trace);
    tally_free(&examination.tally);
    profile_free(examination.profile);
    source_map_free(&examination.map);
    observers_free(&examination.observers);
    replay_close(&examination.replay);
}

void postmortem_free(struct postmortem *postmortem)
{
    buffer_free(&postmortem->stop);
    buffer_free(&postmortem->registers);
    buffer_free(&postmortem->call_stack);
    buffer_free(&postmortem->calls_at_damage);
    buffer_free(&postmortem->history);
}
