#include "base/outputs.h"

#include "base/file.h"
#include "base/file_cache.h"
#include "base/host.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct output_file {
    const char *path;
    const char *target;    /* the path, with links followed */
    const char *temporary; /* set while the temporary file exists */
    FILE *stream;          /* set while it is being written */
    struct buffer contents;
    struct buffer new_start; /* for bytes that have been flushed */
    size_t zero_count;       /* after the contents */
    bool may_replace_input;
};

struct buffer *outputs_add_padded(struct outputs *outputs, const char *path, size_t zero_count)
{
    struct output_file *output = ARENA_NEW(&outputs->arena, struct output_file);
    output->path = arena_copy(&outputs->arena, path, strlen(path));
    output->target = output->path;
    output->zero_count = zero_count;
    *VECTOR_ADD(outputs->files) = output;
    return &output->contents;
}

struct buffer *outputs_add(struct outputs *outputs, const char *path)
{
    return outputs_add_padded(outputs, path, 0);
}

struct buffer *outputs_add_update(struct outputs *outputs, const char *path)
{
    struct buffer *contents = outputs_add(outputs, path);
    (*VECTOR_LAST(outputs->files))->may_replace_input = true;
    return contents;
}

static bool is_standard_output(const char *path)
{
    return strcmp(path, "-") == 0;
}

bool outputs_is_stream(const char *path)
{
    return is_standard_output(path) || path_is_stream(path);
}

void outputs_protect(struct outputs *outputs, const char *path)
{
    *VECTOR_ADD(outputs->new_inputs) = arena_copy(&outputs->arena, path, strlen(path));
}

/* The same name for every path to one file. It is not text. NULL if nothing is at `path`. */
static struct name *identify(struct outputs *outputs, const char *path, struct file_cache *cache)
{
    struct file_identity identity;
    if (!(cache ? file_cache_identify(cache, path, &identity) : host_identify(path, &identity))) {
        return NULL;
    }
    return names_intern(&outputs->identities, (const char *)&identity, sizeof identity);
}

/* The inputs are not identified until some output would replace a file. */
static bool is_an_input(struct outputs *outputs, const char *path)
{
    VECTOR_EACH (input, outputs->new_inputs) {
        struct name *file = identify(outputs, *input, outputs->input_cache);
        if (file) {
            NAME_TABLE_SET(outputs->is_taken, file, true);
        }
    }
    outputs->new_inputs.count = 0;
    const struct name *file = identify(outputs, path, NULL);
    return file && NAME_TABLE_GET(outputs->is_taken, file);
}

static bool open_temporary(struct outputs *outputs, struct output_file *output, size_t number)
{
    int folder_length = path_base_name(output->target) - output->target;
    const char *path = arena_printf(&outputs->arena, "%.*s.twin8-%ld-%zu", folder_length,
                                    output->target, (long)getpid(), number);
    output->stream = host_create(path);
    output->temporary = output->stream ? path : NULL;
    return output->stream != NULL;
}

static bool report(struct diagnostics *diagnostics, const struct output_file *output,
                   const char *cause)
{
    if (is_standard_output(output->path)) {
        return diag_error(diagnostics, NO_PLACE, "cannot write to standard output: %s", cause);
    }
    return diag_error(diagnostics, NO_PLACE, "cannot write '%s': %s", output->path, cause);
}

struct name *outputs_entry(struct outputs *outputs, const char *path)
{
    char *real_path = host_real_path(path);
    const char *target = real_path ? real_path : path;
    const char *name = path_base_name(target);
    const char *folder = arena_printf(&outputs->arena, "%.*s.", (int)(name - target), target);
    const struct name *identity = identify(outputs, folder, NULL);
    const char *entry =
        identity ? arena_printf(&outputs->arena, "%u %s", identity->index, name) : path;
    free(real_path);
    return names_intern_text(&outputs->identities, entry);
}

static bool is_first_for_target(struct outputs *outputs, const struct output_file *output)
{
    struct name *entry = outputs_entry(outputs, output->path);
    bool is_first = !NAME_TABLE_GET(outputs->is_taken, entry);
    NAME_TABLE_SET(outputs->is_taken, entry, true);
    return is_first;
}

static bool has_source_suffix(const char *path)
{
    static const char *const suffixes[] = {".6502", ".65s", ".a65", ".asm", ".bas", ".inc",
                                           ".mac",  ".s",   ".s65", ".src", ".z80", ".z80s"};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        if (path_has_suffix(path, suffixes[i])) {
            return true;
        }
    }
    return false;
}

static bool starts_with_options_comment(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        return false;
    }
    int matched_length = 0;
    bool is_match = fscanf(file, "%*[;\\] twin8:%n", &matched_length) != EOF && matched_length;
    fclose(file);
    return is_match;
}

static bool is_a_source(const struct output_file *output)
{
    return has_source_suffix(output->path) || has_source_suffix(output->target) ||
           starts_with_options_comment(output->target);
}

/* The new file takes the old one's permissions, and a link to the old one stays a link. */
static const char *open_replacement(struct outputs *outputs, size_t number, mode_t mode)
{
    struct output_file *output = outputs->files.items[number];
    if (!output->may_replace_input && is_an_input(outputs, output->path)) {
        return "it is also an input";
    }
    char *target = access(output->path, W_OK) == 0 ? host_real_path(output->path) : NULL;
    if (!target) {
        return strerror(errno);
    }
    output->target = arena_copy(&outputs->arena, target, strlen(target));
    free(target);
    if (!outputs->may_replace_sources && is_a_source(output)) {
        return "it would replace a source; give the output a name of its own";
    }
    bool is_open =
        open_temporary(outputs, output, number) && chmod(output->temporary, mode & 0777) == 0;
    return is_open ? NULL : strerror(errno);
}

