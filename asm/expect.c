/*
 * EXPECT and EXPECTSCREEN. What a condition owes to the source is worked out as it is assembled;
 * what it owes to the machine, each time that it is checked.
 */
#include "asm/evaluate.h"
#include "asm/files.h"
#include "asm/handlers.h"
#include "asm/report.h"
#include "lexer/literals.h"

#include <inttypes.h>
#include <string.h>

enum { ADDRESS_COUNT = 0x10000 };

const char *keep_text(struct engine *engine, const struct string *string)
{
    bool has_room = report_memory_use(engine, string->length + 8);
    return has_room ? arena_copy(&engine->program->arena, string->bytes, string->length) : "";
}

static const struct expr *operand_of(const struct expr *expr, int index)
{
    return index == 0 ? expr->first : expr->rest[index - 1];
}

static bool reads_state(const struct expr *expr)
{
    bool does = expr->op >= OP_FIRST_STATE && expr->op <= OP_LAST_STATE;
    for (int i = 0; i < expr->operand_count && !does; i++) {
        does = reads_state(operand_of(expr, i));
    }
    return does;
}

static struct expr *copy_node(struct engine *engine, const struct expr *expr)
{
    size_t size = sizeof *expr + (expr->operand_count ? expr->operand_count - 1 : 0) * sizeof expr;
    report_memory_use(engine, size + 8);
    return arena_copy(&engine->program->arena, expr, size);
}

static const struct string *keep_string(struct engine *engine, const struct string *string)
{
    size_t length = report_memory_use(engine, string->length + 16) ? string->length : 0;
    return string_create(&engine->program->arena, string->bytes, length);
}

static const struct expr *as_constant(struct engine *engine, const struct expr *expr)
{
    struct value value = evaluate(engine, expr);
    struct expr *leaf = copy_node(engine, &(struct expr){.place = expr->place});
    leaf->op = value.type == VALUE_STRING ? OP_STRING
               : value.type == VALUE_REAL ? OP_REAL
                                          : OP_INTEGER;
    leaf->integer = value.integer;
    if (value.type == VALUE_STRING) {
        leaf->string = keep_string(engine, value.string);
    }
    return leaf;
}

static int current_test(const struct engine *engine)
{
    return engine->testing.opener ? (int)engine->testing.checks.tests.count - 1 : NO_TEST;
}

static void note_timed_address(struct engine *engine, const struct expr *label)
{
    int64_t address;
    if (evaluate_in_range(engine, label, "an address", 0, UINT16_MAX, &address)) {
        *VECTOR_ADD(engine->testing.checks.timed_addresses) =
            (struct timed_address){address, current_test(engine)};
    }
}

/* The condition, with each part that the machine cannot change replaced by its value. */
static const struct expr *freeze(struct engine *engine, const struct expr *expr)
{
    if (!reads_state(expr)) {
        return as_constant(engine, expr);
    }
    struct expr *copy = copy_node(engine, expr);
    for (int i = 0; i < expr->operand_count; i++) {
        *(i == 0 ? &copy->first : &copy->rest[i - 1]) = freeze(engine, operand_of(expr, i));
    }
    if (expr->op == OP_REGISTER || expr->op == OP_FLAG) {
        copy->string = keep_string(engine, expr->string);
    } else if (expr->op == OP_ELAPSED && expr->operand_count) {
        note_timed_address(engine, copy->first);
    } else if (expr->op < OP_FIRST_STATE || expr->op > OP_LAST_PLAIN_FUNCTION) {
        report_error(engine, expr->place, "this cannot depend on the machine's state");
    }
    return copy;
}

static void add_expectation(struct engine *engine, struct expectation expectation)
{
    struct testing *testing = &engine->testing;
    expectation.place = engine->statement->place;
    expectation.address = engine->output.pc;
    expectation.offset = engine->output.offset;
    expectation.test = current_test(engine);
    expectation.has_label_before = engine->output.label_offset == engine->output.offset + 1;
    report_memory_use(engine, 2 * sizeof expectation);
    *VECTOR_ADD(testing->checks.expectations) = expectation;
}

void expectations_note_label(struct engine *engine, struct symbol *label)
{
    struct output *output = &engine->output;
    struct checks *checks = &engine->testing.checks;
    output->label_offset = output->offset + 1;
    label->expectations_before = checks->expectations.count;
    for (size_t i = checks->expectations.count; i > 0; i--) {
        struct expectation *expectation = &checks->expectations.items[i - 1];
        if (expectation->test != current_test(engine) || expectation->offset != output->offset ||
            expectation->has_label_after) {
            break;
        }
        expectation->has_label_after = true;
    }
}

void run_expect(struct engine *engine, const struct statement *statement)
{
    struct expectation expectation = {.condition = freeze(engine, statement->arguments[0])};
    if (statement->argument_count > 1) {
        struct value why = evaluate(engine, statement->arguments[1]);
        if (value_is_string(engine, why, statement->arguments[1]->place)) {
            expectation.why = keep_text(engine, why.string);
        }
    }
    add_expectation(engine, expectation);
}

