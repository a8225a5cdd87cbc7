#include "play/record.h"

#include "base/file.h"
#include "base/host.h"
#include "project/assembly.h"
#include "verify/media/film.h"

#include <inttypes.h>
#include <stdlib.h>

static const char *picture_path(struct arena *arena, const char *test_path)
{
    return path_with_suffix(arena, test_path, ".frame.png");
}

static const char *source_path(const struct session *session)
{
    return session->context.options->operands[0];
}

bool record_check(const struct session *session, const char *path, struct diagnostics *diagnostics)
{
    const struct project *project = &session->game->project;
    if (!project->programs.count) {
        return diag_error(diagnostics, NO_PLACE,
                          "--record needs a source: a test cannot include '%s'",
                          source_path(session));
    }
    if (project->is_listing && !project_looks_like_listing(project, source_path(session))) {
        return diag_error(diagnostics, NO_PLACE,
                          "a test would not know '%s' for BASIC; give it a name that ends in .bas",
                          source_path(session));
    }
    if (path_has_suffix(path, ".bas")) {
        return diag_error(diagnostics, NO_PLACE,
                          "a test is not BASIC, so '%s' needs another ending, such as .6502", path);
    }
    if (outputs_is_stream(path)) {
        return diag_error(diagnostics, NO_PLACE,
                          "--record needs a file, since a picture goes beside it");
    }
    struct arena arena = {0};
    const char *paths[] = {path, picture_path(&arena, path)};
    bool ok = outputs_rehearse(paths, COUNT_OF(paths), project->inputs.items, project->inputs.count,
                               diagnostics);
    arena_free(&arena);
    return ok;
}

/* The absolute path of the folder that holds a file, ending in a separator. */
static void add_real_folder(struct buffer *out, const char *path)
{
    struct buffer folder = {0};
    buffer_add(&folder, path, path_base_name(path) - path);
    buffer_add_text(&folder, ".");
    char *real = host_real_path(buffer_text(&folder));
    buffer_add_text(out, real ? real : buffer_text(&folder));
    if (!host_is_separator((char)out->bytes[out->length - 1])) {
        buffer_add_byte(out, '/');
    }
    free(real);
    buffer_free(&folder);
}

/* Appends the way to `path` from the test's folder, so that the two can be moved together. */
static void add_relative_path(struct buffer *out, const char *path, const char *test_path)
{
    struct buffer from_folder = {0};
    struct buffer to_folder = {0};
    add_real_folder(&from_folder, test_path);
    add_real_folder(&to_folder, path);
    const char *from = buffer_text(&from_folder);
    const char *to = buffer_text(&to_folder);
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++) {
        shared = host_is_separator(from[i]) ? i + 1 : shared;
    }
    for (size_t i = shared; shared && from[i]; i++) {
        buffer_add_text(out, host_is_separator(from[i]) ? "../" : "");
    }
    buffer_printf(out, "%s%s", to + shared, path_base_name(path));
    buffer_free(&from_folder);
    buffer_free(&to_folder);
}

static void add_option_name(struct buffer *out, int code)
{
    const char *name = option_long_name(code == OPTION_ROM_FOLDER ? OPTION_ROM : code);
    if (name) {
        buffer_printf(out, "--%s", name);
    } else {
        buffer_printf(out, "-%c", code);
    }
}

/* `test_path` is NULL for a command line, whose paths stay as they are. */
static void add_setting(struct buffer *out, const struct setting *setting, const char *test_path)
{
    buffer_add_byte(out, ' ');
    add_option_name(out, setting->code);
    if (!setting->value) {
        return;
    }
    struct buffer value = {0};
    if (test_path && option_takes_path(setting->code)) {
        add_relative_path(&value, setting->value, test_path);
    } else {
        buffer_add_text(&value, setting->value);
    }
    const char *text = buffer_text(&value);
    const char *quote = strchr(text, '"') ? "'" : "\"";
    quote = !*text || strpbrk(text, " \t\"") ? quote : "";
    buffer_printf(out, " %s%s%s", quote, text, quote);
    buffer_free(&value);
}

/* In a first line --boot would yield to a !BOOT, and nothing can quote a quote. */
static bool fits_first_line(const struct setting *setting)
{
    return !option_is_only_to_run(setting->code) && setting->code != OPTION_BOOT &&
           !(setting->value && strchr(setting->value, '"'));
}

