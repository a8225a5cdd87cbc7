/*
 * The path that nearly every instruction takes. Its bytes have been vetted and all that it reads
 * has been set, so no check can fire and there is little to keep. Each handler gives way to
 * dataflow_follow() before it changes anything, if that proves not to be so.
 */
#include "verify/checks/step.h"

#include "verify/checks/interrupt.h"
#include "verify/checks/memory.h"
#include "verify/checks/stack.h"

#define INLINE static inline __attribute__((always_inline))

#define HANDLER(name)                                                                              \
    void name(struct sanitizer *sanitizer, const struct opcode_entry *entry,                       \
              __attribute__((unused)) const uint8_t *code,                                         \
              __attribute__((unused)) const shadow_t *cells)

static __attribute__((noinline)) HANDLER(general)
{
    dataflow_follow(sanitizer, entry->effects);
}

/* An operand in memory. */
struct memory_reference {
    bool is_known; /* all that forms its address has been set */
    uint16_t address;
    uint16_t base;
    shadow_t low; /* of the base */
    shadow_t high;
};

INLINE struct memory_reference reference_in_code(const struct opcode_plan *plan,
                                                 const uint8_t *code, const shadow_t *cells,
                                                 bool is_word)
{
    const uint8_t *bytes = &code[plan->operand];
    uint16_t base = is_word ? bytes[0] | bytes[1] << 8 : bytes[0];
    return (struct memory_reference){true, base, base, cells[plan->operand],
                                     is_word ? cells[plan->operand + 1] : 0};
}

INLINE struct memory_reference indexed(const struct sanitizer *sanitizer,
                                       struct memory_reference reference, enum cpu_byte index,
                                       uint16_t mask)
{
    shadow_t shadow = sanitizer->state.registers.bytes[index];
    reference.is_known &= shadow_is_set(shadow);
    reference.address = (reference.base + register_value(sanitizer, index)) & mask;
    reference.low |= shadow & SHADOW_FROM_SP;
    return reference;
}

INLINE struct memory_reference reference_by_pointer(const struct sanitizer *sanitizer,
                                                    uint8_t pointer)
{
    const struct mapped_page *page = &sanitizer->pages[0];
    uint8_t next = pointer + 1;
    uint16_t base = page->bytes[pointer] | page->bytes[next] << 8;
    shadow_t low = page->cells[pointer];
    shadow_t high = page->cells[next];
    bool is_known = shadow_is_set(low & high) && !((low | high) & SHADOW_OVERRAN);
    return (struct memory_reference){is_known, base, base, low, high};
}

INLINE struct memory_reference reference_by_pair(const struct sanitizer *sanitizer,
                                                 enum cpu_byte pair)
{
    const shadow_t *shadows = &sanitizer->state.registers.bytes[pair];
    uint16_t base = pair_value(sanitizer, pair);
    return (struct memory_reference){shadow_is_set(shadows[0] & shadows[1]), base, base, shadows[0],
                                     shadows[1]};
}

INLINE struct memory_reference find_reference(const struct sanitizer *sanitizer,
                                              const struct opcode_plan *plan, const uint8_t *code,
                                              const shadow_t *cells, enum plan_form form)
{
    switch (form) {
    case FORM_ZERO_PAGE:
        return reference_in_code(plan, code, cells, false);
    case FORM_ZERO_PAGE_INDEXED:
        return indexed(sanitizer, reference_in_code(plan, code, cells, false), plan->index,
                       UINT8_MAX);
    case FORM_ABSOLUTE:
        return reference_in_code(plan, code, cells, true);
    case FORM_ABSOLUTE_INDEXED:
        return indexed(sanitizer, reference_in_code(plan, code, cells, true), plan->index,
                       UINT16_MAX);
    case FORM_POINTER:
        return indexed(sanitizer, reference_by_pointer(sanitizer, code[plan->operand]), plan->index,
                       UINT16_MAX);
    default: {
        struct memory_reference reference = reference_by_pair(sanitizer, plan->operand);
        reference.address += form == FORM_PAIR_DISPLACED ? (int8_t)code[plan->index] : 0;
        return reference;
    }
    }
}

/* Its shadow is 0 if reading it needs a closer look. */
struct shadowed_byte {
    shadow_t shadow;
    uint8_t value;
};

