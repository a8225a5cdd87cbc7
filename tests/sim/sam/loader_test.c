/* Our boot loader, run from a disk on the simulated SAM. */
#include "backends/sam/sam_disk.h"
#include "disk/sam_boot.h"
#include "tests/support/registers.h"

enum { PAGE = 16384, HMPR = 251, SCRATCH = 0x5F80, BOOT_FRAME_LIMIT = 20000 };

/* The last two columns are what SAMDOS 2 gives under ROM 3.0. */
static const struct {
    uint32_t start;
    uint32_t length;
    uint32_t entry;
    int hmpr;
    int pc;
} programs[] = {
    {PAGE, 1, PAGE, 1, 0x8000},
    {PAGE, 501, PAGE + 500, 1, 0x81F4},     /* fills one sector */
    {PAGE, 502, PAGE, 1, 0x8000},           /* one byte more */
    {PAGE, 501 + 510, PAGE, 1, 0x8000},     /* fills two */
    {PAGE, 501 + 511, PAGE, 1, 0x8000},     /* too little left to read in place */
    {PAGE, 501 + 512, PAGE, 1, 0x8000},     /* just enough */
    {PAGE, PAGE, PAGE, 1, 0x8000},          /* a length of whole pages */
    {0x2000, 30000, 0x2001, 1, 0x6001},     /* entered in page 0 */
    {2 * PAGE - 1, 9, 2 * PAGE, 1, 0xC000}, /* in page 2 */
    {3 * PAGE, 20000, 3 * PAGE + 5, 3, 0x8005},
    {PAGE + 100, 28 * PAGE - 100, 28 * PAGE + 7, 28, 0x8007}, /* both sides, up to the loader */
};

static void page_in(struct machine *machine, int page)
{
    const uint8_t code[] = {0x3E, page, 0xD3, HMPR, 0x18, 0xFE}; /* LD A,n; OUT (n),A; JR $ */
    for (size_t i = 0; i < sizeof code; i++) {
        machine_poke(machine, SCRATCH + i, code[i]);
    }
    machine->ops->skip_frame(machine);
    machine->ops->jump(machine, SCRATCH);
    ck_assert_int_eq(machine->ops->run(machine, machine->cycle + 200, UINT64_MAX), STOP_TIME);
}

/* Everything from the ROM's variables up to the loader, so that a stray write shows too. */
static void assert_memory_holds(struct machine *machine, const uint8_t *memory)
{
    for (uint32_t offset = 0x2000; offset < 29 * PAGE; offset++) {
        if (offset % 0x2000 == 0) {
            page_in(machine, offset / PAGE);
        }
        if (machine->ops->peek(machine, 0x8000 + offset % PAGE) != memory[offset]) {
            ck_abort_msg("page %u differs at %u", offset / PAGE, offset % PAGE);
        }
    }
}

START_TEST(the_program_is_loaded_and_entered_as_by_samdos)
{
    struct program program = {
        .memory = test_alloc(32 * PAGE),
        .start = programs[_i].start,
        .end = programs[_i].start + programs[_i].length,
        .entry = programs[_i].entry,
    };
    for (uint32_t i = program.start; i < program.end; i++) {
        program.memory[i] = 1 + i % 251;
    }
    struct diagnostics diagnostics = {0};
    struct disk_image image;
    struct sam_disk_contents contents = {.programs = &(struct sam_disk_program){"a.z80s", &program},
                                         .program_count = 1};
    ck_assert(sam_disk_build(&contents, &image, &diagnostics));
    ck_assert_int_eq(sam_boot_sector_kind(&image), SAM_BOOT_OUR_LOADER);

    struct machine_config config = {TARGET_SAM, &image, .disk_name = "a.dsk"};
    struct machine *machine = machine_create(&config, &diagnostics);
    ck_assert_int_eq(machine->ops->run(machine, UINT64_MAX, BOOT_FRAME_LIMIT), STOP_ENTRY);
    ck_assert_int_eq(machine->pc, programs[_i].pc);
    ck_assert_int_eq(register_value(machine, "HL"), programs[_i].pc);
    ck_assert_int_eq(register_value(machine, "SP"), 0x4EF6);
    ck_assert_int_eq(machine->ops->physical(machine, 0x4000), 0);
    ck_assert_int_eq(machine->ops->physical(machine, 0x8000), programs[_i].hmpr * PAGE);
    ck_assert_int_eq(machine->ops->physical(machine, 0xC000), (programs[_i].hmpr + 1) * PAGE);
    assert_memory_holds(machine, program.memory);

    machine->ops->destroy(machine);
    disk_image_free(&image);
    diag_free(&diagnostics);
}
END_TEST

START_TEST(a_replaced_auto_file_far_down_the_directory_still_boots)
{
    test_write_text("a.z80s", "ret\n");
    TWIN8(0, "build", "a.z80s");
    TWIN8(0, "disk", "rm", "a.dsk", "AUTOa   .O");
    for (int i = 0; i < 22; i++) {
        TWIN8(0, "disk", "put", "a.dsk", "a.z80s", "--name", test_printf("AUT%d", i));
    }
    test_write_text("autoNew", "\xC9!!!");
    TWIN8(0, "disk", "put", "a.dsk", "autoNew", "--load", "50000", "--exec", "50000");
    TWIN8(0, "run", "a.dsk", "--dump", "50000:4:dump");
    ck_assert_str_eq(test_read("dump").text, "\xC9!!!");
}
END_TEST

const char *suite_add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_program_is_loaded_and_entered_as_by_samdos, 0,
                        COUNT_OF(programs));
    tcase_add_test(tests, a_replaced_auto_file_far_down_the_directory_still_boots);
    return "SAM loader";
}
