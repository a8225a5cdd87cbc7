/*
 * The start-up file: straight-line 6502 code that does what the record says. It uses no zero page,
 * and lies in the lowest RAM that the listing leaves alone, which is where its text would be.
 */
#include "basic/interpreter.h"

#include <string.h>

enum { LOOP_LIMIT = 256, SHORTEST_LOOP = 4, SHORTEST_PART = 256, PART_LIMIT = 16 };

/* The Electron has no MODE 7, so its screen starts here when the disk boots. */
enum { ELECTRON_SCREEN = 0x6000 };

struct stub {
    struct basic *basic;
    bool has_parts;   /* long stores are files of their own, which it loads */
    uint16_t address; /* of its data, which its code follows */
    struct buffer data;
    struct buffer code;
};

static void put(struct stub *stub, enum m6502_mnemonic mnemonic, enum m6502_mode mode, int operand)
{
    uint8_t bytes[LONGEST_INSTRUCTION];
    size_t length =
        m6502_encode(&stub->basic->encoder, mnemonic, mode, operand, stub->code.length, bytes);
    buffer_add(&stub->code, bytes, length);
}

static uint16_t put_data(struct stub *stub, const void *bytes, size_t length)
{
    buffer_add(&stub->data, bytes, length);
    return stub->address + stub->data.length - length;
}

static const uint8_t *bytes_of(const struct stub *stub, const struct action *action)
{
    return stub->basic->startup.bytes.bytes + action->start;
}

/* Sends each byte to the VDU, or stores it. */
static void put_bytes(struct stub *stub, const struct action *action)
{
    const uint8_t *bytes = bytes_of(stub, action);
    for (size_t done = 0; done < action->length;) {
        size_t count = action->length - done < LOOP_LIMIT ? action->length - done : LOOP_LIMIT;
        bool is_loop = count >= SHORTEST_LOOP;
        size_t loop = 0;
        if (is_loop) {
            put(stub, MNEMONIC_LDX, MODE_IMMEDIATE, 0);
            loop = stub->code.length;
            put(stub, MNEMONIC_LDA, MODE_ABS_X, put_data(stub, bytes + done, count));
        } else {
            put(stub, MNEMONIC_LDA, MODE_IMMEDIATE, bytes[done]);
        }
        if (action->kind == ACTION_VDU) {
            put(stub, MNEMONIC_JSR, MODE_ABS, OSWRCH);
        } else {
            put(stub, MNEMONIC_STA, is_loop ? MODE_ABS_X : MODE_ABS, action->address + done);
        }
        if (is_loop) {
            put(stub, MNEMONIC_INX, MODE_IMPLIED, 0);
            put(stub, MNEMONIC_CPX, MODE_IMMEDIATE, count);
            put(stub, MNEMONIC_BNE, MODE_RELATIVE, loop);
        }
        done += is_loop ? count : 1;
    }
}

static void put_call(struct stub *stub, uint16_t address, struct registers registers, bool is_jump)
{
    put(stub, MNEMONIC_LDA, MODE_IMMEDIATE, registers.a);
    put(stub, MNEMONIC_LDX, MODE_IMMEDIATE, registers.x);
    put(stub, MNEMONIC_LDY, MODE_IMMEDIATE, registers.y);
    put(stub, registers.carry ? MNEMONIC_SEC : MNEMONIC_CLC, MODE_IMPLIED, 0);
    put(stub, is_jump ? MNEMONIC_JMP : MNEMONIC_JSR, MODE_ABS, address);
}

static struct registers pointing_at(uint8_t a, uint16_t block)
{
    return (struct registers){.a = a, .x = block, .y = block >> 8};
}

/* DFS cannot load a file over its own workspace. */
static bool put_part(struct stub *stub, const struct action *action, int number)
{
    struct program *program = stub->basic->program;
    if (!stub->has_parts || number > PART_LIMIT || action->length < SHORTEST_PART ||
        action->address < DFS_PAGE) {
        return false;
    }
    const char *name = arena_printf(&program->arena, "!Part%d", number);
    *VECTOR_ADD(program->files) = (struct program_file){
        .name = name,
        .bytes = arena_copy(&program->arena, bytes_of(stub, action), action->length),
        .length = action->length,
        .load = action->address,
        .exec = action->address,
    };
    const char *command = arena_printf(&program->arena, "LOAD :0.$.%s\r", name);
    put_call(stub, OSCLI, pointing_at(0, put_data(stub, command, strlen(command))), false);
    return true;
}

