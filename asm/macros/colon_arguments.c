#include "asm/macros/colon_arguments.h"

#include "asm/core/engine.h"
#include "asm/directives/conditionals.h"
#include "asm/macros/hidden_calls.h"
#include "base/text.h"

static bool is_faulty(const struct statement *statement)
{
    for (size_t i = 0; has_arguments(statement) && i < statement->argument_count; i++) {
        const struct expr *argument = statement->arguments[i];
        if ((argument->op == OP_NAMED ? argument->rest[0] : argument)->op == OP_BAD) {
            return true;
        }
    }
    return statement->kind == STMT_BAD;
}

/* Whether what follows it may be passed over, or be a macro's arguments. */
static bool may_skip(struct engine *engine, const struct statement *statement)
{
    if (is_label_statement(statement)) {
        const struct expr *name = statement->operands[0];
        return statement->reach == LABEL_BARE && name->op == OP_SYMBOL &&
               macro_table_find(&engine->macros, name->name);
    }
    return statement->kind == STMT_REPEAT || statement->kind == STMT_END ||
           statement->kind == STMT_TEXT_MACRO;
}

/* Whether it runs other statements, of which one may be an END or define a macro. */
static bool runs_others(struct engine *engine, const struct statement *statement)
{
    return statement->kind == STMT_IF || statement->kind == STMT_INCLUDE ||
           statement->kind == STMT_TEXT_CALL || statement->kind == STMT_MAYBE_LABEL ||
           hiding_macro(engine, statement);
}

bool is_sure_to_fail(struct engine *engine, struct unit unit)
{
    bool needs_trial = false;
    for (const struct statement *at = unit.begin; at < unit.end && !may_skip(engine, at); at++) {
        if (is_faulty(at) && !hiding_macro(engine, at)) {
            return !needs_trial || !pyz80_trial_passes(engine);
        }
        needs_trial |= runs_others(engine, at);
        if (at->kind == STMT_IF) {
            at = find_endif(engine, at);
        }
    }
    return false;
}

void warn_of_statement_in_argument(struct engine *engine, const char *colon)
{
    const struct source *source = engine->cursor.frame->source;
    const char *word = text_skip_blanks(colon + 1);
    size_t length = syntax_name_length(&engine->syntax, word);
    if (length && is_statement_name(engine, names_intern(&engine->lexicon.names, word, length))) {
        report_warning(&engine->reporter, DIAG_COLON_NOT_SEPARATOR,
                       source->start + (colon - source->text),
                       "this colon and '%.*s' are passed to the macro as text; for a statement, "
                       "start a new line",
                       (int)length, word);
    }
}
