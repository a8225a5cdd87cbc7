/*
 * Checks the 6502 cores against Thomas Harte's single-step tests, as gzipped JSON lines.
 *
 *     m6502_vectors 6502.jsonl.gz 65c02.jsonl.gz
 *
 * Stepping must match in registers, memory and every bus access. Sprinting makes no dummy accesses,
 * and the 65C12 makes some of them elsewhere, so those must match in registers, memory and time.
 */
#include "tests/m6502_rig.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum {
    LINE_LIMIT = 4096,
    FAILURES_SHOWN = 20,
    UNSTORED_FLAGS = M6502_FLAG_B | M6502_FLAG_ALWAYS,
    LONG_NOP = 0x5C, /* the 65C12 takes four cycles more over it */
    LONG_NOP_EXTRA_CYCLES = 4,
};

struct trial {
    const char *name;
    enum m6502_model model;
    bool sprints;
    int passed;
    int declined;
    int failed;
};

static unsigned member(const json_t *object, const char *key)
{
    return (unsigned)json_integer_value(json_object_get(object, key));
}

static int item(const json_t *array, size_t index)
{
    return (int)json_integer_value(json_array_get(array, index));
}

static int opcode_of(const json_t *test)
{
    return item(json_array_get(json_object_get(test, "cycles"), 0), 1);
}

static void load_state(struct m6502_rig *rig, enum m6502_model model, const json_t *state)
{
    rig->cpu = (struct m6502){
        .model = model,
        .pc = member(state, "pc"),
        .registers = {member(state, "a"), member(state, "x"), member(state, "y"),
                      member(state, "s"), m6502_unpack_status(member(state, "p"))},
    };
    const json_t *ram = json_object_get(state, "ram");
    for (size_t i = 0; i < json_array_size(ram); i++) {
        rig->ram[(uint16_t)item(json_array_get(ram, i), 0)] = item(json_array_get(ram, i), 1);
    }
}

static bool has_registers(const struct m6502 *cpu, const json_t *state)
{
    const struct m6502_registers *r = &cpu->registers;
    return cpu->pc == member(state, "pc") && r->a == member(state, "a") &&
           r->x == member(state, "x") && r->y == member(state, "y") && r->s == member(state, "s") &&
           m6502_pack_status(r->status) == (member(state, "p") | UNSTORED_FLAGS);
}

static bool has_memory(const struct m6502_rig *rig, const json_t *state)
{
    const json_t *ram = json_object_get(state, "ram");
    for (size_t i = 0; i < json_array_size(ram); i++) {
        const json_t *pair = json_array_get(ram, i);
        if (rig->ram[(uint16_t)item(pair, 0)] != item(pair, 1)) {
            return false;
        }
    }
    return true;
}

static bool has_accesses(const struct m6502_rig *rig, const json_t *cycles)
{
    for (size_t i = 0; i < rig->log_length; i++) {
        const json_t *cycle = json_array_get(cycles, i);
        const char *kind = json_string_value(json_array_get(cycle, 2));
        const struct rig_access *access = &rig->log[i];
        if (access->address != item(cycle, 0) || access->value != item(cycle, 1) || !kind ||
            access->is_write != (strcmp(kind, "write") == 0)) {
            return false;
        }
    }
    return true;
}

/* What differs, or NULL. A declined instruction is then stepped, so it must have changed nothing.
 */
static const char *find_difference(struct m6502_rig *rig, struct trial *trial, const json_t *test)
{
    const json_t *final = json_object_get(test, "final");
    const json_t *cycles = json_object_get(test, "cycles");
    bool is_65c12 = trial->model == M6502_MODEL_65C12;
    size_t extra_cycles = is_65c12 && opcode_of(test) == LONG_NOP ? LONG_NOP_EXTRA_CYCLES : 0;

    load_state(rig, trial->model, json_object_get(test, "initial"));
    bool is_declined = trial->sprints && m6502_rig_sprint(rig, 1);
    trial->declined += is_declined;
    if ((is_declined || !trial->sprints) && !m6502_rig_step(rig)) {
        return "it halted";
    }
    if (!has_registers(&rig->cpu, final)) {
        return "the registers differ";
    }
    if (!has_memory(rig, final)) {
        return "the memory differs";
    }
    if (rig->cpu.cycle != json_array_size(cycles) + extra_cycles) {
        return "the time differs";
    }
    return trial->sprints || is_65c12 || has_accesses(rig, cycles) ? NULL : "the accesses differ";
}

static void try_test(struct m6502_rig *rig, struct trial *trial, const json_t *test)
{
    bool is_bit_instruction = trial->model != M6502_MODEL_NMOS && opcode_of(test) % 8 == 7;
    if (is_bit_instruction) {
        return;
    }
    const char *difference = find_difference(rig, trial, test);
    if (!difference) {
        trial->passed++;
    } else if (trial->failed++ < FAILURES_SHOWN) {
        printf("FAIL %s, \"%s\": %s\n", trial->name,
               json_string_value(json_object_get(test, "name")), difference);
    }
}

static bool try_file(const char *path, struct trial *trials, size_t trial_count)
{
    gzFile file = gzopen(path, "rb");
    if (!file) {
        perror(path);
        return false;
    }
    struct m6502_rig *rig = m6502_rig_create(M6502_MODEL_NMOS);
    char line[LINE_LIMIT];
    bool is_good = true;
    while (is_good && gzgets(file, line, sizeof line)) {
        json_t *test = json_loads(line, 0, NULL);
        is_good = test != NULL;
        for (size_t i = 0; is_good && i < trial_count; i++) {
            try_test(rig, &trials[i], test);
        }
        json_decref(test);
    }
    m6502_rig_destroy(rig);
    if (gzclose(file) != Z_OK || !is_good) {
        printf("%s is damaged\n", path);
        return false;
    }
    for (const struct trial *trial = trials; trial < trials + trial_count; trial++) {
        printf("%s: %d passed (%d of them declined and stepped), %d failed\n", trial->name,
               trial->passed, trial->declined, trial->failed);
        is_good &= trial->passed > trial->declined && trial->failed == 0;
    }
    return is_good;
}

int main(int argc, char **argv)
{
    struct trial nmos[] = {
        {.name = "NMOS, stepping", .model = M6502_MODEL_NMOS},
        {.name = "NMOS, sprinting", .model = M6502_MODEL_NMOS, .sprints = true},
    };
    struct trial cmos[] = {
        {.name = "65C02, stepping", .model = M6502_MODEL_65C02},
        {.name = "65C12, stepping", .model = M6502_MODEL_65C12},
        {.name = "65C12, sprinting", .model = M6502_MODEL_65C12, .sprints = true},
    };
    if (argc != 3) {
        fputs("usage: m6502_vectors NMOS-TESTS CMOS-TESTS\n", stderr);
        return 2;
    }
    bool is_good = try_file(argv[1], nmos, sizeof nmos / sizeof *nmos);
    is_good &= try_file(argv[2], cmos, sizeof cmos / sizeof *cmos);
    return is_good ? EXIT_SUCCESS : EXIT_FAILURE;
}
