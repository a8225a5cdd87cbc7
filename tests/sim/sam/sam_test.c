/* The SAM Coupé through sim/machine.h. Programs timed on SimCoupe are in cases/sam-machine. */
#include "disk/mgt.h"
#include "sim/chips/sam_video.h"
#include "sim/keys.h"
#include "sim/sam/sam.h"
#include "tests/support/registers.h"
#include "tests/support/support.h"

enum { LINE = 384, FRAME = 119808, ORIGIN = 0x8000, PAGE = 0x4000, BOOT_FRAMES = 50 };
enum { HMPR = 251, VMPR = 252, BORDER = 254 };

#define FOR_EVER UINT64_MAX
#define WORD(value) (uint8_t)(value), (uint8_t)((value) >> 8)
#define LD_A(value) 0x3E, (value)
#define LD_BC(value) 0x01, WORD(value)
#define LD_DE(value) 0x11, WORD(value)
#define LD_HL(value) 0x21, WORD(value)
#define OUT(port, value) LD_A(value), 0xD3, (port)
#define IN(port, high) LD_A(high), 0xDB, (port)
#define STORE_A(address) 0x32, WORD(address)
#define STORE_WORD(address, value) LD_HL(value), 0x22, WORD(address)
#define LD_SP(value) 0x31, WORD(value)
#define CALL(address) 0xCD, WORD(address)
#define JP(address) 0xC3, WORD(address)
#define STAY 0x18, 0xFE
#define DI 0xF3
#define HALT 0x76
#define RET 0xC9

#define CODE(...) (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__})

struct rig {
    struct disk_image disk;
    struct machine_config config;
    struct diagnostics diagnostics;
    struct machine *machine;
    uint8_t breakpoints[0x10000];
};

static struct rig *open_rig(void)
{
    struct rig *rig = test_alloc(sizeof *rig);
    disk_image_create(&rig->disk, DISK_MGT);
    rig->config = (struct machine_config){TARGET_SAM, &rig->disk, .disk_name = "a.dsk"};
    return rig;
}

static void close_rig(struct rig *rig)
{
    if (rig->machine) {
        rig->machine->ops->destroy(rig->machine);
    }
    diag_free(&rig->diagnostics);
    disk_image_free(&rig->disk);
}

static void add_file(struct rig *rig, const char *name, int type, const uint8_t *code,
                     size_t length)
{
    struct mgt_file file = {
        .type = type, .start = PAGE, .length = length, .has_entry = true, .entry = PAGE};
    ck_assert(mgt_set_name(&file, name));
    ck_assert_int_eq(mgt_add_file(&rig->disk, &file, code), DISK_OK);
}

static void add_boot_file(struct rig *rig, const uint8_t *code, size_t length)
{
    uint8_t sector[256 - MGT_HEADER_SIZE + 4] = {[256 - MGT_HEADER_SIZE] = 'B', 'O', 'O', 'T'};
    memcpy(sector, code, length);
    add_file(rig, "first", MGT_CODE, sector, sizeof sector);
}

static enum machine_stop run_frames(struct machine *machine, int frames)
{
    return machine->ops->run(machine, FOR_EVER, machine->frame + frames);
}

static struct machine *boot(struct rig *rig)
{
    rig->machine = sam_create(&rig->config, &rig->diagnostics);
    ck_assert_ptr_nonnull(rig->machine);
    rig->machine->breakpoints = rig->breakpoints;
    ck_assert_int_eq(run_frames(rig->machine, BOOT_FRAMES), STOP_ENTRY);
    return rig->machine;
}

static struct rig *start(const uint8_t *code, size_t length)
{
    struct rig *rig = open_rig();
    add_file(rig, "AUTOtest", MGT_CODE, code, length);
    boot(rig);
    return rig;
}

static const char *refusal(struct rig *rig)
{
    ck_assert_ptr_null(sam_create(&rig->config, &rig->diagnostics));
    return VECTOR_LAST(rig->diagnostics.all)->message;
}

