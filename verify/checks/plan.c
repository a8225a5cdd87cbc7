#include "verify/checks/plan.h"

#include <stddef.h>

const struct effect_access *plan_find_access(const struct instruction_effects *effects,
                                             enum cpu_byte byte)
{
    for (int i = 0; i < effects->access_count; i++) {
        if (effects->accesses[i].byte == byte) {
            return &effects->accesses[i];
        }
    }
    return NULL;
}

bool plan_repeats(const struct instruction_effects *effects)
{
    return effects->condition.mask && effects->addressing == ADDRESSING_INDIRECT;
}

/* False if there is no short cut to that address. */
static bool plan_address(const struct instruction_effects *effects, struct opcode_plan *plan)
{
    const struct effect_access *access = plan_find_access(effects, BYTE_MEMORY);
    const struct effect_access *pointer = plan_find_access(effects, BYTE_POINTER);
    plan->operand = access->low;
    plan->index = access->index;
    if (pointer) {
        plan->form = FORM_POINTER;
        plan->operand = pointer->low - BYTE_CODE;
        return !pointer->index;
    }
    if (!is_code_byte(access->low)) {
        plan->form = access->index ? FORM_PAIR_DISPLACED : FORM_PAIR;
        plan->index = access->index ? access->index - BYTE_CODE : 0;
        return true;
    }
    plan->operand -= BYTE_CODE;
    if (access->high) {
        plan->form = access->index ? FORM_ABSOLUTE_INDEXED : FORM_ABSOLUTE;
    } else {
        plan->form = access->index ? FORM_ZERO_PAGE_INDEXED : FORM_ZERO_PAGE;
    }
    return true;
}

static bool plan_operand(const struct instruction_effects *effects, enum cpu_byte operand,
                         struct opcode_plan *plan)
{
    if (operand == BYTE_MEMORY) {
        return plan_address(effects, plan);
    }
    plan->form = is_code_byte(operand) ? FORM_IMMEDIATE : FORM_REGISTER;
    plan->operand = is_code_byte(operand) ? operand - BYTE_CODE : operand;
    return operand < BYTE_PC || is_code_byte(operand);
}

static bool is_sum(const struct effect *effect)
{
    return effect->operation == EFFECT_ADD || effect->operation == EFFECT_SUBTRACT ||
           effect->operation == EFFECT_ADD_NOT;
}

static enum plan_kind plan_write(const struct instruction_effects *effects,
                                 struct opcode_plan *plan)
{
    const struct effect *effect = &effects->effects[0];
    if (!plan_address(effects, plan)) {
        return PLAN_GENERAL;
    }
    if (effect->operation == EFFECT_COPY) {
        plan->left = is_code_byte(effect->left) ? BYTE_CONSTANT : effect->left;
        return effect->is_word ? PLAN_STORE_WORD : PLAN_STORE;
    }
    plan->left = effect->right;
    if (effect->left != BYTE_MEMORY) {
        return PLAN_GENERAL;
    }
    return is_sum(effect) ? PLAN_STEP_MEMORY : PLAN_MODIFY;
}

static enum plan_kind plan_word(const struct effect *effect, struct opcode_plan *plan)
{
    plan->operand = effect->right;
    if (!is_sum(effect)) {
        return PLAN_REGISTERS;
    }
    if (effect->right == BYTE_CONSTANT && effect->left == effect->to) {
        return PLAN_STEP_WORD;
    }
    return effect->left == effect->to ? PLAN_ADD_WORDS : PLAN_REGISTERS;
}

static enum plan_kind plan_one_effect(const struct instruction_effects *effects,
                                      struct opcode_plan *plan)
{
    const struct effect *effect = &effects->effects[0];
    plan->to = effect->to ? effect->to : BYTE_TEMPORARY;
    plan->left = effect->left;
    if (effect->to == BYTE_MEMORY) {
        return plan_write(effects, plan);
    }
    if (effect->operation == EFFECT_COPY) {
        enum plan_kind kind = effect->is_word ? PLAN_LOAD_WORD : PLAN_LOAD;
        return plan_operand(effects, effect->left, plan) ? kind : PLAN_GENERAL;
    }
    if (effect->is_word) {
        return plan_word(effect, plan);
    }
    bool is_on_left = effect->left == BYTE_MEMORY;
    plan->left = is_on_left ? effect->right : effect->left;
    if (!plan_operand(effects, is_on_left ? effect->left : effect->right, plan)) {
        return PLAN_GENERAL;
    }
    if (!is_sum(effect) || !effect->to) {
        return PLAN_COMPUTE;
    }
    bool adds_operand = effect->operation == EFFECT_ADD && effect->right != BYTE_CONSTANT;
    return adds_operand ? PLAN_ADD : PLAN_STEP;
}

/* Leaves in `to` or `left` the register that is pulled or pushed. */
static enum plan_kind plan_stack(const struct instruction_effects *effects,
                                 struct opcode_plan *plan)
{
    const struct effect *effect = &effects->effects[0];
    bool has_flags_too = effects->stack_bytes > 2;
    plan->to = effect->to;
    plan->left = effect->left;
    switch (effects->stack) {
    case STACK_PUSH:
        return PLAN_PUSH;
    case STACK_PULL:
        return PLAN_PULL;
    case STACK_CALL:
        return has_flags_too ? PLAN_GENERAL : PLAN_CALL;
    case STACK_RETURN:
        return has_flags_too ? PLAN_GENERAL : PLAN_RETURN;
    default:
        return PLAN_GENERAL;
    }
}

/* The 6502's BIT: several effects that only test one register against the operand. */
static bool only_tests_memory(const struct instruction_effects *effects)
{
    return effects->effect_count > 1 && !(effects->writes & ~BYTE_BIT(BYTE_FLAGS)) &&
           effects->effects[0].right == BYTE_MEMORY;
}

static enum plan_kind choose_kind(const struct instruction_effects *effects,
                                  struct opcode_plan *plan)
{
    const struct effect *effect = &effects->effects[0];
    bool uses_memory = effects->access_count > (plan_find_access(effects, BYTE_PORT) != NULL);
    if (effects->stack != STACK_NONE) {
        return plan_stack(effects, plan);
    }
    if (!uses_memory && !((effects->reads | effects->writes) & REGISTER_BYTES)) {
        return PLAN_NOTHING;
    }
    if (effect->operation == EFFECT_EXCHANGE) {
        return PLAN_EXCHANGE;
    }
    if (plan_repeats(effects)) {
        return PLAN_GENERAL;
    }
    if (effect->to == BYTE_DESTINATION) {
        return PLAN_COPY_BYTE;
    }
    if (effect->to == BYTE_MEMORY && effect->left == BYTE_PORT) {
        return PLAN_INPUT_BYTE;
    }
    bool is_simple = effects->effect_count == 1 && !effect->kept && effect->to != BYTE_PC &&
                     !plan_find_access(effects, BYTE_PORT);
    if (is_simple || only_tests_memory(effects)) {
        return plan_one_effect(effects, plan);
    }
    return uses_memory ? PLAN_GENERAL : PLAN_REGISTERS;
}

struct opcode_plan plan_opcode(const struct instruction_effects *effects)
{
    struct opcode_plan plan = {
        .flags_read = effects->flags_read,
        .flags_kept = ~effects->flags_written,
        .length = effects->length,
    };
    for (int i = 1; i < effects->length; i++) {
        plan.later_bytes[i - 1] = i;
    }
    plan.kind = choose_kind(effects, &plan);
    return plan;
}