static void add_heading(struct buffer *out, const struct session *session, const char *path)
{
    const setting_list *settings = &session->context.options->settings;
    const struct project *project = &session->game->project;
    buffer_printf(out, "; twin8: --machine %s", target_name(project->target));
    VECTOR_EACH (setting, *settings) {
        bool is_for_listing = setting->code == OPTION_SYNTAX && project->is_listing;
        if (fits_first_line(setting) && setting->code != OPTION_MACHINE && !is_for_listing) {
            add_setting(out, setting, path);
        }
    }
    buffer_printf(out, "\n; Recorded by twin8 play. To run it: twin8 test %s", path);
    VECTOR_EACH (setting, *settings) {
        if (!fits_first_line(setting)) {
            add_setting(out, setting, NULL);
        }
    }
    buffer_add_text(out, "\n\n    INCLUDE \"");
    add_relative_path(out, source_path(session), path);
    buffer_add_text(out, "\"\n\n");
}

static void add_input(struct buffer *out, const struct played_game *game, const struct edit *edit)
{
    if (edit->kind == EDIT_KEY) {
        buffer_printf(out, "        %s \"%s\"\n", edit->is_on ? "PRESS" : "RELEASE",
                      keys_name(game->project.target, edit->at));
    } else if (game->has_mouse) {
        buffer_printf(out, "        MOUSE %" PRId32 ", %" PRId32 "\n", edit->at, edit->up);
    }
}

static void add_wait(struct buffer *out, uint64_t frame_count)
{
    if (frame_count) {
        buffer_printf(out, "        RUNFRAMES %" PRIu64 "\n", frame_count);
    }
}

static const char *test_name(struct arena *arena, const char *path)
{
    const char *name = path_base_name(path);
    return arena_printf(arena, "%.*s", (int)strcspn(name, "."), name);
}

static void add_play(struct buffer *out, const struct session *session, uint64_t end_frame)
{
    add_input(out, session->game, &(struct edit){.kind = EDIT_MOUSE});
    uint64_t frame = 0;
    VECTOR_EACH (input, session->log) {
        if (input->frame < end_frame) {
            add_wait(out, input->frame - frame);
            add_input(out, session->game, &input->edit);
            frame = input->frame;
        }
    }
    add_wait(out, end_frame - frame);
}

/* False if there is none: a test has no picture until a frame has ended. */
static bool add_picture(struct buffer *out, const struct session *session, const char *path,
                        struct outputs *outputs)
{
    struct picture picture = {0};
    bool has_picture =
        session->frame > 0 && film_still(&session->game->run.timeline, false, &picture);
    if (has_picture) {
        const char *png_path = picture_path(&outputs->arena, path);
        picture_write_png(&picture, outputs_add(outputs, png_path));
        buffer_printf(out, "        EXPECTFRAME \"%s\"\n", path_base_name(png_path));
    }
    picture_free(&picture);
    return has_picture;
}

void record_write(struct session *session, const char *path, struct outputs *outputs)
{
    if (session->game->run.end == RUN_RETURNED) {
        session_rewind(session, 0);
    }
    struct buffer test = {0};
    add_heading(&test, session, path);
    buffer_printf(&test, "    TEST \"%s\"\n        BOOT\n", test_name(&outputs->arena, path));
    bool has_faulted = session_has_ended(session);
    uint64_t end_frame = has_faulted ? session_game_frame(session) + 1 : session->frame;
    add_play(&test, session, end_frame);
    if (has_faulted || !add_picture(&test, session, path, outputs)) {
        buffer_printf(&test, "        EXPECT FRAME() == %" PRIu64 ", \"the game gets this far\"\n",
                      end_frame);
    }
    buffer_add_text(&test, "    ENDTEST\n");
    buffer_add(outputs_add(outputs, path), test.bytes, test.length);
    buffer_free(&test);
}

void record_add_arguments(const struct session *session, const char *path, struct arena *arena,
                          argument_list *arguments)
{
    *VECTOR_ADD(*arguments) = arena_printf(arena, "%s", path);
    *VECTOR_ADD(*arguments) = arena_printf(arena, "--filter=%s", test_name(arena, path));
    VECTOR_EACH (setting, session->context.options->settings) {
        if (fits_first_line(setting)) {
            continue;
        }
        struct buffer name = {0};
        add_option_name(&name, setting->code);
        *VECTOR_ADD(*arguments) = arena_printf(arena, "%s", buffer_text(&name));
        if (setting->value) {
            *VECTOR_ADD(*arguments) = arena_printf(arena, "%s", setting->value);
        }
        buffer_free(&name);
    }
}
