#include "asm/directives/compress.h"

#include "asm/core/engine.h"
#include "asm/core/evaluation.h"
#include "asm/core/handlers.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* With no address of its own, a block may run on past &FFFF. */
enum { MEMORY_SIZE = ADDRESS_COUNT + PACK_MAX_LENGTH };

static const char *const format_names[] = {[PACK_ZX0] = "zx0", [PACK_ZX02] = "zx02"};

static struct compressed_block *latest_block(struct engine *engine)
{
    return &engine->compression.blocks.items[engine->cursor.compress_count - 1];
}

void compress_begin_pass(struct engine *engine)
{
    engine->cursor.compress_count = 0;
    engine->compression.refused_count = 0;
}

bool is_outside_compress(struct engine *engine, const struct statement *statement)
{
    if (!engine->cursor.is_in_compress || engine->cursor.test) {
        return true;
    }
    report_error(&engine->reporter, DIAG_MISPLACED_STATEMENT, statement->place,
                 "this cannot stand inside a COMPRESS");
    report_note(&engine->reporter, latest_block(engine)->opener->place, "the block starts here");
    return false;
}

static enum pack_format evaluate_format(struct engine *engine, const struct expr *written)
{
    struct value name = evaluate_layout(engine, written);
    if (!value_is_string(&engine->evaluator, name, written->place)) {
        return PACK_ZX0;
    }
    for (size_t format = 0; format < COUNT_OF(format_names); format++) {
        if (strcasecmp(name.string->bytes, format_names[format]) == 0) {
            return format;
        }
    }
    report_error(&engine->reporter, DIAG_OUT_OF_RANGE, written->place,
                 "the format must be \"zx0\" or \"zx02\"");
    return PACK_ZX0;
}

static bool has_address(const struct compressed_block *block)
{
    return block->opener->argument_count > 1;
}

/* The address may be a later label, such as the end of the program. */
static uint32_t evaluate_start(struct engine *engine, const struct compressed_block *block)
{
    int64_t address;
    bool is_given =
        has_address(block) && evaluate_in_range(&engine->evaluator, block->opener->arguments[1],
                                                "an address", 0, UINT16_MAX, &address);
    return is_given ? (uint32_t)address : engine->output.pc % ADDRESS_COUNT;
}

/* NULL past the limit on memory. */
static struct compressed_block *next_block(struct engine *engine)
{
    struct compression *compression = &engine->compression;
    if (engine->cursor.compress_count == compression->blocks.count) {
        if (!limits_charge_memory(&engine->limits, PACK_MAX_LENGTH)) {
            return NULL;
        }
        *VECTOR_ADD(compression->blocks) = (struct compressed_block){0};
        output_allocate(&VECTOR_LAST(compression->blocks)->memory, MEMORY_SIZE,
                        engine->output.address_mask);
    }
    return &compression->blocks.items[engine->cursor.compress_count];
}

static void enter_memory(struct engine *engine, struct compressed_block *block)
{
    struct layout *layout = points_layout(engine);
    engine->compression.outer_anchor = anchor_here(engine);
    if (layout) {
        layout_begin_unpacked(layout, block->start);
        block->section = layout->section;
    }
    block->points_before = engine->testing.checks.points.count;
    engine->compression.outer = engine->output;
    engine->output = block->memory;

    struct output *output = &engine->output;
    size_t dirty_length = output->dirty.end - output->dirty.start;
    memset(output->bytes + output->dirty.start, 0, dirty_length);
    limits_charge_bytes(&engine->limits, dirty_length);
    output_restart_plain(output, block->start);
    engine->cursor.compress_count++;
    engine->cursor.is_in_compress = true;
}

void run_compress(struct engine *engine, const struct statement *statement)
{
    bool is_allowed = is_outside_test(engine, statement) && is_outside_compress(engine, statement);
    struct compressed_block *block = is_allowed ? next_block(engine) : NULL;
    if (!block) {
        engine->compression.refused_count++;
        return;
    }
    block->opener = statement;
    block->is_stale = false;
    block->format = evaluate_format(engine, statement->arguments[0]);
    block->start = evaluate_start(engine, block);
    enter_memory(engine, block);
}

