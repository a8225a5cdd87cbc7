#include "asm/core/evaluation.h"

#include "asm/core/cache.h"
#include "asm/core/cycles.h"
#include "asm/core/engine.h"
#include "asm/core/files.h"
#include "asm/core/handlers.h"
#include "asm/core/limits.h"
#include "asm/core/passes.h"
#include "asm/core/report.h"
#include "asm/directives/pictures.h"
#include "asm/expr/evaluate.h"
#include "asm/symbols/symbols.h"
#include "lexer/zilog_names.h"

#include <inttypes.h>

enum { EVAL_DEPTH_LIMIT = 16, LONGEST_TIME = 256 };

/* Ends the tracking that began with FORWARD_FORBIDDEN. False if there was a forward reference. */
static bool evaluate_end_layout(struct engine *engine)
{
    if (!(symbols_end_tracking(&engine->symbols) & DEPENDS_ON_FORWARD)) {
        return true;
    }
    const struct expr *use = engine->symbols.dependencies.forward_use;
    if (use->op == OP_LEAST_CYCLES || use->op == OP_MOST_CYCLES) {
        return report_error(&engine->reporter, DIAG_FORWARD_REFERENCE, use->place,
                            "this decides the layout, so it can count only code above this line");
    }
    if (use->op == OP_UNPACKED_SIZE || use->op == OP_UNPACK_GAP) {
        return report_error(&engine->reporter, DIAG_FORWARD_REFERENCE, use->place,
                            "this decides the layout, so its block must end above this line");
    }

    /* One without a value has had, or will have, an error of its own. */
    const struct symbol *symbol = engine->symbols.dependencies.forward_symbol;
    if (symbol && symbol->value.type != VALUE_UNKNOWN) {
        report_error(&engine->reporter, DIAG_FORWARD_REFERENCE, use->place,
                     "'%s' decides the layout, so it must be known by this line",
                     symbol->name->text);
        report_note(&engine->reporter, symbol->place,
                    symbol->defined_pass == engine->passes.number
                        ? "its value depends on later lines"
                        : "it is not defined until here");
    }
    return false;
}

struct value evaluate_layout(struct engine *engine, const struct expr *expr)
{
    symbols_begin_tracking(&engine->symbols, FORWARD_FORBIDDEN);
    struct value value = evaluate(&engine->evaluator, expr);
    return evaluate_end_layout(engine) ? value : UNKNOWN_VALUE;
}

bool evaluate_layout_in_range(struct engine *engine, const struct expr *expr, const char *what,
                              int64_t least, int64_t most, int64_t *integer)
{
    bool is_good = value_to_integer(&engine->evaluator, evaluate_layout(engine, expr), expr->place,
                                    engine->rules.has_32_bit_integers, integer) &&
                   check_range(&engine->evaluator, expr->place, what, *integer, least, most);
    if (!is_good) {
        passes_note_lost_bytes(&engine->passes);
    }
    return is_good;
}

struct value evaluate_text(struct engine *engine, const char *text, size_t length,
                           const char *label, place_t origin)
{
    if (engine->eval_depth >= EVAL_DEPTH_LIMIT) {
        report_fatal(&engine->reporter, DIAG_LIMIT, origin, "EVAL is over the limit of %d deep",
                     EVAL_DEPTH_LIMIT);
        return UNKNOWN_VALUE;
    }
    struct name *key = cache_key(engine, &engine->caches.expressions.keys, origin, text, length);
    const struct expr *expr = NAME_TABLE_GET(engine->caches.expressions.values, key);
    if (!expr) {
        const struct source *source = cache_source(engine, text, length, label, origin);
        expr = parse_expression(&engine->parser, source->text, length, source->start);
        NAME_TABLE_SET(engine->caches.expressions.values, key, expr);
    }
    engine->eval_depth++;
    struct value value = evaluate(&engine->evaluator, expr);
    engine->eval_depth--;
    return value;
}

