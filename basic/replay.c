/*
 * The record of what the listing does to the machine, in order, for the start-up to do again.
 * Stores to RAM wait until something could see them, so that only the last pass's code is in it.
 */
#include "basic/interpreter.h"

#include <stdlib.h>

/* The OS's vectors and variables. */
enum { OS_WORKSPACE = 0x200, OS_WORKSPACE_END = 0x400 };

/* No disk holds more, and a listing that prints for ever must not fill the host's memory. */
enum { RECORD_LIMIT = 200 * 1024 };

void replay_prevent(struct basic *basic, const char *obstacle)
{
    struct startup *startup = &basic->startup;
    if (!startup->obstacle) {
        startup->obstacle = obstacle;
        startup->obstacle_place = basic_place(basic, basic->statement);
    }
}

static void prevent_by_doubt(struct basic *basic, place_t place, doubt_t doubt)
{
    if (!basic->startup.obstacle) {
        replay_prevent(basic, "know a value");
        basic->startup.obstacle_place = place;
        basic->startup.obstacle_doubt = doubt;
    }
}

struct value replay_known(struct basic *basic, struct value value)
{
    if (!value.doubt) {
        return value;
    }
    prevent_by_doubt(basic, basic_place(basic, basic->statement), value.doubt);
    return integer_value(0);
}

static bool is_recording(struct basic *basic)
{
    const struct startup *startup = &basic->startup;
    spend(basic, 1);
    if (startup->bytes.length + startup->actions.count > RECORD_LIMIT) {
        replay_prevent(basic, "hold so much output");
    }
    return !basic->options->makes_binary && !startup->obstacle;
}

static void add_action(struct startup *startup, struct action action)
{
    action.start = startup->bytes.length;
    *VECTOR_ADD(startup->actions) = action;
}

static void add_byte(struct startup *startup, uint8_t byte)
{
    buffer_add_byte(&startup->bytes, byte);
    VECTOR_LAST(startup->actions)->length++;
}

void replay_note_store(struct basic *basic, uint16_t address)
{
    struct startup *startup = &basic->startup;
    if (!(basic->cells[address].flags & CELL_PENDING)) {
        basic->cells[address].flags |= CELL_PENDING;
        *VECTOR_ADD(startup->pending) = address;
        startup->has_pending_for_os |= address >= basic->screen_start ||
                                       (address >= OS_WORKSPACE && address < OS_WORKSPACE_END);
    }
}

static int compare_addresses(const void *a, const void *b)
{
    return *(const uint16_t *)a - *(const uint16_t *)b;
}

void replay_stores(struct basic *basic)
{
    struct startup *startup = &basic->startup;
    if (startup->pending.count == 0 || !is_recording(basic)) {
        return;
    }
    qsort(startup->pending.items, startup->pending.count, sizeof(uint16_t), compare_addresses);
    int next = -1;
    VECTOR_EACH (address, startup->pending) {
        struct cell *cell = &basic->cells[*address];
        cell->flags &= ~CELL_PENDING;
        if (!(cell->flags & CELL_KNOWN)) {
            continue;
        }
        if (cell->doubt && cell->flags & CELL_OUTPUT) {
            prevent_by_doubt(basic, basic->emissions[*address].place, cell->doubt);
        }
        if (*address != next) {
            add_action(startup, (struct action){.kind = ACTION_STORE, .address = *address});
        }
        add_byte(startup, basic->ram[*address]);
        next = *address + 1;
    }
    startup->pending.count = 0;
    startup->has_pending_for_os = false;
}

/* Returns false if nothing is being recorded. */
static bool begin_action(struct basic *basic, struct action action)
{
    replay_stores(basic);
    if (!is_recording(basic)) {
        return false;
    }
    add_action(&basic->startup, action);
    return true;
}

void replay_device_store(struct basic *basic, uint16_t address, uint8_t byte)
{
    if (begin_action(basic, (struct action){.kind = ACTION_STORE, .address = address})) {
        add_byte(&basic->startup, byte);
    }
}

void replay_vdu(struct basic *basic, uint8_t byte)
{
    struct startup *startup = &basic->startup;
    if (startup->has_pending_for_os) {
        replay_stores(basic);
    }
    if (is_recording(basic)) {
        if (startup->actions.count == 0 || VECTOR_LAST(startup->actions)->kind != ACTION_VDU) {
            add_action(startup, (struct action){.kind = ACTION_VDU});
        }
        add_byte(startup, byte);
    }
}

void replay_call(struct basic *basic, uint16_t address, struct registers registers)
{
    begin_action(basic, (struct action){ACTION_CALL, address, .registers = registers});
}

void replay_call_with_block(struct basic *basic, uint16_t address, uint8_t a, const uint8_t *block,
                            size_t length)
{
    if (begin_action(basic, (struct action){ACTION_CALL_WITH_BLOCK, address, .registers.a = a})) {
        for (size_t i = 0; i < length; i++) {
            add_byte(&basic->startup, block[i]);
        }
    }
}
