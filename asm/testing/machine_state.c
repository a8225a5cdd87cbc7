/*
 * The evaluator's host for a running machine. freeze.c has replaced every name in a condition by
 * its value, so only readings of the machine are left to answer. It also says why a condition
 * fails.
 */
#include "asm/core/limits.h"
#include "asm/expr/evaluate.h"
#include "asm/expr/explain.h"
#include "asm/testing/checks.h"
#include "base/diagnostics.h"
#include "base/text.h"
#include "lexer/literals.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct captured {
    struct value value;   /* unknown until it is taken */
    struct buffer string; /* holds the value's */
};

struct machine_host {
    struct evaluator evaluator;
    struct limits limits;
    struct arena arena;
    struct diagnostics errors;
    const struct checks *checks;
    struct captured *captures; /* by number */
    size_t capture_count;
    VECTOR(uint32_t) taken_captures;
    const struct machine_view *view;
    struct explanation *explanation; /* NULL unless each reading is to be written there */
};

static bool accept(struct machine_host *host, const struct expr *expr, const char *fault)
{
    return !fault || evaluator_error(&host->evaluator, DIAG_CONDITION, expr->place, "%s", fault);
}

static bool ask(struct machine_host *host, const struct expr *expr, enum state_query query,
                int64_t *answer)
{
    const char *name = query == STATE_REGISTER || query == STATE_FLAG ? expr->string->bytes : NULL;
    return accept(host, expr, host->view->ask(host->view->context, query, name, answer));
}

/* Of a function that takes an address. */
static const struct label_use *label_in(const struct machine_host *host, const struct expr *expr)
{
    return &host->checks->uses.items[operand_of(expr, expr->operand_count - 1)->integer];
}

static bool read_bytes(struct machine_host *host, const struct expr *expr, uint16_t address,
                       uint32_t length, uint8_t *bytes)
{
    const struct machine_view *view = host->view;
    return accept(host, expr,
                  view->read(view->context, label_in(host, expr), address, length, bytes));
}

/* Two blocks of no bytes would always be equal. */
static struct value read_block(struct machine_host *host, const struct expr *expr, int64_t address)
{
    int64_t length;
    if (!evaluate_in_range(&host->evaluator, expr->rest[0], "a length", 1, ADDRESS_COUNT - address,
                           &length)) {
        return UNKNOWN_VALUE;
    }
    struct string *block = string_create(&host->arena, NULL, length);
    bool is_read = read_bytes(host, expr, address, length, (uint8_t *)block->bytes);
    return is_read ? string_value(block) : UNKNOWN_VALUE;
}

static bool read_elapsed(struct machine_host *host, const struct expr *expr, int64_t *cycles)
{
    const struct machine_view *view = host->view;
    if (expr->operand_count == 0) {
        return ask(host, expr, STATE_CYCLES_SINCE_START, cycles);
    }
    return accept(host, expr, view->time(view->context, label_in(host, expr), cycles));
}

static bool read_number(struct machine_host *host, const struct expr *expr, int64_t address,
                        int64_t *number)
{
    uint8_t bytes[2] = {0};
    switch (expr->op) {
    case OP_REGISTER:
        return ask(host, expr, STATE_REGISTER, number);
    case OP_FLAG:
        return ask(host, expr, STATE_FLAG, number);
    case OP_BEAM_LINE:
        return ask(host, expr, STATE_BEAM_LINE, number);
    case OP_FRAME:
        return ask(host, expr, STATE_FRAME, number);
    case OP_ELAPSED:
        return read_elapsed(host, expr, number);
    default:
        if (!read_bytes(host, expr, address, expr->op == OP_PEEK_WORD ? 2 : 1, bytes)) {
            return false;
        }
        *number = bytes[0] | bytes[1] << 8;
        return true;
    }
}

/* A condition may read one thing twice, as a <= b <= c does. */
static void drop_if_repeated(struct buffer *text, size_t line_start)
{
    const char *all = buffer_text(text);
    const char *line = all + line_start;
    for (const char *earlier = all; earlier < line; earlier += text_line_length(earlier) + 1) {
        if (strncmp(earlier, line, text->length - line_start) == 0) {
            text->length = line_start;
            return;
        }
    }
}