/* Plain data with no address is not looked for in the machine: nothing names it. */
static void note_unpacked_bytes(struct engine *engine, const struct compressed_block *block,
                                uint32_t length)
{
    struct layout *layout = points_layout(engine);
    bool has_points = engine->testing.checks.points.count > block->points_before;
    bool is_sought = (has_address(block) || has_points) && block->start + length <= ADDRESS_COUNT;
    if (layout) {
        layout_end_unpacked(layout, engine->output.bytes + block->start, is_sought ? length : 0);
    }
    if (has_address(block)) {
        tests_note_taken(engine, block->start, engine->output.offset - block->start);
    }
}

/* Returns how many bytes the block has. As in a file, space at its end is left out. */
static uint32_t leave_memory(struct engine *engine, struct compressed_block *block)
{
    struct output *output = &engine->output;
    uint32_t length = output->filled - block->start;
    note_unpacked_bytes(engine, block, length);
    span_include(&output->dirty, block->start, output->filled);
    block->memory = *output;
    *output = engine->compression.outer;
    engine->cursor.is_in_compress = false;
    return length;
}

static bool check_length(struct engine *engine, const struct compressed_block *block)
{
    uint32_t length = block->length;
    place_t place = block->opener->place;
    uint32_t room = has_address(block) ? ADDRESS_COUNT - block->start : PACK_MAX_LENGTH;
    if (length > room) {
        return report_error(&engine->reporter, DIAG_PLACEMENT, place,
                            "this block's %u bytes are %u too many %s", length, length - room,
                            has_address(block) ? "to end by &FFFF" : "to be compressed together");
    }
    if (length < PACK_MIN_LENGTH && !engine->passes.has_lost_bytes) {
        report_error(&engine->reporter, DIAG_PLACEMENT, place,
                     "this block has no bytes, and %s cannot express that",
                     format_names[block->format]);
    }
    return length >= PACK_MIN_LENGTH;
}

static void set_extent(struct engine *engine, struct compressed_block *block, uint32_t length)
{
    const struct output *output = &engine->output;
    if (block->address != output->pc || block->offset != output->offset ||
        block->length != length) {
        passes_request_another(&engine->passes, block->opener->place);
    }
    block->address = output->pc;
    block->offset = output->offset;
    block->length = length;
    block->closed_pass = engine->passes.number;
}

static const struct packed *find_packed(struct engine *engine, const struct compressed_block *block)
{
    struct pack_job job = {.format = block->format,
                           .bytes = block->memory.bytes + block->start,
                           .length = block->length};
    return packings_find(&engine->compression.packings, job, &engine->limits);
}

static void close_block(struct engine *engine)
{
    struct compressed_block *block = latest_block(engine);
    set_extent(engine, block, leave_memory(engine, block));
    if (!check_length(engine, block)) {
        passes_note_lost_bytes(&engine->passes);
        return;
    }
    const struct packed *packed = find_packed(engine, block);
    block->is_stale =
        !packed || packed->data.length != block->packed_size || packed->gap != block->gap;
    output_emit_slowly(engine, block->is_stale ? NULL : packed->data.bytes, 0, block->packed_size);
}

void run_end_compress(struct engine *engine, const struct statement *statement)
{
    if (engine->compression.refused_count > 0) {
        engine->compression.refused_count--;
    } else if (!engine->cursor.is_in_compress) {
        report_error(&engine->reporter, DIAG_UNMATCHED_BLOCK, statement->place,
                     "this ENDCOMPRESS has no COMPRESS");
    } else if (is_outside_test(engine, statement)) {
        close_block(engine);
    }
}

void compress_close_all(struct engine *engine)
{
    if (engine->cursor.is_in_compress) {
        struct compressed_block *block = latest_block(engine);
        report_error(&engine->reporter, DIAG_UNMATCHED_BLOCK, block->opener->place,
                     "this COMPRESS has no ENDCOMPRESS");
        leave_memory(engine, block);
    }
}

