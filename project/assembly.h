/* From the options and a source to an assembled program. */
#ifndef TWIN8_PROJECT_ASSEMBLY_H
#define TWIN8_PROJECT_ASSEMBLY_H

#include "asm/core/assemble.h"
#include "project/project.h"

/* Assembles the source into `project->program`, with its symbols and line map. */
bool project_assemble(struct project *project, const char *path, bool wants_tests);

/* The rest are its parts, for a front end that wants listings, several sources or an exact dialect.
 */

/*
 * Chooses the machine, the assembler's options and the disk's. The project's options override the
 * first lines of the source and of any program that it includes.
 */
bool project_configure(struct project *project, const char *path, struct asm_options *options);

/*
 * Assembles one more source; NULL if that fails. The places in its diagnostics are in its own
 * program, the last of `project->programs`, so take them before assembling another.
 */
const struct program *project_add_program(struct project *project, const char *path,
                                          const struct asm_options *options);

/* Sets the dialect, and the context's time and sink. An exact dialect is its original tool's. */
void project_select_dialect(const struct project *project, enum dialect dialect, bool is_exact,
                            struct asm_options *options);

/* Adds NAME or NAME=TEXT. Returns false if there is no name. */
bool project_define(struct project *project, const char *definition, bool is_string,
                    struct asm_options *options);

/* Refuses an empty file, which a failed save leaves and which would make an empty output. */
bool project_check_source(struct project *project, const char *path);

/* Whether it is BBC BASIC with no need of --syntax. */
bool project_looks_like_listing(const struct project *project, const char *path);

#endif
