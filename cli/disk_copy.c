/* `twin8 disk get` and `put`: files, with their sidecars, between the host and a disk. */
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
#include <unistd.h>

/* A SCREEN$'s address is ignored when it is loaded; this is a 512K machine's first screen. */
enum { SCREEN_ADDRESS = 31 * MGT_PAGE_SIZE };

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
        if (strchr("/\\:*?\"<>|", *next) || (next == name && strchr(".- ", *next)) ||
            (!next[1] && strchr(". ", *next))) {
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

/* Two names on the disk can come to the same host name, or to another's sidecar. */
static const char *choose_path(struct extraction *extraction, const struct volume_file *file)
{
    struct arena *arena = &extraction->arena;
    const char *stem = safe_name(arena, file);
    const char *name = stem;
    for (int copy = 2; is_given_out(extraction, name) ||
                       is_given_out(extraction, arena_printf(arena, "%s.inf", name));
         copy++) {
        name = arena_printf(arena, "%s~%d", stem, copy);
    }
    *VECTOR_ADD(extraction->names) = name;
    *VECTOR_ADD(extraction->names) = arena_printf(arena, "%s.inf", name);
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
    struct buffer *inf = start_output(extraction, arena_printf(&extraction->arena, "%s.inf", path));
    if (inf) {
        inf_write(file, inf);
    }
    return inf;
}

static bool extract(struct extraction *extraction, const struct volume_file *file)
{
    struct buffer contents = {0};
    bool ok = volume_read(&extraction->request->volume, file, &contents) &&
              add_outputs(extraction, file, &contents);
    buffer_free(&contents);
    return ok;
}

/* A damaged disk still gives up its good files, unless that could replace any on the host. */
static bool extract_all(struct extraction *extraction)
{
    struct disk_request *request = extraction->request;
    bool ok = volume_is_whole_list(&request->volume);
    VECTOR_EACH (file, request->volume.files) {
        ok &= file->type == MGT_DIRECTORY || extract(extraction, file);
    }
    if (!ok && !extraction->has_clash && !request->is_forced) {
        outputs_commit(&request->outputs, &request->diagnostics);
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

static bool make_folder(struct disk_request *request, const char *path)
{
    if (strcmp(path, "-") == 0) {
        return diag_error(&request->diagnostics, NO_PLACE,
                          "standard output can take only one file, which must be named");
    }
    return host_make_folder(path) ||
           diag_error(&request->diagnostics, NO_PLACE, "cannot make the folder '%s': %s", path,
                      strerror(errno));
}

bool disk_get(struct disk_request *request)
{
    const char *output = request->output ? request->output : ".";
    bool is_single = request->operand_count == 1;
    if (is_single && strcmp(output, "-") == 0) {
        return print_file(request);
    }
    bool wants_folder = !is_single || !*path_base_name(output);
    if (wants_folder && !is_folder(output) && !make_folder(request, output)) {
        return false;
    }
    struct extraction extraction = {request, .folder = is_folder(output) ? output : NULL};
    outputs_protect(&request->outputs, request->image_path);
    bool ok = request->operand_count ? extract_named(&extraction) : extract_all(&extraction);
    free(extraction.names.items);
    arena_free(&extraction.arena);
    return ok;
}

static bool read_sidecar(struct disk_request *request, const char *path, struct volume_file *file)
{
    struct arena *arena = &request->volume.arena;
    const char *sidecar = arena_printf(arena, "%s.inf", path);
    if (access(sidecar, F_OK) != 0) {
        sidecar = arena_printf(arena, "%s.INF", path);
    }
    if (request->omits_inf || access(sidecar, F_OK) != 0) {
        return true;
    }
    struct buffer text = {0};
    bool ok = file_read(sidecar, &text, &request->diagnostics, NO_PLACE) &&
              (inf_read(buffer_text(&text), file) ||
               diag_error(&request->diagnostics, NO_PLACE,
                          "'%s' does not start with a name and two hex addresses", sidecar));
    buffer_free(&text);
    return ok;
}

static bool make_screen(struct disk_request *request, const char *path, struct volume_file *file)
{
    static const uint32_t sizes[] = {6912, 14336, 24576, 24576};
    uint32_t size = sizes[request->screen_mode - 1];
    if (request->volume.image.format != DISK_MGT) {
        return diag_error(&request->diagnostics, NO_PLACE, "--screen is for SAM disks, unlike '%s'",
                          request->image_path);
    }
    if (file->length < size) {
        return diag_error(&request->diagnostics, NO_PLACE,
                          "'%s' has %u bytes, but a mode %d screen has %u", path, file->length,
                          request->screen_mode, size);
    }
    file->type = MGT_SCREEN;
    file->type_info[0] = request->screen_mode - 1;
    file->has_load = true;
    file->load = SCREEN_ADDRESS;
    return true;
}

static void apply_options(const struct disk_request *request, struct volume_file *file)
{
    if (request->name) {
        snprintf(file->name, sizeof file->name, "%s", request->name);
    }
    if (request->load >= 0) {
        file->has_load = true;
        file->load = request->load;
    }
    if (request->exec >= 0) {
        file->has_exec = true;
        file->exec = request->exec;
    }
    file->is_locked |= request->is_locked;
}

static bool put_file(struct disk_request *request, const char *path)
{
    struct buffer contents = {0};
    bool ok = file_read(path, &contents, &request->diagnostics, NO_PLACE);
    struct volume_file file = {.length = contents.length};
    volume_name_after_path(&request->volume, &file, path);
    ok = ok && read_sidecar(request, path, &file) &&
         (!request->screen_mode || make_screen(request, path, &file));
    apply_options(request, &file);
    ok = ok && volume_add(&request->volume, &file, contents.bytes, request->is_forced);
    buffer_free(&contents);
    return ok;
}

/* So that a wildcard can name a folder's files. */
static bool is_sidecar_of_an_operand(const struct disk_request *request, const char *path)
{
    if (request->omits_inf || !path_has_suffix(path, ".inf")) {
        return false;
    }
    size_t length = path_suffix(path) - path;
    for (int i = 0; i < request->operand_count; i++) {
        if (strncmp(request->operands[i], path, length) == 0 && !request->operands[i][length]) {
            return true;
        }
    }
    return false;
}

bool disk_put(struct disk_request *request)
{
    for (int i = 0; i < request->operand_count; i++) {
        const char *path = request->operands[i];
        if (!is_sidecar_of_an_operand(request, path) && !put_file(request, path)) {
            return false;
        }
    }
    return true;
}
