/* Loading the listing into a machine that has just been switched on, and running it. */
#include "basic/interpreter.h"
#include "basic/text.h"
#include "disk/basic_file.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_PRINT_FORMAT = 0x90A };

bool basic_can_be_set(const char *name)
{
    return strcmp(name, "PAGE") == 0 || (isupper((uint8_t)*name) && strcmp(name + 1, "%") == 0);
}

static void switch_on(struct basic *basic)
{
    for (size_t address = RAM_SIZE; address < sizeof basic->ram; address += 2) {
        basic->ram[address] = CR;
        basic->ram[address + 1] = PROGRAM_END;
    }
    for (int address = AT_RESIDENTS; address < LISTS_END; address += 2) {
        basic_set_word(basic, address, 0);
    }
    basic_set_word(basic, AT_RESIDENTS, FIRST_PRINT_FORMAT);
    basic_set_word(basic, AT_HIMEM, TELETEXT_SCREEN);
    m6502_encoder_init(&basic->encoder, SET_6502);
    int64_t step_limit = basic->options->step_limit;
    basic->steps_left = step_limit ? step_limit : (int64_t)STATEMENT_LIMIT * STEPS_PER_STATEMENT;
    basic->text_start = DFS_PAGE;
    basic->at = basic->ram + RAM_SIZE;
    basic->statement = basic->at;
    basic->opt = OPT_OUTSIDE;
    basic->screen_start = TELETEXT_SCREEN;
    basic->lowest_screen_start = TELETEXT_SCREEN;
    basic->lowest_load = RAM_SIZE;
    basic->drive = FIRST_DRIVE;
    basic->directory = FIRST_DIRECTORY;
    basic->output_start = RAM_SIZE;
}

static void apply_setting(struct basic *basic, const struct basic_setting *setting)
{
    const char *text = setting->expression;
    int32_t value = basic_known_integer(
        basic, basic_evaluate_text(basic, basic_string(basic, text, strlen(text))));
    if (setting->name[1] == '%') {
        basic_set_bytes(basic, resident_address(*setting->name), integer_value(value),
                        KIND_INTEGER);
    } else if (value < LOWEST_PAGE || value >= TELETEXT_SCREEN || value % 256 != 0) {
        basic_fail(basic, "PAGE must be a multiple of &100, from &%X to below &%X", LOWEST_PAGE,
                   TELETEXT_SCREEN);
    } else {
        basic->text_start = value;
    }
}

static void load(struct basic *basic, const struct source *source, const uint8_t *tokens)
{
    size_t length = basic_program_length(tokens);
    uint16_t page = basic->text_start;
    if (page + length >= TELETEXT_SCREEN) {
        basic_fail(basic, "No room: '%s' takes %zu bytes, and there are %d from PAGE to HIMEM",
                   source->path, length, TELETEXT_SCREEN - page);
    }
    memcpy(basic->ram + page, tokens, length);
    for (size_t i = 0; i < length; i++) {
        basic->cells[page + i].flags = CELL_KNOWN | CELL_BASIC;
    }
    basic_map_places(source, tokens, basic->places + page);
    basic->text_length = length;
    basic_set_bytes(basic, AT_PAGE, integer_value(page >> 8), 1);
    basic_set_word(basic, AT_TOP, page + length);
    basic_set_word(basic, AT_LOMEM, page + length);
    basic_set_word(basic, AT_HEAP_END, page + length);
    basic->at = basic_first_line(basic);
    basic->data = basic->at;
}

static void run_listing(struct basic *basic, const struct source *source, const uint8_t *tokens)
{
    if (setjmp(basic->exit) == 0) {
        switch_on(basic);
        for (size_t i = 0; i < basic->options->setting_count; i++) {
            apply_setting(basic, &basic->options->settings[i]);
        }
        load(basic, source, tokens);
        basic_run(basic);
    }
}

static void make_results(struct basic *basic, const struct source *source)
{
    if (setjmp(basic->exit) == 0) {
        basic->steps_left = INT64_MAX;
        basic_make_results(basic);
        if (basic->options->listing) {
            basic_write_listing(basic, source, basic->options->listing);
        }
    }
}

static void free_basic(struct basic *basic)
{
    free(basic->saved.items);
    free(basic->doubts.items);
    free(basic->symbols.items);
    free(basic->lines.items);
    free(basic->startup.actions.items);
    free(basic->startup.pending.items);
    buffer_free(&basic->startup.bytes);
    free(basic);
}

bool basic_evaluate(const struct basic_listing *listing, const struct basic_options *options,
                    struct program *program, struct diagnostics *diagnostics)
{
    size_t error_count = diagnostics->error_count;
    struct buffer tokens = {0};
    if (listing->tokens || basic_tokenise(listing->source, &tokens, diagnostics)) {
        struct basic *basic = memory_alloc(sizeof *basic);
        basic->options = options;
        basic->program = program;
        basic->diagnostics = diagnostics;
        run_listing(basic, listing->source, listing->tokens ? listing->tokens : tokens.bytes);
        if (diagnostics->error_count == error_count) {
            make_results(basic, listing->source);
        }
        free_basic(basic);
    }
    buffer_free(&tokens);
    return diagnostics->error_count == error_count;
}
