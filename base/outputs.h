/* The files that one command writes: all of them whole, or none. "-" is standard output. */
#ifndef TWIN8_BASE_OUTPUTS_H
#define TWIN8_BASE_OUTPUTS_H

#include "base/buffer.h"
#include "base/diagnostics.h"
#include "base/name_table.h"

struct file_cache;

/* All zeros is an empty set. */
struct outputs {
    struct arena arena;
    bool must_differ;         /* otherwise, of two outputs that are one file, the later wins */
    bool may_replace_sources; /* otherwise a file that looks like one is kept, input or not */
    /* Optional: what a short command read its inputs through. It saves asking the host again. */
    struct file_cache *input_cache;
    VECTOR(struct output_file *) files;
    VECTOR(const char *) new_inputs; /* not yet among the identities */
    struct names identities;
    NAME_TABLE(bool) is_taken; /* by identity: no further output may go there */
};

/* Returns the empty contents of a new output, to be filled. Nothing is written yet. */
struct buffer *outputs_add(struct outputs *outputs, const char *path);

/* As outputs_add(), for a file that is to end with that many zeros after its contents. */
struct buffer *outputs_add_padded(struct outputs *outputs, const char *path, size_t zero_count);

/* As outputs_add(), for a file that the command may read and then write anew. */
struct buffer *outputs_add_update(struct outputs *outputs, const char *path);

/* Whether the path is standard output's, a device's or a pipe's: written to, and never replaced. */
bool outputs_is_stream(const char *path);

/* Names a file that the command read, so that no output may replace it. */
void outputs_protect(struct outputs *outputs, const char *path);

/* The same name for every spelling of the path, whether or not the file exists yet. */
struct name *outputs_entry(struct outputs *outputs, const char *path);

/*
 * Before long work: whether each of these could be written, is a file of its own, and is neither
 * one of the inputs nor a source. It changes none, and passes over NULL, and streams, which would
 * notice.
 */
bool outputs_rehearse(const char *const paths[], size_t count, const char *const inputs[],
                      size_t input_count, struct diagnostics *diagnostics);

/* For an output too big for memory: moves what `contents` holds so far to its temporary file. */
bool outputs_flush(struct outputs *outputs, const struct buffer *contents,
                   struct diagnostics *diagnostics);

/*
 * For a header that is known only at the end: replaces the output's first bytes. It does nothing if
 * they have already gone to a stream.
 */
void outputs_replace_start(struct outputs *outputs, const struct buffer *contents,
                           const uint8_t *bytes, size_t length);

/* Writes every output beside its target, then renames them all. */
bool outputs_commit(struct outputs *outputs, struct diagnostics *diagnostics);

void outputs_free(struct outputs *outputs);

#endif
