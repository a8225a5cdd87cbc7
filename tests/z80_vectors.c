/*
 * Checks the Z80 core against SingleStepTests/z80, as gzipped JSON lines: every register, memory,
 * and the time, address and data of each bus access.
 *
 * Usage: z80_vectors FILE
 */
#include "base/memory.h"
#include "tests/z80_rig.h"

#include <jansson.h>
#include <stdio.h>
#include <string.h>
#include <zlib.h>

enum { LINE_LIMIT = 16384, FAILURES_SHOWN = 20 };

static const char *const register_names[] = {"b", "c", "d", "e", "h", "l", "f", "a"};

static int field(const json_t *state, const char *name)
{
    return (int)json_integer_value(json_object_get(state, name));
}

static int item(const json_t *array, size_t index)
{
    return (int)json_integer_value(json_array_get(array, index));
}

static void set_alternates(struct z80 *cpu, int high, int low, int value)
{
    cpu->alternates[high] = value >> 8;
    cpu->alternates[low] = value;
}

static void read_cpu(const json_t *state, struct z80 *cpu)
{
    memset(cpu, 0, sizeof *cpu);
    for (size_t i = 0; i < COUNT_OF(register_names); i++) {
        cpu->registers[i] = field(state, register_names[i]);
    }
    z80_set_pair(cpu, Z80_IX, field(state, "ix"));
    z80_set_pair(cpu, Z80_IY, field(state, "iy"));
    z80_set_pair(cpu, Z80_SP, field(state, "sp"));
    set_alternates(cpu, Z80_A, Z80_F, field(state, "af_"));
    set_alternates(cpu, Z80_B, Z80_C, field(state, "bc_"));
    set_alternates(cpu, Z80_D, Z80_E, field(state, "de_"));
    set_alternates(cpu, Z80_H, Z80_L, field(state, "hl_"));
    z80_set_r(cpu, field(state, "r"));
    cpu->pc = field(state, "pc");
    cpu->wz = field(state, "wz");
    cpu->i = field(state, "i");
    cpu->interrupt_mode = field(state, "im");
    cpu->iff1 = field(state, "iff1");
    cpu->iff2 = field(state, "iff2");
    cpu->trail = field(state, "q") | (field(state, "ei") ? Z80_TRAIL_NO_INTERRUPT : 0) |
                 (field(state, "p") ? Z80_TRAIL_READ_IFF2 : 0);
}

/* Each of these returns what differs, or NULL. */

static const char *compare_cpu(const struct z80 *cpu, const json_t *final)
{
    struct z80 expected;
    read_cpu(final, &expected);
    if (memcmp(cpu->registers, expected.registers, sizeof expected.registers) != 0 ||
        memcmp(cpu->alternates, expected.alternates, sizeof expected.alternates) != 0) {
        return "registers";
    }
    if (cpu->pc != expected.pc || cpu->i != expected.i || z80_r(cpu) != z80_r(&expected)) {
        return "PC, I or R";
    }
    if (cpu->wz != expected.wz) {
        return "WZ";
    }
    if (cpu->trail != expected.trail) {
        return "Q, P or EI";
    }
    bool interrupts_match = cpu->iff1 == expected.iff1 && cpu->iff2 == expected.iff2 &&
                            cpu->interrupt_mode == expected.interrupt_mode;
    return interrupts_match ? NULL : "interrupt state";
}

static const char *compare_memory(const struct z80_rig *rig, const json_t *final)
{
    const json_t *ram = json_object_get(final, "ram");
    for (size_t i = 0; i < json_array_size(ram); i++) {
        const json_t *cell = json_array_get(ram, i);
        if (rig->memory[(uint16_t)item(cell, 0)] != item(cell, 1)) {
            return "memory";
        }
    }
    return NULL;
}

/* A strobe shows in the second T-state of a memory cycle and the third of a port's. */
static bool matches_strobe(const struct z80_access *access, const json_t *cycles, size_t time,
                           const char *pins)
{
    bool is_write = pins[1] == 'w';
    bool is_port = pins[3] == 'i';
    return access->is_write == is_write && access->is_port == is_port &&
           access->time + (is_port ? 2 : 1) == time &&
           access->address == item(json_array_get(cycles, time), 0) &&
           access->value == item(json_array_get(cycles, is_write ? time : time + 1), 1);
}

static const char *compare_bus(const struct z80_rig *rig, const json_t *cycles)
{
    size_t count = 0;
    for (size_t time = 0; time < json_array_size(cycles); time++) {
        const char *pins = json_string_value(json_array_get(json_array_get(cycles, time), 2));
        if (!pins || strlen(pins) != strlen("----")) {
            return "format";
        }
        if (strcmp(pins, "----") == 0) {
            continue;
        }
        if (count == rig->access_count ||
            !matches_strobe(&rig->accesses[count++], cycles, time, pins)) {
            return "bus access";
        }
    }
    return count == rig->access_count && rig->time == json_array_size(cycles) ? NULL : "length";
}

static const char *check(struct z80_rig *rig, const json_t *test)
{
    const json_t *initial = json_object_get(test, "initial");
    const json_t *final = json_object_get(test, "final");
    const json_t *ram = json_object_get(initial, "ram");
    read_cpu(initial, &rig->cpu);
    for (size_t i = 0; i < json_array_size(ram); i++) {
        const json_t *cell = json_array_get(ram, i);
        rig->memory[(uint16_t)item(cell, 0)] = item(cell, 1);
    }
    rig->port_value = item(json_array_get(json_object_get(test, "ports"), 0), 1);

    z80_rig_step(rig);

    const char *difference = compare_cpu(&rig->cpu, final);
    if (!difference) {
        difference = compare_memory(rig, final);
    }
    return difference ? difference : compare_bus(rig, json_object_get(test, "cycles"));
}

int main(int argc, char **argv)
{
    gzFile file = argc == 2 ? gzopen(argv[1], "rb") : NULL;
    if (!file) {
        fprintf(stderr, "usage: z80_vectors FILE, which must be readable\n");
        return 2;
    }
    struct z80_rig rig = {0};
    char line[LINE_LIMIT];
    int count = 0;
    int failures = 0;
    while (gzgets(file, line, sizeof line)) {
        json_t *test = json_loads(line, 0, NULL);
        const char *name = json_string_value(json_object_get(test, "name"));
        const char *difference = name ? check(&rig, test) : "format";
        count++;
        if (difference && failures++ < FAILURES_SHOWN) {
            printf("%s:%d: %s: wrong %s\n", argv[1], count, name ? name : "?", difference);
        }
        json_decref(test);
    }
    bool is_whole = gzclose(file) == Z_OK;
    printf("Z80: %d passed, %d failed%s\n", count - failures, failures,
           is_whole ? "" : ", and the file is cut short");
    return count > 0 && failures == 0 && is_whole ? 0 : 1;
}
