/* What every command that assembles has in hand, from its options to its exit status. */
#ifndef TWIN8_CLI_JOB_H
#define TWIN8_CLI_JOB_H

#include "asm/assemble.h"
#include "backends/sam/sam_disk.h"
#include "base/outputs.h"

/* Sets the clock, from SOURCE_DATE_EPOCH if that is set, and sends PRINT to standard output. */
void job_start_options(struct asm_options *options, enum dialect dialect, bool is_exact);

/* The time that a command should record: SOURCE_DATE_EPOCH, or else `real`. */
struct tm job_date(time_t real);

/* Adds NAME or NAME=TEXT. Returns false if there is no name. */
bool job_define(struct asm_options *options, struct arena *arena, const char *setting,
                bool is_string);

/* Reads a file that is to go on a disk. The arena keeps its bytes. */
bool job_read_disk_file(const char *path, struct sam_disk_file *file, struct arena *arena,
                        struct outputs *outputs, struct diagnostics *diagnostics);

/* The path with another suffix. */
const char *job_rename(struct arena *arena, const char *path, const char *suffix);

#endif
