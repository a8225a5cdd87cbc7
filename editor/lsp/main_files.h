/*
 * Which programs a file belongs to, and how to build them, with no set-up. The INCLUDEs in a
 * folder's sources give the candidates, and assembling them decides.
 */
#ifndef TWIN8_EDITOR_LSP_MAIN_FILES_H
#define TWIN8_EDITOR_LSP_MAIN_FILES_H

#include "editor/lsp/analysis.h"

/* No more files than this are tried as the main files of one. */
enum { CANDIDATE_LIMIT = 100 };

typedef VECTOR(const struct name *) file_list;

/* False if it has the file already. */
bool file_list_add(file_list *list, const struct name *file);

/* All zeros, but for `context`, is an empty one. */
struct include_graph {
    const struct project_context *context;
    struct names base_names;
    file_list folders; /* that have been read */
    file_list sources;
    VECTOR(struct include_edge) edges;
};

/* Adds the sources in a folder and below it, unless it has them already. */
void include_graph_read(struct include_graph *graph, const struct name *folder);

/* Leaves it empty. */
void include_graph_free(struct include_graph *graph);

/*
 * Adds the file, and each that may include it by way of any others, nearest first, unless the list
 * has them. False if there are too many.
 */
bool main_files_find(struct include_graph *graph, const struct name *file, file_list *found);

/* Whether no source includes it. */
bool main_files_is_top(struct include_graph *graph, const struct name *file);

/* Assembles it, after working out the folder and the machine if its source does not say. */
struct lsp_analysis *main_files_analyse(const struct project_context *context,
                                        const struct name *main);

/* The analysis of the program that the file is best seen as part of. It may be the file's own. */
struct lsp_analysis *main_files_choose(struct include_graph *graph, const struct name *file);

/* The main file of a program that puts the listing on its disk, as PUTBASIC does; or NULL. */
const struct name *main_files_find_disk_source(struct include_graph *graph,
                                               const struct name *listing);

#endif
