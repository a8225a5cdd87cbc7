#include "asm/testing/points.h"

#include "asm/core/engine.h"
#include "asm/core/evaluation.h"
#include "asm/core/limits.h"
#include "asm/symbols/locals.h"
#include "asm/symbols/symbols.h"
#include "asm/testing/checks.h"
#include "base/extremes.h"

static void begin_section(struct engine *engine, int32_t address)
{
    limits_charge_memory(&engine->limits,
                         sizeof(struct program_block) + sizeof(struct program_extent));
    layout_begin_section(&engine->points.layout, engine->output.offset, address);
}

void points_begin_pass(struct engine *engine)
{
    struct points *points = &engine->points;
    struct checks *checks = &engine->testing.checks;
    points->has_checks = checks->actions.count > 0 || checks->tests.count > 0;
    points->latest = NO_POINT;
    checks->points.count = 0;
    checks->jumps.count = 0;
    checks->taken_points.count = 0;
    points->has_layout = engine->options->wants_lines && engine->passes.number > 1;
    if (engine->options->wants_lines) {
        points->layout.program = engine->program;
        engine->program->has_pages = engine->rules.origin_rule != ORIGIN_IS_OFFSET;
        layout_restart(&points->layout, smaller(points->move_count, ADDRESS_COUNT) + 1);
        begin_section(engine, (int32_t)engine->output.pc);
    }
    points->move_count = 0;
}

void points_finish(struct engine *engine)
{
    if (engine->points.layout.program) {
        layout_finish(&engine->points.layout);
        layout_infer(engine->program);
    }
}

struct layout *points_layout(struct engine *engine)
{
    if (!engine->points.has_layout || engine->cursor.test) {
        return NULL;
    }
    layout_extend(&engine->points.layout, engine->output.offset);
    return &engine->points.layout;
}

void points_leave_section(struct engine *engine)
{
    points_layout(engine);
    engine->points.left_address = engine->output.pc;
}

/* A DUMP keeps the address of an ORG just before it. */
void points_enter_section(struct engine *engine, bool has_origin)
{
    engine->points.move_count++;
    if (!engine->points.has_layout || engine->cursor.test) {
        return;
    }
    const struct output *output = &engine->output;
    const struct layout *layout = &engine->points.layout;
    const struct program_section *last = &engine->program->sections.items[layout->section - 1];
    bool had_origin = layout->addresses.items[layout->section - 1] != NO_ADDRESS;
    bool has_moved =
        output->offset != last->offset + last->length || output->pc != engine->points.left_address;
    if (has_moved || (has_origin && !had_origin)) {
        has_origin |= had_origin && last->length == 0;
        begin_section(engine, has_origin ? (int32_t)output->pc : NO_ADDRESS);
    }
}

struct anchor anchor_here(const struct engine *engine)
{
    const struct output *output = &engine->output;
    const struct anchor *patch = &engine->testing.patch;
    if (!engine->cursor.test) {
        return (struct anchor){engine->points.layout.section, output->offset, output->pc, 0};
    }
    if (patch->section == NO_SECTION) {
        return (struct anchor){TEST_SECTION, output->offset, output->pc, 0};
    }
    return anchor_plus(*patch, (uint16_t)(output->pc - anchor_address(*patch)));
}

static struct point *add_point(struct engine *engine)
{
    struct checks *checks = &engine->testing.checks;
    if (checks->points.count == checks->points.capacity) {
        limits_charge_memory(&engine->limits, checks->points.count * sizeof(struct point));
    }
    struct point *point = VECTOR_ADD(checks->points);
    *point = (struct point){
        .first = checks->points.count,
        .test = engine->cursor.test ? (int)checks->tests.count - 1 : NO_TEST,
    };
    return point;
}

uint32_t point_add_apart(struct engine *engine, struct anchor anchor)
{
    struct point *point = add_point(engine);
    point->anchor = anchor;
    point->is_apart = true;
    return engine->testing.checks.points.count;
}

