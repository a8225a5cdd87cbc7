#include "asm/directives/conditionals.h"

#include "asm/core/engine.h"
#include "asm/core/evaluation.h"
#include "asm/core/handlers.h"
#include "asm/core/limits.h"
#include "asm/core/passes.h"
#include "asm/core/report.h"
#include "asm/expr/evaluate.h"
#include "asm/symbols/symbols.h"

const struct statement *find_endif(struct engine *engine, const struct statement *arm)
{
    for (; arm->kind != STMT_ENDIF && arm->kind != STMT_UNCLOSED; arm += arm->distance) {
        limits_charge_steps(&engine->limits, 1);
    }
    return arm;
}

void skip_after_error(struct engine *engine, const struct statement *from,
                      const struct statement *to)
{
    symbols_suppress(&engine->symbols, from, to);
    passes_note_lost_bytes(&engine->passes);
    engine->cursor.next = to;
}

void run_if(struct engine *engine, const struct statement *statement)
{
    const struct statement *arm = statement;
    for (; arm->kind == STMT_IF || arm->kind == STMT_ELIF; arm += arm->distance) {
        const struct expr *condition = arm->arguments[0];
        limits_charge_steps(&engine->limits, 1);
        int64_t truth;
        if (!value_to_integer(&engine->evaluator, evaluate_layout(engine, condition),
                              condition->place, engine->rules.has_32_bit_integers, &truth)) {
            skip_after_error(engine, arm, find_endif(engine, arm) + 1);
            return;
        }
        if (engine->rules.has_16_bit_results ? (uint16_t)truth : truth) {
            break;
        }
        if (arm->hides_else) {
            report_warning(&engine->reporter, DIAG_COLON_NOT_SEPARATOR, arm->place,
                           "this skips an ELSE that follows a colon; start a line with the ELSE");
        }
    }
    engine->cursor.next = arm + 1;
}

/* Only the end of the arm that was taken leads to an ELIF or an ELSE. */
void run_later_arm(struct engine *engine, const struct statement *statement)
{
    const struct statement *end = find_endif(engine, statement);
    engine->cursor.next = end->kind == STMT_ENDIF ? end + 1 : end;
}

void run_unclosed(struct engine *engine, const struct statement *statement)
{
    const struct expr *fault = statement->operands[0];
    const struct unit *unit = &engine->cursor.frame->unit;
    report_error(&engine->reporter, DIAG_UNMATCHED_BLOCK, fault->place, "%s", fault->complaint);
    skip_after_error(engine, statement, unit->end);
    engine->cursor.frame->is_abandoned = true;

    /* Text that is past a limit leaves only this statement. */
    if (unit->end - unit->begin == 1) {
        symbols_suppress_all(&engine->symbols);
    }
}
