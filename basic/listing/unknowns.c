/*
 * Some values would be different on a real machine: the time, random numbers, what the ROMs and
 * vectors hold, and files that the build lacks. A binary or a saved file must not depend on them.
 * So a listing that has read any is run again with them changed, and the bytes are compared.
 */
#include "basic/listing/recording.h"

#include <string.h>

enum { VECTORS_START = 0x200, VECTORS_END = 0x236, BASIC_VERSION = 0x8008, BASIC_YEAR = 0x8015 };

/* It changes every byte of a number. */
static const uint32_t variation = 0x01234567;

static uint16_t find_unknown(const struct basic_recorder *recorder, place_t place)
{
    VECTOR_EACH (unknown, recorder->unknowns) {
        if (unknown->place == place) {
            return unknown - recorder->unknowns.items + 1;
        }
    }
    return 0;
}

/* Each statement has one entry. Returns the name to fill in, or NULL if that has been done. */
static const char **note_unknown(struct basic *basic)
{
    struct basic_recorder *recorder = basic->host->recorder;
    place_t place = recorder_place(recorder, basic->statement);
    recorder->latest_unknown = find_unknown(recorder, place);
    if (recorder->latest_unknown) {
        return NULL;
    }
    *VECTOR_ADD(recorder->unknowns) = (struct basic_unknown){.place = place};
    recorder->latest_unknown = recorder->unknowns.count;
    return &VECTOR_LAST(recorder->unknowns)->name;
}

static void note_keyword(struct basic *basic, const char *keyword)
{
    const char **name = note_unknown(basic);
    if (name) {
        *name = keyword;
    }
}

static bool is_unknown(const struct basic_recorder *recorder, uint16_t address)
{
    if (address >= BASIC_RAM_SIZE) {
        return address != BASIC_VERSION && address != BASIC_YEAR;
    }
    uint8_t flags = recorder->cells[address].flags;
    bool is_vector = address >= VECTORS_START && address < VECTORS_END;
    return flags & CELL_MISSING_FILE || (is_vector && !(flags & CELL_OUTPUT));
}

uint8_t recorder_peek(struct basic *basic, uint16_t address, uint8_t byte)
{
    struct basic_recorder *recorder = basic->host->recorder;
    if (!is_unknown(recorder, address)) {
        return byte;
    }
    const char **name = note_unknown(basic);
    struct arena *arena = &recorder->program->arena;
    if (name) {
        bool is_file =
            address < BASIC_RAM_SIZE && recorder->cells[address].flags & CELL_MISSING_FILE;
        *name = is_file ? arena_printf(arena, "the file '%s'", recorder->missing_file)
                        : arena_printf(arena, "the byte at &%04X", address);
    }
    return recorder->varies_unknowns ? ~byte : byte;
}

uint32_t recorder_time(struct basic *basic, uint32_t time)
{
    note_keyword(basic, "TIME");
    return time + (basic->host->recorder->varies_unknowns ? variation : 0);
}

void recorder_note_random(struct basic *basic)
{
    struct basic_recorder *recorder = basic->host->recorder;
    if (!recorder->has_seed) {
        note_keyword(basic, "RND");
        set_long(basic, AT_SEED,
                 long_at(basic, AT_SEED) + (recorder->varies_unknowns ? variation : 0));
    }
}

void recorder_note_seed(struct basic *basic)
{
    basic->host->recorder->has_seed = true;
}

/* Its length is not known, so the listing's own bytes after its first are taken to be unchanged. */
void recorder_note_missing_file(struct basic *basic)
{
    struct basic_recorder *recorder = basic->host->recorder;
    recorder->is_loading = false;
    recorder->missing_file = recorder->file_name;
    if (!recorder->plan->options->makes_binary) {
        recorder_warn_as(
            basic, DIAG_MISSING_FILE, basic->statement,
            "the listing does not make '%s': add it with --template or 'twin8 disk put'",
            recorder->file_name);
    }
    int start = recorder->load_address ? recorder->load_address : LOWEST_PAGE;
    for (int address = start; address < BASIC_RAM_SIZE; address++) {
        struct basic_cell *cell = &recorder->cells[address];
        if (address == recorder->load_address || !(cell->flags & (CELL_OUTPUT | CELL_BASIC))) {
            cell->flags |= CELL_MISSING_FILE;
        }
    }
}

/* `unknown` is the latest that was read before the place, if any was. */
static void report_unknown(struct basic_recorder *recorder, place_t place, uint16_t unknown)
{
    const struct basic_unknown *origin = &recorder->unknowns.items[unknown ? unknown - 1 : 0];
    diag_error(recorder->diagnostics, place,
               "this depends on %s, which only the running machine knows", origin->name);
    diag_note(recorder->diagnostics, origin->place, "that comes from here");
}

static void compare_bytes(struct basic_recorder *first, const struct basic_recorder *varied)
{
    const struct basic_emission *earliest = NULL;
    for (int address = first->output_start; address < first->output_end; address++) {
        const struct basic_cell *one = &first->cells[address];
        const struct basic_cell *other = &varied->cells[address];
        bool differs = !(other->flags & CELL_OUTPUT) || one->byte != other->byte;
        const struct basic_emission *emission = &first->emissions[address];
        if (one->flags & CELL_OUTPUT && differs &&
            (!earliest || emission->serial < earliest->serial)) {
            earliest = emission;
        }
    }
    if (earliest) {
        report_unknown(first, earliest->place, earliest->unknown);
    }
}

static bool has_file(const struct program *program, const struct program_file *wanted)
{
    VECTOR_EACH (file, program->files) {
        if (strcmp(file->name, wanted->name) == 0 && file->length == wanted->length) {
            return memcmp(file->bytes, wanted->bytes, file->length) == 0;
        }
    }
    return false;
}

static void compare_files(struct basic_recorder *first, const struct basic_recorder *varied)
{
    VECTOR_EACH (file, first->program->files) {
        VECTOR_EACH (save, first->saves) {
            if (save->place == file->place && !has_file(varied->program, file)) {
                report_unknown(first, save->place, save->unknown);
                return;
            }
        }
    }
}

void recorder_compare(struct basic_recorder *first, const struct basic_recorder *varied)
{
    (first->plan->options->makes_binary ? compare_bytes : compare_files)(first, varied);
}