/* The rule as docs/sam.md states it, which is not how the simulator works it out. */
static unsigned expected_wait(uint64_t cycle, int mode, bool is_off)
{
    unsigned u = (cycle + 2) % FRAME;
    unsigned x = (u + 4) % LINE;
    bool is_fetching = u / LINE >= 68 && u / LINE < 260 && x >= 128 && !(is_off && mode >= 3);
    return (3 - cycle) % (is_fetching || (mode == 1 && !(x & 64)) ? 8 : 4);
}

START_TEST(every_fetch_waits_by_the_rule)
{
    int mode = _i % 4 + 1;
    bool is_off = _i / 4;
    struct rig *rig = start(CODE(DI, OUT(VMPR, (mode - 1) << 5), OUT(BORDER, is_off << 7), 0));
    struct machine *machine = rig->machine;
    static const uint8_t lengths[] = {[0x00] = 4, [0x03] = 6, [0x09] = 11};
    static const uint8_t opcodes[] = {0x00, 0x03, 0x09, 0x00, 0x03};
    for (int address = ORIGIN + 9; address <= 0xFFFF; address++) {
        machine_poke(machine, address, opcodes[address * 7 % 11 % sizeof opcodes]);
    }
    machine->ops->run(machine, machine->cycle + 100, FOR_EVER);

    int wrong = 0;
    while (machine->cycle < 2 * FRAME + 2 * LINE) {
        uint64_t before = machine->cycle;
        unsigned length = lengths[machine->ops->peek(machine, machine->pc)];
        machine->ops->run(machine, before + 1, FOR_EVER);
        wrong += machine->cycle != before + expected_wait(before, mode, is_off) + length;
    }
    ck_assert_int_eq(wrong, 0);
    close_rig(rig);
}
END_TEST

static void assert_same(const struct machine *left, const struct machine *right)
{
    struct machine_register registers[MACHINE_REGISTER_LIMIT];
    size_t count = left->ops->registers(left, registers);
    ck_assert_uint_eq(left->cycle, right->cycle);
    for (size_t i = 0; i < count; i++) {
        ck_assert_int_eq(registers[i].value, register_value(right, registers[i].name));
    }
    int wrong = 0;
    for (int address = 0; address <= 0xFFFF; address++) {
        wrong += left->ops->peek(left, address) != right->ops->peek(right, address);
    }
    ck_assert_int_eq(wrong, 0);
}

enum { LDIR = 0xB0, LDDR = 0xB8, COPY_AT = ORIGIN + 13 };

static const struct {
    uint16_t from, to, count;
    uint8_t opcode, vmpr;
} copies[] = {
    {0x9000, 0xA000, 9000, LDIR, 0x7E},     {0x9000, 0x9001, 9000, LDIR, 0x1E},
    {0x9003, 0x9000, 9000, LDIR, 0x3E},     {0xF000, 0xEFFD, 20000, LDDR, 0x7E},
    {0xF000, 0xF002, 9000, LDDR, 0x1E},     {0xFF00, 0xBF80, 900, LDIR, 0x7E},
    {0x9000, 0xFF00, 900, LDIR, 0x7E},      {0x7000, COPY_AT - 50, 51, LDIR, 0x7E},
    {0x7000, COPY_AT - 50, 60, LDIR, 0x7E}, {0x7000, COPY_AT, 60, LDIR, 0x7E},
    {0x7100, COPY_AT + 50, 60, LDDR, 0x7E}, {0x7100, COPY_AT + 1, 60, LDDR, 0x7E},
};

static void count_write(void *context, const struct machine_write *write)
{
    (void)write;
    ++*(int *)context;
}