void run_expect_screen(struct engine *engine, const struct statement *statement)
{
    const struct expr *written = statement->arguments[0];
    struct value name = evaluate(engine, written);
    if (value_is_string(engine, name, written->place)) {
        add_expectation(engine, (struct expectation){.picture_path = file_locate(
                                                         engine, name.string, written->place)});
    }
}

static bool ask(struct engine *engine, const struct expr *expr, enum state_query query,
                int64_t address, int64_t *answer)
{
    const char *name = query == STATE_REGISTER || query == STATE_FLAG ? expr->string->bytes : NULL;
    const char *fault = engine->view->ask(engine->view->context, query, name, address, answer);
    return !fault || report_error(engine, expr->place, "%s", fault);
}

static struct value read_block(struct engine *engine, const struct expr *expr, int64_t address)
{
    int64_t length;
    if (!evaluate_in_range(engine, expr->rest[0], "a length", 0, ADDRESS_COUNT - address,
                           &length)) {
        return UNKNOWN_VALUE;
    }
    struct string *block = string_create(&engine->arena, NULL, length);
    for (int64_t i = 0; i < length; i++) {
        int64_t byte = 0;
        ask(engine, expr, STATE_BYTE, address + i, &byte);
        block->bytes[i] = byte;
    }
    return string_value(block);
}

static bool read_number(struct engine *engine, const struct expr *expr, int64_t address,
                        int64_t *number)
{
    int64_t high = 0;
    switch (expr->op) {
    case OP_REGISTER:
        return ask(engine, expr, STATE_REGISTER, 0, number);
    case OP_FLAG:
        return ask(engine, expr, STATE_FLAG, 0, number);
    case OP_BEAM_LINE:
        return ask(engine, expr, STATE_BEAM_LINE, 0, number);
    case OP_ELAPSED:
        return ask(engine, expr,
                   expr->operand_count ? STATE_CYCLES_SINCE_ADDRESS : STATE_CYCLES_SINCE_START,
                   address, number);
    default:
        if (!ask(engine, expr, STATE_BYTE, address, number) ||
            (expr->op == OP_PEEK_WORD && !ask(engine, expr, STATE_BYTE, address + 1, &high))) {
            return false;
        }
        *number |= high << 8;
        return true;
    }
}

static void explain_reading(struct buffer *text, const struct expr *expr, int64_t address,
                            int64_t number)
{
    static const char *const names[OP_COUNT] = {
        [OP_REGISTER] = "REG",    [OP_FLAG] = "FLAG",          [OP_PEEK] = "PEEK",
        [OP_PEEK_WORD] = "DPEEK", [OP_BEAM_LINE] = "BEAMLINE", [OP_ELAPSED] = "ELAPSED",
    };
    buffer_printf(text, "%s(", names[expr->op]);
    if (expr->operand_count) {
        buffer_printf(text, "&%04" PRIX64, address);
    } else if (expr->op == OP_REGISTER || expr->op == OP_FLAG) {
        buffer_add_text(text, expr->string->bytes);
    }
    bool is_bits = expr->op == OP_REGISTER || expr->op == OP_PEEK || expr->op == OP_PEEK_WORD;
    buffer_printf(text, is_bits ? ") is %" PRId64 " (&%02" PRIX64 ")\n" : ") is %" PRId64 "\n",
                  number, number);
}

struct value evaluate_state(struct engine *engine, const struct expr *expr)
{
    if (!engine->view) {
        report_error(engine, expr->place, "the machine's state can be read only in EXPECT");
        return UNKNOWN_VALUE;
    }
    int64_t address = 0;
    int64_t number = 0;
    if (expr->operand_count &&
        !evaluate_in_range(engine, expr->first, "an address", 0, UINT16_MAX, &address)) {
        return UNKNOWN_VALUE;
    }
    if (expr->op == OP_BLOCK) {
        return read_block(engine, expr, address);
    }
    if (!read_number(engine, expr, address, &number)) {
        return UNKNOWN_VALUE;
    }
    if (engine->explanation) {
        explain_reading(engine->explanation, expr, address, number);
    }
    return integer_value(number);
}

static void explain(struct engine *engine, const struct expr *condition, struct buffer *explanation)
{
    diag_truncate(engine->diagnostics, 0);
    engine->explanation = explanation;
    struct value value = evaluate(engine, condition);
    engine->explanation = NULL;
    if (value_is_number(engine, value, condition->place) &&
        explain_comparison(engine, condition, explanation)) {
        buffer_add_byte(explanation, '\n');
    }
    VECTOR_EACH (diagnostic, engine->diagnostics->all) {
        buffer_printf(explanation, "%s\n", diagnostic->message);
    }
}

bool expectation_holds(const struct program *program, const struct expectation *expectation,
                       const struct machine_view *view, struct buffer *explanation)
{
    struct diagnostics diagnostics = {0};
    struct engine engine = {
        .rules.has_32_bit_integers = program->checks->has_32_bit_integers,
        .program = (struct program *)program,
        .diagnostics = &diagnostics,
        .pass = 2,
        .view = view,
    };
    int64_t truth;
    bool holds = evaluate_integer(&engine, expectation->condition, &truth) && truth;
    if (!holds) {
        explain(&engine, expectation->condition, explanation);
    }
    arena_free(&engine.arena);
    diag_free(&diagnostics);
    return holds;
}
