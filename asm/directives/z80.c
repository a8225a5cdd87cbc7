/* Z80 instructions: the parser has settled the form, and this checks the values. */
#include "asm/core/emit.h"
#include "asm/core/engine.h"
#include "asm/core/handlers.h"
#include "asm/core/passes.h"
#include "asm/core/report.h"
#include "asm/expr/evaluate.h"

#include <inttypes.h>

enum { DJNZ_OPCODE = 0x10, RESTART_BITS = 0x38 };

void run_bad_z80(struct engine *engine, const struct statement *statement)
{
    const char *mnemonic = z80_forms[statement->z80.row].mnemonic;
    struct buffer forms = {0};
    z80_describe_forms(z80_find_mnemonic(mnemonic), &forms);
    bool lacks_operand = statement->kind == STMT_BAD_Z80 && statement->argument_count == 0;
    report_error(&engine->reporter, DIAG_ADDRESSING_MODE, statement->place, "%s %s; it takes %s",
                 mnemonic, lacks_operand ? "needs an operand" : "has no such form",
                 buffer_text(&forms));
    buffer_free(&forms);
    passes_note_lost_bytes(&engine->passes);
}

static int64_t near_distance(struct engine *engine, const struct statement *statement,
                             place_t place, int64_t target)
{
    if (!check_range(&engine->evaluator, place, "an address", target, INT32_MIN, INT32_MAX)) {
        return 0;
    }
    int64_t distance = target - (engine->output.line_address + 2);
    if (!is_in_reach(distance)) {
        report_reach(engine, place, distance,
                     statement->z80.opcode == DJNZ_OPCODE ? "DEC B, then JP NZ" : "JP");
    }
    return distance;
}

/* Only a classic minus takes a whole sum. pasmo refuses the line if that is negative. */
static void check_displacement(struct engine *engine, const struct expr *operand, int64_t value)
{
    const struct expr *sum = operand->op == OP_NEGATE ? operand->first : NULL;
    if (!sum || sum->is_bracketed || (sum->op != OP_ADD && sum->op != OP_SUBTRACT)) {
        return;
    }
    const char *complaint = "this minus takes the whole sum, so the offset is";
    if (value > 0) {
        report_error(&engine->reporter, DIAG_SYNTAX, operand->place,
                     "%s +%" PRId64 "; add brackets", complaint, value);
    } else {
        report_warning(&engine->reporter, DIAG_NEGATED_SUM, operand->place,
                       "%s %" PRId64 "; add brackets", complaint, value);
    }
}

/* The operand of AND, OR or XOR is a mask however it is written, as after CLEAR EQU ~FLAG. */
static int64_t fit_byte(struct engine *engine, const struct statement *statement,
                        const struct expr *operand, int64_t value)
{
    enum z80_operation operation = z80_forms[statement->z80.row].operation;
    bool is_logic = operation == Z80_OP_AND || operation == Z80_OP_OR || operation == Z80_OP_XOR;
    value = is_logic ? trim_mask(engine, value, 1) : trim_if_mask(engine, operand, value, 1);
    return fit_value(engine, operand->place, value, 1);
}

static int64_t check_z80_value(struct engine *engine, const struct statement *statement,
                               enum z80_operand_kind kind, const struct expr *operand,
                               int64_t value)
{
    place_t place = operand->place;
    switch (kind) {
    case ARG_WORD:
        return fit_value(engine, place, trim_if_mask(engine, operand, value, 2), 2);
    case ARG_AT_WORD:
        return fit_value(engine, place, value, 2);
    case ARG_BYTE:
        return fit_byte(engine, statement, operand, value);
    case ARG_NEAR:
        return near_distance(engine, statement, place, value);
    case ARG_AT_PORT:
        check_range(&engine->evaluator, place, "a port", value, 0, UINT8_MAX);
        return value;
    case ARG_BIT:
        check_range(&engine->evaluator, place, "a bit number", value, 0, 7);
        return value;
    case ARG_MODE:
        return check_range(&engine->evaluator, place, "an interrupt mode", value, 0, 2) ? value : 0;
    case ARG_ZERO:
        if (value != 0) {
            report_error(&engine->reporter, DIAG_ADDRESSING_MODE, place,
                         "OUT (C) takes a register or 0");
        }
        return value;
    case ARG_RESTART:
        if (value & ~RESTART_BITS) {
            report_error(&engine->reporter, DIAG_OUT_OF_RANGE, place,
                         "RST takes a multiple of 8 from 0 to 56, not %" PRId64, value);
        }
        return value;
    default:
        check_range(&engine->evaluator, place, "an index offset", value, INT8_MIN, INT8_MAX);
        check_displacement(engine, operand, value);
        return value;
    }
}

/* Data may run on into the next page, but code there would jump to addresses from 0. */
static void report_code_past_top(struct engine *engine, const struct statement *statement)
{
    if (engine->rules.is_strict && !engine->output.skips_address_checks) {
        report_error(&engine->reporter, DIAG_PLACEMENT, statement->place,
                     "this code lies past &FFFF; say with ORG where it will run");
    }
    engine->output.top_offset = INT32_MAX;
}

void run_z80(struct engine *engine, const struct statement *statement)
{
    int64_t values[2] = {0, 0};
    for (int i = 0; i < 2; i++) {
        const struct expr *operand = statement->operands[i];
        if (operand && evaluate_integer(&engine->evaluator, operand, &values[i])) {
            values[i] = check_z80_value(
                engine, statement, z80_forms[statement->z80.row].operands[i], operand, values[i]);
        }
    }
    uint8_t bytes[Z80_ENCODING_ROOM];
    emit_instruction(engine, bytes, z80_encode(statement->z80, values, bytes));
    if (engine->output.offset > engine->output.top_offset) {
        report_code_past_top(engine, statement);
    }
}