/* Stepping one instruction at a time leaves no room for a short cut. */
START_TEST(a_block_copy_in_bulk_equals_one_done_round_by_round)
{
    struct rig *rig =
        start(CODE(OUT(VMPR, copies[_i].vmpr), LD_HL(copies[_i].from), LD_DE(copies[_i].to),
                   LD_BC(copies[_i].count), 0xED, copies[_i].opcode, HALT, STAY));
    struct machine *fast = rig->machine;
    for (int address = 0x9000; address <= 0xFFFF; address++) {
        machine_poke(fast, address, address * 31 >> 3);
    }
    struct machine *slow = sam_create(&rig->config, &rig->diagnostics);
    machine_copy(slow, fast);

    for (int slice = 0; slice < 4; slice++) {
        fast->ops->run(fast, fast->cycle + (1500 << 3 * slice), FOR_EVER);
        while (slow->cycle < fast->cycle &&
               slow->ops->run(slow, slow->cycle + 1, FOR_EVER) == STOP_TIME) {
        }
        assert_same(fast, slow);
    }
    slow->ops->destroy(slow);
    close_rig(rig);
}
END_TEST

START_TEST(an_observer_sees_every_write_of_a_block_copy)
{
    struct rig *rig = start(CODE(DI, LD_HL(0x9000), LD_DE(0xA000), LD_BC(700), 0xED, LDIR, STAY));
    int writes = 0;
    rig->machine->observer = (struct machine_observer){.context = &writes, .write = count_write};
    run_frames(rig->machine, 1);
    ck_assert_int_eq(writes, 700);
    close_rig(rig);
}
END_TEST

static void count_step(void *context, const struct machine_step *step)
{
    (void)step;
    ++*(int *)context;
}

START_TEST(a_block_copy_is_one_step_and_its_waits_are_counted)
{
    struct rig *rig = start(CODE(DI, LD_HL(0x9000), LD_DE(0xA000), LD_BC(2000), 0xED, LDIR, STAY));
    struct machine *machine = rig->machine;
    uint64_t entry = machine->cycle;
    int steps = 0;
    machine->observer = (struct machine_observer){.context = &steps, .step = count_step};
    rig->breakpoints[ORIGIN + 12] = OUTCOME_ANY;

    ck_assert_int_eq(run_frames(machine, 1), STOP_BREAKPOINT);

    ck_assert_int_eq(steps, 5);
    ck_assert_uint_eq(machine->cycle - entry - machine->wait_cycles, 4 + 3 * 10 + 1999 * 21 + 16);
    close_rig(rig);
}
END_TEST

START_TEST(a_breakpoint_stops_each_arrival_in_ram_and_none_in_rom)
{
    struct rig *rig = start(CODE(0x04, HALT, JP(ORIGIN)));
    struct machine *machine = rig->machine;
    rig->breakpoints[ORIGIN] = OUTCOME_ANY;
    rig->breakpoints[0x38] = OUTCOME_ANY;
    for (int arrival = 0; arrival < 3; arrival++) {
        ck_assert_int_eq(run_frames(machine, 2), STOP_BREAKPOINT);
        ck_assert_int_eq(machine->pc, ORIGIN);
        ck_assert_int_eq(register_value(machine, "B"), arrival);
    }
    close_rig(rig);
}
END_TEST

static const struct {
    const char *name;
    uint8_t port, selector, value;
} keys[] = {
    {"space", 254, 0x7F, 0x5E}, {"Space", 254, 0xFE, 0x5F}, {"v", 254, 0x00, 0x4F},
    {"ESC", 249, 0xF7, 0xDF},   {"F9", 249, 0xFB, 0x7F},    {"right", 254, 0xFF, 0x4F},
    {"right", 254, 0x00, 0x5F},
};

START_TEST(a_key_reads_as_zero_in_its_own_row)
{
    struct rig *rig = start(CODE(DI, IN(keys[_i].port, keys[_i].selector), STAY));
    struct machine *machine = rig->machine;
    machine->ops->set_key(machine, keys_find(TARGET_SAM, keys[_i].name), true);
    run_frames(machine, 1);
    ck_assert_int_eq(register_value(machine, "A"), keys[_i].value);
    close_rig(rig);
}
END_TEST

