/*
 * EXPECT and EXPECTSCREEN. What a condition owes to the source is worked out as it is assembled;
 * what it owes to the machine, each time that it is checked.
 */
#include "asm/evaluate.h"
#include "asm/files.h"
#include "asm/handlers.h"
#include "asm/report.h"
#include "base/file.h"
#include "lexer/literals.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { ADDRESS_COUNT = 0x10000 };

const char *keep_text(struct engine *engine, const struct string *string)
{
    bool has_room = report_memory_use(engine, string->length + 8);
    return has_room ? arena_copy(&engine->program->arena, string->bytes, string->length) : "";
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
    size_t size = expr_size(expr->operand_count);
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

/* Freezes the operand of an ELAPSED. */
static const struct expr *add_stopwatch(struct engine *engine, const struct expr *operand)
{
    int64_t address = 0;
    if (reads_state(operand)) {
        report_error(engine, operand->place, "ELAPSED needs a label or a fixed address");
    } else {
        evaluate_in_range(engine, operand, "an address", 0, UINT16_MAX, &address);
    }
    struct stopwatch stopwatch = {.anchor.address = address};
    const struct symbol *label = label_named_by(engine, operand);
    if (label) {
        stopwatch.label =
            arena_copy(&engine->program->arena, label->name->text, label->name->length);
        stopwatch.anchor = (struct anchor){address, label->offset, label->is_in_test};
        stopwatch.is_written_later = label->defined_pass != engine->pass;
    }
    report_memory_use(engine, 2 * sizeof stopwatch + (label ? label->name->length : 0));
    *VECTOR_ADD(engine->testing.checks.stopwatches) = stopwatch;
    return copy_node(engine,
                     &(struct expr){.op = OP_INTEGER, .place = operand->place, .integer = address});
}

static const struct expr *freeze(struct engine *engine, const struct expr *expr);

/* Keeps the operation, and freezes its operands. */
static const struct expr *freeze_operands(struct engine *engine, const struct expr *expr)
{
    struct expr *copy = copy_node(engine, expr);
    if (expr->op == OP_ELAPSED && expr->operand_count) {
        copy->first = add_stopwatch(engine, expr->first);
        return copy;
    }
    for (int i = 0; i < expr->operand_count; i++) {
        set_operand(copy, i, freeze(engine, operand_of(expr, i)));
    }
    if (expr->op == OP_REGISTER || expr->op == OP_FLAG) {
        copy->string = keep_string(engine, expr->string);
    } else if (expr->op < OP_FIRST_STATE || expr->op > OP_LAST_PLAIN_FUNCTION) {
        report_error(engine, expr->place, "this cannot depend on the machine's state");
    }
    return copy;
}

/* The expression, with each part that the machine cannot change replaced by its value. */
static const struct expr *freeze(struct engine *engine, const struct expr *expr)
{
    return reads_state(expr) ? freeze_operands(engine, expr) : as_constant(engine, expr);
}

/* A comparison keeps its two sides even if both are constant, so that a failure can show them. */
static const struct expr *freeze_condition(struct engine *engine, const struct expr *expr)
{
    return is_comparison(expr) ? freeze_operands(engine, expr) : freeze(engine, expr);
}

static void forget_labels_elsewhere(struct engine *engine)
{
    struct testing *testing = &engine->testing;
    if (testing->labels_offset != engine->output.offset) {
        testing->labels_offset = engine->output.offset;
        testing->labels_here.count = 0;
    }
}

static void add_expectation(struct engine *engine, struct expectation expectation)
{
    struct testing *testing = &engine->testing;
    expectation.place = engine->statement->place;
    expectation.anchor = anchor_here(engine);
    expectation.test = current_test(engine);
    expectation.lines_before =
        engine->program->lines.count - (testing->opener ? testing->first_line : 0);
    forget_labels_elsewhere(engine);
    VECTOR_EACH (label, testing->labels_here) {
        (*label)->expectations_before = testing->checks.expectations.count;
    }
    testing->labels_here.count = 0;
    report_memory_use(engine, 2 * sizeof expectation);
    *VECTOR_ADD(testing->checks.expectations) = expectation;
}

void expectations_note_label(struct engine *engine, struct symbol *label)
{
    struct testing *testing = &engine->testing;
    label->expectations_before = UINT32_MAX;
    forget_labels_elsewhere(engine);
    *VECTOR_ADD(testing->labels_here) = label;

    /* Whole tests may stand between an EXPECT of the program and its next label. */
    size_t *next = testing->opener ? &testing->unlabelled_in_test : &testing->unlabelled;
    for (; *next < testing->checks.expectations.count; ++*next) {
        struct expectation *expectation = &testing->checks.expectations.items[*next];
        expectation->has_label_after |= expectation->test == current_test(engine) &&
                                        expectation->anchor.offset == engine->output.offset;
    }
}

void run_expect(struct engine *engine, const struct statement *statement)
{
    const struct checks *checks = &engine->testing.checks;
    struct expectation expectation = {.first_stopwatch = checks->stopwatches.count};
    expectation.condition = freeze_condition(engine, statement->arguments[0]);
    expectation.stopwatch_count = checks->stopwatches.count - expectation.first_stopwatch;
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
    if (!value_is_string(engine, name, written->place)) {
        return;
    }
    /* --update must never replace a file of another kind. */
    if (!path_has_suffix(name.string->bytes, ".png")) {
        report_error(engine, written->place, "the picture's name must end in .png");
        return;
    }
    const char *path = file_locate(engine, name.string, written->place);
    add_expectation(engine, (struct expectation){.picture_path = path});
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

static const char *timed_label(const struct engine *engine, int64_t address)
{
    const struct expectation *expectation = engine->expectation;
    for (size_t i = 0; i < expectation->stopwatch_count; i++) {
        const struct stopwatch *stopwatch =
            &engine->program->checks->stopwatches.items[expectation->first_stopwatch + i];
        if (stopwatch->anchor.address == address) {
            return stopwatch->label;
        }
    }
    return NULL;
}

static void explain_reading(struct engine *engine, const struct expr *expr, int64_t address,
                            int64_t number)
{
    static const char *const names[OP_COUNT] = {
        [OP_REGISTER] = "REG",    [OP_FLAG] = "FLAG",          [OP_PEEK] = "PEEK",
        [OP_PEEK_WORD] = "DPEEK", [OP_BEAM_LINE] = "BEAMLINE", [OP_ELAPSED] = "ELAPSED",
    };
    struct explanation *explanation = engine->explanation;
    struct buffer *text = &explanation->text;
    bool is_memory = expr->op == OP_PEEK || expr->op == OP_PEEK_WORD;
    if (is_memory && explanation->suspect_address == NO_ADDRESS) {
        explanation->suspect_address = address;
    }
    buffer_printf(text, "%s(", names[expr->op]);
    if (expr->operand_count) {
        const char *label = is_memory ? NULL : timed_label(engine, address);
        if (label) {
            buffer_add_text(text, label);
        } else {
            buffer_printf(text, "&%04" PRIX64, address);
        }
    } else if (expr->op == OP_REGISTER || expr->op == OP_FLAG) {
        buffer_add_text(text, expr->string->bytes);
    }
    bool is_bits = expr->op == OP_REGISTER || is_memory;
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
        explain_reading(engine, expr, address, number);
    }
    return integer_value(number);
}

/* Of two blocks, the left is taken to be the one under test. */
static void suspect_first_difference(struct engine *engine, const struct expr *comparison,
                                     struct explanation *explanation)
{
    const struct expr *block =
        comparison->first->op == OP_BLOCK ? comparison->first : comparison->rest[0];
    struct value left = evaluate(engine, comparison->first);
    struct value right = evaluate(engine, comparison->rest[0]);
    int64_t address;
    if (block->op != OP_BLOCK || left.type != VALUE_STRING || right.type != VALUE_STRING ||
        !evaluate_integer(engine, block->first, &address)) {
        return;
    }
    for (uint32_t i = 0; i < left.string->length && i < right.string->length; i++) {
        if (left.string->bytes[i] != right.string->bytes[i]) {
            explanation->suspect_address = address + i;
            return;
        }
    }
}

static void explain(struct engine *engine, const struct expr *condition,
                    struct explanation *explanation)
{
    diag_truncate(engine->diagnostics, 0);
    explanation->suspect_address = NO_ADDRESS;
    engine->explanation = explanation;
    struct value value = evaluate(engine, condition);
    engine->explanation = NULL;
    if (value_is_number(engine, value, condition->place) &&
        explain_comparison(engine, condition, &explanation->text)) {
        buffer_add_byte(&explanation->text, '\n');
        suspect_first_difference(engine, condition, explanation);
    }
    VECTOR_EACH (diagnostic, engine->diagnostics->all) {
        buffer_printf(&explanation->text, "%s\n", diagnostic->message);
    }
}

struct evaluator {
    struct engine engine;
    struct diagnostics diagnostics;
};

static void start_engine(struct evaluator *evaluator, const struct program *program)
{
    *evaluator = (struct evaluator){0};
    evaluator->engine.rules.has_32_bit_integers = program->checks->has_32_bit_integers;
    evaluator->engine.program = (struct program *)program;
    evaluator->engine.diagnostics = &evaluator->diagnostics;
    evaluator->engine.pass = 2;
}

static void stop_engine(struct evaluator *evaluator)
{
    buffer_free(&evaluator->engine.scratch);
    arena_free(&evaluator->engine.arena);
    diag_free(&evaluator->diagnostics);
}

struct evaluator *evaluator_create(const struct program *program)
{
    struct evaluator *evaluator = memory_alloc(sizeof *evaluator);
    start_engine(evaluator, program);
    return evaluator;
}

bool expectation_holds(struct evaluator *evaluator, const struct expectation *expectation,
                       const struct machine_view *view, struct explanation *explanation)
{
    struct engine *engine = &evaluator->engine;
    engine->view = view;
    engine->expectation = expectation;
    int64_t truth;
    if (evaluate_integer(engine, expectation->condition, &truth) && truth) {
        /* Strings are all that it has left behind, and a whole new engine would double its cost. */
        arena_free(&engine->arena);
        engine->memory_used = 0;
        return true;
    }
    explain(engine, expectation->condition, explanation);
    stop_engine(evaluator);
    start_engine(evaluator, engine->program);
    return false;
}

void evaluator_free(struct evaluator *evaluator)
{
    stop_engine(evaluator);
    free(evaluator);
}
