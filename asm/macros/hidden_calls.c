#include "asm/macros/hidden_calls.h"

#include "asm/core/cache.h"
#include "asm/core/engine.h"
#include "asm/core/handlers.h"
#include "asm/core/run.h"
#include "asm/macros/macro_table.h"
#include "asm/macros/macros.h"
#include "base/text.h"

#include <string.h>

static bool starts_with_keyword(const struct statement *statement)
{
    switch (statement->kind) {
    case STMT_LABEL:
    case STMT_MAYBE_LABEL:
    case STMT_ASSIGN:
    case STMT_ASSIGN_IF_NEW:
    case STMT_EQU:
    case STMT_FOR_COUNT:
    case STMT_TEXT_MACRO:
    case STMT_VALUE_CALL:
    case STMT_TEXT_CALL:
        return false;
    case STMT_STRUCT:
        return statement->arguments[0]->place != statement->place;
    default:
        return true;
    }
}

/* BeebAsm's own directives, and the mnemonics of the present CPU, come before a macro. */
static bool value_macro_hides(struct engine *engine, struct name *name)
{
    const struct word *word = word_of(engine, name);
    if (word->directive) {
        return !(word->directive->flags & KEYWORD_IS_PREFIX);
    }
    return word->mnemonic >= 0 && engine->m6502.modes[word->mnemonic] == 0;
}

static void call_instead(struct engine *engine, const struct statement *statement)
{
    const char *text = sources_text(&engine->program->sources, statement->place);
    struct name *key =
        cache_key(engine, &engine->caches.hidden_calls.keys, statement->place, "", 0);
    const struct statement *call = NAME_TABLE_GET(engine->caches.hidden_calls.values, key);
    if (!call) {
        call = parse_macro_call(&engine->parser, text, strcspn(text, "\n"), statement->place);
        NAME_TABLE_SET(engine->caches.hidden_calls.values, key, call);
    }
    run_statement(engine, call);
}

static struct name *word_at(struct engine *engine, place_t place)
{
    const char *text = sources_text(&engine->program->sources, place);
    return names_intern(&engine->lexicon.names, text, syntax_name_length(&engine->syntax, text));
}

static bool is_macro_name(const struct engine *engine, const struct name *name)
{
    return macro_first_callable(engine, macro_table_find(&engine->macros, name)) != NULL;
}

bool is_statement_name(struct engine *engine, struct name *name)
{
    const struct word *word = word_of(engine, name);
    return word->mnemonic >= 0 || word->directive || is_macro_name(engine, name);
}

const struct macro *hiding_macro(struct engine *engine, const struct statement *statement)
{
    if (!starts_with_keyword(statement)) {
        return NULL;
    }
    struct name *name = word_at(engine, statement->place);
    const struct macro *macro =
        macro_first_callable(engine, macro_table_find(&engine->macros, name));

    /* One that was refused for its name has had its error. */
    bool hides = macro && (macro->definition->kind == STMT_TEXT_MACRO || macro->is_invalid ||
                           value_macro_hides(engine, name));
    return hides ? macro : NULL;
}

bool run_if_hidden(struct engine *engine, const struct statement *statement)
{
    const struct macro *macro = hiding_macro(engine, statement);
    if (macro && macro->definition->kind == STMT_TEXT_MACRO) {
        call_text_macro(engine, statement, statement->place, word_at(engine, statement->place));
    } else if (macro) {
        call_instead(engine, statement);
    }
    return macro != NULL;
}

bool run_if_bare_call(struct engine *engine, const struct statement *label)
{
    const struct expr *name = label->operands[0];
    if (name->op != OP_SYMBOL || !is_macro_name(engine, name->name)) {
        return false;
    }
    call_text_macro(engine, label, label->place, name->name);
    return true;
}

/* The word that would be a macro's name if this were a label, or NO_PLACE if it cannot be one. */
static place_t place_after(struct engine *engine, const struct statement *label)
{
    if (label->reach != LABEL_IF_CALL) {
        return engine->macros.hides_keywords ? label[1].place : NO_PLACE;
    }
    const char *text = sources_text(&engine->program->sources, label->place);
    return label->place + (text_skip_blanks(text + label->operands[0]->name->length) - text);
}

/*
 * The first word of `x DEFL 1` or `dup x`. It is a label after all if the second word names a
 * macro, and so is BOOT outside a test. Otherwise the next statement is the directive itself.
 */
void run_maybe_label(struct engine *engine, const struct statement *label)
{
    bool has_no_colon = label->reach == LABEL_BARE || label->reach == LABEL_IF_CALL;
    if (has_no_colon && run_if_bare_call(engine, label)) {
        return;
    }
    const struct statement *directive = label + 1;
    place_t place = place_after(engine, label);
    const struct name *word = place == NO_PLACE ? NULL : word_at(engine, place);
    if (word && is_macro_name(engine, word)) {
        run_label(engine, label);
        engine->cursor.statement = directive;
        call_text_macro(engine, directive, place, word);
    } else if (directive->kind == STMT_BOOT && !engine->cursor.test) {
        run_label(engine, label);
        engine->cursor.next = directive + 1;
    }
}