static bool add_name_parts(struct engine *engine, const struct expr *parts, struct buffer *text)
{
    if (parts->op == OP_JOIN) {
        return add_name_parts(engine, parts->first, text) &&
               add_name_parts(engine, parts->rest[0], text);
    }
    if (parts->op == OP_STRING) {
        buffer_add(text, parts->string->bytes, parts->string->length);
        return true;
    }
    int64_t number;
    if (!evaluate_integer(&engine->evaluator, parts, &number)) {
        return false;
    }
    buffer_printf(text, "%" PRId64, number);
    return true;
}

struct reference evaluate_name_slowly(struct engine *engine, const struct expr *name)
{
    struct reference reference = {.place = name->place};
    if (name->op != OP_COMPUTED_NAME) {
        report_error(&engine->reporter, DIAG_SYNTAX, name->place, "%s",
                     name->op == OP_BAD ? name->complaint : "expected a name");
        return reference;
    }
    struct buffer text = {0};
    if (add_name_parts(engine, name->first, &text)) {
        struct token token;
        uint32_t old_count = engine->lexicon.names.count;
        zilog_name_token(&engine->lexicon.names, &token, buffer_text(&text), text.length);
        limits_charge_memory(&engine->limits, (engine->lexicon.names.count - old_count) *
                                                  (text.length + NAME_OVERHEAD));
        reference =
            (struct reference){token.name, token.code == OP_LOCAL, token.detail, name->place};
    }
    buffer_free(&text);
    return reference;
}

struct reference evaluate_defined_name(struct engine *engine, const struct expr *name)
{
    if (name->op != OP_COMPUTED_NAME) {
        return evaluate_name(engine, name);
    }
    symbols_begin_tracking(&engine->symbols, FORWARD_FORBIDDEN);
    struct reference reference = evaluate_name(engine, name);
    if (!evaluate_end_layout(engine)) {
        reference.name = NULL;
    }
    if (!reference.name) {
        symbols_suppress_all(&engine->symbols);
    }
    return reference;
}

static void report_undefined(struct engine *engine, const struct expr *use,
                             struct reference reference)
{
    if (engine->passes.number == 1 ||
        !report_is_new(&engine->reporter, SEVERITY_ERROR, reference.place)) {
        return;
    }
    if (use->is_register_name && engine->cursor.statement->kind == STMT_Z80) {
        run_bad_z80(engine, engine->cursor.statement);
    } else {
        symbol_report_undefined(&engine->symbols, reference);
    }
}

static struct value evaluate_symbol(void *context, const struct expr *name)
{
    struct engine *engine = context;
    struct reference reference = evaluate_name(engine, name);
    if (!reference.name) {
        return UNKNOWN_VALUE;
    }
    const struct symbol *symbol = symbol_use(&engine->symbols, name, reference);
    if (!symbol) {
        report_undefined(engine, name, reference);
        return UNKNOWN_VALUE;
    }
    if (symbol->kind == SYMBOL_CAPTURE) {
        report_error(&engine->reporter, DIAG_MISPLACED_STATEMENT, name->place,
                     "'%s' is captured as the program runs, so it has no value here",
                     symbol->name->text);
        return UNKNOWN_VALUE;
    }
    return symbol->value;
}

const struct symbol *label_named_by(struct engine *engine, const struct expr *expr)
{
    if (!is_fixed_name(expr) && expr->op != OP_COMPUTED_NAME) {
        return NULL;
    }
    engine->symbols.last_used = NULL;
    evaluate_symbol(engine, expr);
    const struct symbol *symbol = engine->symbols.last_used;
    return symbol && symbol->kind == SYMBOL_LABEL ? symbol : NULL;
}

static struct value evaluate_defined(struct engine *engine, const struct expr *name)
{
    struct reference reference = evaluate_name(engine, name);
    return reference.name ? integer_value(symbol_is_defined(&engine->symbols, reference))
                          : UNKNOWN_VALUE;
}