static void explain_reading(struct machine_host *host, const struct expr *expr, int64_t address,
                            int64_t number)
{
    static const char *const names[OP_COUNT] = {
        [OP_REGISTER] = "REG",    [OP_FLAG] = "FLAG",          [OP_PEEK] = "PEEK",
        [OP_PEEK_WORD] = "DPEEK", [OP_BEAM_LINE] = "BEAMLINE", [OP_ELAPSED] = "ELAPSED",
        [OP_FRAME] = "FRAME",
    };
    struct explanation *explanation = host->explanation;
    struct buffer *text = &explanation->text;
    bool is_memory = expr->op == OP_PEEK || expr->op == OP_PEEK_WORD;
    if (is_memory && !explanation->suspect_use) {
        explanation->suspect_use = label_in(host, expr);
        explanation->suspect_address = address;
    }
    size_t line_start = text->length;
    buffer_printf(text, "%s(", names[expr->op]);
    if (expr->operand_count) {
        const char *label = is_memory ? NULL : label_in(host, expr)->name;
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
    drop_if_repeated(text, line_start);
}

/* STR$ would round a count of cycles to six figures. */
static void add_decimal(struct buffer *out, struct value number)
{
    buffer_printf(out, "%.15g", as_real(number));
}

static struct value read_capture(struct machine_host *host, const struct expr *expr)
{
    const char *name = host->checks->capture_names.items[expr->integer];
    struct value value = host->captures[expr->integer].value;
    if (value.type == VALUE_UNKNOWN) {
        evaluator_error(&host->evaluator, DIAG_CONDITION, expr->place,
                        "'%s' has not been captured yet", name);
    } else if (host->explanation && is_number(value)) {
        struct buffer *text = &host->explanation->text;
        size_t line_start = text->length;
        buffer_printf(text, "%s is ", name);
        add_decimal(text, value);
        buffer_add_byte(text, '\n');
        drop_if_repeated(text, line_start);
    }
    return value;
}

static struct value read_channel(struct machine_host *host, const struct expr *expr)
{
    const struct machine_view *view = host->view;
    enum channel_reading wanted = expr->rest[0]->integer;
    int64_t channel;
    int64_t number;
    if (!evaluate_integer(&host->evaluator, expr->first, &channel) ||
        !accept(host, expr, view->listen(view->context, channel, wanted, &number))) {
        return UNKNOWN_VALUE;
    }
    if (host->explanation) {
        struct buffer *text = &host->explanation->text;
        size_t line_start = text->length;
        buffer_printf(text, "CHANNEL(%" PRId64 ", \"%s\") is %" PRId64 "\n", channel,
                      channel_reading_name(wanted), number);
        drop_if_repeated(text, line_start);
    }
    return integer_value(number);
}

static struct value host_evaluate(void *context, const struct expr *expr)
{
    struct machine_host *host = context;
    if (expr->op == OP_CAPTURED) {
        return read_capture(host, expr);
    }
    if (expr->op == OP_CHANNEL) {
        return read_channel(host, expr);
    }
    int64_t address = 0;
    int64_t number = 0;
    if (expr->operand_count &&
        !evaluate_in_range(&host->evaluator, expr->first, "an address", 0, UINT16_MAX, &address)) {
        return UNKNOWN_VALUE;
    }
    if (expr->op == OP_BLOCK) {
        return read_block(host, expr, address);
    }
    if (!read_number(host, expr, address, &number)) {
        return UNKNOWN_VALUE;
    }
    if (host->explanation) {
        explain_reading(host, expr, address, number);
    }
    return integer_value(number);
}

/* Of two blocks, the left is taken to be the one under test. */
static void suspect_first_difference(struct machine_host *host, const struct expr *comparison,
                                     struct explanation *explanation)
{
    const struct expr *block =
        comparison->first->op == OP_BLOCK ? comparison->first : comparison->rest[0];
    struct value left = evaluate(&host->evaluator, comparison->first);
    struct value right = evaluate(&host->evaluator, comparison->rest[0]);
    int64_t address;
    if (block->op != OP_BLOCK || left.type != VALUE_STRING || right.type != VALUE_STRING ||
        !evaluate_integer(&host->evaluator, block->first, &address)) {
        return;
    }
    for (uint32_t i = 0; i < left.string->length && i < right.string->length; i++) {
        if (left.string->bytes[i] != right.string->bytes[i]) {
            explanation->suspect_use = label_in(host, block);
            explanation->suspect_address = address + i;
            return;
        }
    }
}

static bool is_true(struct machine_host *host, const struct expr *expr)
{
    struct value value = evaluate(&host->evaluator, expr);
    return is_number(value) && as_real(value) != 0;
}

/* Shows the comparisons that decided the condition. */
static void explain_clauses(struct machine_host *host, const struct expr *condition, bool holds,
                            struct explanation *explanation)
{
    if (condition->op == OP_LOGICAL_NOT) {
        explain_clauses(host, condition->first, !holds, explanation);
    } else if (is_logical(condition)) {
        bool left_holds = is_true(host, condition->first);
        if (left_holds == holds) {
            explain_clauses(host, condition->first, holds, explanation);
        }
        if (left_holds == (condition->op == OP_LOGICAL_AND)) {
            explain_clauses(host, condition->rest[0], holds, explanation);
        }
    } else if (explain_comparison(&host->evaluator, condition, holds, &explanation->text)) {
        buffer_add_byte(&explanation->text, '\n');
        suspect_first_difference(host, condition, explanation);
    }
}

static void explain(struct machine_host *host, const struct expr *condition,
                    struct explanation *explanation)
{
    diag_truncate(&host->errors, 0);
    host->explanation = explanation;
    struct value value = evaluate(&host->evaluator, condition);
    host->explanation = NULL;
    if (value_is_number(&host->evaluator, value, condition->place)) {
        explain_clauses(host, condition, false, explanation);
    }
}

/* An explanation evaluates parts of the condition again, so their errors come again. */
static void host_report(void *context, enum diagnostic_id id, place_t place, const char *format,
                        va_list arguments)
{
    struct machine_host *host = context;
    VECTOR_EACH (error, host->errors.all) {
        if (error->place == place) {
            return;
        }
    }
    struct diagnostic error = {.severity = SEVERITY_ERROR, .id = id, .place = place};
    diag_report(&host->errors, error, format, arguments);
}

static void report_memory_exceeded(void *context)
{
    struct machine_host *host = context;
    evaluator_error(&host->evaluator, DIAG_LIMIT, NO_PLACE,
                    "this condition is over the limit of %d MB of strings", MEMORY_LIMIT >> 20);
}

struct evaluator *evaluator_create(const struct program *program)
{
    struct machine_host *host = memory_alloc(sizeof *host);
    host->checks = program->checks;
    host->capture_count = host->checks->capture_names.count;
    host->captures = memory_alloc(host->capture_count * sizeof *host->captures);
    host->limits = (struct limits){.on_memory_exceeded = report_memory_exceeded, .context = host};
    host->evaluator = (struct evaluator){
        .host = {.evaluate = host_evaluate, .report = host_report, .context = host},
        .limits = &host->limits,
        .arena = &host->arena,
        .has_32_bit_integers = program->checks->has_32_bit_integers,
    };
    random_seed(&host->evaluator, 1);
    return &host->evaluator;
}

static struct machine_host *begin_action(struct evaluator *evaluator,
                                         const struct machine_view *view)
{
    struct machine_host *host = evaluator->host.context;
    host->view = view;
    return host;
}

static bool end_action(struct machine_host *host, bool has_succeeded,
                       struct explanation *explanation)
{
    if (!has_succeeded) {
        VECTOR_EACH (diagnostic, host->errors.all) {
            buffer_printf(&explanation->text, "%s\n", diagnostic->message);
        }
        diag_free(&host->errors);
    }
    arena_free(&host->arena);
    limits_release_memory(&host->limits);
    return has_succeeded;
}

bool evaluator_check(struct evaluator *evaluator, const struct action *action,
                     const struct machine_view *view, struct explanation *explanation)
{
    struct machine_host *host = begin_action(evaluator, view);
    const struct expr *condition = action->values[0].expr;
    int64_t truth;
    bool holds = evaluate_integer(evaluator, condition, &truth) && truth;
    if (!holds) {
        explain(host, condition, explanation);
    }
    return end_action(host, holds, explanation);
}

/* The value may be the one that it replaces. */
static void keep(struct machine_host *host, uint32_t number, struct value value)
{
    struct captured *captured = &host->captures[number];
    if (captured->value.type == VALUE_UNKNOWN) {
        *VECTOR_ADD(host->taken_captures) = number;
    }
    if (value.type == VALUE_STRING && (const void *)value.string != captured->string.bytes) {
        captured->string.length = 0;
        buffer_add(&captured->string, value.string, sizeof *value.string);
        buffer_add(&captured->string, value.string->bytes, value.string->length + 1);
        struct string *copy = (void *)captured->string.bytes;
        copy->bytes = copy->storage;
        value = string_value(copy);
    }
    captured->value = value;
}

bool evaluator_capture(struct evaluator *evaluator, const struct action *action,
                       const struct machine_view *view, struct explanation *explanation)
{
    struct machine_host *host = begin_action(evaluator, view);
    struct value value = evaluate(evaluator, action->values[0].expr);
    if (value.type != VALUE_UNKNOWN) {
        keep(host, action->capture, value);
    }
    return end_action(host, value.type != VALUE_UNKNOWN, explanation);
}

/* A constant string is a caption. Any other holds bytes of memory. */
static void show_value(const struct action_value *written, struct value value, struct buffer *out)
{
    if (!written->text) {
        buffer_add(out, value.string->bytes, value.string->length);
        return;
    }
    buffer_printf(out, "%s =", written->text);
    if (is_number(value)) {
        buffer_add_byte(out, ' ');
        add_decimal(out, value);
        return;
    }
    for (uint32_t i = 0; i < value.string->length; i++) {
        buffer_printf(out, " %d", (uint8_t)value.string->bytes[i]);
    }
}

bool evaluator_show(struct evaluator *evaluator, const struct action *action,
                    const struct machine_view *view, struct buffer *out,
                    struct explanation *explanation)
{
    struct machine_host *host = begin_action(evaluator, view);
    for (size_t i = 0; i < action->value_count; i++) {
        struct value value = evaluate(evaluator, action->values[i].expr);
        if (value.type == VALUE_UNKNOWN) {
            return end_action(host, false, explanation);
        }
        if (i > 0) {
            buffer_add_text(out, action->values[i - 1].text ? ", " : " ");
        }
        show_value(&action->values[i], value, out);
    }
    return end_action(host, true, explanation);
}

bool evaluator_find_numbers(struct evaluator *evaluator, const struct action *action,
                            const struct machine_view *view, int64_t numbers[ACTION_NUMBER_LIMIT],
                            struct explanation *explanation)
{
    struct machine_host *host = begin_action(evaluator, view);
    bool is_found = true;
    for (size_t i = 0; i < action->value_count && is_found; i++) {
        struct action_range range = action_range(action->kind, i);
        is_found = evaluate_in_range(evaluator, action->values[i].expr, range.what, range.least,
                                     range.most, &numbers[i]);
    }
    return end_action(host, is_found, explanation);
}

void evaluator_forget_captures(struct evaluator *evaluator)
{
    struct machine_host *host = evaluator->host.context;
    VECTOR_EACH (number, host->taken_captures) {
        host->captures[*number].value = UNKNOWN_VALUE;
    }
    host->taken_captures.count = 0;
}

void evaluator_copy_captures(struct evaluator *evaluator, const struct evaluator *from)
{
    const struct machine_host *original = from->host.context;
    evaluator_forget_captures(evaluator);
    VECTOR_EACH (number, original->taken_captures) {
        keep(evaluator->host.context, *number, original->captures[*number].value);
    }
}

void evaluator_free(struct evaluator *evaluator)
{
    struct machine_host *host = evaluator->host.context;
    for (size_t i = 0; i < host->capture_count; i++) {
        buffer_free(&host->captures[i].string);
    }
    free(host->captures);
    free(host->taken_captures.items);
    diag_free(&host->errors);
    free(host);
}
