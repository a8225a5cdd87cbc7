/* Putting a listing on a disk, running that, and choosing what the built disk will start with. */
#include "basic/listing/recording.h"
#include "basic/listing/text.h"
#include "disk/basic_file.h"
#include "disk/dfs.h"

#include <stdlib.h>
#include <string.h>

enum { STEPS_PER_STATEMENT = 10, FRAMES_PER_MINUTE = 50 * 60 };

static const char start_name[] = "!Start";

bool basic_can_be_set(const char *name)
{
    return strcmp(name, "PAGE") == 0 || (isupper((uint8_t)*name) && strcmp(name + 1, "%") == 0);
}

/* The line of BASIC that makes the settings and runs the file. */
static void add_chain_line(const struct basic_options *options, const char *name,
                           struct buffer *text)
{
    for (size_t i = 0; i < options->setting_count; i++) {
        buffer_printf(text, "%s=%s:", options->settings[i].name, options->settings[i].expression);
    }
    basic_add_chain_statement(name, text);
}

static enum disk_status replace_file(struct disk_image *disk, const char *name,
                                     const uint8_t *bytes, size_t length)
{
    struct dfs_catalogue catalogue;
    enum disk_status status = dfs_read_catalogue(disk, 0, &catalogue);
    const struct dfs_file *old = status == DISK_OK ? dfs_find(&catalogue, name) : NULL;
    if (old) {
        dfs_remove_file(disk, 0, &catalogue, old - catalogue.files);
    }
    struct dfs_file file = {.length = length};
    dfs_set_name(&file, name);
    return dfs_add_file(disk, 0, &file, bytes);
}

static bool make_disk(struct basic_plan *plan, struct diagnostics *diagnostics)
{
    const struct basic_options *options = plan->options;
    struct disk_image *disk = &plan->disk;
    if (options->machine->files) {
        disk_image_copy(disk, options->machine->files);
    } else {
        dfs_create(disk, DISK_DSD, &(struct dfs_catalogue){.sector_count = DFS_SECTORS});
    }
    dfs_set_boot_option(disk, 0, DFS_BOOT_EXEC);
    struct buffer boot = {0};
    add_chain_line(options, start_name, &boot);
    buffer_add_byte(&boot, CR);
    enum disk_status status = replace_file(disk, "!BOOT", boot.bytes, boot.length);
    buffer_free(&boot);
    if (status == DISK_OK) {
        status = replace_file(disk, start_name, plan->tokens, basic_program_length(plan->tokens));
    }
    return status == DISK_OK ||
           diag_error(diagnostics, NO_PLACE, "cannot put '%s' on a disk to run it: %s",
                      plan->source->path, disk_status_text(status));
}

static struct basic_recorder *record(const struct basic_plan *plan, struct program *program,
                                     struct diagnostics *diagnostics, bool varies_unknowns)
{
    const struct basic_machine *machine = plan->options->machine;
    int64_t steps = plan->options->step_limit;
    struct basic_recorder *recorder = memory_alloc(sizeof *recorder);
    recorder->plan = plan;
    recorder->program = program;
    recorder->diagnostics = diagnostics;
    recorder->earlier_errors = diagnostics->error_count;
    recorder->varies_unknowns = varies_unknowns;
    recorder->statements_left = steps ? steps / STEPS_PER_STATEMENT : STATEMENT_LIMIT;
    recorder->statements_left /= plan->is_plain ? PLAIN_SHARE : 1;
    recorder->frame_limit =
        1 + recorder->statements_left * MINUTE_LIMIT * FRAMES_PER_MINUTE / STATEMENT_LIMIT;
    recorder->typed = machine->typed ? machine->typed : "";
    recorder->has_keys = machine->keys.count > 0;
    recorder->output_start = BASIC_RAM_SIZE;
    machine->run(machine, &plan->disk, recorder, diagnostics);
    return recorder;
}

static void free_recorder(struct basic_recorder *recorder)
{
    free(recorder->unknowns.items);
    free(recorder->symbols.items);
    free(recorder->lines.items);
    free(recorder->saves.items);
    free(recorder);
}

/* A second run, in which the unknown values are different, shows whether any byte depends on one.
 */
static void check_unknowns(struct basic_recorder *first)
{
    struct program program = {0};
    struct diagnostics ignored = {0};
    struct basic_recorder *varied = record(first->plan, &program, &ignored, true);
    recorder_compare(first, varied);
    free_recorder(varied);
    diag_free(&ignored);
    program_free(&program);
}

