/* The statements that talk to the programmer. */
#include "asm/core/engine.h"
#include "asm/core/handlers.h"
#include "asm/core/limits.h"
#include "asm/core/report.h"
#include "asm/expr/evaluate.h"
#include "asm/expr/explain.h"
#include "asm/listings/pyz80_symbols.h"
#include "asm/symbols/symbols.h"

/* The statement's last argument is its message, if that is a string. */
static void report_assertion(struct engine *engine, const struct statement *statement,
                             const struct expr *condition)
{
    const struct expr *last = statement->arguments[statement->argument_count - 1];
    struct value why = last == condition ? UNKNOWN_VALUE : evaluate(&engine->evaluator, last);
    struct buffer sides = {0};
    bool is_explained = explain_comparison(&engine->evaluator, condition, false, &sides);
    if (why.type == VALUE_STRING) {
        report_error(&engine->reporter, DIAG_ASSERTION, condition->place, "%s%s%s",
                     why.string->bytes, is_explained ? ": " : "", buffer_text(&sides));
    } else {
        report_error(&engine->reporter, DIAG_ASSERTION, condition->place, "assertion failed%s%s",
                     is_explained ? ": " : "", buffer_text(&sides));
    }
    buffer_free(&sides);
}

/*
 * In Acorn syntax 1 <= n <= 6 compares a truth with 6, and in COMET's n == 40+2 adds 2 to one. Both
 * always hold, but the meaning is the original's, so it stays.
 */
static void check_grouping(struct engine *engine, const struct expr *condition)
{
    const struct expr *left = condition;
    while ((is_comparison(left) || left->op == OP_ADD || left->op == OP_SUBTRACT) &&
           !left->first->is_bracketed) {
        left = left->first;
        if (is_comparison(left)) {
            report_warning(&engine->reporter, DIAG_COMPARISON_AS_NUMBER, condition->place,
                           "this works on the result of the comparison before it; "
                           "add brackets, or use &&");
            return;
        }
    }
}

void run_assert(struct engine *engine, const struct statement *statement)
{
    for (size_t i = 0; i < statement->argument_count; i++) {
        const struct expr *argument = statement->arguments[i];
        if (engine->rules.is_strict) {
            check_grouping(engine, argument);
        }
        symbols_begin_tracking(&engine->symbols, FORWARD_ALLOWED);
        struct value value = evaluate(&engine->evaluator, argument);
        bool follows_error = symbols_end_tracking(&engine->symbols) & DEPENDS_ON_ERROR;
        bool is_message = value.type == VALUE_STRING && i > 0 && i + 1 == statement->argument_count;
        int64_t truth;
        if (!is_message &&
            value_to_integer(&engine->evaluator, value, argument->place,
                             engine->rules.has_32_bit_integers, &truth) &&
            !truth && !follows_error && engine->passes.number > 1) {
            report_assertion(engine, statement, argument);
        }
    }
}

void run_error(struct engine *engine, const struct statement *statement)
{
    struct value message = evaluate(&engine->evaluator, statement->arguments[0]);
    if (value_is_string(&engine->evaluator, message, statement->arguments[0]->place)) {
        report_error(&engine->reporter, DIAG_USER_ERROR, statement->place, "%s",
                     message.string->bytes);
    }
}

static void end_line(struct engine *engine, size_t old_length)
{
    buffer_add_byte(&engine->printed, '\n');
    limits_charge_memory(&engine->limits, engine->printed.length - old_length);
}

void run_print(struct engine *engine, const struct statement *statement)
{
    struct buffer *text = &engine->printed;
    size_t old_length = text->length;
    for (size_t i = 0; i < statement->argument_count && text->length < MEMORY_LIMIT; i++) {
        struct value value = evaluate(&engine->evaluator, statement->arguments[i]);
        if (value.type == VALUE_STRING) {
            buffer_add(text, value.string->bytes, value.string->length);
        } else if (is_number(value)) {
            add_number_text(text, value);
            buffer_add_byte(text, ' ');
        }
    }
    end_line(engine, old_length);
}

static void add_list_item(struct engine *engine, const struct expr *item)
{
    struct buffer *text = &engine->printed;
    engine->symbols.only_warns_of_undefined = true;
    struct value value = evaluate(&engine->evaluator, item);
    engine->symbols.only_warns_of_undefined = false;
    int64_t number;
    if (value.type == VALUE_STRING) {
        buffer_add(text, value.string->bytes, value.string->length);
    } else if (value_to_integer(&engine->evaluator, value, item->place, false, &number)) {
        pyz80_add_number(text, number, engine->options->prints_hex);
    } else {
        buffer_add_byte(text, '?');
    }
}

void run_print_list(struct engine *engine, const struct statement *statement)
{
    struct buffer *text = &engine->printed;
    size_t old_length = text->length;
    position_add_line(sources_position(&engine->program->sources, statement->place), text);
    buffer_add_text(text, " PRINT:  ");
    for (size_t i = 0; i < statement->argument_count && text->length < MEMORY_LIMIT; i++) {
        buffer_add_text(text, i ? "," : "");
        add_list_item(engine, statement->arguments[i]);
    }
    end_line(engine, old_length);
}

void run_randomize(struct engine *engine, const struct statement *statement)
{
    int64_t seed;
    evaluate_integer(&engine->evaluator, statement->arguments[0], &seed);
    random_seed(&engine->evaluator, seed);
}
