#include "verify/reports/watch.h"

#include "disasm/names.h"
#include "verify/reports/columns.h"
#include "verify/reports/sound_text.h"

#include <stdlib.h>

enum { TARGET_WIDTH = 22 };

/* How far into the range the byte is that the address reaches, or NO_ADDRESS. */
static int32_t find_distance(const struct block_tracker *blocks, const struct watched_range *range,
                             uint16_t address)
{
    struct place_address firsts[PLACE_ADDRESS_LIMIT];
    size_t count = places_list_addresses(blocks, range->first, firsts);
    for (size_t i = 0; i < count; i++) {
        uint16_t distance = address - firsts[i].address;
        if (distance < range->length &&
            places_is_at(blocks, anchor_plus(range->first, distance), address)) {
            return distance;
        }
    }
    return NO_ADDRESS;
}

static bool has_ports(const struct watch *watch)
{
    return watch->origin.map->machine->target == TARGET_SAM;
}

/* An Acorn machine's ports are the addresses of its devices. */
static bool takes_in(const struct watch *watch, const struct watched_range *range,
                     enum watch_kind kind)
{
    return range->kind == kind || (range->kind == WATCH_PORTS && !has_ports(watch));
}

/* A byte is named after the start of its range, or else as the machine's manual names it. */
static void add_byte_name(const struct watch *watch, uint16_t address, int32_t distance)
{
    struct source_map *map = watch->origin.map;
    const struct program_symbol *symbol = source_map_symbol(map, address - distance);
    if (!symbol) {
        const struct system_name *name = names_find(map->machine->target, address);
        bool is_device = name && !has_ports(watch) && watch_is_device(address);
        buffer_add_text(watch->out, is_device ? name->text : "");
        return;
    }
    program_add_symbol_name(symbol, watch->out);
    if (distance) {
        buffer_printf(watch->out, "+%d", distance);
    }
}

/* The target has the name, or if that is NULL it is a byte at that distance into its range. */
static void add_row(const struct watch *watch, const struct machine_write *access, const char *name,
                    int32_t distance)
{
    struct buffer *out = watch->out;
    struct location instruction = location_now(watch->origin.map, access->pc);
    log_add_time(&watch->origin, access->cycle, access->beam, instruction, out);
    if (watch->shows_direction) {
        buffer_add_text(out, access->is_read ? "read  " : "write ");
    }
    size_t start = out->length;
    column_hex(out, access->address, 4);
    buffer_add_byte(out, ' ');
    if (name) {
        buffer_add_text(out, name);
    } else {
        add_byte_name(watch, access->address, distance);
    }
    column_end(out, start, TARGET_WIDTH);
    column_hex(out, access->value, 2);
    buffer_add_text(out, "    ");
    source_map_add_position(watch->origin.map, instruction, out);
    column_end_line(out);
}

static void note_memory(void *context, const struct machine_write *access)
{
    const struct watch *watch = context;
    VECTOR_EACH (range, watch->ranges) {
        int32_t distance = takes_in(watch, range, access->is_read ? WATCH_READS : WATCH_WRITES)
                               ? find_distance(&watch->origin.map->blocks, range, access->address)
                               : NO_ADDRESS;
        if (distance != NO_ADDRESS) {
            add_row(watch, access, access->video_register, distance);
            return;
        }
    }
}

/* The SAM's video registers are ports, which have no place among addresses. */
static void note_write(void *context, const struct machine_write *write)
{
    const struct watch *watch = context;
    if (write->video_register && watch->has_video) {
        add_row(watch, write, write->video_register, 0);
    } else if (!write->video_register || !has_ports(watch)) {
        note_memory(context, write);
    }
}