static bool is_same_byte(struct anchor a, struct anchor b)
{
    return a.section == b.section && anchor_offset(a) == anchor_offset(b) &&
           anchor_address(a) == anchor_address(b);
}

/* Whole tests may stand between two points of the program. */
uint32_t point_add_here(struct engine *engine, bool is_label)
{
    struct testing *testing = &engine->testing;
    uint32_t *latest = engine->cursor.test ? &testing->latest_point : &engine->points.latest;
    struct point *point = add_point(engine);
    point->anchor = anchor_here(engine);
    point->lines_before =
        engine->program->lines.count - (engine->cursor.test ? testing->first_line : 0);
    point->is_label = is_label;
    if (*latest && is_same_byte(checks_point(&testing->checks, *latest)->anchor, point->anchor)) {
        point->first = checks_point(&testing->checks, *latest)->first;
    }
    *latest = testing->checks.points.count;
    return *latest;
}

static const struct symbol *symbol_named_slowly(struct engine *engine, const struct expr *expr)
{
    struct reference reference = evaluate_name(engine, expr);
    bool has_earlier;
    if (!reference.name) {
        return NULL;
    }
    return reference.is_local ? local_find(&engine->symbols, reference, &has_earlier)
                              : symbol_peek(&engine->symbols, reference.name);
}

inline const struct symbol *symbol_named_by(struct engine *engine, const struct expr *expr)
{
    if (expr->op < OP_SYMBOL || expr->op > OP_COMPUTED_NAME) {
        return NULL;
    }
    const struct symbol *symbol =
        expr->op == OP_SYMBOL ? symbol_if_settled(&engine->symbols, expr->name) : NULL;
    return symbol ? symbol : symbol_named_slowly(engine, expr);
}

static bool is_sum(const struct expr *expr)
{
    return expr->op == OP_ADD || expr->op == OP_SUBTRACT;
}

static inline bool is_base(struct engine *engine, const struct expr *expr)
{
    const struct symbol *symbol = symbol_named_by(engine, expr);
    return is_own_address(expr) || (symbol && symbol->value.point != NO_POINT);
}

/* Finds how many times an address is added, less how many times one is taken away. */
static int count_bases(struct engine *engine, const struct expr *expr, const struct expr **base)
{
    if (expr->op == OP_OPERAND) {
        return count_bases(engine, expr->first, base);
    }
    if (!is_sum(expr)) {
        *base = expr;
        return is_base(engine, expr);
    }
    const struct expr *right_base = NULL;
    int left = count_bases(engine, expr->first, base);
    int right = count_bases(engine, expr->rest[0], &right_base);
    if (expr->op == OP_ADD && left < right) {
        *base = right_base;
    }
    return expr->op == OP_ADD ? left + right : left - right;
}

/* In `label - start + copy`, that is `copy`. NULL if there is none. */
static const struct expr *find_base(struct engine *engine, const struct expr *expr)
{
    const struct expr *base = NULL;
    return engine->options->wants_lines && count_bases(engine, expr, &base) == 1 ? base : NULL;
}

static uint32_t point_of_base(struct engine *engine, const struct expr *base,
                              const struct name **name)
{
    const struct symbol *symbol = base ? symbol_named_by(engine, base) : NULL;
    if (symbol && name) {
        *name = symbol->name;
    }
    return symbol ? symbol->value.point : NO_POINT;
}

uint32_t point_named_in(struct engine *engine, const struct expr *expr, const struct name **name)
{
    return point_of_base(engine, find_base(engine, expr), name);
}

static bool has_own_address(const struct expr *expr)
{
    return is_own_address(expr) ||
           (is_sum(expr) && (has_own_address(expr->first) || has_own_address(expr->rest[0])));
}

