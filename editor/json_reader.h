/*
 * Reads JSON as Jansson does. Jansson takes some 8 ms for each megabyte of a string, which is more
 * than it takes to assemble one, so a document's text is decoded here.
 */
#ifndef TWIN8_EDITOR_JSON_READER_H
#define TWIN8_EDITOR_JSON_READER_H

#include <jansson.h>

/* As json_loadb() with JSON_ALLOW_NUL. */
json_t *json_read(const char *text, size_t length, json_error_t *error);

#endif