/* Returns NULL, or why the output cannot be written. */
static const char *open_stream(struct outputs *outputs, size_t number)
{
    struct output_file *output = outputs->files.items[number];
    struct stat status;
    if (is_standard_output(output->path)) {
        output->stream = stdout;
    } else if (stat(output->path, &status) != 0) {
        if (errno == ENOENT) {
            open_temporary(outputs, output, number);
        }
    } else if (S_ISREG(status.st_mode)) {
        return open_replacement(outputs, number, status.st_mode);
    } else {
        output->stream = fopen(output->path, "wb");
    }
    return output->stream ? NULL : strerror(errno);
}

static bool open_output(struct outputs *outputs, size_t number, struct diagnostics *diagnostics)
{
    struct output_file *output = outputs->files.items[number];
    const char *fault = open_stream(outputs, number);
    if (fault) {
        return report(diagnostics, output, fault);
    }
    bool may_repeat = !outputs->must_differ || !output->temporary;
    return may_repeat || is_first_for_target(outputs, output) ||
           report(diagnostics, output, "it is named for two outputs");
}

static bool drain(struct outputs *outputs, size_t number, struct diagnostics *diagnostics)
{
    struct output_file *output = outputs->files.items[number];
    if (!output->stream && !open_output(outputs, number, diagnostics)) {
        return false;
    }
    size_t length = output->contents.length;
    output->contents.length = 0;
    return !length || fwrite(output->contents.bytes, length, 1, output->stream) == 1 ||
           report(diagnostics, output, strerror(errno));
}

static size_t number_of(const struct outputs *outputs, const struct buffer *contents)
{
    size_t number = 0;
    while (&outputs->files.items[number]->contents != contents) {
        number++;
    }
    return number;
}

bool outputs_flush(struct outputs *outputs, const struct buffer *contents,
                   struct diagnostics *diagnostics)
{
    return drain(outputs, number_of(outputs, contents), diagnostics);
}

void outputs_replace_start(struct outputs *outputs, const struct buffer *contents,
                           const uint8_t *bytes, size_t length)
{
    struct output_file *output = outputs->files.items[number_of(outputs, contents)];
    if (!output->stream) {
        memcpy(output->contents.bytes, bytes, length);
    } else if (output->temporary) {
        buffer_add(&output->new_start, bytes, length);
    }
}

static bool write_new_start(const struct output_file *output)
{
    const struct buffer *start = &output->new_start;
    return !start->length || (fseek(output->stream, 0, SEEK_SET) == 0 &&
                              fwrite(start->bytes, start->length, 1, output->stream) == 1);
}

static bool close_output(struct output_file *output)
{
    FILE *stream = output->stream;
    output->stream = NULL;
    if (stream == stdout) {
        return fflush(stream) == 0;
    }
    return !stream || fclose(stream) == 0;
}

/* In a file, seeking past the end gives zeros for nothing. A device must be sent every one. */
static bool pad(struct output_file *output)
{
    size_t count = output->zero_count;
    if (count > 1 && output->temporary) {
        if (fseek(output->stream, (long)(count - 1), SEEK_CUR) != 0) {
            return false;
        }
        count = 1;
    }
    while (count > 0 && putc(0, output->stream) != EOF) {
        count--;
    }
    return count == 0;
}

static bool stage(struct outputs *outputs, size_t number, struct diagnostics *diagnostics)
{
    struct output_file *output = outputs->files.items[number];
    if (!drain(outputs, number, diagnostics)) {
        return false;
    }
    return (pad(output) && write_new_start(output) && close_output(output)) ||
           report(diagnostics, output, strerror(errno));
}

static void discard(struct output_file *output)
{
    close_output(output);
    if (output->temporary) {
        remove(output->temporary);
    }
    output->temporary = NULL;
}

static bool stage_all(struct outputs *outputs, bool wants_streams, struct diagnostics *diagnostics)
{
    for (size_t i = 0; i < outputs->files.count; i++) {
        bool is_wanted = outputs_is_stream(outputs->files.items[i]->path) == wants_streams;
        if (is_wanted && !stage(outputs, i, diagnostics)) {
            return false;
        }
    }
    return true;
}

bool outputs_commit(struct outputs *outputs, struct diagnostics *diagnostics)
{
    /* What goes to a stream cannot be taken back, so the files come first. */
    bool ok = stage_all(outputs, false, diagnostics) && stage_all(outputs, true, diagnostics);
    VECTOR_EACH (each, outputs->files) {
        struct output_file *output = *each;
        if (ok && output->temporary && !host_rename(output->temporary, output->target)) {
            ok = report(diagnostics, output, strerror(errno));
        }
        if (!ok) {
            discard(output);
        }
        output->temporary = NULL;
    }
    return ok;
}

bool outputs_rehearse(const char *const paths[], size_t count, const char *const inputs[],
                      size_t input_count, struct diagnostics *diagnostics)
{
    struct outputs trial = {.must_differ = true};
    for (size_t i = 0; i < input_count; i++) {
        outputs_protect(&trial, inputs[i]);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        if (paths[i] && !outputs_is_stream(paths[i])) {
            outputs_add(&trial, paths[i]);
            ok = stage(&trial, trial.files.count - 1, diagnostics);
        }
    }
    outputs_free(&trial);
    return ok;
}

void outputs_free(struct outputs *outputs)
{
    VECTOR_EACH (output, outputs->files) {
        discard(*output);
        buffer_free(&(*output)->contents);
        buffer_free(&(*output)->new_start);
    }
    free(outputs->files.items);
    free(outputs->new_inputs.items);
    names_free(&outputs->identities);
    free(outputs->is_taken.items);
    arena_free(&outputs->arena);
    *outputs = (struct outputs){0};
}
