#include "verify/checks/tally.h"

/* A subject is an enum cpu_byte, or this and an address. */
enum { VARIABLE = 1 << 16 };

enum { TXA = 0x8A, TYA = 0x98, TAY = 0xA8, TAX = 0xAA };

static struct tally_entry *find(struct tally *tally, const struct replayed_step *step)
{
    for (int i = 0; i < tally->count; i++) {
        if (tally->entries[i].step.location.physical == step->location.physical) {
            return &tally->entries[i];
        }
    }
    return NULL;
}

/* NULL if there is no room. */
static struct tally_entry *count_step(struct tally *tally, const struct replayed_step *step)
{
    struct tally_entry *entry = find(tally, step);
    if (!entry && tally->count < TALLY_LIMIT) {
        entry = &tally->entries[tally->count++];
        *entry = (struct tally_entry){0};
    }
    if (entry) {
        entry->step = *step;
        entry->subject = step->pair;
        entry->span = UINT64_MAX;
        entry->count++;
    }
    return entry;
}

/* A 6502 saves everything through A, so the neighbouring instruction shows what is meant. */
static uint32_t subject_through_a(const struct replayed_step *neighbour, bool is_saving)
{
    uint8_t opcode = neighbour->location.byte;
    if (opcode == (is_saving ? TXA : TAX)) {
        return BYTE_X;
    }
    if (opcode == (is_saving ? TYA : TAY)) {
        return BYTE_Y;
    }
    struct operand operand = neighbour->operand;
    bool is_copy = operand.is_read == is_saving && operand.is_written != is_saving;
    return is_copy && operand.is_direct ? VARIABLE | operand.aim : BYTE_A;
}

void tally_push(struct tally *tally, const struct replayed_step *push,
                const struct replayed_step *before)
{
    struct tally_entry *entry = count_step(tally, push);
    if (entry && push->pair == BYTE_A && !before->is_in_firmware && !before->is_interrupt) {
        entry->subject = subject_through_a(before, true);
    }
}

void tally_pull(struct tally *tally, const struct replayed_step *pull,
                const struct replayed_step *push)
{
    struct tally_entry *entry = count_step(tally, pull);
    struct tally_entry *pusher = push->stack == STACK_PUSH ? find(tally, push) : NULL;
    if (entry && pusher) {
        entry->span = pull->mark.cycle - push->mark.cycle;
        pusher->span = entry->span;
    }
    if (!entry || (pusher && push->pair == pull->pair)) {
        return;
    }
    uint16_t distance = pull->location.address - push->location.address;
    entry->is_move = pusher && distance <= 2;
    entry->is_crossed = !entry->is_move;
    if (pusher) {
        pusher->is_move = entry->is_move;
        pusher->is_crossed = entry->is_crossed;
    }
}

void tally_follow_pull(struct tally *tally, const struct replayed_step *pull,
                       const struct replayed_step *after)
{
    struct tally_entry *entry = pull->pair == BYTE_A ? find(tally, pull) : NULL;
    if (entry) {
        entry->subject = subject_through_a(after, false);
    }
}

static int weight(const struct tally_entry *entry, uint64_t since_cycle)
{
    if (entry->is_move || entry->step.mark.cycle < since_cycle) {
        return 0;
    }
    return since_cycle ? 1 : entry->count;
}

static bool is_surplus(const struct tally *tally, const struct tally_entry *entry,
                       uint64_t since_cycle)
{
    int net = 0;
    for (const struct tally_entry *other = tally->entries; other < tally->entries + tally->count;
         other++) {
        if (other->subject == entry->subject) {
            net += weight(other, since_cycle) * (other->step.stack == entry->step.stack ? 1 : -1);
        }
    }
    return net > 0 && weight(entry, since_cycle);
}

/* After a slip, each push is taken by the pull that was meant for the one outside it. */
static bool is_likelier(const struct tally_entry *entry, const struct tally_entry *other)
{
    if (entry->is_crossed != other->is_crossed) {
        return entry->is_crossed;
    }
    return entry->span > other->span;
}

struct suspects tally_suspects(const struct tally *tally, enum stack_effect surplus,
                               uint64_t since_cycle)
{
    const struct tally_entry *ranked[TALLY_LIMIT];
    int count = 0;
    for (int i = 0; i < tally->count; i++) {
        const struct tally_entry *entry = &tally->entries[i];
        if (entry->step.stack != surplus || !is_surplus(tally, entry, since_cycle)) {
            continue;
        }
        int rank = count++;
        for (; rank && is_likelier(entry, ranked[rank - 1]); rank--) {
            ranked[rank] = ranked[rank - 1];
        }
        ranked[rank] = entry;
    }
    struct suspects suspects = {0};
    for (; suspects.count < count && suspects.count < SUSPECT_LIMIT; suspects.count++) {
        suspects.steps[suspects.count] = ranked[suspects.count]->step;
    }
    for (int i = 0; i < tally->count && suspects.count; i++) {
        const struct tally_entry *entry = &tally->entries[i];
        suspects.has_shifted |=
            entry->is_crossed && entry->step.stack == STACK_PUSH && weight(entry, since_cycle);
    }
    return suspects;
}