/* Returns whether the disk should start with the listing, and not with a file that it has saved. */
static bool run_listing(const struct basic_plan *plan, struct program *program,
                        struct diagnostics *diagnostics)
{
    const struct basic_options *options = plan->options;
    size_t error_count = diagnostics->error_count;
    struct basic_recorder *recorder = record(plan, program, diagnostics, false);
    bool has_fixed_bytes = options->makes_binary || recorder->saves.count > 0;
    if (diagnostics->error_count == error_count && has_fixed_bytes && recorder->unknowns.count &&
        program->end > 0) {
        check_unknowns(recorder);
    }
    if (options->listing) {
        recorder_write_rows(recorder, options->listing);
    }
    bool is_wanted = recorder->hands_over || recorder->saves.count == 0 || program->end == 0;
    free_recorder(recorder);
    return is_wanted;
}

static void add_basic_file(struct program *program, const char *name, const uint8_t *tokens)
{
    size_t length = basic_program_length(tokens);
    *VECTOR_ADD(program->files) = (struct program_file){
        .name = name,
        .bytes = arena_copy(&program->arena, tokens, length),
        .length = length,
        .load = BASIC_FILE_LOAD,
        .exec = BASIC_FILE_EXEC,
        .is_saved = true,
    };
}

/* Settings are made by a program of one line, which chains the listing. */
static void add_starter(const struct basic_plan *plan, struct program *program,
                        struct diagnostics *diagnostics)
{
    static const char chained_name[] = "!Main";

    bool has_settings = plan->options->setting_count > 0;
    add_basic_file(program, has_settings ? chained_name : start_name, plan->tokens);
    basic_note_lines(program, plan->source, plan->tokens);
    if (has_settings) {
        struct buffer text = {0};
        struct buffer tokens = {0};
        add_chain_line(plan->options, chained_name, &text);
        struct source line = {.text = (char *)buffer_text(&text), .length = text.length};
        if (basic_tokenise(&line, &tokens, diagnostics)) {
            add_basic_file(program, start_name, tokens.bytes);
        }
        buffer_free(&text);
        buffer_free(&tokens);
    }
}

/* Outside strings, remarks and DATA. A $ that ends a name does not count. */
static bool has_any_of(const uint8_t *tokens, const char *bytes)
{
    for (const uint8_t *line = tokens; !line_is_end(line); line += line_length(line)) {
        bool is_quoted = false;
        for (const uint8_t *at = line + LINE_HEADER_SIZE; at < line + line_length(line); at++) {
            is_quoted ^= *at == '"';
            if (!is_quoted && (*at == T_REM || *at == T_DATA)) {
                break;
            }
            bool ends_name = *at == '$' && is_name_byte(at[-1]) && at > line + LINE_HEADER_SIZE;
            if (!is_quoted && !ends_name && *at && strchr(bytes, *at)) {
                return true;
            }
            at += !is_quoted && *at == T_LINE_NUMBER ? LINE_REFERENCE_SIZE - 1 : 0;
        }
    }
    return false;
}

static void evaluate_tokens(struct basic_plan *plan, struct program *program,
                            struct diagnostics *diagnostics)
{
    const struct basic_options *options = plan->options;
    bool has_assembler = has_any_of(plan->tokens, "[");
    plan->is_plain = !has_assembler && !options->makes_binary;
    bool needs_running = !plan->is_plain || options->is_included || options->listing ||
                         has_any_of(plan->tokens, "?!$");
    bool starts_disk = true;
    if (needs_running && make_disk(plan, diagnostics)) {
        starts_disk = run_listing(plan, program, diagnostics);
    }
    if (starts_disk && !options->makes_binary) {
        add_starter(plan, program, diagnostics);
    }
    if (!program->memory) {
        program->memory = memory_alloc(ADDRESS_COUNT + LONGEST_INSTRUCTION);
    }
    disk_image_free(&plan->disk);
}

bool basic_evaluate(const struct basic_listing *listing, const struct basic_options *options,
                    struct program *program, struct diagnostics *diagnostics)
{
    size_t error_count = diagnostics->error_count;
    bool is_basic_iv = options->machine->target == TARGET_MASTER;
    struct buffer tokens = {0};
    if (listing->tokens || basic_tokenise_as(listing->source, is_basic_iv, &tokens, diagnostics)) {
        struct basic_plan plan = {options, listing->source,
                                  .tokens = listing->tokens ? listing->tokens : tokens.bytes};
        evaluate_tokens(&plan, program, diagnostics);
    }
    buffer_free(&tokens);
    return diagnostics->error_count == error_count;
}
