/* `twin8 disk get`: a disk's files become host files, each with a sidecar. */
#include "base/file.h"
#include "base/host.h"
#include "cli/disk_actions.h"
#include "disk/inf.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

struct extraction {
    struct disk_request *request;
    const char *folder; /* NULL if -o names the file */
    struct arena arena;
    VECTOR(const char *) names; /* given out so far, with their sidecars' */
    bool has_clash;             /* with a file in the folder */
};

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool is_device_or_pipe(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

/* One plain name on any host: no separator, no leading dot or dash, no trailing dot. */
static const char *safe_name(struct arena *arena, const struct volume_file *file)
{
    const char *path = file->path;
    if (!file->type && strncmp(path, "$.", 2) == 0) {
        path += 2;
    }
    char *name = arena_printf(arena, "%s", *path ? path : "_");
    for (char *next = name; *next; next++) {
        bool is_bad_start = next == name && strchr(".- ", *next);
        bool is_bad_end = !next[1] && strchr(". ", *next);
        if (is_bad_start || is_bad_end || strchr("/\\:*?\"<>|", *next)) {
            *next = '_';
        }
    }
    return name;
}

static bool is_given_out(const struct extraction *extraction, const char *name)
{
    VECTOR_EACH (each, extraction->names) {
        if (strcasecmp(*each, name) == 0) {
            return true;
        }
    }
    return false;
}

static const char *sidecar_of(struct extraction *extraction, const char *path)
{
    return arena_printf(&extraction->arena, "%s.inf", path);
}

/* Two names on the disk can come to the same host name, or to another's sidecar. */
static const char *choose_path(struct extraction *extraction, const struct volume_file *file)
{
    struct arena *arena = &extraction->arena;
    const char *stem = safe_name(arena, file);
    const char *name = stem;
    int copy = 1;
    while (is_given_out(extraction, name) ||
           is_given_out(extraction, sidecar_of(extraction, name))) {
        copy++;
        name = arena_printf(arena, "%s~%d", stem, copy);
    }
    *VECTOR_ADD(extraction->names) = name;
    *VECTOR_ADD(extraction->names) = sidecar_of(extraction, name);
    return arena_printf(arena, "%s/%s", extraction->folder, name);
}

/* A name that the disk chose must not replace a file unasked, nor lead elsewhere by a link. */
static struct buffer *start_output(struct extraction *extraction, const char *path)
{
    struct disk_request *request = extraction->request;
    struct stat status;
    if (extraction->folder && host_link_status(path, &status) &&
        !(S_ISREG(status.st_mode) && request->is_forced)) {
        diag_error(&request->diagnostics, NO_PLACE, "'%s' exists%s", path,
                   S_ISREG(status.st_mode) ? "; --force replaces it" : ", and is not a plain file");
        extraction->has_clash = true;
        return NULL;
    }
    return outputs_add(&request->outputs, path);
}

static bool add_outputs(struct extraction *extraction, const struct volume_file *file,
                        const struct buffer *contents)
{
    struct disk_request *request = extraction->request;
    const char *path = extraction->folder ? choose_path(extraction, file) : request->output;
    struct buffer *copy = start_output(extraction, path);
    if (!copy) {
        return false;
    }
    buffer_add(copy, contents->bytes, contents->length);
    if (request->omits_inf || is_device_or_pipe(path)) {
        return true;
    }
    struct buffer *inf = start_output(extraction, sidecar_of(extraction, path));
    if (inf) {
        inf_write(file, inf);
    }
    return inf != NULL;
}

static bool extract(struct extraction *extraction, const struct volume_file *file)
{
    struct buffer contents = {0};
    bool ok = volume_read(&extraction->request->volume, file, &contents) &&
              add_outputs(extraction, file, &contents);
    buffer_free(&contents);
    return ok;
}

static bool extract_all(struct extraction *extraction)
{
    struct disk_request *request = extraction->request;
    bool ok = volume_is_whole_list(&request->volume);
    VECTOR_EACH (file, request->volume.files) {
        if (file->type != MGT_DIRECTORY) {
            ok &= extract(extraction, file);
        }
    }
    return ok;
}

static bool extract_named(struct extraction *extraction)
{
    struct disk_request *request = extraction->request;
    bool ok = true;
    for (int i = 0; i < request->operand_count; i++) {
        const struct volume_file *file = volume_find(&request->volume, request->operands[i]);
        ok &= file && extract(extraction, file);
    }
    return ok;
}

static bool print_file(struct disk_request *request)
{
    const struct volume_file *file = volume_find(&request->volume, request->operands[0]);
    struct buffer contents = {0};
    bool ok = file && volume_read(&request->volume, file, &contents);
    if (ok && contents.length) {
        fwrite(contents.bytes, contents.length, 1, stdout);
    }
    buffer_free(&contents);
    return ok;
}

static bool make_folder(const struct extraction *extraction)
{
    const char *path = extraction->folder;
    return !path || is_folder(path) || host_make_folder(path) ||
           diag_error(&extraction->request->diagnostics, NO_PLACE,
                      "cannot make the folder '%s': %s", path, strerror(errno));
}

/* A damaged disk still gives up its good files, unless that could replace any on the host. */
static void rescue(const struct extraction *extraction)
{
    struct disk_request *request = extraction->request;
    bool is_safe = !extraction->has_clash && !request->is_forced;
    if (is_safe && request->outputs.files.count && make_folder(extraction)) {
        outputs_commit(&request->outputs, &request->diagnostics);
    }
}

bool disk_get(struct disk_request *request)
{
    const char *output = request->output ? request->output : ".";
    bool is_single = request->operand_count == 1;
    if (strcmp(output, "-") == 0) {
        return is_single
                   ? print_file(request)
                   : diag_error(&request->diagnostics, NO_PLACE,
                                "standard output can take only one file, which must be named");
    }
    bool is_to_folder = !is_single || !*path_base_name(output) || is_folder(output);
    struct extraction extraction = {.request = request, .folder = is_to_folder ? output : NULL};
    outputs_protect(&request->outputs, request->image_path);
    bool wants_all = request->operand_count == 0;
    bool ok = wants_all ? extract_all(&extraction) : extract_named(&extraction);
    if (ok) {
        ok = make_folder(&extraction);
    } else if (wants_all) {
        rescue(&extraction);
    }
    free(extraction.names.items);
    arena_free(&extraction.arena);
    return ok;
}
