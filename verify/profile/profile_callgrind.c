#include "verify/profile/profile_text.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char unknown_file[] = "???";

struct callgrind_writer {
    const struct profile *profile;
    struct buffer *out;
    const char **names; /* by routine number; no two are the same */
    struct arena arena;
};

/* A value ends at its line's end, and one that begins with a bracket is taken for a number. */
static void add_field(struct buffer *out, const char *key, const char *value)
{
    buffer_add_text(out, key);
    buffer_add_text(out, *value == '(' ? "./" : "");
    for (; *value; value++) {
        buffer_add_byte(out, iscntrl((uint8_t)*value) ? '?' : *value);
    }
    buffer_add_byte(out, '\n');
}

static struct position position_of(const struct callgrind_writer *writer, struct location location)
{
    struct position position = source_map_position(writer->profile->map, location);
    position.path = position.path ? position.path : unknown_file;
    return position;
}

static void add_cost(struct buffer *out, struct cost cost)
{
    const uint64_t numbers[] = {cost.cycles, cost.waits, cost.instructions};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        buffer_add_byte(out, ' ');
        buffer_add_number(out, numbers[i], 0);
    }
    buffer_add_byte(out, '\n');
}

static void add_position(const struct callgrind_writer *writer, struct location location)
{
    buffer_printf(writer->out, "0x%04x %" PRIu32, location.address,
                  position_of(writer, location).line);
}

static void write_arc(const struct callgrind_writer *writer, const struct profile_site *site,
                      const struct arc *arc)
{
    add_field(writer->out, "cfi=", position_of(writer, arc->callee->entry).path);
    add_field(writer->out, "cfn=", writer->names[arc->callee->number]);
    /* A call made before the count began still needs a count: readers take 0 for no call. */
    buffer_printf(writer->out, "calls=%" PRIu64 " ", arc->calls ? arc->calls : 1);
    add_position(writer, arc->callee->entry);
    buffer_add_byte(writer->out, '\n');
    add_position(writer, site->location);
    add_cost(writer->out, arc->cost);
}

static void write_site(const struct callgrind_writer *writer, const struct profile_site *site)
{
    if (site->counter.cost.cycles) {
        add_position(writer, site->location);
        add_cost(writer->out, site->counter.cost);
    }
    for (const struct arc *arc = site->arcs; arc; arc = arc->next) {
        if (arc->cost.cycles) {
            write_arc(writer, site, arc);
        }
    }
}

static int compare_sites(const void *left, const void *right)
{
    const struct profile_site *a = *(const struct profile_site *const *)left;
    const struct profile_site *b = *(const struct profile_site *const *)right;
    const int64_t differences[] = {
        (int64_t)a->routine->number - (int64_t)b->routine->number,
        a->location.address - b->location.address,
        a->location.physical - b->location.physical,
        a->location.byte - b->location.byte,
    };
    for (size_t i = 0; i < COUNT_OF(differences); i++) {
        if (differences[i]) {
            return differences[i] < 0 ? -1 : 1;
        }
    }
    return 0;
}

static void write_sites(struct callgrind_writer *writer)
{
    size_t count = writer->profile->sites.count;
    const struct profile_site **sites = arena_alloc(&writer->arena, count * sizeof *sites);
    for (size_t i = 0; i < count; i++) {
        sites[i] = writer->profile->sites.items[i];
    }
    qsort(sites, count, sizeof *sites, compare_sites);

    const struct routine *routine = NULL;
    const char *path = "";
    for (size_t i = 0; i < count; i++) {
        if (!sites[i]->routine->account.inclusive_cycles) {
            continue;
        }
        if (sites[i]->routine != routine) {
            routine = sites[i]->routine;
            path = position_of(writer, routine->entry).path;
            add_field(writer->out, "\nfl=", path);
            add_field(writer->out, "fn=", writer->names[routine->number]);
        }
        const char *site_path = position_of(writer, sites[i]->location).path;
        if (strcmp(site_path, path) != 0) {
            path = site_path;
            add_field(writer->out, "fi=", path);
        }
        write_site(writer, sites[i]);
    }
}

static int compare_names(const void *left, const void *right)
{
    const struct routine *a = *(const struct routine *const *)left;
    const struct routine *b = *(const struct routine *const *)right;
    int order = strcmp(a->name, b->name);
    return order ? order : (a->number > b->number) - (a->number < b->number);
}

/* Readers merge routines of one name, and local labels may well share theirs. */
static void choose_names(struct callgrind_writer *writer)
{
    size_t count = writer->profile->stack.routines.count;
    const struct routine **sorted = arena_alloc(&writer->arena, count * sizeof *sorted);
    for (size_t i = 0; i < count; i++) {
        sorted[i] = writer->profile->stack.routines.items[i];
    }
    qsort(sorted, count, sizeof *sorted, compare_names);
    writer->names = arena_alloc(&writer->arena, count * sizeof *writer->names);
    size_t repeat = 1;
    for (size_t i = 0; i < count; i++) {
        const char *name = sorted[i]->name;
        bool is_repeated = i > 0 && strcmp(name, sorted[i - 1]->name) == 0;
        repeat = is_repeated ? repeat + 1 : 1;
        writer->names[sorted[i]->number] =
            is_repeated ? arena_printf(&writer->arena, "%s #%zu", name, repeat) : name;
    }
}

void profile_write_callgrind(const struct profile *profile, const char *title, struct buffer *out)
{
    struct callgrind_writer writer = {.profile = profile, .out = out};
    buffer_add_text(out, "# callgrind format\nversion: 1\ncreator: twin8\n");
    add_field(out, "cmd: ", title);
    buffer_add_text(out, "positions: instr line\nevents: Cycles Waits Instructions\nsummary:");
    add_cost(out, profile->total);
    choose_names(&writer);
    write_sites(&writer);
    buffer_add_text(out, "\ntotals:");
    add_cost(out, profile->total);
    arena_free(&writer.arena);
}