INLINE struct shadowed_byte read_memory(const struct sanitizer *sanitizer, uint16_t address)
{
    shadow_t cell = *cell_at(sanitizer, address);
    bool is_unusual = cell & (SHADOW_OVERRAN | SHADOW_RETURN_LOW | SHADOW_RETURN_HIGH);
    return (struct shadowed_byte){RARELY(is_unusual) ? 0 : cell & SHADOW_VALUE,
                                  memory_byte(sanitizer, address)};
}

/* `offset` is 1 for the high byte of a word. */
INLINE struct shadowed_byte read_operand(const struct sanitizer *sanitizer,
                                         const struct opcode_plan *plan, const uint8_t *code,
                                         const shadow_t *cells, enum plan_form form, int offset)
{
    int operand = plan->operand + offset;
    if (form == FORM_REGISTER) {
        return (struct shadowed_byte){sanitizer->state.registers.bytes[operand],
                                      register_value(sanitizer, operand)};
    }
    if (form == FORM_IMMEDIATE) {
        return (struct shadowed_byte){cells[operand] & SHADOW_VALUE, code[operand]};
    }
    struct memory_reference reference = find_reference(sanitizer, plan, code, cells, form);
    return reference.is_known ? read_memory(sanitizer, reference.address + offset)
                              : (struct shadowed_byte){0};
}

INLINE bool load(struct sanitizer *sanitizer, const struct opcode_plan *plan, const uint8_t *code,
                 const shadow_t *cells, enum plan_form form, enum plan_kind kind)
{
    shadow_t *registers = sanitizer->state.registers.bytes;
    struct shadowed_byte input = read_operand(sanitizer, plan, code, cells, form, 0);
    shadow_t other = kind == PLAN_LOAD ? input.shadow : registers[plan->left];
    if (kind == PLAN_LOAD_WORD) {
        other = read_operand(sanitizer, plan, code, cells, form, 1).shadow;
    }
    if (RARELY(!shadow_is_set(input.shadow & other))) {
        return false;
    }
    if (kind == PLAN_ADD) {
        bool is_base =
            form == FORM_IMMEDIATE || (form == FORM_REGISTER && is_half_of_pointer(plan->operand));
        registers[plan->to] = shadow_of_sum(other, register_value(sanitizer, plan->left),
                                            input.shadow, input.value, is_base);
    } else if (kind == PLAN_STEP) {
        registers[plan->to] = shadow_stepped(other, register_value(sanitizer, plan->left));
    } else if (kind == PLAN_LOAD_WORD) {
        registers[plan->to] = input.shadow;
        registers[plan->to + 1] = other;
    } else {
        registers[plan->to] = kind == PLAN_LOAD ? input.shadow : SHADOW_CONSTANT;
    }
    return true;
}

INLINE void mark_pointer(struct sanitizer *sanitizer, const struct opcode_plan *plan,
                         const uint8_t *code, enum plan_form form)
{
    if (form == FORM_POINTER) {
        shadow_t *low = &sanitizer->pages[0].cells[code[plan->operand]];
        if (RARELY(!(*low & SHADOW_POINTER))) {
            shadow_memory_put(&sanitizer->memory, low, *low | SHADOW_POINTER);
        }
    } else if (form == FORM_PAIR || form == FORM_PAIR_DISPLACED) {
        sanitizer->state.registers.bytes[plan->operand] |= SHADOW_POINTER;
    }
}

INLINE void write_reference(struct sanitizer *sanitizer, struct memory_reference reference,
                            int offset, shadow_t value, shadow_t opcode)
{
    uint16_t address = reference.address + offset;
    uint32_t stray = memory_stray(address, reference.base, reference.low, reference.high);
    stray |= opcode & SHADOW_DATA_WRITER ? STRAY_BY_DATA_WRITER : 0;
    memory_write(sanitizer, address, value, sanitizer->state.is_firmware ? 0 : stray);
}

INLINE bool store(struct sanitizer *sanitizer, const struct opcode_plan *plan, const uint8_t *code,
                  const shadow_t *cells, enum plan_form form, enum plan_kind kind)
{
    const shadow_t *left = &sanitizer->state.registers.bytes[plan->left];
    struct memory_reference reference = find_reference(sanitizer, plan, code, cells, form);
    shadow_t value = left[0];
    struct shadowed_byte other = {.shadow = kind == PLAN_STORE_WORD ? left[1] : value};
    if (kind == PLAN_MODIFY || kind == PLAN_STEP_MEMORY) {
        other = read_memory(sanitizer, reference.address);
    }
    if (RARELY(!reference.is_known || !shadow_is_set(value & other.shadow))) {
        return false;
    }
    mark_pointer(sanitizer, plan, code, form);
    if (kind == PLAN_STORE_WORD) {
        write_reference(sanitizer, reference, 1, other.shadow, cells[0]);
    } else if (kind != PLAN_STORE) {
        value =
            kind == PLAN_STEP_MEMORY ? shadow_stepped(other.shadow, other.value) : SHADOW_CONSTANT;
    }
    write_reference(sanitizer, reference, 0, value, cells[0]);
    return true;
}

