/* The TEST blocks and EXPECTs that an assembly found, for whoever runs the program. */
#ifndef TWIN8_ASM_CHECKS_H
#define TWIN8_ASM_CHECKS_H

#include "base/buffer.h"
#include "base/program.h"

enum { NO_TEST = -1 };

struct expectation {
    place_t place;
    uint16_t address;
    uint32_t offset; /* in a test, the address that the byte has at entry */
    int test;        /* an index, or NO_TEST */

    /* A jump to a label at the same address passes through this only if that was written first. */
    bool has_label_before;
    bool has_label_after;

    const struct expr *condition; /* NULL for EXPECTSCREEN */
    const char *why;              /* or NULL */
    const char *picture_path;     /* it need not exist yet */
};

/* Bytes to be stored through the paging in force at entry. */
struct test_bytes {
    uint16_t address;
    uint32_t length;
    const uint8_t *bytes;
};

struct test {
    const char *name;
    place_t place;
    uint16_t start;
    uint16_t end; /* where ENDTEST stands */
    const struct test_bytes *pieces;
    size_t piece_count;
    const struct program_line *lines;
    size_t line_count;
};

/* An address that an ELAPSED names. */
struct timed_address {
    uint16_t address;
    int test; /* of the EXPECT */
};

/* All in order of assembly. */
struct checks {
    VECTOR(struct test) tests;
    VECTOR(struct expectation) expectations;
    VECTOR(struct timed_address) timed_addresses;
    bool has_32_bit_integers;
};

enum state_query {
    STATE_REGISTER,
    STATE_FLAG,
    STATE_BYTE,
    STATE_BEAM_LINE,
    STATE_CYCLES_SINCE_START,
    STATE_CYCLES_SINCE_ADDRESS,
};

/* How a condition sees the machine. */
struct machine_view {
    /* `name` is in upper case. Returns NULL, or why there is no answer. */
    const char *(*ask)(void *context, enum state_query query, const char *name, uint16_t address,
                       int64_t *answer);
    void *context;
};

/* If the condition does not hold, appends lines that give the values that it had. */
bool expectation_holds(const struct program *program, const struct expectation *expectation,
                       const struct machine_view *view, struct buffer *explanation);

#endif
