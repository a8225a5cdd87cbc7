/* How the sanitizer follows one instruction. */
#ifndef TWIN8_VERIFY_CHECKS_STEP_H
#define TWIN8_VERIFY_CHECKS_STEP_H

#include "verify/checks/state.h"

/* The byte of memory that an instruction reads or writes. */
struct operand {
    bool exists;
    bool is_read;
    bool is_written;
    bool is_direct; /* the instruction holds the address, or the base that is indexed */
    uint16_t address;
    uint16_t aim;
    uint8_t length;
    int8_t step; /* of a block copy's DE; otherwise 0 */
};

/* The bytes at the present step's pc, and their shadows. */
struct fetched {
    uint8_t code[LONGEST_INSTRUCTION];
    shadow_t cells[LONGEST_INSTRUCTION];
};

/* step.c */

void sanitizer_step(void *context, const struct machine_step *step);

/* Follows the present step's instruction, once the last one has been settled. */
void step_follow(struct sanitizer *sanitizer);

struct fetched step_fetch(const struct sanitizer *sanitizer);

const struct opcode_entry *step_find_opcode(struct sanitizer *sanitizer, const uint8_t *code);

/* Of the present instruction, before it is followed. For a block copy it is the destination. */
struct operand step_find_operand(const struct sanitizer *sanitizer,
                                 const struct opcode_entry *entry);

/* dataflow.c */

void dataflow_follow(struct sanitizer *sanitizer, const struct instruction_effects *effects);

/* The shadow of the sum of two words that have been set, in place of the left one's. */
void dataflow_add_words(shadow_t left[2], uint16_t left_value, const shadow_t right[2],
                        uint16_t right_value);

/* fetch.c */

/* Looks at the present instruction's bytes, and finds which checks its line turns off. */
void fetch_vet(struct sanitizer *sanitizer, const struct opcode_entry *entry);

/* The last instruction has changed what is at pc. */
void fetch_after_paging(struct sanitizer *sanitizer, int32_t old_physical);

/* The present instruction is a BRK. */
void fetch_note_brk(struct sanitizer *sanitizer);

/* Whether the code at the address is a copy of that at the physical address. */
bool fetch_is_same_code(const struct sanitizer *sanitizer, uint16_t address, int32_t physical);

/* Whether that zero lies between a SAM program's own bytes, and is not there to be run. */
bool fetch_is_in_gap(struct source_map *map, uint16_t address, int32_t physical);

/* arrival.c */

/* The last instruction has led to ROM, or to a byte that has not been run as an opcode before. */
void arrival_check(struct sanitizer *sanitizer);

/* The present instruction reads this, at its first run. */
void arrival_check_read(struct sanitizer *sanitizer, struct operand operand);

#endif