static struct value evaluate_address(struct engine *engine, uint32_t address)
{
    engine->symbols.dependencies.flags |= engine->passes.has_lost_bytes ? DEPENDS_ON_ERROR : 0;
    return integer_value(address);
}

/* The shape is known even while the value is not. */
static struct value evaluate_is_immediate(struct engine *engine, const struct expr *expr)
{
    struct dependencies before = engine->symbols.dependencies;
    bool is_immediate = evaluate(&engine->evaluator, expr->first).shape == SHAPE_IMMEDIATE;
    engine->symbols.dependencies = before;
    return real_value(is_immediate ? -1 : 0);
}

static void add_place(const struct engine *engine, struct buffer *text, place_t place)
{
    struct position position = sources_position(&engine->program->sources, place);
    buffer_printf(text, engine->options->prints_visual_c_places ? "%s(%u)" : "%s:%u", position.path,
                  position.line);
}

static struct value place_text(struct engine *engine, place_t place, bool with_callers)
{
    struct buffer text = {0};
    add_place(engine, &text, place);
    for (const struct frame *frame = engine->cursor.frame; with_callers && frame && frame->caller;
         frame = frame->parent) {
        buffer_add_byte(&text, '\n');
        add_place(engine, &text, frame->caller->place);
    }
    struct value value = make_string(&engine->evaluator, place, text.bytes, text.length);
    buffer_free(&text);
    return value;
}

struct value time_text(struct engine *engine, const char *format)
{
    char text[LONGEST_TIME];
    struct asm_time now = engine->options->now;
    struct tm date = now.date_of ? now.date_of(now.moment) : (struct tm){0};
    size_t length = strftime(text, sizeof text, format, &date);
    return make_string(&engine->evaluator, NO_PLACE, text, length);
}

static struct value byte_of_file(struct engine *engine, const struct file *file,
                                 const struct expr *written)
{
    int64_t offset;
    if (!evaluate_integer(&engine->evaluator, written, &offset)) {
        return UNKNOWN_VALUE;
    }
    if (offset < 0 || (uint64_t)offset >= file->length) {
        report_error(&engine->reporter, DIAG_OUT_OF_RANGE, written->place,
                     "'%s' has %zu bytes, so it has no byte at offset %" PRId64, file->path,
                     file->length, offset);
        return UNKNOWN_VALUE;
    }
    return integer_value(file->bytes[offset]);
}

static struct value read_file(struct engine *engine, const struct expr *call,
                              const struct string *name)
{
    /* pyz80's filesize() looks in the working folder. */
    bool is_pyz80s = call->op == OP_FILE_SIZE && engine->syntax.family == SYNTAX_ZILOG;
    const struct file *file = file_open(engine, name, call->place, is_pyz80s);
    if (!file) {
        return UNKNOWN_VALUE;
    }
    switch (call->op) {
    case OP_FILE_SIZE:
        return integer_value(file->length);
    case OP_FILE_BYTE:
        return byte_of_file(engine, file, call->rest[0]);
    default:
        return make_string(&engine->evaluator, call->place, file->bytes, file->length);
    }
}

static struct value apply_to_string(struct engine *engine, const struct expr *call,
                                    const struct string *string)
{
    switch (call->op) {
    case OP_EVAL:
        return evaluate_text(engine, string->bytes, string->length, NULL, call->place);
    case OP_TIME:
        return time_text(engine, string->bytes);
    default:
        return read_file(engine, call, string);
    }
}

/* The functions that need the assembly's files, symbols or clock. Each first takes a string. */
static struct value evaluate_call(struct engine *engine, const struct expr *call)
{
    struct value argument = evaluate(&engine->evaluator, call->first);
    struct value result = UNKNOWN_VALUE;
    if (value_is_string(&engine->evaluator, argument, call->first->place)) {
        result = apply_to_string(engine, call, argument.string);
    }
    result.shape = argument.shape == SHAPE_PLAIN ? SHAPE_PLAIN : SHAPE_LOST;
    return result;
}