START_TEST(a_copy_of_the_machine_has_its_external_ram)
{
    enum { AT = 0x6000 };
    static const uint8_t code[] = {OUT(HMPR, 0x80), OUT(129, 63), STORE_A(0xC000), STAY};
    struct rig *rig = start(CODE(DI, JP(AT)));
    struct machine *machine = rig->machine;
    struct machine *copy = sam_create(&rig->config, &rig->diagnostics);
    for (size_t i = 0; i < sizeof code; i++) {
        machine_poke(machine, AT + i, code[i]);
    }
    run_frames(machine, 1);
    machine_copy(copy, machine);
    ck_assert_int_eq(copy->ops->peek(copy, 0xC000), 63);
    copy->ops->destroy(copy);
    close_rig(rig);
}
END_TEST

START_TEST(a_copy_gains_and_loses_the_bytes_of_any_page)
{
    struct rig *rig = start(CODE(DI, STAY));
    struct machine *machine = rig->machine;
    struct machine *copy = sam_create(&rig->config, &rig->diagnostics);
    int32_t gained = (_i + 1) * SAM_PAGE_SIZE - 1;
    int32_t lost = (_i + 7) % SAM_PAGES * SAM_PAGE_SIZE;
    machine->ops->poke_ram(machine, gained, 0x55);
    copy->ops->poke_ram(copy, lost, 0xAA);
    machine_copy(copy, machine);
    ck_assert(memcmp(copy->ops->ram(copy), machine->ops->ram(machine), SAM_RAM_SIZE) == 0);
    copy->ops->destroy(copy);
    close_rig(rig);
}
END_TEST

START_TEST(return_and_reset_end_the_run)
{
    struct rig *rig = _i ? start(CODE(RET)) : start(CODE(JP(0)));
    ck_assert_int_eq(run_frames(rig->machine, 1), STOP_RETURNED);
    ck_assert_int_eq(run_frames(rig->machine, 1), STOP_RETURNED);
    close_rig(rig);
}
END_TEST

START_TEST(halt_with_interrupts_off_is_a_fault)
{
    struct rig *rig = start(CODE(DI, HALT));
    ck_assert_int_eq(run_frames(rig->machine, 1), STOP_FAULT);
    ck_assert_int_eq(rig->machine->fault_pc, ORIGIN + 1);
    close_rig(rig);
}
END_TEST

START_TEST(a_foreign_boot_sector_is_the_program)
{
    struct rig *rig = open_rig();
    add_boot_file(rig, CODE(IN(225, 0), RET));
    add_file(rig, "AUTOother", MGT_CODE, CODE(STAY));
    struct machine *machine = boot(rig);
    ck_assert_int_eq(machine->pc, 0x8009);
    ck_assert_int_eq(register_value(machine, "SP"), 0x4EFA);
    ck_assert_int_eq(register_value(machine, "LMPR"), 0x5F);
    ck_assert_int_eq(register_value(machine, "HMPR"), 29);

    rig->breakpoints[0x8009 + 4] = OUTCOME_ANY;
    ck_assert_int_eq(run_frames(machine, 1), STOP_BREAKPOINT);
    ck_assert_int_eq(register_value(machine, "A"), 4); /* the track register */
    ck_assert_int_eq(run_frames(machine, 1), STOP_RETURNED);
    close_rig(rig);
}
END_TEST

static void add_dos(struct rig *rig)
{
    enum { DOSFLG = 0x5BC2 };
    add_boot_file(rig, CODE(LD_A(29), STORE_A(DOSFLG), RET));
}

START_TEST(a_dos_leads_on_to_the_auto_file)
{
    struct rig *rig = open_rig();
    add_dos(rig);
    add_file(rig, "auto", MGT_CODE, CODE(STAY));
    ck_assert_int_eq(boot(rig)->pc, ORIGIN);
    ck_assert_int_eq(register_value(rig->machine, "SP"), 0x4EF6);
    ck_assert_int_eq(register_value(rig->machine, "AF"), 0x023B);
    close_rig(rig);
}
END_TEST