/* A handler for each kind and form, so that each is compiled for just its own case. */
#define DEFINE_HANDLER(function, kind, form)                                                       \
    static HANDLER(kind##_##form)                                                                  \
    {                                                                                              \
        if (!function(sanitizer, &entry->plan, code, cells, FORM_##form, PLAN_##kind)) {           \
            general(sanitizer, entry, code, cells);                                                \
        }                                                                                          \
    }
#define LIST_HANDLER(function, kind, form) [PLAN_##kind][FORM_##form] = kind##_##form,

/* clang-format off */
#define IN_MEMORY(X, ...)                                                                          \
    X(__VA_ARGS__, ZERO_PAGE) X(__VA_ARGS__, ZERO_PAGE_INDEXED) X(__VA_ARGS__, ABSOLUTE)           \
    X(__VA_ARGS__, ABSOLUTE_INDEXED) X(__VA_ARGS__, POINTER) X(__VA_ARGS__, PAIR)                  \
    X(__VA_ARGS__, PAIR_DISPLACED)
#define ANYWHERE(X, ...) X(__VA_ARGS__, REGISTER) X(__VA_ARGS__, IMMEDIATE) IN_MEMORY(X, __VA_ARGS__)
#define OPERAND_HANDLERS(X)                                                                        \
    ANYWHERE(X, load, LOAD) ANYWHERE(X, load, COMPUTE) ANYWHERE(X, load, ADD) ANYWHERE(X, load, STEP) \
    IN_MEMORY(X, store, STORE) IN_MEMORY(X, store, MODIFY) IN_MEMORY(X, store, STEP_MEMORY)              \
    X(load, LOAD_WORD, IMMEDIATE) X(load, LOAD_WORD, ABSOLUTE) X(store, STORE_WORD, ABSOLUTE)

OPERAND_HANDLERS(DEFINE_HANDLER)

static opcode_handler *const operand_handlers[PLAN_NOTHING][FORM_COUNT] = {
    OPERAND_HANDLERS(LIST_HANDLER)
};
/* clang-format on */

static HANDLER(do_nothing)
{
    (void)sanitizer;
    (void)entry;
}

INLINE bool are_set(const struct sanitizer *sanitizer, uint64_t bytes)
{
    shadow_t all = SHADOW_SET;
    for (bytes &= REGISTER_BYTES; bytes; bytes &= bytes - 1) {
        all &= sanitizer->state.registers.bytes[__builtin_ctzll(bytes)];
    }
    return all == SHADOW_SET;
}

static HANDLER(set_registers)
{
    if (RARELY(!are_set(sanitizer, entry->effects->reads) || sanitizer->state.stale_pages)) {
        general(sanitizer, entry, code, cells);
        return;
    }
    for (uint64_t bytes = entry->effects->writes & REGISTER_BYTES; bytes; bytes &= bytes - 1) {
        sanitizer->state.registers.bytes[__builtin_ctzll(bytes)] = SHADOW_CONSTANT;
    }
}

INLINE void step_pair(struct sanitizer *sanitizer, enum cpu_byte pair)
{
    shadow_t *shadows = &sanitizer->state.registers.bytes[pair];
    if (!(shadows[0] & shadows[1] & SHADOW_STEPPED)) {
        shadows[0] = shadow_stepped(shadows[0], register_value(sanitizer, pair));
        shadows[1] = shadow_stepped(shadows[1], register_value(sanitizer, pair + 1));
    }
}

static HANDLER(step_word)
{
    if (RARELY(!reference_by_pair(sanitizer, entry->plan.to).is_known)) {
        general(sanitizer, entry, code, cells);
        return;
    }
    step_pair(sanitizer, entry->plan.to);
}

static HANDLER(add_words)
{
    shadow_t *registers = sanitizer->state.registers.bytes;
    struct memory_reference left = reference_by_pair(sanitizer, entry->plan.to);
    struct memory_reference right = reference_by_pair(sanitizer, entry->plan.operand);
    if (RARELY(!left.is_known || !right.is_known)) {
        general(sanitizer, entry, code, cells);
    } else if (entry->effects->effects[0].operation == EFFECT_ADD) {
        dataflow_add_words(&registers[entry->plan.to], left.base, &registers[entry->plan.operand],
                           right.base);
    } else {
        step_pair(sanitizer, entry->plan.to);
    }
}

/* Unset bits move with the rest, but for the flags, which are kept apart. */
static HANDLER(exchange)
{
    const struct instruction_effects *effects = entry->effects;
    shadow_t *registers = sanitizer->state.registers.bytes;
    if (effects->flags_written && RARELY(!shadow_is_set(registers[BYTE_ALTERNATE_F]))) {
        general(sanitizer, entry, code, cells);
        return;
    }
    for (int i = 0; i < effects->effect_count; i++) {
        shadow_t *to = &registers[effects->effects[i].to];
        shadow_t *from = &registers[effects->effects[i].left];
        shadow_t held[] = {to[0], to[1]};
        to[0] = from[0];
        to[1] = from[1];
        from[0] = held[0];
        from[1] = held[1];
    }
}

static HANDLER(copy_byte)
{
    const struct effect_access *accesses = entry->effects->accesses;
    struct memory_reference to = reference_by_pair(sanitizer, accesses[0].low);
    struct memory_reference from = reference_by_pair(sanitizer, accesses[1].low);
    shadow_t value = read_memory(sanitizer, from.address).shadow;
    if (RARELY(!to.is_known || !from.is_known || !shadow_is_set(value) ||
               !reference_by_pair(sanitizer, BYTE_C).is_known)) {
        general(sanitizer, entry, code, cells);
        return;
    }
    step_pair(sanitizer, accesses[0].low);
    step_pair(sanitizer, accesses[1].low);
    write_reference(sanitizer, to, 0, value, cells[0]);
}

static HANDLER(input_byte)
{
    shadow_t *count = &sanitizer->state.registers.bytes[BYTE_B];
    struct memory_reference to = reference_by_pair(sanitizer, BYTE_L);
    if (RARELY(!are_set(sanitizer, entry->effects->reads) || sanitizer->state.stale_pages)) {
        general(sanitizer, entry, code, cells);
        return;
    }
    step_pair(sanitizer, BYTE_L);
    *count = shadow_stepped(*count, register_value(sanitizer, BYTE_B));
    write_reference(sanitizer, to, 0, SHADOW_CONSTANT, cells[0]);
}

/* A register's unset bits are pushed with it. */
static HANDLER(push)
{
    const shadow_t *from = &sanitizer->state.registers.bytes[entry->plan.left];
    uint16_t sp = sanitizer->step->sp;
    sanitizer->state.stack.after_push = sanitizer->state.next_pc;
    if (sanitizer->is_z80) {
        stack_push_register(sanitizer, sp - 1, from[1], entry->plan.left);
        stack_push_register(sanitizer, sp - 2, from[0], entry->plan.left);
    } else {
        stack_push(sanitizer, sp, from[0]);
    }
}

/* Whether the cell has been set, has these of the return marks, and was pushed on this lap. */
INLINE bool is_plain_pull(const struct sanitizer *sanitizer, shadow_t cell, shadow_t marks)
{
    const struct stack_state *stack = &sanitizer->state.stack;
    shadow_t mask = SHADOW_SET | SHADOW_RETURN_LOW | SHADOW_RETURN_HIGH | SHADOW_LAP;
    return (cell & mask) == (SHADOW_SET | marks | stack->lap) &&
           (cell & SHADOW_PUSHED || !stack->has_calls);
}

/* Whether pulling two bytes would wrap a 6502's stack, or might take a Z80's wrong bytes. */
INLINE bool is_stack_unusual(const struct sanitizer *sanitizer, uint16_t sp)
{
    enum { LAST_BUT_ONE = 0x1FE };
    const struct stack_state *stack = &sanitizer->state.stack;
    return sanitizer->is_z80 ? stack->is_displaced || sp == stack->top : sp >= LAST_BUT_ONE;
}

static HANDLER(pull)
{
    shadow_t *to = &sanitizer->state.registers.bytes[entry->plan.to];
    uint16_t sp = sanitizer->step->sp;
    shadow_t low = *cell_at(sanitizer, sp + !sanitizer->is_z80);
    shadow_t high = *cell_at(sanitizer, sp + 1);
    bool takes_flags = interrupt_has_flags_at(sanitizer, sp + 1);
    if (RARELY(takes_flags || !is_plain_pull(sanitizer, low, 0) ||
               !is_plain_pull(sanitizer, high, 0) || is_stack_unusual(sanitizer, sp))) {
        general(sanitizer, entry, code, cells);
        return;
    }
    to[sanitizer->is_z80] = high & SHADOW_VALUE;
    to[0] = low & SHADOW_VALUE;
}

INLINE bool is_taken(const struct sanitizer *sanitizer, const struct effect_condition *condition)
{
    return !condition->mask ||
           (register_value(sanitizer, condition->byte) & condition->mask) == condition->value;
}

static HANDLER(call)
{
    uint16_t target = sanitizer->state.next_pc;
    if (is_taken(sanitizer, &entry->effects->condition)) {
        stack_call(sanitizer, target - !sanitizer->is_z80, target);
    }
}

static HANDLER(return_to_caller)
{
    if (!is_taken(sanitizer, &entry->effects->condition)) {
        return;
    }
    uint16_t sp = sanitizer->step->sp;
    uint16_t slot = sp + !sanitizer->is_z80;
    shadow_t low = *cell_at(sanitizer, slot);
    shadow_t high = *cell_at(sanitizer, slot + 1);
    if (RARELY(!is_plain_pull(sanitizer, low, SHADOW_RETURN_LOW) ||
               !is_plain_pull(sanitizer, high, SHADOW_RETURN_HIGH) ||
               is_stack_unusual(sanitizer, sp))) {
        general(sanitizer, entry, code, cells);
        return;
    }
    stack_return(sanitizer, slot, low, high);
}

static opcode_handler *choose_handler(const struct opcode_plan *plan)
{
    static opcode_handler *const handlers[PLAN_KIND_COUNT] = {
        [PLAN_NOTHING] = do_nothing,
        [PLAN_REGISTERS] = set_registers,
        [PLAN_STEP_WORD] = step_word,
        [PLAN_ADD_WORDS] = add_words,
        [PLAN_EXCHANGE] = exchange,
        [PLAN_COPY_BYTE] = copy_byte,
        [PLAN_PUSH] = push,
        [PLAN_PULL] = pull,
        [PLAN_CALL] = call,
        [PLAN_RETURN] = return_to_caller,
        [PLAN_INPUT_BYTE] = input_byte,
    };
    opcode_handler *handler =
        plan->kind < PLAN_NOTHING ? operand_handlers[plan->kind][plan->form] : handlers[plan->kind];
    return handler ? handler : general;
}

INLINE struct opcode_entry *entry_of(struct sanitizer *sanitizer, const uint8_t *code)
{
    enum { BITS = 0xCB, IX = 0xDD, EXTENDED = 0xED, IY = 0xFD, INDEXED_BITS_TABLES = 2 };
    static const uint8_t tables[256] = {[BITS] = 1, [EXTENDED] = 2, [IX] = 3, [IY] = 4};
    int table = sanitizer->is_z80 ? tables[code[0]] : 0;
    if (table >= tables[IX] && code[1] == BITS) {
        return &sanitizer->opcodes[table + INDEXED_BITS_TABLES][code[3]];
    }
    return &sanitizer->opcodes[table][code[table != 0]];
}

const struct opcode_entry *step_find_opcode(struct sanitizer *sanitizer, const uint8_t *code)
{
    struct opcode_entry *entry = entry_of(sanitizer, code);
    if (!entry->handler) {
        struct instruction_effects effects =
            instruction_effects(sanitizer->machine->instruction_set, code);
        entry->effects = arena_copy(&sanitizer->descriptions, &effects, sizeof effects);
        entry->plan = plan_opcode(&effects);
        entry->handler = choose_handler(&entry->plan);
    }
    return entry;
}

struct fetched step_fetch(const struct sanitizer *sanitizer)
{
    struct fetched fetched;
    for (int i = 0; i < LONGEST_INSTRUCTION; i++) {
        fetched.code[i] = memory_byte(sanitizer, sanitizer->step->pc + i);
        fetched.cells[i] = *cell_at(sanitizer, sanitizer->step->pc + i);
    }
    return fetched;
}

struct operand step_find_operand(const struct sanitizer *sanitizer,
                                 const struct opcode_entry *entry)
{
    const struct opcode_plan *plan = &entry->plan;
    const struct effect_access *access = plan_find_access(entry->effects, BYTE_DESTINATION);
    struct memory_reference reference;
    int8_t step = 0;
    if (access) {
        step = memory_byte(sanitizer, sanitizer->step->pc + 1) & BLOCK_GOES_BACKWARDS ? -1 : 1;
        reference = reference_by_pair(sanitizer, access->low);
    } else if (plan->kind != PLAN_GENERAL && plan->kind < PLAN_NOTHING &&
               plan->form >= FORM_ZERO_PAGE) {
        struct fetched fetched = step_fetch(sanitizer);
        access = plan_find_access(entry->effects, BYTE_MEMORY);
        reference = find_reference(sanitizer, plan, fetched.code, fetched.cells, plan->form);
    } else {
        return (struct operand){0};
    }
    uint16_t address = reference.address;
    uint16_t distance = memory_stray(address, reference.base, reference.low, reference.high);
    return (struct operand){true,
                            access->is_read,
                            access->is_written,
                            is_code_byte(access->low),
                            address,
                            address - distance,
                            plan->kind == PLAN_STORE_WORD ? 2 : 1,
                            step};
}

INLINE bool is_plain(const struct sanitizer *sanitizer, const struct opcode_plan *plan,
                     const shadow_t *cells)
{
    shadow_t all = cells[0] & cells[plan->later_bytes[0]] & cells[plan->later_bytes[1]] &
                   cells[plan->later_bytes[2]];
    return all & SHADOW_VETTED && cells[0] & SHADOW_OPCODE &&
           !(sanitizer->state.registers.unset_flags & plan->flags_read);
}

/* A flag that is read has been set, so it does no harm to set the written ones first. */
INLINE void follow_plan(struct sanitizer *sanitizer, const struct opcode_entry *entry, uint16_t pc,
                        const uint8_t *code, const shadow_t *cells)
{
    sanitizer->state.next_pc = pc + entry->plan.length;
    sanitizer->state.registers.unset_flags &= entry->plan.flags_kept;
    sanitizer->state.last_pc = pc;
    entry->handler(sanitizer, entry, code, cells);
}

static __attribute__((noinline)) void follow_with_care(struct sanitizer *sanitizer)
{
    uint16_t pc = sanitizer->step->pc;
    const struct opcode_entry *entry = step_find_opcode(sanitizer, step_fetch(sanitizer).code);
    fetch_vet(sanitizer, entry);
    struct fetched vetted = step_fetch(sanitizer);
    if (is_plain(sanitizer, &entry->plan, vetted.cells) && !sanitizer->state.excused) {
        follow_plan(sanitizer, entry, pc, vetted.code, vetted.cells);
    } else {
        sanitizer->state.next_pc = pc + entry->plan.length;
        sanitizer->state.last_pc = pc;
        dataflow_follow(sanitizer, entry->effects);
    }
}

INLINE void follow(struct sanitizer *sanitizer, uint16_t pc)
{
    const struct mapped_page *page = &sanitizer->pages[pc >> MAP_PAGE_BITS];
    unsigned offset = pc % MAP_PAGE_SIZE;
    const uint8_t *code = &page->bytes[offset];
    const shadow_t *cells = &page->cells[offset];
    if (RARELY(offset > MAP_PAGE_SIZE - LONGEST_INSTRUCTION)) {
        follow_with_care(sanitizer);
        return;
    }
    const struct opcode_entry *entry = &sanitizer->opcodes[0][code[0]];
    if (!entry->handler) {
        entry = entry_of(sanitizer, code);
    }
    if (RARELY(!entry->handler || !is_plain(sanitizer, &entry->plan, cells))) {
        follow_with_care(sanitizer);
        return;
    }
    follow_plan(sanitizer, entry, pc, code, cells);
}

void step_follow(struct sanitizer *sanitizer)
{
    follow(sanitizer, sanitizer->step->pc);
}

void sanitizer_step(void *context, const struct machine_step *step)
{
    struct sanitizer *sanitizer = context;
    const struct sanitizer_state *state = &sanitizer->state;
    if (RARELY(state->pending || step->is_interrupt ||
               sanitizer->map_version != sanitizer->machine->map_version ||
               (step->physical ^ state->last_physical) < 0)) {
        sanitizer_step_slowly(sanitizer, step);
        return;
    }
    sanitizer->step = step;
    follow(sanitizer, step->pc);
}
