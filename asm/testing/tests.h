/* TEST and ENDTEST. A test is assembled into a memory of its own, so the program never changes. */
#ifndef TWIN8_ASM_TESTING_TESTS_H
#define TWIN8_ASM_TESTING_TESTS_H

#include "asm/core/output.h"
#include "asm/testing/checks.h"
#include "backends/m6502/forms.h"
#include "parser/tree.h"

struct engine;

struct testing {
    struct checks checks;
    struct arena arena;         /* for what those point to; only the last pass's is kept */
    struct arena rewritten;     /* for conditions, until they are frozen */
    struct output other_output; /* a test's memory or, during a test, the program's */
    bool has_captures;          /* some pass has met one */
    size_t first_line;
    size_t depth; /* of the test's scope */

    /* The program's, which a test may change only for itself. */
    enum instruction_set set;
    uint8_t character_map[256];
    uint32_t random_state;

    uint32_t last_random_state;    /* as the last test left it */
    VECTOR(struct macro *) macros; /* that the test has defined */

    uint8_t *is_taken;        /* by address: the program uses it */
    uint32_t default_address; /* where a test goes unless it says; 0 if there is no room */
    uint32_t longest;

    uint32_t latest_point;
    struct anchor patch;        /* what the last ORG named, if that is in the program */
    uint32_t piece_start;       /* the offset that it set */
    struct anchor before_patch; /* where the test's own code had got to */
    size_t first_action_in_patch;
    VECTOR(struct test_bytes) pieces;
};

void tests_begin_pass(struct engine *engine);
void tests_end_pass(struct engine *engine);
void tests_finish(struct engine *engine);
void tests_note_taken(struct engine *engine, uint32_t address, uint32_t length);
void leave_test(struct engine *engine);

/* For an ORG in a test. One that names a label of the program starts a patch. */
void tests_set_origin(struct engine *engine, const struct expr *expr, uint16_t address);

/* Goes back to the test's own code, if a patch is being assembled. */
void tests_end_patch(struct engine *engine);

/* For the statements that shape the program, which a test may not do. */
bool is_outside_test(struct engine *engine, const struct statement *statement);

/* A copy that lasts as long as the program. */
const char *keep_text(struct engine *engine, const struct string *string);

#endif
