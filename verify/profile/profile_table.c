#include "backends/m6502/forms.h"
#include "base/extremes.h"
#include "verify/profile/profile_text.h"
#include "verify/reports/columns.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROUTINE_LIMIT = 40,
    LINE_LIMIT = 15,
    SHARE_LINE_LIMIT = 8,
    WIDEST_NAME = 40,
    EXCERPT_LIMIT = 60,
};

enum { UTF8_TAG_MASK = 0xC0, UTF8_CONTINUATION = 0x80 };

/* For qsort: the greater first. */
static int descending(uint64_t a, uint64_t b)
{
    return (a < b) - (a > b);
}

void profile_add_percentage(uint64_t part, uint64_t whole, struct buffer *out)
{
    buffer_printf(out, "%6.1f%% ", whole ? 100.0 * (double)part / (double)whole : 0);
}

static int compare_routines(const void *left, const void *right)
{
    const struct routine *a = left;
    const struct routine *b = right;
    int order = descending(a->account.own.cycles, b->account.own.cycles);
    return order ? order : descending(b->number, a->number);
}

static void add_own_columns(const struct account *account, uint64_t total, struct buffer *out)
{
    column_decimal(out, account->calls, PROFILE_COUNT_WIDTH);
    column_decimal(out, account->own.cycles, PROFILE_COUNT_WIDTH);
    profile_add_percentage(account->own.cycles, total, out);
    column_decimal(out, account->own.waits, PROFILE_COUNT_WIDTH);
}

static void add_routine(const struct profile *profile, const struct routine *routine,
                        struct buffer *out)
{
    const struct account *account = &routine->account;
    uint64_t total = profile->total.cycles;
    uint64_t frame = profile->machine->cycles_per_frame;
    add_own_columns(account, total, out);
    column_decimal(out, account->inclusive_cycles, PROFILE_COUNT_WIDTH);
    profile_add_percentage(account->inclusive_cycles, larger(total, frame), out);
    buffer_printf(out, "%7" PRIu64 " %7" PRIu64 "  %s%s\n", account->worst_frame_cycles,
                  account->worst_frame, routine->name, routine->is_interrupt ? " (interrupt)" : "");
}

static void add_sum(const struct profile *profile, const struct routine *routines, size_t count,
                    const char *name, struct buffer *out)
{
    struct account sum = {0};
    for (size_t i = 0; i < count; i++) {
        sum.calls += routines[i].account.calls;
        cost_add(&sum.own, routines[i].account.own);
    }
    add_own_columns(&sum, profile->total.cycles, out);
    buffer_printf(out, "%*s %7s %7s %7s  %s\n", PROFILE_COUNT_WIDTH, "", "", "", "", name);
}

static void write_routines(const struct profile *profile, struct buffer *out)
{
    struct routine *routines = memory_alloc(profile->stack.routines.count * sizeof *routines);
    size_t count = 0;
    VECTOR_EACH (routine, profile->stack.routines) {
        if ((*routine)->account.inclusive_cycles) {
            routines[count++] = **routine;
        }
    }
    qsort(routines, count, sizeof *routines, compare_routines);

    buffer_printf(out, "%*s %*s %7s %*s %*s %7s %7s %7s  routine\n", PROFILE_COUNT_WIDTH, "calls",
                  PROFILE_COUNT_WIDTH, "own", "%run", PROFILE_COUNT_WIDTH, "waits",
                  PROFILE_COUNT_WIDTH, "inclusive", "%frame", "worst", "in");
    for (size_t i = 0; i < count && i < ROUTINE_LIMIT; i++) {
        add_routine(profile, &routines[i], out);
    }
    if (count > ROUTINE_LIMIT) {
        add_sum(profile, routines + ROUTINE_LIMIT, count - ROUTINE_LIMIT, "(the rest)", out);
    }
    add_sum(profile, routines, count, "(total)", out);
    free(routines);
}

/* A source line; or an instruction, where there is none. */
struct hot_line {
    struct position position; /* its path is NULL for an instruction */
    const struct profile_site *site;
    struct cost cost;
};

