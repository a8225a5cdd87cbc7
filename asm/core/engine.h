/*
 * One assembly: the parts that it is made of. Statement handlers are given all of it. The passes,
 * limits, reporter, symbols and evaluator do not know it, and point only at the parts that they
 * need.
 */
#ifndef TWIN8_ASM_CORE_ENGINE_H
#define TWIN8_ASM_CORE_ENGINE_H

#include "asm/core/assemble.h"
#include "asm/core/cache.h"
#include "asm/core/cursor.h"
#include "asm/core/cycles.h"
#include "asm/core/events.h"
#include "asm/core/file_search.h"
#include "asm/core/limits.h"
#include "asm/core/output.h"
#include "asm/core/passes.h"
#include "asm/core/pyz80_trial.h"
#include "asm/core/report.h"
#include "asm/directives/compress.h"
#include "asm/directives/structs.h"
#include "asm/expr/evaluate.h"
#include "asm/macros/macro_table.h"
#include "asm/symbols/symbols.h"
#include "asm/testing/points.h"
#include "asm/testing/tests.h"
#include "backends/m6502/forms.h"
#include "lexer/keywords.h"
#include "parser/parser.h"

struct engine {
    const struct asm_options *options;
    struct syntax syntax;
    struct rules rules;
    struct program *program;
    struct arena arena;
    struct buffer scratch; /* for any function that calls no other user of it */

    struct passes passes;
    struct limits limits;
    struct reporter reporter;
    struct pass_cursor cursor;
    struct symbols symbols;
    struct evaluator evaluator;
    struct macro_table macros;
    struct file_finder files;
    struct caches caches;
    struct lexicon lexicon;
    struct parser parser;
    struct pyz80_trial trial;

    /* What statements make and change. */
    struct output output;
    struct m6502_encoder m6502;
    uint8_t character_map[256];
    VECTOR(struct open_struct) structs;
    struct buffer printed;
    struct testing testing;
    struct points points;
    struct compression compression;
    struct cycle_queries cycle_queries;
    int eval_depth; /* of EVAL within EVAL */

    /* A line map, a listener or a macro that hides a keyword needs work for every statement. */
    bool takes_slow_path;
    bool needs_lines; /* from the next pass on */
    bool records_lines;
    size_t most_lines;                              /* that any pass has recorded */
    struct listener *listeners[LISTENER_LIMIT + 1]; /* those with work, then NULL */
};

/* What the name means as a keyword. */
static inline const struct word *word_of(struct engine *engine, struct name *name)
{
    return keywords_look_up(&engine->syntax, &engine->lexicon, name);
}

static inline void notify(struct engine *engine, struct event event)
{
    for (struct listener **listener = engine->listeners; *listener; listener++) {
        (*listener)->on_event(*listener, engine, &event);
    }
}

#endif
