/* Follows any instruction bit by bit, by interpreting its description. */
#include "verify/checks/interrupt.h"
#include "verify/checks/memory.h"
#include "verify/checks/stack.h"
#include "verify/checks/step.h"

#include <string.h>

enum { CARRY_MASK = 0x01, PORT_PALETTE = 248, PORT_SOUND = 255 };

/* A byte, a word or a carry. */
struct bits {
    uint32_t value; /* of those that are set */
    uint32_t unset;
    shadow_t cause; /* the shadow that the unset ones came from */
};

struct result {
    struct bits bits;
    bool is_carry_unset;
    bool is_nonzero; /* whatever the unset bits are */
};

/*
 * One instruction. Values serve only to show that unset bits cannot matter, and are those from
 * before the first effect.
 */
struct flow {
    struct sanitizer *sanitizer;
    const struct instruction_effects *effects;
    shadow_t *shadows;
    uint8_t values[BYTE_COUNT];
    uint16_t addresses[ACCESS_LIMIT];
    uint32_t strays[ACCESS_LIMIT];
    shadow_t cells[ACCESS_LIMIT];
};

static shadow_t unset_shadow(uint8_t unset, shadow_t cause)
{
    shadow_t kept = SHADOW_TAG | SHADOW_CLOBBERED | SHADOW_DISCARDED | SHADOW_UNMIXED;
    return (cause & kept) | SHADOW_WRITTEN | (uint8_t)~unset;
}

/* Only the flags in the mask count. */
static shadow_t shadow_of(const struct flow *flow, enum cpu_byte byte, uint8_t mask)
{
    const struct register_shadows *registers = &flow->sanitizer->state.registers;
    if (byte != BYTE_FLAGS) {
        return flow->shadows[byte];
    }
    uint8_t unset = registers->unset_flags & mask;
    return unset ? unset_shadow(unset, registers->flags[__builtin_ctz(unset)]) : SHADOW_CONSTANT;
}

static void set_flags(struct flow *flow, uint8_t written, uint8_t unset, shadow_t cause)
{
    struct register_shadows *registers = &flow->sanitizer->state.registers;
    registers->unset_flags = (registers->unset_flags & ~written) | (unset & written);
    for (unsigned left = unset & written; left; left &= left - 1) {
        registers->flags[__builtin_ctz(left)] = cause & ~(shadow_t)SHADOW_UNMIXED;
    }
}

/* Changes all but the kept bits. */
static void set_shadow(struct flow *flow, enum cpu_byte byte, shadow_t shadow, uint8_t kept)
{
    if (byte == BYTE_FLAGS) {
        set_flags(flow, ~kept, ~shadow, shadow);
    } else if (byte > BYTE_CONSTANT && kept) {
        shadow_t old = flow->shadows[byte];
        uint8_t unset = (~old & kept) | (~shadow & ~kept);
        shadow_t cause = (uint8_t)(~shadow & ~kept) ? shadow : old;
        flow->shadows[byte] =
            unset ? unset_shadow(unset, cause & ~(shadow_t)SHADOW_UNMIXED) : SHADOW_CONSTANT;
    } else if (byte > BYTE_CONSTANT) {
        flow->shadows[byte] = shadow;
    }
}

/* Raises the alarm if any of these bits is unset. Nothing more is said of them if it is excused. */
static void use(struct flow *flow, enum cpu_byte byte, uint8_t mask, enum alarm_kind kind)
{
    shadow_t shadow = shadow_of(flow, byte, mask);
    if (~shadow & mask) {
        sanitizer_use(flow->sanitizer, shadow, kind);
        set_shadow(flow, byte, SHADOW_CONSTANT, ~mask);
    }
}

static struct bits bits_of(const struct flow *flow, enum cpu_byte byte, bool is_word,
                           uint16_t constant)
{
    if (byte <= BYTE_CONSTANT) {
        return (struct bits){.value = byte == BYTE_CONSTANT ? constant : 0};
    }
    struct bits bits = {0};
    for (int i = is_word; i >= 0; i--) {
        shadow_t shadow = shadow_of(flow, byte + i, UINT8_MAX);
        bits.value = bits.value << 8 | (flow->values[byte + i] & (uint8_t)shadow);
        bits.unset = bits.unset << 8 | (uint8_t)~shadow;
        bits.cause = shadow_is_set(shadow) ? bits.cause : shadow;
    }
    return bits;
}

static struct bits one_bit(struct bits bits, int number)
{
    return (struct bits){bits.value >> number & 1, bits.unset >> number & 1, bits.cause};
}

