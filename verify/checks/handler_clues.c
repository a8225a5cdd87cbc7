#include "verify/checks/handler_clues.h"

#include "base/memory.h"

#include <stdlib.h>

/* What is known of the value in a register. It goes with the value in an exchange. */
struct holder {
    bool has_original;
    bool is_fetched; /* from memory */
    struct replayed_step write;
    enum cpu_byte written_as;
    struct replayed_step call; /* the handler's own, at that write */
    struct replayed_step save; /* of a value that has been fetched from memory */
};

struct handler_clues {
    struct sanitizer *sanitizer;
    const struct clues *clues;
    enum cpu_byte byte;
    uint64_t start_cycle;
    struct handler_story story;

    struct holder registers[BYTE_PC];
    bool has_original[ADDRESS_COUNT];
    struct replayed_step call;
    struct replayed_step exchange; /* the last */
    bool is_in_program;
    struct holder left; /* the register, when the program last passed control to the firmware */
    uint8_t left_value;
    struct replayed_step hand_overs[UINT8_MAX + 1]; /* by value */
};

struct handler_clues *handler_clues_create(struct sanitizer *sanitizer, const struct clues *clues,
                                           enum cpu_byte byte)
{
    struct handler_clues *handler = memory_alloc(sizeof *handler);
    handler->sanitizer = sanitizer;
    handler->clues = clues;
    handler->byte = byte;
    handler->start_cycle = sanitizer->step->cycle;
    handler->story.old_value = register_value(sanitizer, byte);
    handler->registers[byte].has_original = byte != BYTE_NONE;
    return handler;
}

/* NO_ADDRESS if the byte is not one of memory. */
static int32_t address_of(const struct handler_clues *handler, const struct replayed_step *step,
                          const struct instruction_effects *effects, enum cpu_byte byte)
{
    if (is_code_byte(byte)) {
        return (uint16_t)(handler->sanitizer->step->pc + byte - BYTE_CODE);
    }
    if (byte >= BYTE_STACK && byte < BYTE_TEMPORARY) {
        bool pushes = effects->stack == STACK_PUSH || effects->stack == STACK_CALL;
        int pushed = pushes ? effects->stack_bytes : 0;
        return stack_address(handler->sanitizer, step->sp, (int)byte - BYTE_STACK - pushed);
    }
    bool is_operand = step->operand.exists && (byte == BYTE_MEMORY || byte == BYTE_MEMORY_HIGH);
    return is_operand ? (uint16_t)(step->operand.address + byte - BYTE_MEMORY) : NO_ADDRESS;
}

static bool is_by_handler(const struct handler_clues *handler, const struct replayed_step *step)
{
    return !step->is_in_firmware && step->mark.cycle > handler->start_cycle;
}

/* The firmware may restore a register from a byte that the handler has written, such as &FC. */
static void note_hand_over(struct handler_clues *handler, const struct replayed_step *step)
{
    struct replayed_step write = clues_write(handler->clues, step->operand.address);
    if (step->is_in_firmware && step->operand.is_read && is_by_handler(handler, &write)) {
        handler->hand_overs[memory_byte(handler->sanitizer, step->operand.address)] = write;
    }
}

static void exchange(struct handler_clues *handler, const struct instruction_effects *effects)
{
    for (int i = 0; i < 2 * effects->effect_count; i++) {
        enum cpu_byte to = effects->effects[i / 2].to + i % 2;
        enum cpu_byte from = effects->effects[i / 2].left + i % 2;
        struct holder held = handler->registers[to];
        handler->registers[to] = handler->registers[from];
        handler->registers[from] = held;
    }
    struct holder *own = &handler->registers[handler->byte];
    if (own->has_original && own->is_fetched) {
        own->is_fetched = false;
        handler->story.fetched_into = handler->byte;
    }
}

static void write_register(struct handler_clues *handler, const struct replayed_step *step,
                           enum cpu_byte byte, struct holder value)
{
    struct handler_story *story = &handler->story;
    struct holder *holder = &handler->registers[byte];
    bool is_own = byte == handler->byte || !holder->write.has_happened;
    if (holder->has_original && !value.has_original && is_own) {
        story->loss = *step;
    }
    if (value.has_original && value.is_fetched &&
        (!step->is_in_firmware || byte == handler->byte)) {
        story->fetch = *step;
        story->fetched_into = byte;
        story->drop.has_happened = false;
    } else if (byte == story->fetched_into && !story->drop.has_happened) {
        story->drop = *step;
    }
    value.write = *step;
    value.written_as = byte;
    value.is_fetched &= byte != handler->byte;
    value.call = handler->call;
    *holder = value;
}