START_TEST(a_disk_that_needs_basic_says_so)
{
    struct rig *rig = open_rig();
    ASSERT_HAS(refusal(rig), "a.dsk: this disk needs BASIC's prompt, as it has no AUTO file");
    add_file(rig, "AUTOmenu", MGT_SCREEN, CODE(0xFF));
    ASSERT_HAS(refusal(rig), "needs BASIC's prompt, as its AUTO file does not start itself");
    close_rig(rig);
}
END_TEST

static void add_text(void *context, const char *text, size_t length)
{
    buffer_add(context, text, length);
}

/* A made-up ROM that uses the system variables as a real one does. `_i` is the report that it
 * gives. */
START_TEST(a_real_rom_is_followed_through_its_system_variables)
{
    enum { LMPR = 250, DRIVE_DATA = 227, PRINT = 0x100, REPORT = 0x200, STACK = 0x4EFE };
    enum { CURCMD = 0x5B74, MNOP = 0x5BDC, ERRNR = 0x5C3A, ERRSP = 0x5C3D, PPC = 0x5C45 };
    const uint8_t code[] = {
        OUT(LMPR, 0x1F),
        OUT(DRIVE_DATA, 0),
        LD_SP(STACK),
        STORE_WORD(STACK, REPORT),
        STORE_WORD(ERRSP, STACK),
        STORE_WORD(MNOP, PRINT),
        STORE_WORD(PPC, 30),
        LD_A('x'),
        CALL(PRINT),
        STORE_A(CURCMD),
        LD_A('y'),
        CALL(PRINT),
        LD_A(_i),
        STORE_A(ERRNR),
        RET,
    };
    uint8_t *bytes = test_alloc(2 * (size_t)PAGE);
    memcpy(bytes, code, sizeof code);
    bytes[PRINT] = RET;
    struct rig *rig = open_rig();
    rig->config.roms = &(struct machine_rom){"os", "a.rom", bytes, 2 * (size_t)PAGE};
    rig->config.rom_count = 1;
    add_dos(rig);
    add_file(rig, "auto", MGT_BASIC, CODE(0xFF));
    struct machine *machine = boot(rig);
    ck_assert_int_eq(register_value(machine, "A"), 'x');

    struct buffer text = {0};
    machine->observer.text = (struct sink){add_text, &text};
    ck_assert_int_eq(run_frames(machine, 1), _i ? STOP_FAULT : STOP_RETURNED);
    ck_assert_str_eq(buffer_text(&text), "y");
    ck_assert_str_eq(machine->fault, _i ? "BASIC error 1, Out of memory, at line 30:0" : "");
    buffer_free(&text);
    close_rig(rig);
}
END_TEST

START_TEST(a_real_rom_is_advised_only_for_a_disk_with_a_dos)
{
    struct rig *rig = open_rig();
    ASSERT_LACKS(refusal(rig), "--rom");
    add_dos(rig);
    ASSERT_HAS(refusal(rig), "--rom os=FILE");
    close_rig(rig);
}
END_TEST

START_TEST(roms_that_do_not_fit_are_refused)
{
    struct rig *rig = open_rig();
    struct machine_rom rom = {"basic", "my.rom", test_alloc(2 * PAGE), PAGE};
    rig->config.roms = &rom;
    rig->config.rom_count = 1;
    ASSERT_HAS(refusal(rig), "my.rom: the SAM has no ROM slot 'basic'");
    rom.slot = "os";
    ASSERT_HAS(refusal(rig), "takes 32768 bytes, not 16384");
    rom.slot = "rom0";
    ASSERT_HAS(refusal(rig), "add --rom rom1=FILE");
    rom = (struct machine_rom){"os", "my.rom", rom.bytes, 2 * PAGE};
    ASSERT_HAS(refusal(rig), "no DOS or loader");
    close_rig(rig);
}
END_TEST