static int compare_identities(const void *left, const void *right)
{
    const struct hot_line *a = left;
    const struct hot_line *b = right;
    if (a->position.path && b->position.path) {
        int order = strcmp(a->position.path, b->position.path);
        return order ? order : descending(b->position.line, a->position.line);
    }
    if (a->position.path || b->position.path) {
        return a->position.path ? -1 : 1;
    }
    int order = descending(b->site->location.address, a->site->location.address);
    order = order ? order : descending(b->site->location.physical, a->site->location.physical);
    bool is_shared_trap = order == 0 && a->site->is_trap;
    return is_shared_trap ? descending(b->site->routine->number, a->site->routine->number) : order;
}

static int compare_heat(const void *left, const void *right)
{
    const struct hot_line *a = left;
    const struct hot_line *b = right;
    int order = descending(a->cost.cycles, b->cost.cycles);
    return order ? order : compare_identities(left, right);
}

/* The part of a site's cost that a table is about. */
typedef struct cost site_measure(const struct profile *profile, const struct profile_site *site);

static struct cost whole_cost(const struct profile *profile, const struct profile_site *site)
{
    (void)profile;
    return site->counter.cost;
}

/* A loop's waiting is shown at the instruction that closes it. */
static struct cost waiting_cost(const struct profile *profile, const struct profile_site *site)
{
    (void)profile;
    return (struct cost){.cycles = site->loop ? site->loop->waiting_cycles : 0};
}

/* What a 6502's instruction took beyond its least time and its waits tells how often it crossed. */
static struct cost crossing_cost(const struct profile *profile, const struct profile_site *site)
{
    enum instruction_set set = profile->machine->instruction_set;
    if (set == SET_Z80) {
        return (struct cost){0};
    }
    const struct m6502_form *form = m6502_form(set, site->location.byte);
    struct cost cost = site->counter.cost;
    uint64_t least = cost.waits + cost.instructions * form->cycles + site->entry_cycles;
    uint64_t extra = cost.cycles > least ? cost.cycles - least : 0;
    if (form->penalty == PENALTY_BRANCH) {
        /* Taking it costs one cycle, and crossing another. */
        bool crosses = site->instruction.most_cycles == form->cycles + 2;
        return (struct cost){.cycles = crosses ? extra / 2 : 0};
    }
    return (struct cost){.cycles = form->penalty == PENALTY_PAGE_CROSS ? extra : 0};
}

/* Fills in the lines, hottest first, and returns how many. A macro's line has many sites. */
static size_t find_hot_lines(const struct profile *profile, site_measure *measure,
                             struct hot_line *lines)
{
    size_t site_count = 0;
    VECTOR_EACH (site, profile->sites) {
        struct cost cost = measure(profile, *site);
        if (cost.cycles) {
            lines[site_count++] = (struct hot_line){
                source_map_position(profile->map, (*site)->location), *site, cost};
        }
    }
    qsort(lines, site_count, sizeof *lines, compare_identities);
    size_t count = 0;
    for (size_t i = 0; i < site_count; i++) {
        if (count && compare_identities(&lines[count - 1], &lines[i]) == 0) {
            cost_add(&lines[count - 1].cost, lines[i].cost);
        } else {
            lines[count++] = lines[i];
        }
    }
    qsort(lines, count, sizeof *lines, compare_heat);
    return count;
}

/* With each run of spaces or control characters as one space. */
static void add_excerpt(const struct position *position, struct buffer *out)
{
    size_t start = out->length;
    for (size_t i = 0; i < position->text_length; i++) {
        uint8_t byte = position->text[i];
        bool continues_character = (byte & UTF8_TAG_MASK) == UTF8_CONTINUATION;
        if (out->length - start >= EXCERPT_LIMIT && !continues_character) {
            break;
        }
        bool is_blank = byte == ' ' || iscntrl(byte);
        if (!is_blank || out->bytes[out->length - 1] != ' ') {
            buffer_add_byte(out, is_blank ? ' ' : byte);
        }
    }
}

