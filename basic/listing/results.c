/* What the listing has left in RAM becomes the program. */
#include "basic/listing/recording.h"
#include "basic/real.h"
#include "disk/dfs.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/*
 * More unset bytes than this lie between pieces that are far apart. In the user's RAM a gap is room
 * for a buffer, but lower down its zeros would be loaded over the OS's pages.
 */
enum { USER_GAP_LIMIT = 1024, LOW_GAP_LIMIT = 256 };

static const char *const flaw_texts[] = {
    [FLAW_UNKNOWN_NAME] = "a name here was not defined on the last pass, so BASIC used P% for it",
    [FLAW_FAR_BRANCH] = "this branch is out of range, and OPT hides that, so its offset is 0",
    [FLAW_MOVED_LABEL] = "a label moved after this used it, so this has its earlier address",
};

static bool is_output(const struct basic_recorder *recorder, int address)
{
    return recorder->cells[address].flags & CELL_OUTPUT;
}

static bool needs_line(const struct basic_recorder *recorder, int address)
{
    return (recorder->cells[address].flags & (CELL_OUTPUT | CELL_IN_LINE)) == CELL_OUTPUT;
}

/* Data that one statement lays down in a loop makes one line. */
static bool continues(const struct basic_emission *first, const struct basic_emission *next)
{
    bool is_data = !first->is_instruction && !next->is_instruction;
    return next->serial == first->serial ||
           (is_data && next->place == first->place && next->flaw == first->flaw &&
            next->address - next->offset == first->address - first->offset);
}

static void add_line(struct basic_recorder *recorder, uint16_t start, uint16_t end)
{
    const struct basic_emission *emission = &recorder->emissions[start];
    uint8_t *bytes = arena_alloc(&recorder->program->arena, end - start + LONGEST_INSTRUCTION);
    for (int address = start; address < end; address++) {
        bytes[address - start] = recorder->cells[address].byte;
    }
    *VECTOR_ADD(recorder->lines) = (struct basic_output_line){
        .line = {.place = emission->place,
                 .offset = start,
                 .length = end - start,
                 .address = emission->address + start - emission->offset,
                 .is_instruction = emission->is_instruction && emission->offset == start,
                 .first_byte = bytes[0]},
        .serial = emission->serial,
        .flaw = emission->offset == start ? emission->flaw : FLAW_NONE,
        .bytes = bytes,
    };
}

/* A *SAVE keeps its lines at once, as other code may be assembled in its place. */
void recorder_keep_lines(struct basic_recorder *recorder, uint16_t start, uint16_t end)
{
    for (int address = start; address < end;) {
        int first = address;
        while (address < end && needs_line(recorder, address) &&
               continues(&recorder->emissions[first], &recorder->emissions[address])) {
            recorder->cells[address++].flags |= CELL_IN_LINE;
        }
        if (address > first) {
            add_line(recorder, first, address);
        } else {
            address++;
        }
    }
}

static int compare_serials(const void *a, const void *b)
{
    const struct basic_output_line *one = a;
    const struct basic_output_line *other = b;
    if (one->serial != other->serial) {
        return one->serial < other->serial ? -1 : 1;
    }
    return (int)one->line.offset - (int)other->line.offset;
}

/* One moved label moves all the rest, so each kind of flaw is reported once. */
static void export_lines(struct basic_recorder *recorder)
{
    bool is_reported[COUNT_OF(flaw_texts)] = {[FLAW_NONE] = true};
    recorder_keep_lines(recorder, recorder->output_start, recorder->output_end);
    if (recorder->lines.count) {
        qsort(recorder->lines.items, recorder->lines.count, sizeof(struct basic_output_line),
              compare_serials);
    }
    VECTOR_EACH (line, recorder->lines) {
        *VECTOR_ADD(recorder->program->lines) = line->line;
        if (!is_reported[line->flaw]) {
            diag_warn(recorder->diagnostics, DIAG_BASIC_LISTING, line->line.place, "%s",
                      flaw_texts[line->flaw]);
            is_reported[line->flaw] = true;
        }
    }
}

static double value_of(const uint8_t *ram, struct basic_variable variable)
{
    uint64_t bytes = 0;
    for (int i = 0; i < variable.kind; i++) {
        bytes = bytes << 8 | ram[variable.address + i];
    }
    return variable.kind == KIND_REAL ? real_unpack(bytes) : (int32_t)__builtin_bswap32(bytes);
}

static void export_symbols(struct basic_recorder *recorder, const uint8_t *ram)
{
    VECTOR_EACH (symbol, recorder->symbols) {
        if (!symbol->is_label && symbol->variable.kind == KIND_NONE) {
            continue; /* CLEAR has forgotten it */
        }
        *VECTOR_ADD(recorder->program->symbols) = (struct program_symbol){
            .name = symbol->name,
            .value = symbol->is_label ? symbol->address : value_of(ram, symbol->variable),
            .is_label = symbol->is_label,
            .is_global = true,
            .offset = symbol->offset,
            .place = symbol->place,
        };
    }
}

