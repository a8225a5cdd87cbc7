/* What an expression gives. */
#ifndef TWIN8_ASM_EXPR_VALUE_H
#define TWIN8_ASM_EXPR_VALUE_H

#include "backends/m6502/forms.h"
#include "lexer/vocabulary.h"

#include <stdbool.h>

/* An unknown value either awaits a later pass or has had its error. It gives no further errors. */
enum value_type { VALUE_UNKNOWN, VALUE_INTEGER, VALUE_REAL, VALUE_STRING };

/* The shape of a value that was calculated from an operand in a way that cannot keep its mode. */
enum { SHAPE_LOST = SHAPE_COUNT };

struct value {
    uint16_t type;
    uint16_t shape; /* an enum m6502_shape, if it is an operand passed to a macro */
    uint32_t point; /* in a symbol: the label that it is relative to; see points.h */
    union {
        int64_t integer;
        double real;
        const struct string *string;
        struct local_list *locals; /* only in the symbol that lists a scope's @names */
    };
};

#define UNKNOWN_VALUE ((struct value){.type = VALUE_UNKNOWN})

static inline struct value integer_value(int64_t integer)
{
    return (struct value){.type = VALUE_INTEGER, .integer = integer};
}

static inline struct value real_value(double real)
{
    return (struct value){.type = VALUE_REAL, .real = real};
}

static inline struct value string_value(const struct string *string)
{
    return (struct value){.type = VALUE_STRING, .string = string};
}

/* For a value that is about to be kept: a string must never change again. */
static inline void value_share(const struct value *value)
{
    if (value->type == VALUE_STRING && value->string->room) {
        ((struct string *)value->string)->room = 0;
    }
}

static inline bool is_number(struct value value)
{
    return value.type == VALUE_INTEGER || value.type == VALUE_REAL;
}

static inline bool is_plain_number(struct value value)
{
    /* One test of both members. */
    _Static_assert(SHAPE_PLAIN == 0, "a plain value's shape adds nothing");
    uint32_t both = value.type | (uint32_t)value.shape << 16;
    return both == VALUE_INTEGER || both == VALUE_REAL;
}

/* The value must be a number. */
static inline double as_real(struct value value)
{
    return value.type == VALUE_REAL ? value.real : (double)value.integer;
}

#endif