static void add_line_name(const struct profile *profile, const struct hot_line *line,
                          struct buffer *out)
{
    if (line->position.path) {
        position_add_line(line->position, out);
    } else if (line->site->is_trap) {
        buffer_add_text(out, line->site->routine->name);
    } else {
        source_map_add_address(profile->map, line->site->location, out);
        buffer_add_text(out, line->site->location.physical < 0 ? " in ROM" : "");
    }
}

static size_t widest_name(const struct profile *profile, const struct hot_line *lines, size_t count)
{
    struct buffer name = {0};
    size_t widest = 0;
    for (size_t i = 0; i < count; i++) {
        name.length = 0;
        add_line_name(profile, &lines[i], &name);
        if (name.length > widest && name.length <= WIDEST_NAME) {
            widest = name.length;
        }
    }
    buffer_free(&name);
    return widest;
}

static void end_with_line(const struct profile *profile, const struct hot_line *line, size_t width,
                          struct buffer *out)
{
    buffer_add_byte(out, ' ');
    size_t start = out->length;
    add_line_name(profile, line, out);
    column_end(out, start, width + 1);
    if (line->position.text_length) {
        add_excerpt(&line->position, out);
    } else {
        code_add_text(profile->map, &line->site->instruction, out);
    }
    column_end_line(out);
}

static void write_hot_lines(const struct profile *profile, struct buffer *out)
{
    struct hot_line *lines = memory_alloc(profile->sites.count * sizeof *lines);
    size_t count = earlier(find_hot_lines(profile, whole_cost, lines), LINE_LIMIT);
    size_t width = widest_name(profile, lines, count);
    buffer_printf(out, "\n%*s %*s %7s %*s  line\n", PROFILE_COUNT_WIDTH, "opcodes",
                  PROFILE_COUNT_WIDTH, "cycles", "%run", PROFILE_COUNT_WIDTH, "waits");
    for (const struct hot_line *line = lines; line < lines + count; line++) {
        struct account account = {.calls = line->cost.instructions, .own = line->cost};
        add_own_columns(&account, profile->total.cycles, out);
        end_with_line(profile, line, width, out);
    }
    free(lines);
}

static void add_share(const struct profile *profile, uint64_t cycles, struct buffer *out)
{
    column_decimal(out, cycles, PROFILE_COUNT_WIDTH);
    profile_add_percentage(cycles, profile->total.cycles, out);
}

/* The lines that have most of some kind of cycles, if any has; returns those cycles. */
static uint64_t write_share(const struct profile *profile, site_measure *measure, const char *kind,
                            struct buffer *out)
{
    struct hot_line *lines = memory_alloc(profile->sites.count * sizeof *lines);
    size_t count = find_hot_lines(profile, measure, lines);
    size_t shown = earlier(count, SHARE_LINE_LIMIT);
    size_t width = widest_name(profile, lines, shown);
    uint64_t total = 0;
    if (count) {
        buffer_printf(out, "\n%*s %7s  %s at\n", PROFILE_COUNT_WIDTH, "cycles", "%run", kind);
    }
    for (size_t i = 0; i < count; i++) {
        total += lines[i].cost.cycles;
        if (i < shown) {
            add_share(profile, lines[i].cost.cycles, out);
            end_with_line(profile, &lines[i], width, out);
        }
    }
    if (count) {
        add_share(profile, total, out);
        buffer_printf(out, " (all %s)\n", kind);
    }
    free(lines);
    return total;
}

void profile_write_table(const struct profile *profile, struct buffer *out)
{
    write_routines(profile, out);
    write_hot_lines(profile, out);
    write_share(profile, crossing_cost, "page crossings", out);
    uint64_t waiting_cycles = write_share(profile, waiting_cost, "waiting", out);
    if (waiting_cycles) {
        add_share(profile, profile->total.cycles - waiting_cycles, out);
        buffer_add_text(out, " (work)\n");
    }
    if (profile->budget.name) {
        buffer_add_byte(out, '\n');
        profile_write_budget(profile, out);
    }
}
