/*
 * Makes a program of a BBC BASIC listing, by running it on a simulated machine as far as its first
 * call to its own code, and recording what it assembles, pokes and saves. See docs/basic.md.
 */
#ifndef TWIN8_BASIC_LISTING_LISTING_H
#define TWIN8_BASIC_LISTING_LISTING_H

#include "base/buffer.h"
#include "base/diagnostics.h"
#include "base/program.h"
#include "disk/image.h"

struct basic_recorder;

struct basic_listing {
    const struct source *source; /* as typed, or as LIST shows a tokenised file */
    const uint8_t *tokens;       /* that file, or NULL */
};

/* PAGE or one of A% to Z%, as it stands before RUN. */
struct basic_setting {
    const char *name;
    const char *expression;
};

/* The machine to run it on. The simulator is no part of the assembler, so the caller supplies it.
 */
struct basic_machine {
    enum target target;
    const struct disk_image *files; /* that the listing may load; NULL if there are none */
    const char *typed;         /* answers to its questions, or NULL; \n is RETURN, and \\ is \ */
    VECTOR(const char *) keys; /* further answers, by name */

    /*
     * Boots the disk with the recorder, presses a key whenever recorder_wants_key(), and ends with
     * recorder_finish(). False, with an error, if the machine could not be started.
     */
    bool (*run)(const struct basic_machine *machine, const struct disk_image *disk,
                struct basic_recorder *recorder, struct diagnostics *diagnostics);
};

struct basic_options {
    const struct basic_machine *machine;
    const struct basic_setting *settings;
    size_t setting_count;
    bool makes_binary;      /* so the bytes must be one piece, and no files are made */
    bool is_included;       /* so its bytes and symbols are wanted, whatever it holds */
    struct buffer *listing; /* if not NULL, is given the source with its bytes and cycles */
    int64_t step_limit;     /* 0 for the usual one */
};

/* Whether the file is named .bas, or is tokenised. */
bool basic_is_listing(const char *path, const uint8_t *bytes, size_t length);

/* Takes a file's contents, text or tokenised. The result lasts as long as `sources`. */
struct basic_listing basic_load(struct sources *sources, const char *path, const uint8_t *bytes,
                                size_t length);

/* A pasted dash or the like, outside strings and comments, is an error: BASIC would stop at it. */
bool basic_check_typing(const struct source *source, struct diagnostics *diagnostics);

bool basic_can_be_set(const char *name);

/*
 * Fills in all of an empty `program` but its sources and inputs. Its lines cover every byte that
 * was assembled or poked. If the disk is to start with the listing itself, that is the last file.
 */
bool basic_evaluate(const struct basic_listing *listing, const struct basic_options *options,
                    struct program *program, struct diagnostics *diagnostics);

/* Adds a tokenised program's lines to the `basic_lines` of `program`. The tokens are copied. */
void basic_note_lines(struct program *program, const struct source *source, const uint8_t *tokens);

/* The rest is for the machine's `run`, which calls the first three between frames. */

bool recorder_is_out_of_time(const struct basic_recorder *recorder, uint64_t frames);
bool recorder_wants_key(struct basic_recorder *recorder);

/* Says that the last key has been released. Returns false if the listing can now go no further. */
bool recorder_lacks_keys(struct basic_recorder *recorder);

/* `fault` is why the machine stopped, if it says; otherwise NULL. */
void recorder_finish(struct basic_recorder *recorder, const uint8_t *ram,
                     const struct disk_image *disk, const char *fault);

#endif