/* This ROM waits for F9, reads the boot sector and jumps to it. */
START_TEST(a_given_rom_is_told_to_boot_by_f9)
{
    static const uint8_t code[] = {
        IN(249, 0xFB), 0x07,        0x38,           0xF9, /* RLCA; JR C back */
        OUT(HMPR, 29), OUT(227, 4), OUT(224, 0x18), OUT(226, 1), OUT(224, 0x80), LD_HL(0x8000),
        LD_BC(227),    0xED,        0xB2,           0xED,        0xB2, /* INIR twice */
        JP(0x8009),
    };
    struct rig *rig = open_rig();
    struct machine_rom rom = {"os", "my.rom", memcpy(test_alloc(2 * PAGE), code, sizeof code),
                              2 * PAGE};
    rig->config.roms = &rom;
    rig->config.rom_count = 1;
    add_boot_file(rig, CODE(IN(249, 0xFB), STAY));

    run_frames(boot(rig), 1);

    ck_assert_int_eq(rig->machine->pc, 0x8009 + 4);
    ck_assert_int_eq(register_value(rig->machine, "A") & 0x80, 0x80); /* the key is up again */
    ck_assert_uint_eq(rig->machine->stand_in_cycles, 0);
    close_rig(rig);
}
END_TEST

static void keep_corner(void *context, const struct machine_frame *frame)
{
    *(uint32_t *)context = frame->palette[frame->pixels[0]];
}

START_TEST(an_observer_set_as_a_frame_begins_gets_that_frame)
{
    struct rig *rig = start(CODE(DI, OUT(BORDER, 0x22), STAY));
    struct machine *machine = rig->machine;
    uint32_t corner = 0;
    run_frames(machine, 1);
    machine->observer = (struct machine_observer){.context = &corner, .frame = keep_corner};
    run_frames(machine, 1);
    ck_assert_uint_eq(corner, 0xDB0000); /* CLUT 10 holds 34: red at level 6 */
    close_rig(rig);
}
END_TEST

const char *suite_add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_fetch_waits_by_the_rule, 0, 8);
    tcase_add_loop_test(tests, a_block_copy_in_bulk_equals_one_done_round_by_round, 0,
                        COUNT_OF(copies));
    tcase_add_test(tests, an_observer_sees_every_write_of_a_block_copy);
    tcase_add_test(tests, a_block_copy_is_one_step_and_its_waits_are_counted);
    tcase_add_test(tests, a_breakpoint_stops_each_arrival_in_ram_and_none_in_rom);
    tcase_add_loop_test(tests, a_key_reads_as_zero_in_its_own_row, 0, COUNT_OF(keys));
    tcase_add_test(tests, a_copy_of_the_machine_has_its_external_ram);
    tcase_add_loop_test(tests, a_copy_gains_and_loses_the_bytes_of_any_page, 0, SAM_PAGES);
    tcase_add_loop_test(tests, return_and_reset_end_the_run, 0, 2);
    tcase_add_test(tests, halt_with_interrupts_off_is_a_fault);
    tcase_add_test(tests, a_foreign_boot_sector_is_the_program);
    tcase_add_test(tests, a_dos_leads_on_to_the_auto_file);
    tcase_add_test(tests, a_disk_that_needs_basic_says_so);
    tcase_add_loop_test(tests, a_real_rom_is_followed_through_its_system_variables, 0, 2);
    tcase_add_test(tests, a_real_rom_is_advised_only_for_a_disk_with_a_dos);
    tcase_add_test(tests, roms_that_do_not_fit_are_refused);
    tcase_add_test(tests, a_given_rom_is_told_to_boot_by_f9);
    tcase_add_test(tests, an_observer_set_as_a_frame_begins_gets_that_frame);
    return "sam";
}