static struct bits inverse(struct bits bits, uint32_t mask)
{
    bits.value = ~(bits.value | bits.unset) & mask;
    return bits;
}

static struct bits carry_in(const struct flow *flow, const struct effect *effect, struct bits left)
{
    switch (effect->carry) {
    case CARRY_FLAG: {
        shadow_t shadow = shadow_of(flow, BYTE_FLAGS, CARRY_MASK);
        return (struct bits){flow->values[BYTE_FLAGS] & shadow & CARRY_MASK, ~shadow & CARRY_MASK,
                             shadow};
    }
    case CARRY_BIT_0:
        return one_bit(left, 0);
    case CARRY_BIT_7:
        return one_bit(left, 7);
    default:
        return (struct bits){.value = effect->carry == CARRY_ONE};
    }
}

/*
 * A counter that was never cleared can still be compared with an earlier copy of itself, and EOR
 * can take out what it put in.
 */
static bool have_one_source(struct bits left, struct bits right)
{
    enum { SOURCE_SHIFT = 16 };
    return left.unset && right.unset && left.cause & right.cause & SHADOW_UNMIXED &&
           shadow_tag(left.cause) >> SOURCE_SHIFT == shadow_tag(right.cause) >> SOURCE_SHIFT;
}

/* A bit of a sum is unset if it differs between the least and the greatest that the sum may be. */
static struct result add(struct bits left, struct bits right, struct bits carry, uint32_t mask)
{
    uint32_t least = left.value + right.value + carry.value;
    uint32_t most = least + left.unset + right.unset + carry.unset;
    uint32_t unset = left.unset | right.unset | (least ^ most);
    return (struct result){{least & ~unset & mask, unset & mask, 0}, unset > mask, false};
}

static struct result subtract(struct bits left, struct bits right, struct bits carry, uint32_t mask)
{
    if (have_one_source(left, right) && left.unset == right.unset) {
        left.unset = 0;
        right.unset = 0;
    }
    struct result result = add(left, inverse(right, mask), carry, mask);
    result.is_nonzero = carry.value && (left.value ^ right.value) & ~(left.unset | right.unset);
    return result;
}

static struct result bitwise(uint32_t value, uint32_t unset)
{
    return (struct result){.bits = {value & ~unset, unset, 0}};
}

static struct result and_bits(struct bits left, struct bits right)
{
    uint32_t may_be_one = (left.value | left.unset) & (right.value | right.unset);
    return bitwise(left.value & right.value, (left.unset | right.unset) & may_be_one);
}

static struct result operate(enum effect_operation operation, struct bits left, struct bits right,
                             struct bits carry, uint32_t mask)
{
    uint32_t either = left.unset | right.unset;
    switch (operation) {
    case EFFECT_COPY:
        return bitwise(left.value, left.unset);
    case EFFECT_AND:
        return and_bits(left, right);
    case EFFECT_AND_NOT:
        return and_bits(left, inverse(right, mask));
    case EFFECT_OR:
        return bitwise(left.value | right.value, either & ~(left.value | right.value));
    case EFFECT_XOR:
        return bitwise(left.value ^ right.value,
                       have_one_source(left, right) ? left.unset ^ right.unset : either);
    case EFFECT_ADD:
        return add(left, right, carry, mask);
    case EFFECT_SUBTRACT:
        return subtract(left, right, inverse(carry, 1), mask);
    case EFFECT_ADD_NOT:
        return subtract(left, right, carry, mask);
    case EFFECT_SHIFT_LEFT:
        return (struct result){
            {(left.value << 1 | carry.value) & mask, (left.unset << 1 | carry.unset) & mask, 0},
            left.unset << 1 > mask,
            false};
    case EFFECT_SHIFT_RIGHT:
        return (struct result){
            {left.value >> 1 | carry.value << 7, left.unset >> 1 | carry.unset << 7, 0},
            left.unset & 1,
            false};
    case EFFECT_SWAP_NIBBLES:
        return bitwise((left.value * 0x101 >> 4) & mask, (left.unset * 0x101 >> 4) & mask);
    default:
        return (struct result){
            {0, either | carry.unset ? mask : 0, 0}, either | carry.unset, false};
    }
}

