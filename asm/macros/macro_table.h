/* The macros that have been defined, by name. */
#ifndef TWIN8_ASM_MACROS_MACRO_TABLE_H
#define TWIN8_ASM_MACROS_MACRO_TABLE_H

#include "base/name_table.h"
#include "base/vector.h"

struct macro_table {
    NAME_TABLE(struct macro *) by_name; /* the latest, which leads to the others of that name */
    NAME_TABLE(const char *) names_in_program;
    bool hides_keywords; /* in this pass, one has a directive's or a mnemonic's name */
    VECTOR(const struct symbol *) lone_labels; /* with no colon: each may be a mistyped call */
};

/* Of this pass or an earlier one. NULL if none. */
static inline struct macro *macro_table_find(const struct macro_table *table,
                                             const struct name *name)
{
    return NAME_TABLE_GET(table->by_name, name);
}

static inline void macro_table_begin_pass(struct macro_table *table)
{
    table->hides_keywords = false;
    table->lone_labels.count = 0;
}

static inline void macro_table_free(struct macro_table *table)
{
    free(table->by_name.items);
    free(table->names_in_program.items);
    free(table->lone_labels.items);
}

#endif