/* The value that a copy takes. */
static struct holder read_source(const struct handler_clues *handler, int32_t address,
                                 enum cpu_byte from)
{
    if (address == NO_ADDRESS) {
        return is_register_byte(from) ? handler->registers[from] : (struct holder){0};
    }
    struct holder value = {handler->has_original[address], .is_fetched = true};
    struct replayed_step write = clues_write(handler->clues, address);
    if (is_by_handler(handler, &write)) {
        value.save = write;
    }
    return value;
}

static void follow_effect(struct handler_clues *handler, const struct replayed_step *step,
                          const struct instruction_effects *effects, const struct effect *effect)
{
    for (int i = 0; effect->to != BYTE_NONE && i <= effect->is_word; i++) {
        enum cpu_byte to = effect->to + i;
        struct holder value = {0};
        if (effect->operation == EFFECT_COPY && effect->left > BYTE_CONSTANT) {
            enum cpu_byte from = effect->left + i;
            value = read_source(handler, address_of(handler, step, effects, from), from);
        }
        int32_t address = address_of(handler, step, effects, to);
        if (is_register_byte(to)) {
            write_register(handler, step, to, value);
        } else if (address != NO_ADDRESS) {
            handler->has_original[address] = value.has_original;
            if (value.has_original && !handler->story.save.has_happened) {
                handler->story.save = *step;
            }
        }
    }
    if (effect->to != BYTE_FLAGS && effects->flags_written && effect == effects->effects) {
        write_register(handler, step, BYTE_FLAGS, (struct holder){0});
    }
}

static void follow_calls(struct handler_clues *handler, const struct replayed_step *step)
{
    if (step->is_in_firmware && handler->is_in_program) {
        handler->left = handler->registers[handler->byte];
        handler->left_value = register_value(handler->sanitizer, handler->byte);
    }
    handler->is_in_program = !step->is_in_firmware;
    if (step->is_in_firmware) {
        return;
    }
    handler->story.exit = *step;
    handler->call.has_happened &= step->sp != handler->call.sp;
    if (step->stack == STACK_CALL && !handler->call.has_happened) {
        handler->call = *step;
    }
}

void handler_clues_follow(struct handler_clues *handler, const struct replayed_step *step,
                          const struct instruction_effects *effects)
{
    follow_calls(handler, step);
    if (effects->effects[0].operation == EFFECT_EXCHANGE &&
        is_register_byte(effects->effects[0].to) && is_register_byte(effects->effects[0].left)) {
        exchange(handler, effects);
        handler->exchange = *step;
        return;
    }
    note_hand_over(handler, step);
    for (int i = 0; i < effects->effect_count; i++) {
        follow_effect(handler, step, effects, &effects->effects[i]);
    }
}

void handler_clues_note_paging(struct handler_clues *handler)
{
    handler->registers[BYTE_NONE].call = handler->call;
}

struct handler_story handler_clues_story(const struct handler_clues *handler)
{
    const struct holder *holder = &handler->registers[handler->byte];
    struct handler_story story = handler->story;
    story.new_value = register_value(handler->sanitizer, handler->byte);
    bool is_handed_over =
        holder->write.is_in_firmware && handler->hand_overs[story.new_value].has_happened;

    /* The OS's own handler saves and restores whatever it has been left. */
    if (holder->write.is_in_firmware && handler->left.write.has_happened &&
        handler->left_value == story.new_value) {
        holder = &handler->left;
    }
    story.change = holder->write.has_happened ? holder->write : handler->exchange;
    story.late_save = holder->save;
    story.call = holder->call;
    if (is_handed_over) {
        story.change = handler->hand_overs[story.new_value];
    }

    /* A value that lies in another register, and was not put there, was exchanged. */
    for (enum cpu_byte byte = BYTE_FLAGS; byte < BYTE_PC; byte++) {
        const struct holder *other = &handler->registers[byte];
        if (other->has_original && other->written_as != byte &&
            (other->written_as == handler->byte || !other->write.has_happened)) {
            story.swap = handler->exchange;
        }
    }
    return story;
}

void handler_clues_free(struct handler_clues *handler)
{
    free(handler);
}