/* Interrupts wait for a whole run of stores, which may hold both a vector and its routine. */
static const struct action *put_stores(struct stub *stub, const struct action *first,
                                       const struct action *end, int *part_count)
{
    const struct action *action = first;
    bool is_masked = false;
    for (; action < end && action->kind == ACTION_STORE; action++) {
        if (put_part(stub, action, *part_count + 1)) {
            ++*part_count;
            continue;
        }
        if (!is_masked) {
            put(stub, MNEMONIC_SEI, MODE_IMPLIED, 0);
            is_masked = true;
        }
        put_bytes(stub, action);
    }
    put(stub, MNEMONIC_CLI, MODE_IMPLIED, 0);
    return action;
}

static void put_actions(struct stub *stub)
{
    const struct startup *startup = &stub->basic->startup;
    const struct action *action = startup->actions.items;
    const struct action *end = action + startup->actions.count;
    int part_count = 0;
    while (action < end) {
        if (action->kind == ACTION_STORE) {
            action = put_stores(stub, action, end, &part_count);
            continue;
        }
        struct registers registers = action->registers;
        if (action->kind == ACTION_CALL_WITH_BLOCK) {
            registers =
                pointing_at(registers.a, put_data(stub, bytes_of(stub, action), action->length));
        }
        if (action->kind == ACTION_VDU) {
            put_bytes(stub, action);
        } else {
            put_call(stub, action->address, registers, startup->hands_over && action + 1 == end);
        }
        action++;
    }
    if (!startup->hands_over) {
        put(stub, MNEMONIC_RTS, MODE_IMPLIED, 0);
    }
}

static struct program_file make_file(struct basic *basic, bool has_parts, uint16_t address)
{
    struct stub stub = {basic, has_parts, .address = address};
    put_actions(&stub);
    uint16_t exec = put_data(&stub, stub.code.bytes, stub.code.length);
    buffer_free(&stub.code);
    return (struct program_file){
        .name = "!Start",
        .bytes = arena_adopt(&basic->program->arena, stub.data.bytes),
        .length = stub.data.length,
        .load = address,
        .exec = exec,
        .is_saved = true,
    };
}

/* 0 if there is none. */
static uint16_t find_room(const struct basic *basic, size_t length)
{
    int limit = basic->lowest_screen_start;
    limit = limit < ELECTRON_SCREEN ? limit : ELECTRON_SCREEN;
    if (basic->lowest_load >= DFS_PAGE && basic->lowest_load < limit) {
        limit = basic->lowest_load;
    }
    int start = DFS_PAGE;
    for (int address = start; address < limit; address++) {
        if (basic->cells[address].flags & CELL_WAS_OUTPUT) {
            start = address + 1;
        } else if ((size_t)(address + 1 - start) == length) {
            return start;
        }
    }
    return 0;
}

/* Its length does not depend on its address, so a first attempt measures it. */
static bool add_startup(struct basic *basic, bool has_parts)
{
    struct program *program = basic->program;
    size_t file_count = program->files.count;
    uint16_t address = find_room(basic, make_file(basic, has_parts, 0).length);
    program->files.count = file_count;
    if (address) {
        struct program_file file = make_file(basic, has_parts, address);
        *VECTOR_ADD(program->files) = file;
    }
    return address != 0;
}

void basic_make_startup(struct basic *basic)
{
    const struct startup *startup = &basic->startup;
    replay_stores(basic);
    if (startup->obstacle_doubt) {
        basic_fail_in_doubt(basic, startup->obstacle_place, startup->obstacle_doubt);
    }
    if (startup->obstacle) {
        diag_error(basic->diagnostics, startup->obstacle_place,
                   "the disk's start-up file cannot %s", startup->obstacle);
    } else if (!add_startup(basic, false) && !add_startup(basic, true)) {
        diag_error(basic->diagnostics, basic_place(basic, basic->statement),
                   "the listing leaves too little free RAM above &%X for the disk's start-up file",
                   DFS_PAGE);
    }
}
