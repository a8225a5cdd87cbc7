/*
 * What a user can look at in a stopped machine, as a tree: registers, flags, paging, timing, and
 * the program's data by label and struct.
 */
#ifndef TWIN8_VERIFY_DEBUG_VARIABLES_H
#define TWIN8_VERIFY_DEBUG_VARIABLES_H

#include "verify/debug/debugger.h"

enum variable_kind {
    /* The roots. */
    VARIABLE_REGISTERS,
    VARIABLE_FLAGS,
    VARIABLE_LABELS,
    VARIABLE_BASIC_ROOT,
    VARIABLE_PAGING,
    VARIABLE_TIMING,

    VARIABLE_REGISTER,
    VARIABLE_FLAG,
    VARIABLE_MEMORY,
    VARIABLE_BASIC,
    VARIABLE_BASIC_ARRAY,
    VARIABLE_TEXT, /* it cannot be set */
};

enum { VARIABLE_ROOT_COUNT = VARIABLE_REGISTER };

struct variable {
    enum variable_kind kind;
    const char *name;
    const char *text; /* of VARIABLE_TEXT */

    struct anchor anchor; /* of memory */
    uint32_t length;      /* of memory or a register, in bytes */
    const char *type;     /* NULL, or the struct that the memory holds one or more of */
};

typedef VECTOR(struct variable) variable_list;

struct variable variable_root(enum variable_kind kind);

/* Whether a root has anything to show for this program. */
bool variable_root_applies(const struct debugger *debugger, enum variable_kind kind);

bool variable_has_children(const struct variable *variable);

/* Their texts are put in the arena. Free the list's items. */
variable_list variable_children(struct debugger *debugger, const struct variable *parent,
                                struct arena *arena);

/*
 * What an expression shows: a variable of BASIC, a register, the memory of a label,
 * `ADDRESS,LENGTH`, `ADDRESS,STRUCT`, or else its value, as a text with that for its anchor.
 */
bool variable_of_expression(struct debugger *debugger, const char *text, struct arena *arena,
                            struct variable *variable, struct diagnostics *diagnostics);

void variable_add_value(struct debugger *debugger, const struct variable *variable,
                        struct buffer *out);

/* To the value of an expression. */
bool variable_set(struct debugger *debugger, const struct variable *variable, const char *text,
                  struct diagnostics *diagnostics);

/* False, with nothing written, unless they all go to RAM. */
bool variable_write_bytes(struct debugger *debugger, struct anchor anchor, const uint8_t *bytes,
                          size_t length, struct diagnostics *diagnostics);

#endif
