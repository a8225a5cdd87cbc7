/* MINCYCLES and MAXCYCLES: the instructions in a range are decoded again, and their times added. */
#include "asm/evaluate.h"
#include "asm/handlers.h"
#include "asm/report.h"

static const struct output *memory_of(const struct engine *engine, const struct cycle_range *range)
{
    return range->is_in_test == (engine->testing.opener != NULL) ? &engine->output
                                                                 : &engine->testing.other_output;
}

static bool is_assembled(const struct engine *engine, const struct cycle_range *range)
{
    const struct output *memory = memory_of(engine, range);
    return range->length == 0 || memory->marks[range->offset + range->length - 1] & MARK_USED;
}

static int64_t count_cycles(struct engine *engine, const struct cycle_range *range)
{
    const struct output *memory = memory_of(engine, range);
    int64_t total = 0;
    for (uint32_t i = 0; i < range->length; i++) {
        uint8_t mark = memory->marks[range->offset + i];
        if (mark & MARK_INSTRUCTION) {
            struct instruction instruction = instruction_decode(
                mark >> MARK_SET_SHIFT, memory->bytes + range->offset + i, range->address + i);
            total += range->wants_most ? instruction.most_cycles : instruction.least_cycles;
        }
    }
    engine->steps_left -= 8 * (int64_t)range->length;
    return total;
}

/* A label knows where its bytes are. Any other address is taken to be in the present run. */
static bool evaluate_range(struct engine *engine, const struct expr *expr,
                           struct cycle_range *range)
{
    const struct output *output = &engine->output;
    bool is_name = expr->first->op == OP_SYMBOL || expr->first->op == OP_LOCAL;
    engine->symbols.last_read = NULL;
    struct value start = is_name ? symbol_read(engine, expr->first) : evaluate(engine, expr->first);
    const struct symbol *label = is_name ? engine->symbols.last_read : NULL;
    int64_t address;
    int64_t end;
    if (!value_to_integer(engine, start, expr->first->place, true, &address) ||
        !check_range(engine, expr->first->place, "the start", address, 0, UINT16_MAX) ||
        !evaluate_in_range(engine, expr->rest[0], "the end", address, UINT16_MAX + 1, &end)) {
        return false;
    }
    bool is_label = label && label->kind == SYMBOL_LABEL;
    *range = (struct cycle_range){
        .address = address,
        .offset = is_label ? label->offset : output->offset + (uint32_t)address - output->pc,
        .length = end - address,
        .is_in_test = is_label ? label->is_in_test
                               : engine->testing.opener != NULL && address >= output->run_start &&
                                     address <= output->pc,
        .wants_most = expr->op == OP_MOST_CYCLES,
    };
    return (uint64_t)range->offset + range->length <= memory_of(engine, range)->size ||
           report_error(engine, expr->place, "this range is not in the program");
}

/* A range that is not yet assembled gets the last pass's total, which is checked when it can be. */
static struct value defer(struct engine *engine, const struct expr *expr,
                          const struct cycle_range *range)
{
    struct cycle_questions *questions = &engine->cycle_questions;
    if (questions->asked_count == questions->all.count) {
        *VECTOR_ADD(questions->all) = (struct cycle_question){0};
        report_memory_use(engine, 2 * sizeof(struct cycle_question));
    }
    struct cycle_question *question = &questions->all.items[questions->asked_count++];
    question->range = *range;
    question->is_open = true;
    if (!(engine->dependence.taints & TAINT_LATE)) {
        engine->dependence = (struct dependence){TAINT_LATE, expr, NULL};
    }
    return question->answer;
}

struct value evaluate_cycles(struct engine *engine, const struct expr *expr)
{
    struct cycle_range range;
    if (!evaluate_range(engine, expr, &range)) {
        return UNKNOWN_VALUE;
    }
    engine->dependence.taints |= TAINT_PROVISIONAL | (engine->has_lost_bytes ? TAINT_DOUBTFUL : 0);
    return is_assembled(engine, &range) ? integer_value(count_cycles(engine, &range))
                                        : defer(engine, expr, &range);
}

void cycles_settle(struct engine *engine, enum settling settling)
{
    struct cycle_questions *questions = &engine->cycle_questions;
    engine->steps_left -= questions->asked_count;
    for (size_t i = 0; i < questions->asked_count; i++) {
        struct cycle_question *question = &questions->all.items[i];
        bool is_due =
            settling == SETTLE_ALL || (settling == SETTLE_TEST && question->range.is_in_test);
        if (question->is_open && (is_due || is_assembled(engine, &question->range))) {
            int64_t total = count_cycles(engine, &question->range);
            engine->must_repeat |=
                question->answer.type == VALUE_UNKNOWN || question->answer.integer != total;
            question->answer = integer_value(total);
            question->is_open = false;
        }
    }
    if (settling == SETTLE_ALL) {
        questions->asked_count = 0;
    }
}