/* A port below 256 is matched by its low byte alone, as most devices are decoded. */
static void note_port(void *context, const struct machine_write *access)
{
    const struct watch *watch = context;
    VECTOR_EACH (range, watch->ranges) {
        uint16_t first = anchor_address(range->first);
        uint16_t port = first <= UINT8_MAX ? access->address & UINT8_MAX : access->address;
        if (range->kind == WATCH_PORTS && (uint16_t)(port - first) < range->length) {
            const struct system_name *name = names_find_port(port, access->is_read);
            add_row(watch, access, name ? name->text : "", 0);
            return;
        }
    }
}

static void note_step(void *context, const struct machine_step *step)
{
    struct watch *watch = context;
    reads_step(&watch->reads, step);
}

static void watch_address(struct watch *watch, const struct watched_range *range, uint16_t address,
                          struct observer *observer)
{
    if (takes_in(watch, range, WATCH_WRITES)) {
        observers_watch(watch->origin.map->blocks.observers, address);
    }
    if (!takes_in(watch, range, WATCH_READS)) {
        return;
    }
    if (!has_ports(watch) && watch_is_device(address)) {
        observer->device = note_memory;
    } else {
        watch->is_read_wanted[address] = true;
        observer->step = note_step;
    }
}

/* The SAA1099's address is shown with the data that follows it. */
static void note_sound(void *context, const struct sound_write *write)
{
    const struct watch *watch = context;
    const struct sound *sound = &watch->origin.map->machine->sound;
    if (write->port == SOUND_SAA1099_ADDRESS) {
        return;
    }
    struct buffer *out = watch->out;
    struct location writer = location_now(watch->origin.map, write->pc);
    log_add_time(&watch->origin, write->cycle, write->beam, writer, out);
    buffer_add_text(out, watch->shows_direction ? "write " : "");
    size_t start = out->length;
    sound_text_add_register(sound, write, out);
    column_end(out, start, TARGET_WIDTH);
    column_hex(out, write->value, 2);
    buffer_add_text(out, "    ");
    if (source_map_add_position(watch->origin.map, writer, out)) {
        buffer_add_text(out, "  ");
    }
    sound_text_add_effect(sound, write, out);
    column_end_line(out);
}

static void watch_range(struct watch *watch, const struct watched_range *range,
                        struct observer *observer)
{
    watch->shows_direction |= range->kind != WATCH_WRITES;
    if (range->kind == WATCH_PORTS && has_ports(watch)) {
        observer->device = note_port;
        return;
    }
    struct place_address firsts[PLACE_ADDRESS_LIMIT];
    size_t count = places_list_addresses(&watch->origin.map->blocks, range->first, firsts);
    for (size_t i = 0; i < count; i++) {
        for (uint32_t distance = 0; distance < range->length; distance++) {
            watch_address(watch, range, firsts[i].address + distance, observer);
        }
    }
}

void watch_start(struct watch *watch, struct log_origin origin)
{
    struct observers *observers = origin.map->blocks.observers;
    watch->origin = origin;
    sound_catch_up(origin.map->machine);
    if (!watch->is_read_wanted) {
        watch->is_read_wanted = memory_alloc(ADDRESS_COUNT * sizeof *watch->is_read_wanted);
    }
    reads_free(&watch->reads);
    watch->reads =
        (struct reads){origin.map->machine, watch->is_read_wanted, note_memory, .context = watch};
    observers_add(observers, (struct observer){.context = watch,
                                               .write = note_write,
                                               .sound = watch->has_sound ? note_sound : NULL,
                                               .wants_video = watch->has_video});
    VECTOR_EACH (range, watch->ranges) {
        watch_range(watch, range, VECTOR_LAST(observers->all));
    }
    log_add_heading(watch->out);
    buffer_printf(watch->out, "%s%-*s value source\n", watch->shows_direction ? "      " : "",
                  TARGET_WIDTH, watch->shows_direction ? "address" : "writes to");
}

void watch_finish(struct watch *watch)
{
    sound_catch_up(watch->origin.map->machine);
    reads_finish(&watch->reads);
}

void watch_free(struct watch *watch)
{
    free(watch->ranges.items);
    free(watch->is_read_wanted);
    reads_free(&watch->reads);
}
