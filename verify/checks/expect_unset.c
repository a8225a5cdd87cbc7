/* What an EXPECT asks of the sanitizer. */
#include "verify/checks/register_names.h"
#include "verify/checks/state.h"
#include "verify/checks/workspace.h"

static struct unset_bits unset_bits_of(const struct sanitizer *sanitizer, shadow_t shadow)
{
    if (shadow & (SHADOW_CLOBBERED | SHADOW_DISCARDED) ||
        !(sanitizer->checks >> CHECK_UNINITIALISED & 1)) {
        return (struct unset_bits){0};
    }
    return (struct unset_bits){.bits = (uint8_t)~shadow, .tag = shadow_tag(shadow)};
}

/* A test may show that a routine keeps within bounds, by finding the bytes beyond still zero. */
struct unset_bits sanitizer_unset_in_memory(const struct sanitizer *sanitizer, int32_t physical,
                                            uint16_t address, uint16_t first_address)
{
    const struct machine *machine = sanitizer->machine;
    shadow_t cell = physical < 0 ? SHADOW_CONSTANT : sanitizer->memory.cells[physical];
    if (!shadow_is_set(cell) && !(cell & SHADOW_WRITTEN) &&
        (machine->ops->ram(machine)[physical] || workspace_is_preset(sanitizer, physical) ||
         !source_map_symbol(sanitizer->map, first_address))) {
        cell = SHADOW_CONSTANT;
    }
    struct unset_bits unset = unset_bits_of(sanitizer, cell);
    unset.address = address;
    return unset;
}

static struct unset_bits unset_in_byte(const struct sanitizer *sanitizer, enum cpu_byte byte,
                                       uint8_t mask)
{
    const struct register_shadows *registers = &sanitizer->state.registers;
    if (byte != BYTE_FLAGS) {
        return unset_bits_of(sanitizer, registers->bytes[byte]);
    }
    uint8_t flags = registers->unset_flags & mask;
    shadow_t cause = flags ? registers->flags[__builtin_ctz(flags)] : 0;
    return unset_bits_of(sanitizer, (cause | SHADOW_SET) ^ flags);
}

struct unset_bits sanitizer_unset_in_register(const struct sanitizer *sanitizer, const char *name,
                                              uint8_t flags)
{
    struct named_register named = register_named(name);
    struct unset_bits low = unset_in_byte(sanitizer, named.low, flags);
    struct unset_bits high = unset_in_byte(sanitizer, named.high, flags);
    return (struct unset_bits){.bits = low.bits | high.bits << 8,
                               .tag = low.bits ? low.tag : high.tag};
}

bool sanitizer_reject_expect(struct sanitizer *sanitizer, place_t place, struct unset_bits unset)
{
    if (checks_excused_at(&sanitizer->map->program->sources, place) >> CHECK_UNINITIALISED & 1) {
        return false;
    }
    sanitizer->state.alarm = (struct alarm){ALARM_UNSET_EXPECT, sanitizer->machine->cycle, place,
                                            unset.address, .tag = unset.tag};
    sanitizer->state.pending |= PENDING_ALARM;
    return true;
}
