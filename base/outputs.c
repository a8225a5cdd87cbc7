#include "base/outputs.h"

#include "base/file.h"
#include "base/host.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct output {
    const char *path;
    const char *target;    /* the path, with links followed */
    const char *temporary; /* set while the temporary file exists */
    FILE *stream;          /* set while it is being written */
    struct buffer contents;
    size_t zero_count; /* after the contents */
};

struct buffer *outputs_add_padded(struct outputs *outputs, const char *path, size_t zero_count)
{
    struct output *output = ARENA_NEW(&outputs->arena, struct output);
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

void outputs_protect(struct outputs *outputs, const char *path)
{
    *VECTOR_ADD(outputs->new_inputs) = arena_copy(&outputs->arena, path, strlen(path));
}

/*
 * The same name for every path to one file, or to one entry of a folder. Its memo is set if no
 * output may go there. NULL if nothing is at `path`.
 */
static struct name *identify(struct outputs *outputs, const char *path, const char *entry)
{
    struct file_identity identity;
    if (!host_identify(path, &identity)) {
        return NULL;
    }
    return names_intern_text(&outputs->identities,
                             arena_printf(&outputs->arena, "%" PRIu64 " %" PRIu64 " %s",
                                          identity.device, identity.number, entry));
}

/* The inputs are not identified until some output would replace a file. */
static bool is_an_input(struct outputs *outputs, const char *path)
{
    VECTOR_EACH (input, outputs->new_inputs) {
        struct name *file = identify(outputs, *input, "");
        if (file) {
            file->memo = file;
        }
    }
    outputs->new_inputs.count = 0;
    const struct name *file = identify(outputs, path, "");
    return file && file->memo;
}

static bool open_temporary(struct outputs *outputs, struct output *output, size_t number)
{
    int folder_length = path_base_name(output->target) - output->target;
    const char *path = arena_printf(&outputs->arena, "%.*s.twin8-%ld-%zu", folder_length,
                                    output->target, (long)getpid(), number);
    output->stream = host_create(path);
    output->temporary = output->stream ? path : NULL;
    return output->stream != NULL;
}

/* The new file takes the old one's permissions, and a link to the old one stays a link. */
static bool open_replacement(struct outputs *outputs, struct output *output, size_t number,
                             mode_t mode)
{
    char *target = access(output->path, W_OK) == 0 ? host_real_path(output->path) : NULL;
    if (!target) {
        return false;
    }
    output->target = arena_copy(&outputs->arena, target, strlen(target));
    free(target);
    return open_temporary(outputs, output, number) && chmod(output->temporary, mode & 0777) == 0;
}

static bool report(struct diagnostics *diagnostics, const struct output *output, const char *cause)
{
    return diag_error(diagnostics, NO_PLACE, "cannot write '%s': %s", output->path, cause);
}

struct name *outputs_entry(struct outputs *outputs, const char *path)
{
    char *real_path = host_real_path(path);
    const char *target = real_path ? real_path : path;
    const char *name = path_base_name(target);
    const char *folder = arena_printf(&outputs->arena, "%.*s.", (int)(name - target), target);
    struct name *entry = identify(outputs, folder, name);
    free(real_path);
    return entry ? entry : names_intern_text(&outputs->identities, path);
}

static bool is_first_for_target(struct outputs *outputs, const struct output *output)
{
    struct name *entry = outputs_entry(outputs, output->path);
    bool is_first = !entry->memo;
    entry->memo = entry;
    return is_first;
}

static bool open_output(struct outputs *outputs, size_t number, struct diagnostics *diagnostics)
{
    struct output *output = outputs->files.items[number];
    struct stat status;
    bool opened = false;
    if (stat(output->path, &status) != 0) {
        opened = errno == ENOENT && open_temporary(outputs, output, number);
    } else if (!S_ISREG(status.st_mode)) {
        /* A device or a pipe cannot be replaced, only written. */
        output->stream = fopen(output->path, "wb");
        opened = output->stream != NULL;
    } else if (is_an_input(outputs, output->path)) {
        return report(diagnostics, output, "it is also an input");
    } else {
        opened = open_replacement(outputs, output, number, status.st_mode);
    }
    if (!opened) {
        return report(diagnostics, output, strerror(errno));
    }
    bool may_repeat = !outputs->must_differ || !output->temporary;
    return may_repeat || is_first_for_target(outputs, output) ||
           report(diagnostics, output, "it is named for two outputs");
}

static bool drain(struct outputs *outputs, size_t number, struct diagnostics *diagnostics)
{
    struct output *output = outputs->files.items[number];
    if (!output->stream && !open_output(outputs, number, diagnostics)) {
        return false;
    }
    size_t length = output->contents.length;
    output->contents.length = 0;
    return !length || fwrite(output->contents.bytes, length, 1, output->stream) == 1 ||
           report(diagnostics, output, strerror(errno));
}

bool outputs_flush(struct outputs *outputs, const struct buffer *contents,
                   struct diagnostics *diagnostics)
{
    size_t number = 0;
    while (&outputs->files.items[number]->contents != contents) {
        number++;
    }
    return drain(outputs, number, diagnostics);
}

static bool close_output(struct output *output)
{
    FILE *stream = output->stream;
    output->stream = NULL;
    return !stream || fclose(stream) == 0;
}

/* In a file, seeking past the end gives zeros for nothing. A device must be sent every one. */
static bool pad(struct output *output)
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
    struct output *output = outputs->files.items[number];
    if (!drain(outputs, number, diagnostics)) {
        return false;
    }
    return (pad(output) && close_output(output)) || report(diagnostics, output, strerror(errno));
}

static void discard(struct output *output)
{
    close_output(output);
    if (output->temporary) {
        remove(output->temporary);
    }
    output->temporary = NULL;
}

bool outputs_commit(struct outputs *outputs, struct diagnostics *diagnostics)
{
    bool ok = true;
    for (size_t i = 0; ok && i < outputs->files.count; i++) {
        ok = stage(outputs, i, diagnostics);
    }
    VECTOR_EACH (each, outputs->files) {
        struct output *output = *each;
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

bool outputs_rehearse(const char *const paths[], size_t count, struct diagnostics *diagnostics)
{
    struct outputs trial = {.must_differ = true};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        struct stat status;
        bool is_special = paths[i] && stat(paths[i], &status) == 0 && !S_ISREG(status.st_mode);
        if (paths[i] && !is_special) {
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
    }
    free(outputs->files.items);
    free(outputs->new_inputs.items);
    names_free(&outputs->identities);
    arena_free(&outputs->arena);
    *outputs = (struct outputs){0};
}
