/* Z80 instructions: the parser has settled the form, and this checks the values. */
#include "asm/emit.h"
#include "asm/evaluate.h"
#include "asm/handlers.h"
#include "asm/report.h"

#include <inttypes.h>

enum { DJNZ_OPCODE = 0x10, RESTART_BITS = 0x38 };

void run_bad_z80(struct engine *engine, const struct statement *statement)
{
    const char *mnemonic = z80_forms[statement->z80.row].mnemonic;
    struct buffer forms = {0};
    z80_describe_forms(z80_find_mnemonic(mnemonic), &forms);
    bool lacks_operand = statement->kind == STMT_BAD_Z80 && statement->argument_count == 0;
    report_error(engine, statement->place, "%s %s; it takes %s", mnemonic,
                 lacks_operand ? "needs an operand" : "has no such form", buffer_text(&forms));
    buffer_free(&forms);
    engine->has_lost_bytes = true;
}

static int64_t near_distance(struct engine *engine, const struct statement *statement,
                             place_t place, int64_t target)
{
    if (!check_range(engine, place, "an address", target, INT32_MIN, INT32_MAX)) {
        return 0;
    }
    int64_t distance = target - (engine->output.line_address + 2);
    if (!is_in_reach(distance)) {
        report_reach(engine, place, distance,
                     statement->z80.opcode == DJNZ_OPCODE ? "DEC B, then JP NZ" : "JP");
    }
    return distance;
}

static int64_t check_z80_value(struct engine *engine, const struct statement *statement,
                               enum z80_operand_kind kind, place_t place, int64_t value)
{
    switch (kind) {
    case ARG_WORD:
    case ARG_AT_WORD:
        return fit_value(engine, place, value, 2);
    case ARG_BYTE:
        return fit_value(engine, place, value, 1);
    case ARG_NEAR:
        return near_distance(engine, statement, place, value);
    case ARG_AT_PORT:
        check_range(engine, place, "a port", value, 0, UINT8_MAX);
        return value;
    case ARG_BIT:
        check_range(engine, place, "a bit number", value, 0, 7);
        return value;
    case ARG_MODE:
        return check_range(engine, place, "an interrupt mode", value, 0, 2) ? value : 0;
    case ARG_ZERO:
        if (value != 0) {
            report_error(engine, place, "OUT (C) takes a register or 0");
        }
        return value;
    case ARG_RESTART:
        if (value & ~RESTART_BITS) {
            report_error(engine, place, "RST takes a multiple of 8 from 0 to 56, not %" PRId64,
                         value);
        }
        return value;
    default:
        check_range(engine, place, "an index offset", value, INT8_MIN, INT8_MAX);
        return value;
    }
}

void run_z80(struct engine *engine, const struct statement *statement)
{
    int64_t values[2] = {0, 0};
    for (int i = 0; i < 2; i++) {
        const struct expr *operand = statement->operands[i];
        if (operand && evaluate_integer(engine, operand, &values[i])) {
            values[i] =
                check_z80_value(engine, statement, z80_forms[statement->z80.row].operands[i],
                                operand->place, values[i]);
        }
    }
    uint8_t bytes[Z80_ENCODING_ROOM];
    emit_instruction(engine, bytes, z80_encode(statement->z80, values, bytes));
}
