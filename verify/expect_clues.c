#include "verify/expect_clues.h"

#include "base/text.h"
#include "verify/columns.h"
#include "verify/tally.h"

#include <inttypes.h>
#include <stdlib.h>

enum { DEAREST_LINE_COUNT = 16, NUMBER_WIDTH = 10 };

void clues_add_text(struct position position, struct buffer *out)
{
    const char *text = text_skip_blanks(position.text);
    buffer_add(out, text, position.text + position.text_length - text);
}

static void add_source(const struct program *program, place_t place, struct buffer *out)
{
    struct position position = sources_position(&program->sources, place);
    buffer_printf(out, "%s:%" PRIu32 ": ", position.path, position.line);
    clues_add_text(position, out);
}

struct write_search {
    const struct machine *machine;
    uint16_t address;
    int32_t ram_offset;
    uint64_t from_cycle;

    bool is_found;
    struct location writer;
    uint64_t cycle;
};

static void note_write(void *context, const struct machine_write *write)
{
    struct write_search *search = context;
    const struct machine *machine = search->machine;
    if (write->address == search->address && !write->video_register &&
        write->cycle >= search->from_cycle &&
        machine->ops->ram_offset(machine, write->address) == search->ram_offset) {
        search->is_found = true;
        search->writer = location_now(machine, write->pc);
        search->cycle = write->cycle;
    }
}

static void add_last_writer(const struct timeline *timeline, struct log_origin origin,
                            uint16_t address, struct buffer *out)
{
    const struct machine *now = timeline->now.machine;
    struct location byte = location_now(now, address);
    if (byte.ram_offset < 0) {
        buffer_printf(out, "&%04X is not RAM\n", address);
        return;
    }
    struct moment replay = replay_open(timeline, origin.frame);
    struct write_search search = {.machine = replay.machine,
                                  .address = address,
                                  .ram_offset = byte.ram_offset,
                                  .from_cycle = origin.cycle};
    uint8_t *watched = memory_alloc(ADDRESS_COUNT);
    watched[address] = true;
    replay.machine->observer =
        (struct machine_observer){.context = &search, .write = note_write, .watched = watched};
    replay_run(timeline, &replay, now->cycle);
    replay_close(&replay);
    free(watched);

    source_map_add_address(origin.map, byte, out);
    place_t place = source_map_place(origin.map, search.is_found ? search.writer : byte);
    if (search.is_found) {
        buffer_printf(out, " was last written in cycle %" PRIu64 ", by ",
                      search.cycle - origin.cycle);
    } else {
        buffer_printf(out, " has not been written%s", place == NO_PLACE ? "" : "; it is from ");
    }
    if (place != NO_PLACE) {
        add_source(origin.map->program, place, out);
    } else if (search.is_found) {
        source_map_add_address(origin.map, search.writer, out);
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

static void add_cost(struct line_count count, struct buffer *out)
{
    column_decimal(out, count.cycles, NUMBER_WIDTH);
    column_decimal(out, count.runs, NUMBER_WIDTH);
    buffer_add_byte(out, ' ');
}

static void add_costs(const struct line_tally *tally, uint64_t total, struct buffer *out)
{
    const struct program *program = tally->map->program;
    struct line_cost *costs = memory_alloc((program->lines.count + 1) * sizeof *costs);
    size_t count = find_dearest(tally, costs);
    buffer_printf(out, "%*s %*s  where the time went\n", NUMBER_WIDTH, "cycles", NUMBER_WIDTH,
                  "runs");
    for (size_t i = 0; i < count; i++) {
        add_cost(costs[i].count, out);
        add_source(program, costs[i].place, out);
        buffer_add_byte(out, '\n');
        total -= costs[i].count.cycles;
    }
    if (total) {
        buffer_printf(out, "%*" PRIu64 " %*s  elsewhere\n", NUMBER_WIDTH, total, NUMBER_WIDTH, "");
    }
    free(costs);
}

static void add_time_spent(const struct timeline *timeline, struct log_origin origin,
                           uint64_t from_cycle, struct buffer *out)
{
    uint64_t now = timeline->now.machine->cycle;
    struct line_tally tally;
    tally_start(&tally, origin.map);
    struct moment replay = replay_open(timeline, origin.frame);
    replay_run(timeline, &replay, from_cycle);
    replay.machine->observer = (struct machine_observer){.context = &tally, .step = tally_step};
    replay_run(timeline, &replay, now);
    replay_close(&replay);
    tally_pause(&tally, now);
    add_costs(&tally, now - from_cycle, out);
    tally_free(&tally);
}

void clues_add(struct failure *failure, const struct timeline *timeline, struct log_origin origin)
{
    struct explanation *explanation = &failure->explanation;
    if (explanation->suspect_address != NO_ADDRESS) {
        add_last_writer(timeline, origin, explanation->suspect_address, &explanation->text);
    }
    if (failure->timed_from < timeline->now.machine->cycle) {
        add_time_spent(timeline, origin, failure->timed_from, &explanation->text);
    }
}