/* Bytes that hold the address of something after them can change their own packed size. */
static void resize(struct engine *engine, struct compressed_block *block,
                   const struct packed *packed)
{
    if (++block->resize_count > RESIZE_LIMIT) {
        report_discard_all(&engine->reporter);
        report_fatal(&engine->reporter, DIAG_CIRCULAR_DEFINITION, block->opener->place,
                     "this block's packed size never settles, as its bytes depend on that size: "
                     "it was %u, and is now %zu; put the labels that it uses before it",
                     block->packed_size, packed->data.length);
    }
    block->packed_size = packed->data.length;
    block->gap = packed->gap;
    passes_note_move(&engine->passes, false);
}

/* If another pass is due in any case, the blocks' bytes may yet change, so nothing is packed. */
void compress_end_pass(struct engine *engine)
{
    struct compression *compression = &engine->compression;
    if (engine->passes.must_repeat || engine->passes.is_aborted) {
        packings_forget_wanted(&compression->packings);
        return;
    }
    bool is_packed =
        packings_pack_wanted(&compression->packings, engine->options->pack_cache, &engine->limits);
    for (size_t i = 0; i < engine->cursor.compress_count && !engine->passes.is_aborted; i++) {
        struct compressed_block *block = &compression->blocks.items[i];
        if (block->is_stale) {
            passes_note_learned(&engine->passes);
            passes_request_another(&engine->passes, NO_PLACE);
        }
        if (block->is_stale && is_packed) {
            resize(engine, block, find_packed(engine, block));
        }
    }
}

void compress_free(struct compression *compression)
{
    VECTOR_EACH (block, compression->blocks) {
        free(block->memory.bytes);
    }
    free(compression->blocks.items);
    packings_free(&compression->packings);
}

const struct compressed_block *compressed_block_of(const struct engine *engine, uint32_t section)
{
    for (size_t i = 0; i < engine->cursor.compress_count && section != NO_SECTION; i++) {
        if (engine->compression.blocks.items[i].section == section) {
            return &engine->compression.blocks.items[i];
        }
    }
    return NULL;
}

static bool starts_at(const struct engine *engine, const struct compressed_block *block,
                      uint32_t address)
{
    return block->closed_pass + 1 >= engine->passes.number && block->closed_pass > 0 &&
           block->address == address;
}

/* Blocks in overlays may share an address, but a label is followed by just one. */
static const struct compressed_block *find_block(struct engine *engine, const struct expr *written,
                                                 uint32_t address)
{
    const struct symbol *label = label_named_by(engine, written);
    const struct compressed_block *found = NULL;
    int count = 0;
    limits_charge_steps(&engine->limits, engine->compression.blocks.count);
    VECTOR_EACH (block, engine->compression.blocks) {
        bool is_named =
            !label || (block - engine->compression.blocks.items == label->compress_count &&
                       block->offset == label->offset);
        if (is_named && starts_at(engine, block, address)) {
            found = block;
            count++;
        }
    }
    if (count != 1) {
        report_error(&engine->reporter, DIAG_OUT_OF_RANGE, written->place,
                     "%s; give the label that stands just before COMPRESS",
                     count ? "several compressed blocks start here"
                           : "no compressed block starts here");
    }
    return count == 1 ? found : NULL;
}

struct value evaluate_unpacking(struct engine *engine, const struct expr *call)
{
    int64_t address;
    if (!evaluate_in_range(&engine->evaluator, call->first, "an address", 0, UINT16_MAX,
                           &address)) {
        return UNKNOWN_VALUE;
    }
    const struct compressed_block *block = find_block(engine, call->first, address);
    struct dependencies *dependencies = &engine->symbols.dependencies;
    dependencies->flags |= DEPENDS_ON_COUNT;
    if (!block) {
        return UNKNOWN_VALUE;
    }
    if (block->closed_pass != engine->passes.number &&
        !(dependencies->flags & DEPENDS_ON_FORWARD)) {
        *dependencies = (struct dependencies){dependencies->flags | DEPENDS_ON_FORWARD, call, NULL};
    }
    return integer_value(call->op == OP_UNPACK_GAP ? block->gap : block->length);
}
