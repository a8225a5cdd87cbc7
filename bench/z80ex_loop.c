/*
 * z80ex_loop PROGRAM T-STATES
 *
 * Runs a SAM program from &8000 on libz80ex, a Z80 with no machine round it. The program is at
 * &0000 too, in case it means to page itself in there.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <z80ex/z80ex.h>

enum { ENTRY = 0x8000, MEMORY_SIZE = 0x10000 };

static Z80EX_BYTE read_memory(Z80EX_CONTEXT *cpu, Z80EX_WORD address, int is_m1, void *memory)
{
    (void)cpu;
    (void)is_m1;
    return ((Z80EX_BYTE *)memory)[address];
}

static void write_memory(Z80EX_CONTEXT *cpu, Z80EX_WORD address, Z80EX_BYTE value, void *memory)
{
    (void)cpu;
    ((Z80EX_BYTE *)memory)[address] = value;
}

int main(int argc, char **argv)
{
    Z80EX_BYTE memory[MEMORY_SIZE] = {0};
    Z80EX_BYTE ports[MEMORY_SIZE] = {0};
    FILE *file = argc == 3 ? fopen(argv[1], "rb") : NULL;
    if (!file) {
        fputs("Usage: z80ex_loop PROGRAM T-STATES\n", stderr);
        return 2;
    }
    memcpy(&memory[ENTRY], memory, fread(memory, 1, ENTRY, file));
    fclose(file);

    Z80EX_CONTEXT *cpu = z80ex_create(read_memory, memory, write_memory, memory, NULL, NULL,
                                      write_memory, ports, NULL, NULL);
    z80ex_set_reg(cpu, regPC, ENTRY);
    long long limit = strtoll(argv[2], NULL, 10);
    for (long long t_states = 0; t_states < limit;) {
        t_states += z80ex_step(cpu);
    }
    z80ex_destroy(cpu);
    return EXIT_SUCCESS;
}