/* The operand is a label, or a label plus or minus a distance. */
static struct value evaluate_page_of(struct engine *engine, const struct expr *call)
{
    const struct expr *base = call->first;
    while (base->op == OP_ADD || base->op == OP_SUBTRACT) {
        base = base->first;
    }
    int64_t address;
    if (engine->m6502.set != SET_Z80) {
        report_error(&engine->reporter, DIAG_MISPLACED_STATEMENT, call->place,
                     "PAGEOF is for the SAM; a sideways bank is not known until it is loaded");
        return UNKNOWN_VALUE;
    }
    if (!evaluate_integer(&engine->evaluator, call->first, &address)) {
        return UNKNOWN_VALUE;
    }
    const struct symbol *label = label_named_by(engine, base);
    int64_t offset = label ? label->offset + (address - label->value.integer) : -1;
    if (label && label->is_in_compress) {
        report_error(&engine->reporter, DIAG_TYPE_MISMATCH, base->place,
                     "this label is in a compressed block, so it has no page until it is unpacked");
        return UNKNOWN_VALUE;
    }
    if (offset < 0 || offset >= SAM_PAGES * SAM_PAGE_SIZE || label->is_in_test) {
        report_error(&engine->reporter, DIAG_TYPE_MISMATCH, base->place,
                     "PAGEOF needs a label of the program, as only that knows its page");
        return UNKNOWN_VALUE;
    }
    return integer_value(offset / SAM_PAGE_SIZE);
}

static struct value host_evaluate(void *context, const struct expr *expr)
{
    struct engine *engine = context;
    switch (expr->op) {
    case OP_PC:
        return evaluate_address(engine, engine->output.pc);
    case OP_LINE_ADDRESS:
        return evaluate_address(engine, engine->output.line_address);
    case OP_FILE_LINE:
    case OP_CALL_STACK:
        return place_text(engine, expr->place, expr->op == OP_CALL_STACK);
    case OP_DEFINED:
        return evaluate_defined(engine, expr->first);
    case OP_IS_IMMEDIATE:
        return evaluate_is_immediate(engine, expr);
    case OP_LEAST_CYCLES:
    case OP_MOST_CYCLES:
        return evaluate_cycles(engine, expr);
    case OP_UNPACKED_SIZE:
    case OP_UNPACK_GAP:
        return evaluate_unpacking(engine, expr);
    case OP_EVAL:
    case OP_TIME:
    case OP_FILE_SIZE:
    case OP_FILE_BYTES:
    case OP_FILE_BYTE:
        return evaluate_call(engine, expr);
    case OP_PIXEL:
    case OP_IMAGE_WIDTH:
    case OP_IMAGE_HEIGHT:
        return evaluate_picture_function(engine, expr);
    case OP_PAGE_OF:
        return evaluate_page_of(engine, expr);
    default:
        report_error(
            &engine->reporter, DIAG_MISPLACED_STATEMENT, expr->place,
            "the machine's state can be read only in EXPECT, CAPTURE, SHOW and a test's actions");
        return UNKNOWN_VALUE;
    }
}

static void host_report(void *context, enum diagnostic_id id, place_t place, const char *format,
                        va_list arguments)
{
    struct engine *engine = context;
    report_verror(&engine->reporter, id, place, format, arguments);
}

void evaluation_begin_pass(struct engine *engine)
{
    engine->evaluator = (struct evaluator){
        .host = {evaluate_symbol, host_evaluate, host_report, engine},
        .symbols = engine->symbols.recorder ? NULL : &engine->symbols, /* it must see every use */
        .limits = &engine->limits,
        .arena = &engine->arena,
        .has_32_bit_integers = engine->rules.has_32_bit_integers,
        .stops_at_unknown = engine->passes.number == 1,
    };
    random_seed(&engine->evaluator, engine->options->random_seed);
}