/* The end of the piece that starts here. */
static int piece_end(const struct basic_recorder *recorder, int start)
{
    int end = start;
    for (int address = start; address < recorder->output_end; address++) {
        if (address - end > (end < LOWEST_PAGE ? LOW_GAP_LIMIT : USER_GAP_LIMIT)) {
            break;
        }
        end = is_output(recorder, address) ? address + 1 : end;
    }
    return end;
}

static void report_pieces(struct basic_recorder *recorder)
{
    const struct program *program = recorder->program;
    diag_error(recorder->diagnostics, recorder->emissions[program->start].place,
               "the listing's bytes lie too far apart for one binary; a disk can hold them");
    for (uint32_t start = program->start; start < program->end; start++) {
        if (is_output(recorder, start)) {
            int end = piece_end(recorder, start);
            diag_note(recorder->diagnostics, recorder->emissions[start].place,
                      "&%04X to &%04X starts here", start, end - 1);
            start = end;
        }
    }
}

static void export_memory(struct basic_recorder *recorder)
{
    struct program *program = recorder->program;
    program->memory = memory_alloc(ADDRESS_COUNT + LONGEST_INSTRUCTION);
    for (int address = recorder->output_start; address < recorder->output_end; address++) {
        if (!is_output(recorder, address)) {
            continue;
        }
        program->memory[address] = recorder->cells[address].byte;
        program->start = program->end ? program->start : (uint32_t)address;
        program->end = address + 1;
    }
    if (!program->has_own_entry) {
        program->entry = program->start;
    }
}

/* The last *SAVE of that name, or NULL. */
static const struct basic_save *find_save(const struct basic_recorder *recorder, const char *name)
{
    const struct basic_save *found = NULL;
    VECTOR_EACH (save, recorder->saves) {
        found = strcasecmp(save->name, name) == 0 ? save : found;
    }
    return found;
}

static bool was_on_disk(const struct basic_recorder *recorder, int side,
                        const struct dfs_file *file)
{
    struct dfs_catalogue catalogue = {0};
    dfs_read_catalogue(&recorder->plan->disk, side, &catalogue);
    for (int i = 0; i < catalogue.file_count; i++) {
        if (dfs_same_name(&catalogue.files[i], file)) {
            return true;
        }
    }
    return false;
}

static void export_file(struct basic_recorder *recorder, const struct disk_image *disk, int side,
                        const struct dfs_file *file, const struct basic_save *save)
{
    struct arena *arena = &recorder->program->arena;
    struct buffer contents = {0};
    dfs_read_file(disk, side, file, &contents);
    const char *directory =
        file->directory == '$' ? "" : arena_printf(arena, "%c.", file->directory);
    *VECTOR_ADD(recorder->program->files) = (struct program_file){
        .name = arena_printf(arena, "%s%s%s", side ? ":2." : "", directory, file->name),
        .bytes = arena_copy(arena, buffer_text(&contents), contents.length),
        .length = contents.length,
        .load = dfs_full_address(file->load) & DFS_SIX_DIGITS,
        .exec = dfs_full_address(file->exec) & DFS_SIX_DIGITS,
        .is_saved = save != NULL,
        .place = save ? save->place : NO_PLACE,
    };
    buffer_free(&contents);
}

/* Those that the *SAVE made; or with none, the new files that were written in some other way. */
static void export_files_of(struct basic_recorder *recorder, const struct disk_image *disk,
                            const struct basic_save *save)
{
    for (int side = 0; side < (disk->format == DISK_DSD ? 2 : 1); side++) {
        struct dfs_catalogue catalogue = {0};
        dfs_read_catalogue(disk, side, &catalogue);
        for (int i = catalogue.file_count - 1; i >= 0; i--) {
            const struct dfs_file *file = &catalogue.files[i];
            if (find_save(recorder, file->name) == save &&
                (save || !was_on_disk(recorder, side, file))) {
                export_file(recorder, disk, side, file, save);
            }
        }
    }
}

/* A plain program that has poked nothing will make its files when it is run. */
void recorder_make_results(struct basic_recorder *recorder, const uint8_t *ram,
                           const struct disk_image *disk)
{
    const struct program *program = recorder->program;
    const struct basic_plan *plan = recorder->plan;
    export_memory(recorder);
    export_lines(recorder);
    export_symbols(recorder, ram);
    if (plan->options->makes_binary) {
        if ((uint32_t)piece_end(recorder, program->start) < program->end) {
            report_pieces(recorder);
        }
    } else if (recorder->saves.count &&
               (program->end > 0 || !plan->is_plain || plan->options->is_included)) {
        export_files_of(recorder, disk, NULL);
        VECTOR_EACH (save, recorder->saves) {
            export_files_of(recorder, disk, save);
        }
    }
}