/* The first input with unset bits gives the result its tag. */
static shadow_t cause_of(enum effect_operation operation, struct bits left, struct bits right,
                         struct bits carry)
{
    bool stays_in_place = operation < EFFECT_ADD_SIGNED && !carry.unset &&
                          !(left.unset && right.unset && !have_one_source(left, right));
    shadow_t cause = right.unset ? right.cause : carry.cause;
    cause = left.unset ? left.cause : cause;
    return stays_in_place ? cause : cause & ~(shadow_t)SHADOW_UNMIXED;
}

static void apply_flags(struct flow *flow, const struct effect *effect, struct result result,
                        bool has_unset_input)
{
    struct effect_flags flags = effect->flags;
    uint32_t unset = result.bits.unset;
    bool is_zero_unset = unset && !result.bits.value && !result.is_nonzero;
    uint8_t unset_flags = (flags.copied & (effect->is_word ? unset >> 8 : unset)) |
                          (is_zero_unset ? flags.zero | flags.nonzero : 0) |
                          (unset ? flags.parity : 0) | (result.is_carry_unset ? flags.carry : 0) |
                          (has_unset_input && (unset || result.is_carry_unset) ? flags.mixed : 0);
    uint8_t written = flags.copied | flags.zero | flags.nonzero | flags.parity | flags.carry |
                      flags.mixed | flags.set | flags.cleared | flags.unspecified;
    set_flags(flow, written, unset_flags, result.bits.cause);
}

void dataflow_add_words(shadow_t left[2], uint16_t left_value, const shadow_t right[2],
                        uint16_t right_value)
{
    enum { ADDRESS_LIKE = SHADOW_POINTER | SHADOW_FROM_SP, LEAST_NEGATIVE = 0xFF00 };
    bool is_left_address = left[0] & ADDRESS_LIKE && !(right[0] & SHADOW_FROM_SP);
    bool is_right_offset = right_value <= UINT8_MAX || right_value >= LEAST_NEGATIVE;
    bool takes_right = right[0] & SHADOW_FROM_SP ||
                       (!is_left_address && !is_right_offset && right_value > left_value);
    bool is_guess = !is_left_address && !is_right_offset && left_value > UINT8_MAX;
    for (int i = 0; i < 2; i++) {
        left[i] = takes_right ? shadow_stepped(right[i], right_value >> 8 * i)
                              : shadow_stepped(left[i], left_value >> 8 * i);
        left[i] |= is_guess ? SHADOW_GUESSED : 0;
    }
}

/* For a byte of a result that has been set. */
static shadow_t origin_of(const struct flow *flow, const struct effect *effect, int byte)
{
    bool is_sum = effect->operation >= EFFECT_ADD && effect->operation <= EFFECT_ADD_NOT;
    if (effect->left <= BYTE_FLAGS || !(is_sum || effect->operation == EFFECT_COPY)) {
        return SHADOW_CONSTANT;
    }
    shadow_t left = flow->shadows[effect->left + byte];
    if (!shadow_is_set(left)) {
        return SHADOW_CONSTANT;
    }
    if (!is_sum) {
        return left;
    }
    shadow_t right = flow->shadows[effect->right];
    if (effect->operation == EFFECT_ADD && effect->right > BYTE_CONSTANT && !effect->is_word &&
        shadow_is_set(right)) {
        return shadow_of_sum(left, flow->values[effect->left], right, flow->values[effect->right],
                             is_code_byte(effect->right) || is_half_of_pointer(effect->right));
    }
    bool adds_words = effect->is_word && effect->right > BYTE_CONSTANT;
    return adds_words ? SHADOW_CONSTANT : shadow_stepped(left, flow->values[effect->left + byte]);
}

static void exchange(struct flow *flow, const struct effect *effect)
{
    for (int i = 0; i <= effect->is_word; i++) {
        shadow_t held = shadow_of(flow, effect->to + i, UINT8_MAX);
        set_shadow(flow, effect->to + i, shadow_of(flow, effect->left + i, UINT8_MAX), 0);
        set_shadow(flow, effect->left + i, held, 0);
    }
}

/*
 * Programs push, move and test registers that hold nothing of interest, so a register that a
 * handler has changed counts as used only when something is worked out from it, or it is stored.
 */
static bool uses_its_inputs(const struct effect *effect)
{
    if (effect->operation == EFFECT_COPY) {
        return effect->to >= BYTE_MEMORY && effect->to < BYTE_STACK;
    }
    return effect->to != BYTE_NONE && effect->left != effect->right;
}

