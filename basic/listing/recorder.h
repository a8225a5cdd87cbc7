/* What the interpreter tells the recorder of a build. Any of these may stop BASIC, by longjmp(). */
#ifndef TWIN8_BASIC_LISTING_RECORDER_H
#define TWIN8_BASIC_LISTING_RECORDER_H

#include "base/diagnostic_ids.h"
#include "basic/interpreter.h"

/* Why assembled bytes may not be what was meant. It matters only if no later pass replaces them. */
enum basic_flaw { FLAW_NONE, FLAW_UNKNOWN_NAME, FLAW_FAR_BRANCH, FLAW_MOVED_LABEL };

/* recorder.c: the course of the run. */
void recorder_note_chain(struct basic *basic);
void recorder_start_program(struct basic *basic);
void recorder_note_statement(struct basic *basic);
void recorder_note_prompt(struct basic *basic);
void recorder_warn(struct basic *basic, uint16_t at, const char *format, ...) PRINTF_FORMAT(3, 4);

/* The same, under another name than basic-listing. */
void recorder_warn_as(struct basic *basic, enum diagnostic_id id, uint16_t at, const char *format,
                      ...) PRINTF_FORMAT(4, 5);

/* Returns true if BASIC is to go on as if there had been none. */
bool recorder_takes_error(struct basic *basic);

/* calls.c. Returns false if the call that BASIC is about to ask for has been dealt with. */
bool recorder_allows_request(struct basic *basic);
void recorder_note_return(struct basic *basic);

/* output.c: bytes and names. The first two come before the bytes are stored. */
void recorder_note_poke(struct basic *basic, uint16_t address, const uint8_t *bytes, size_t size);
void recorder_note_code(struct basic *basic, uint16_t offset, const uint8_t *bytes, size_t size,
                        bool is_instruction);
void recorder_note_flaw(struct basic *basic, enum basic_flaw flaw);
void recorder_note_heap(struct basic *basic, uint16_t start, size_t size);
void recorder_note_variable(struct basic *basic, struct basic_variable variable, uint16_t name);
void recorder_note_label(struct basic *basic, struct basic_variable variable, uint16_t name);
void recorder_note_use(struct basic *basic, struct basic_variable variable);
void recorder_forget_variables(struct basic *basic);

/* unknowns.c: values that a real machine would give differently. Two return the value to use. */
uint8_t recorder_peek(struct basic *basic, uint16_t address, uint8_t byte);
uint32_t recorder_time(struct basic *basic, uint32_t time);
void recorder_note_random(struct basic *basic);
void recorder_note_seed(struct basic *basic);

#endif
