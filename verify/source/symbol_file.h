/* A program's symbols and line map as a file: twin8's own JSON, or an emulator's label list. */
#ifndef TWIN8_VERIFY_SOURCE_SYMBOL_FILE_H
#define TWIN8_VERIFY_SOURCE_SYMBOL_FILE_H

#include "base/buffer.h"
#include "base/diagnostics.h"
#include "base/program.h"

/*
 * The path's suffix picks the form: .map for SimCoupe, .lbl for b2 and BeebEm, .swift for BeebEm's
 * command line, and JSON for any other. docs/run.md describes them.
 */
void symbol_file_write(const struct program *program, const char *path, struct buffer *out);

/*
 * Reads the JSON form into an empty program, which gets symbols, lines and blocks. Its places
 * have a file and a line, but no text other than `no-check`.
 */
bool symbol_file_read(struct program *program, const char *path, struct diagnostics *diagnostics);

#endif