static void apply(struct flow *flow, const struct effect *effect)
{
    if (effect->operation == EFFECT_EXCHANGE) {
        exchange(flow, effect);
        return;
    }
    bool is_decimal = flow->values[BYTE_FLAGS] & effect->decimal_flag;
    if (is_decimal && flow->sanitizer->state.registers.unset_flags & effect->decimal_flag) {
        use(flow, BYTE_FLAGS, effect->decimal_flag, ALARM_UNSET_BRANCH);
    }
    enum effect_operation operation = is_decimal ? EFFECT_MIX : effect->operation;
    uint32_t mask = effect->is_word ? UINT16_MAX : UINT8_MAX;
    struct bits left = bits_of(flow, effect->left, effect->is_word, effect->constant & mask);
    struct bits right =
        bits_of(flow, effect->right, effect->is_word && operation != EFFECT_ADD_SIGNED,
                effect->constant & mask);
    struct bits carry = carry_in(flow, effect, left);
    struct result result = operate(operation, left, right, carry, mask);
    result.bits.cause = cause_of(operation, left, right, carry);
    if (effect->left == BYTE_FLAGS) {
        result.bits.cause = shadow_of(flow, BYTE_FLAGS, ~effect->kept);
    }
    if (result.bits.unset && result.bits.cause & SHADOW_CLOBBERED && uses_its_inputs(effect)) {
        sanitizer_use(flow->sanitizer, result.bits.cause, ALARM_REGISTER_CHANGED);
        result = (struct result){0};
    }
    for (int i = 0; effect->to != BYTE_NONE && i <= effect->is_word; i++) {
        uint8_t unset = result.bits.unset >> 8 * i;
        bool is_moved = operation == EFFECT_COPY && effect->left > BYTE_FLAGS;
        shadow_t cause = is_moved ? flow->shadows[effect->left + i] : result.bits.cause;
        set_shadow(flow, effect->to + i,
                   unset ? unset_shadow(unset, cause) : origin_of(flow, effect, i), effect->kept);
    }
    apply_flags(flow, effect, result, left.unset | right.unset | carry.unset);
}

static bool is_on_stack(const struct effect_access *access)
{
    return access->byte >= BYTE_STACK;
}

/* The SAM decodes a port's high byte only to choose a colour, or a half of the sound chip. */
static uint8_t decoded_high_bits(const struct flow *flow, const struct effect_access *access)
{
    if (access->byte != BYTE_PORT) {
        return UINT8_MAX;
    }
    uint8_t port = flow->values[access->low];
    if (!access->is_written || (port != PORT_PALETTE && port != PORT_SOUND)) {
        return 0;
    }
    return port == PORT_PALETTE ? 0x0F : 0x01;
}

static void find_address(struct flow *flow, int number)
{
    const struct effect_access *access = &flow->effects->accesses[number];
    const uint8_t *values = flow->values;
    if (access->is_read || access->is_written) {
        use(flow, access->low, UINT8_MAX, ALARM_UNSET_ADDRESS);
        use(flow, access->high, decoded_high_bits(flow, access), ALARM_UNSET_ADDRESS);
        use(flow, access->index, UINT8_MAX, ALARM_UNSET_ADDRESS);
    }
    uint16_t base = values[access->low] | (values[access->high] + access->page) << 8;
    int index = access->has_signed_index ? (int8_t)values[access->index] : values[access->index];
    uint16_t address = base + index + access->offset;
    address = access->wraps_in_page ? (base & 0xFF00) | (address & 0xFF) : address;
    shadow_t low = flow->shadows[access->low] | (flow->shadows[access->index] & SHADOW_FROM_SP);
    flow->addresses[number] = address;
    flow->strays[number] = memory_stray(address, base, low, flow->shadows[access->high]);
}

static bool is_from_sp(const struct flow *flow, const struct effect_access *access)
{
    const shadow_t *shadows = flow->shadows;
    return (shadows[access->low] | shadows[access->high] | shadows[access->index]) & SHADOW_FROM_SP;
}

