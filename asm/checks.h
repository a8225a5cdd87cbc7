/* The TEST blocks and EXPECTs that an assembly found, for whoever runs the program. */
#ifndef TWIN8_ASM_CHECKS_H
#define TWIN8_ASM_CHECKS_H

#include "base/buffer.h"
#include "base/program.h"

enum { NO_TEST = -1 };

/* Where a statement stands. */
struct anchor {
    uint16_t address;
    uint32_t offset; /* in a test, the address that the byte has at entry */
    bool is_in_test;
};

struct expectation {
    place_t place;
    struct anchor anchor;
    int test;             /* an index, or NO_TEST */
    size_t lines_before;  /* of its test's lines, or of the program's */
    bool has_label_after; /* at the same address: a jump to that does not pass through this */
    size_t first_stopwatch;
    size_t stopwatch_count;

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
    struct anchor end; /* of ENDTEST */
    size_t first_expectation;
    size_t expectation_count;
    const struct test_bytes *pieces;
    size_t piece_count;
    const struct program_line *lines;
    size_t line_count;
};

/* What an ELAPSED names. */
struct stopwatch {
    const char *label; /* NULL for a plain address, which counts whatever is paged in there */
    struct anchor anchor;
    bool is_written_later; /* than its EXPECT */
};

/* All in order of assembly. */
struct checks {
    VECTOR(struct test) tests;
    VECTOR(struct expectation) expectations;
    VECTOR(struct stopwatch) stopwatches;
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

enum { NO_ADDRESS = -1 };

/* Why a condition did not hold. */
struct explanation {
    struct buffer text;      /* lines that give the values that it had */
    int32_t suspect_address; /* the first byte that it read, or that differs; or NO_ADDRESS */
};

/* For the conditions of a program, which must outlive all but evaluator_free(). */
struct evaluator *evaluator_create(const struct program *program);

/* The explanation is touched only if the condition does not hold. */
bool expectation_holds(struct evaluator *evaluator, const struct expectation *expectation,
                       const struct machine_view *view, struct explanation *explanation);

void evaluator_free(struct evaluator *evaluator);

#endif
