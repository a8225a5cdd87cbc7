/* COMET's tokenised source files. */
#ifndef TWIN8_LEXER_COMET_H
#define TWIN8_LEXER_COMET_H

#include "base/buffer.h"

#include <stdbool.h>

/* Appends the source as text. Returns false, and adds nothing, if the bytes are not such a file. */
bool comet_to_text(const uint8_t *bytes, size_t length, struct buffer *text);

#endif