static void fetch(struct flow *flow, int number)
{
    struct sanitizer *sanitizer = flow->sanitizer;
    const struct instruction_effects *effects = flow->effects;
    const struct effect_access *access = &effects->accesses[number];
    uint16_t address = flow->addresses[number];
    flow->shadows[access->byte] = SHADOW_CONSTANT;
    if (access->is_read && access->byte == BYTE_PORT) {
        memory_read_port(sanitizer, address);
    }
    if (!access->is_read || access->byte == BYTE_PORT) {
        return;
    }
    shadow_t cell = is_on_stack(access)
                        ? stack_pull(sanitizer, address, effects->stack == STACK_RETURN)
                        : memory_read_cell(sanitizer, address);
    if (cell & SHADOW_OVERRAN && !is_on_stack(access) && !is_from_sp(flow, access) &&
        !plan_find_access(effects, BYTE_DESTINATION)) {
        stack_read_overrun(sanitizer, address, address - flow->strays[number],
                           is_code_byte(access->low));
    }
    if (cell & SHADOW_INTRUDER && effects->stack != STACK_RETURN &&
        (is_on_stack(access) || !is_from_sp(flow, access))) {
        stack_read_intruder(sanitizer, address, is_on_stack(access));
    }
    flow->cells[number] = cell;
    flow->shadows[access->byte] = memory_value(sanitizer, address, cell);
    flow->values[access->byte] = memory_byte(sanitizer, address);
}

static bool is_device(const struct sanitizer *sanitizer, uint16_t address)
{
    enum { DEVICES_START = 0xFC00, DEVICES_END = 0xFF00 };
    return !sanitizer->is_z80 && address >= DEVICES_START && address < DEVICES_END;
}

static uint32_t writer_mark(const struct sanitizer *sanitizer)
{
    return *cell_at(sanitizer, sanitizer->step->pc) & SHADOW_DATA_WRITER ? STRAY_BY_DATA_WRITER : 0;
}

static void store(struct flow *flow, int number)
{
    struct sanitizer *sanitizer = flow->sanitizer;
    const struct effect_access *access = &flow->effects->accesses[number];
    uint16_t address = flow->addresses[number];
    if (access->byte == BYTE_PORT || is_device(sanitizer, address)) {
        use(flow, access->byte, UINT8_MAX, ALARM_UNSET_OUTPUT);
        return;
    }
    shadow_t value = flow->shadows[access->byte];
    if (flow->effects->stack == STACK_PUSH) {
        stack_push_register(sanitizer, address, value, flow->effects->effects[0].left);
    } else if (is_on_stack(access)) {
        memory_write(sanitizer, address, value | SHADOW_PUSHED, 0);
    } else {
        bool is_meant =
            sanitizer->state.is_firmware || sanitizer->state.excused >> CHECK_CODE_WRITE & 1;
        memory_write_any(sanitizer, address, value,
                         is_meant ? 0 : flow->strays[number] | writer_mark(sanitizer));
    }
}

static void gather_inputs(struct flow *flow)
{
    struct sanitizer *sanitizer = flow->sanitizer;
    const struct instruction_effects *effects = flow->effects;
    for (uint64_t bytes = effects->reads & REGISTER_BYTES; bytes; bytes &= bytes - 1) {
        int byte = __builtin_ctzll(bytes);
        flow->values[byte] = register_value(sanitizer, byte);
    }
    if (effects->flags_read) {
        flow->values[BYTE_FLAGS] = sanitizer->machine->ops->flags(sanitizer->machine);
    }
    for (int i = 1; i < effects->length; i++) {
        uint16_t address = sanitizer->step->pc + i;
        flow->values[BYTE_CODE + i] = memory_byte(sanitizer, address);
        flow->shadows[BYTE_CODE + i] =
            effects_read(effects, BYTE_CODE + i)
                ? memory_value(sanitizer, address, *cell_at(sanitizer, address))
                : SHADOW_CONSTANT;
    }
    flow->shadows[BYTE_TEMPORARY] = SHADOW_CONSTANT;
    flow->shadows[BYTE_TEMPORARY + 1] = SHADOW_CONSTANT;
}

/* Only a condition on the flags decides whether an access is made. */
static bool is_made(const struct flow *flow, const struct effect_access *access)
{
    struct effect_condition condition = flow->effects->condition;
    return !access->is_conditional ||
           (flow->values[BYTE_FLAGS] & condition.mask) == condition.value;
}

static void note_repeat(struct flow *flow)
{
    struct sanitizer *sanitizer = flow->sanitizer;
    struct repeat_state *repeat = &sanitizer->state.repeat;
    for (int i = 0; i < flow->effects->access_count; i++) {
        const struct effect_access *access = &flow->effects->accesses[i];
        repeat->source = access->byte == BYTE_MEMORY ? flow->addresses[i] : repeat->source;
        if (access->is_written && access->byte != BYTE_PORT) {
            repeat->destination = flow->addresses[i];
            repeat->aim = flow->addresses[i] - flow->strays[i];
            repeat->marks = (flow->strays[i] & STRAY_IS_GUESSED) | writer_mark(sanitizer);
        }
    }
    memcpy(repeat->code, step_fetch(sanitizer).code, sizeof repeat->code);
    sanitizer->state.pending |= PENDING_REPEAT;
}