/* Whether a point is added must not depend on the pass, or the later ones' numbers would. */
uint32_t point_made_of(struct engine *engine, const struct expr *expr, const struct name **name)
{
    bool needs_point = engine->options->wants_lines && has_own_address(expr);
    uint32_t here = needs_point ? point_add_here(engine, is_own_address(expr)) : NO_POINT;
    const struct expr *base = find_base(engine, expr);
    return base && is_own_address(base) ? here : point_of_base(engine, base, name);
}

static void take_labels(struct engine *engine, const struct expr *expr)
{
    const struct symbol *symbol = is_fixed_name(expr) ? symbol_named_by(engine, expr) : NULL;
    if (symbol && symbol->value.point != NO_POINT) {
        limits_charge_memory(&engine->limits, 2 * sizeof(uint32_t));
        *VECTOR_ADD(engine->testing.checks.taken_points) = symbol->value.point;
    }
    for (int i = 0; i < expr->operand_count; i++) {
        take_labels(engine, operand_of(expr, i));
    }
}

static bool is_noting(const struct engine *engine)
{
    return engine->points.has_checks && engine->records_lines;
}

/* Most values are numbers, names or products, for which there is no need to count addresses. */
static inline uint32_t point_of_value(struct engine *engine, const struct expr *expr)
{
    if (is_sum(expr) || is_own_address(expr) || expr->op == OP_OPERAND) {
        return point_made_of(engine, expr, NULL);
    }
    const struct symbol *symbol = symbol_named_by(engine, expr);
    return symbol ? symbol->value.point : NO_POINT;
}

uint32_t point_of_alias(struct engine *engine, const struct expr *expr)
{
    if (!engine->options->wants_lines) {
        return NO_POINT;
    }
    uint32_t point = point_of_value(engine, expr);
    if (point == NO_POINT && is_noting(engine)) {
        take_labels(engine, expr);
    }
    return point;
}

static void add_jump(struct engine *engine, const struct expr *operand, struct anchor anchor,
                     const struct instruction *instruction)
{
    struct checks *checks = &engine->testing.checks;
    const struct name *name = NULL;
    struct jump jump = {
        .anchor = anchor,
        .target = instruction->address,
        .point = operand ? point_named_in(engine, operand, &name) : NO_POINT,
        .test = engine->cursor.test ? (int)checks->tests.count - 1 : NO_TEST,
        .is_call = instruction->flow == FLOW_CALL,
        .place = engine->cursor.statement->place,
    };
    if (jump.point != NO_POINT && jump.test != NO_TEST) {
        jump.label = arena_copy(&engine->program->arena, name->text, name->length);
    }
    limits_charge_memory(&engine->limits, 2 * sizeof jump + (jump.label ? name->length : 0));
    *VECTOR_ADD(checks->jumps) = jump;
}

/* `STA label + 1` patches an instruction, and says nothing of how that is reached. */
static void note_instruction(struct engine *engine, const struct statement *statement,
                             struct anchor anchor, const uint8_t *bytes)
{
    const struct expr *operand = statement->operands[statement->operands[1] != NULL];
    struct instruction instruction =
        instruction_decode(engine->m6502.set, bytes, anchor_address(anchor));
    bool is_jump = instruction.flow != FLOW_NEXT && instruction.flow != FLOW_END;
    if (is_jump) {
        add_jump(engine, operand, anchor, &instruction);
    } else if (operand && (is_fixed_name(operand) || !find_base(engine, operand))) {
        take_labels(engine, operand);
    }
}

void points_note_statement(struct engine *engine, const struct statement *statement,
                           struct anchor anchor, const uint8_t *bytes)
{
    if (!is_noting(engine)) {
        return;
    }
    if (is_instruction(statement)) {
        note_instruction(engine, statement, anchor, bytes);
        return;
    }
    bool is_data = statement->kind == STMT_BYTES || statement->kind == STMT_WORDS;
    for (size_t i = 0; is_data && i < statement->argument_count; i++) {
        take_labels(engine, statement->arguments[i]);
    }
}
