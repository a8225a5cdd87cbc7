#include "base/outputs.h"

#include "base/file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct output {
    const char *path;
    const char *target;    /* the path, with links followed */
    const char *temporary; /* set while the temporary file exists */
    struct buffer contents;
};

struct buffer *outputs_add(struct outputs *outputs, const char *path)
{
    struct output *output = ARENA_NEW(&outputs->arena, struct output);
    output->path = arena_copy(&outputs->arena, path, strlen(path));
    output->target = output->path;
    *VECTOR_ADD(outputs->files) = output;
    return &output->contents;
}

void outputs_protect(struct outputs *outputs, const char *path)
{
    *VECTOR_ADD(outputs->inputs) = arena_copy(&outputs->arena, path, strlen(path));
}

static bool is_an_input(const struct outputs *outputs, const struct stat *status)
{
    VECTOR_EACH (path, outputs->inputs) {
        struct stat input;
        if (stat(*path, &input) == 0 && input.st_dev == status->st_dev &&
            input.st_ino == status->st_ino) {
            return true;
        }
    }
    return false;
}

/* Writes and closes the stream. On failure errno gives the cause. */
static bool write_stream(FILE *stream, const struct buffer *contents)
{
    if (!stream) {
        return false;
    }
    bool written = !contents->length || fwrite(contents->bytes, contents->length, 1, stream) == 1;
    return fclose(stream) == 0 && written;
}

static bool write_temporary(struct outputs *outputs, struct output *output, size_t number)
{
    int folder_length = path_base_name(output->target) - output->target;
    const char *path = arena_printf(&outputs->arena, "%.*s.twin8-%ld-%zu", folder_length,
                                    output->target, (long)getpid(), number);
    FILE *stream = fopen(path, "wbx");
    output->temporary = stream ? path : NULL;
    return write_stream(stream, &output->contents);
}

/* The new file takes the old one's permissions, and a link to the old one stays a link. */
static bool write_replacement(struct outputs *outputs, struct output *output, size_t number,
                              mode_t mode)
{
    char *target = access(output->path, W_OK) == 0 ? realpath(output->path, NULL) : NULL;
    if (!target) {
        return false;
    }
    output->target = arena_copy(&outputs->arena, target, strlen(target));
    free(target);
    return write_temporary(outputs, output, number) && chmod(output->temporary, mode & 0777) == 0;
}

static bool report(struct diagnostics *diagnostics, const struct output *output, const char *cause)
{
    return diag_error(diagnostics, NO_PLACE, "cannot write '%s': %s", output->path, cause);
}

static bool stage(struct outputs *outputs, size_t number, struct diagnostics *diagnostics)
{
    struct output *output = outputs->files.items[number];
    struct stat status;
    bool written = false;
    if (stat(output->path, &status) != 0) {
        written = errno == ENOENT && write_temporary(outputs, output, number);
    } else if (!S_ISREG(status.st_mode)) {
        /* A device or a pipe cannot be replaced, only written. */
        written = write_stream(fopen(output->path, "wb"), &output->contents);
    } else if (is_an_input(outputs, &status)) {
        return report(diagnostics, output, "it is also an input");
    } else {
        written = write_replacement(outputs, output, number, status.st_mode);
    }
    return written || report(diagnostics, output, strerror(errno));
}

bool outputs_commit(struct outputs *outputs, struct diagnostics *diagnostics)
{
    bool ok = true;
    for (size_t i = 0; ok && i < outputs->files.count; i++) {
        ok = stage(outputs, i, diagnostics);
    }
    VECTOR_EACH (each, outputs->files) {
        struct output *output = *each;
        if (ok && output->temporary && rename(output->temporary, output->target) != 0) {
            ok = report(diagnostics, output, strerror(errno));
        }
        if (!ok && output->temporary) {
            remove(output->temporary);
        }
        output->temporary = NULL;
    }
    return ok;
}

void outputs_free(struct outputs *outputs)
{
    VECTOR_EACH (output, outputs->files) {
        buffer_free(&(*output)->contents);
    }
    free(outputs->files.items);
    free(outputs->inputs.items);
    arena_free(&outputs->arena);
    *outputs = (struct outputs){0};
}