static void follow_call(struct flow *flow)
{
    enum { BRK_BYTES = 3 };
    struct sanitizer *sanitizer = flow->sanitizer;
    uint16_t next = sanitizer->state.next_pc;
    if (flow->effects->stack_bytes < BRK_BYTES) {
        stack_call(sanitizer, next - !sanitizer->is_z80, next);
        return;
    }
    const struct machine_step *step = sanitizer->step;
    stack_call(sanitizer, next + 1, next + 1);
    stack_push(sanitizer, stack_address(sanitizer, step->sp, -BRK_BYTES), SHADOW_CONSTANT);
    struct brk_loop *loop = &sanitizer->state.brk_loop;
    if (step->physical >= 0 && brk_loop_note(loop, step->cycle, step->sp)) {
        sanitizer_raise(sanitizer, (struct alarm){ALARM_BRK_LOOP, .cycle = loop->first_cycle});
    }
    fetch_note_brk(sanitizer);
}

static void follow_stack(struct flow *flow)
{
    struct sanitizer *sanitizer = flow->sanitizer;
    const struct instruction_effects *effects = flow->effects;
    int last = effects->access_count - 1;
    if (effects->stack == STACK_LOAD) {
        use(flow, BYTE_SP, UINT8_MAX, ALARM_UNSET_ADDRESS);
        use(flow, BYTE_SP_HIGH, UINT8_MAX, ALARM_UNSET_ADDRESS);
        stack_leave(sanitizer);
    } else if (effects->stack == STACK_PUSH || effects->stack == STACK_EXCHANGE) {
        sanitizer->state.stack.after_push = sanitizer->state.next_pc;
    } else if (effects->stack == STACK_PULL && effects->effects[0].to == BYTE_FLAGS) {
        stack_pull_flags(sanitizer, flow->addresses[last], flow->cells[last]);
    } else if (effects->stack == STACK_CALL && is_made(flow, &effects->accesses[last])) {
        follow_call(flow);
    } else if (effects->stack == STACK_RETURN && is_made(flow, &effects->accesses[last])) {
        stack_return(sanitizer, flow->addresses[last - 1], flow->cells[last - 1],
                     flow->cells[last]);
    }
    flow->shadows[BYTE_SP] = SHADOW_CONSTANT | SHADOW_FROM_SP;
    flow->shadows[BYTE_SP_HIGH] = SHADOW_CONSTANT | SHADOW_FROM_SP;
}

/* A return's address is left to the stack's check, which can say more about it. */
static void follow_jump(struct flow *flow)
{
    if (flow->effects->stack != STACK_RETURN) {
        use(flow, BYTE_PC, UINT8_MAX, ALARM_UNSET_ADDRESS);
        use(flow, BYTE_PC_HIGH, UINT8_MAX, ALARM_UNSET_ADDRESS);
    }
    flow->shadows[BYTE_PC] = SHADOW_CONSTANT;
    flow->shadows[BYTE_PC_HIGH] = SHADOW_CONSTANT;
}

static void note_excused_writes(struct flow *flow)
{
    struct sanitizer *sanitizer = flow->sanitizer;
    struct interrupted *interrupted = interrupt_innermost(sanitizer);
    if (interrupted && sanitizer->state.excused >> CHECK_INTERRUPT & 1) {
        interrupted->excused_bytes |= flow->effects->writes;
    }
}

void dataflow_follow(struct sanitizer *sanitizer, const struct instruction_effects *effects)
{
    struct flow flow = {sanitizer, effects, .shadows = sanitizer->state.registers.bytes};
    gather_inputs(&flow);
    for (int i = 0; i < effects->access_count; i++) {
        if (is_made(&flow, &effects->accesses[i])) {
            find_address(&flow, i);
            fetch(&flow, i);
        }
    }
    for (int i = 0; i < effects->effect_count; i++) {
        if (i == effects->unconditional_count) {
            use(&flow, effects->condition.byte, effects->condition.mask, ALARM_UNSET_BRANCH);
        }
        apply(&flow, &effects->effects[i]);
    }
    for (int i = effects->access_count; i-- > 0 && effects->stack != STACK_CALL;) {
        if (effects->accesses[i].is_written) {
            store(&flow, i);
        }
    }
    if (plan_repeats(effects)) {
        note_repeat(&flow);
    }
    follow_stack(&flow);
    follow_jump(&flow);
    note_excused_writes(&flow);
}
