/* twin8 disasm: its source assembles to the same bytes, and reads as a person would write it. */
#include "base/memory.h"
#include "base/target.h"
#include "disk/bytes.h"
#include "tests/support/random.h"
#include "tests/support/support.h"

enum { SEED_COUNT = 24, ENTRY_COUNT = 12 };
enum { LONGEST_PIECE = 48, MOST_OPTIONS = ENTRY_COUNT + 6, FIXED_WORDS = 5 };

/* Disassembles in.bin with the options, checks the way back, and gives the source. */
static const char *round_trip(const char *const *options)
{
    const char *argv[FIXED_WORDS + MOST_OPTIONS] = {test_twin8_path(), "disasm", "in.bin", "-o",
                                                    "out.asm"};
    for (int i = 0; options[i]; i++) {
        argv[FIXED_WORDS + i] = options[i];
    }
    test_run_expecting(0, argv);
    TWIN8(0, "build", "out.asm", "-o", "out.bin");
    struct test_file in = test_read("in.bin");
    struct test_file out = test_read("out.bin");
    ck_assert_msg(in.length == out.length && memcmp(in.bytes, out.bytes, in.length) == 0,
                  "the bytes differ, for %s %s at %s", options[0], options[1], options[3]);
    return test_read("out.asm").text;
}

#define DISASSEMBLE(machine, origin, bytes, ...)                                                   \
    (test_write("in.bin", bytes, sizeof(bytes) - 1),                                               \
     round_trip(TEST_ARGV("--machine", machine, "--org", origin, ##__VA_ARGS__)))

static size_t add_text(uint32_t *state, uint8_t *to)
{
    static const char usual[] = "aeiou AEIOU stnr";
    static const char awkward[] = "\"\\;:{}#',";
    size_t count = random_below(state, LONGEST_PIECE);
    for (size_t i = 0; i < count; i++) {
        const char *letters = random_below(state, 20) ? usual : awkward;
        to[i] = letters[random_below(state, strlen(letters))];
    }
    return count;
}

/* Noise alone would seldom give a label, a string or a long run of code. */
static size_t add_piece(uint32_t *state, uint8_t *to, uint32_t origin, size_t length)
{
    static const uint8_t prefixes[] = {0xCB, 0xDD, 0xED, 0xFD, 0x6C, 0x20, 0xCD, 0xA9};
    uint32_t percent = random_below(state, 100);
    uint8_t byte = random_below(state, 256);
    if (percent < 3) {
        return add_text(state, to);
    }
    if (percent < 6) {
        size_t count = random_below(state, LONGEST_PIECE);
        memset(to, byte, count);
        return count;
    }
    to[0] = percent < 25 ? prefixes[byte % COUNT_OF(prefixes)] : byte;
    if (percent < 60) {
        return 1;
    }
    bool is_inside = percent < 80;
    set_word_at(to + 1,
                is_inside ? origin + random_below(state, length) : random_below(state, 300));
    return 3;
}

static const struct {
    const char *machine;
    const char *option;
    bool may_pass_the_top; /* of memory */
} set_ups[] = {
    {"sam", NULL, false},
    {"sam", NULL, true},
    {"bbc", NULL, false},
    {"master", NULL, false},
    {"electron", "--undocumented", false},
};

static void write_random_file(uint32_t *state, uint32_t origin, size_t length)
{
    uint8_t *bytes = test_alloc(length + LONGEST_PIECE);
    for (size_t done = 0; done < length;) {
        done += add_piece(state, bytes + done, origin, length);
    }
    test_write("in.bin", bytes, length);
}

static void try_random_file(uint32_t *state, size_t set_up, size_t length)
{
    uint32_t highest = ADDRESS_COUNT - (set_ups[set_up].may_pass_the_top ? 1 : length);
    uint32_t in_zero_page = random_below(state, 256);
    const uint32_t origins[] = {0, in_zero_page, highest, 0x8000, random_below(state, highest)};
    uint32_t origin = origins[random_below(state, COUNT_OF(origins))];
    write_random_file(state, origin, length);

    const char *options[MOST_OPTIONS] = {"--machine", set_ups[set_up].machine, "--org",
                                         test_printf("%u", origin)};
    const char **next = options + 4;
    for (int entry = 0; entry < ENTRY_COUNT; entry++) {
        *next++ = test_printf("--entry=%u", origin + random_below(state, length));
    }
    *next = set_ups[set_up].option;
    round_trip(options);
}

START_TEST(any_file_assembles_back_to_the_same_bytes)
{
    uint32_t state = _i;
    for (size_t set_up = 0; set_up < COUNT_OF(set_ups); set_up++) {
        size_t length = 1 + random_below(&state, _i % 3 ? 3000 : 300);
        bool is_long = set_ups[set_up].may_pass_the_top && _i % 8 == 0;
        try_random_file(&state, set_up, is_long ? ADDRESS_COUNT + length : length);
    }
}
END_TEST

static const char *const z80_pages[] = {"",     "\xCB",         "\xED",    "\xDD",
                                        "\xFD", "\xDD\xCB\x80", "\xFD\xED"};

/* Each has a call of its own, as the flow ends at some of them. */
START_TEST(every_z80_opcode_assembles_back)
{
    enum { SLOT = 8, FIRST_SLOT = 3 * 256, RET = 0xC9, CALL_Z = 0xCC };
    uint8_t bytes[FIRST_SLOT + 256 * SLOT];
    size_t prefix_length = strlen(z80_pages[_i]);
    memset(bytes, RET, sizeof bytes);
    for (int opcode = 0; opcode < 256; opcode++) {
        int slot = FIRST_SLOT + opcode * SLOT;
        memcpy(bytes + 3 * opcode, (uint8_t[]){CALL_Z, slot, 0x80 + (slot >> 8)}, 3);
        memcpy(bytes + slot, z80_pages[_i], prefix_length);
        bytes[slot + prefix_length] = opcode;
    }
    test_write("in.bin", bytes, sizeof bytes);

    round_trip(TEST_ARGV("--machine", "sam", "--org", "0x8000"));
}
END_TEST

START_TEST(an_acorn_program_gets_labels_names_and_strings)
{
    const char *source = DISASSEMBLE("bbc", "&1900",
                                     "\xA2\x17\xA0\x19\x20\xF7\xFF"     /* OSCLI */
                                     "\xA9\x13\x20\xF4\xFF\x8D\x21\xFE" /* OSBYTE 19 */
                                     "\xEE\x08\x19\xCA\xD0\xF2\x60\x60" /* a loop */
                                     "LOAD TITLE\r");

    ck_assert_mem_eq(source, "; twin8: --machine bbc\n", 23);
    ASSERT_HAS(source, "OSCLI = &FFF7\n");
    ASSERT_HAS(source, "LDX #LO(data_1917)");
    ASSERT_HAS(source, "; 1909  20 F4 FF  wait for vertical sync\n");
    ASSERT_HAS(source, "STA ULA_PALETTE ");
    ASSERT_HAS(source, "INC L1907+1 ");
    ASSERT_HAS(source, ".data_1917\n        EQUS \"LOAD TITLE\",&0D ");
    ASSERT_LACKS(source, "OSWRCH");
}
END_TEST

START_TEST(a_handler_put_in_a_vector_is_followed)
{
    const char *acorn = DISASSEMBLE("bbc", "0x2000",
                                    "\xA9\x0C\x8D\x04\x02\xA9\x20\x8D\x05\x02\x60\x02"
                                    "\xA5\xFC\x40",
                                    "--no-guess");
    const char *sam = DISASSEMBLE("sam", "0x8000",
                                  "\x21\x07\x80\x22\xE2\x5A\xC9\xDB\xF9\xD3\xF9\xC9", "--no-guess");

    ASSERT_HAS(acorn, "LDA #HI(sub_200C)");
    ASSERT_HAS(acorn, "STA IRQ1V+1 ");
    ASSERT_HAS(acorn, "RTI");
    ASSERT_HAS(sam, "LD (FRAMIV),HL");
    ASSERT_HAS(sam, "sub_8007:\n        IN A,(STATUS)");
    ASSERT_HAS(sam, "OUT (LINE),A");
}
END_TEST

START_TEST(forms_that_the_assembler_would_not_choose_are_spelled_out)
{
    const char *wide = DISASSEMBLE("bbc", "0x2000", "\xAD\x70\x00\xB9\x70\x00\x6C\xFF\x30");
    const char *z80 = DISASSEMBLE("sam", "0", "\xED\x6B\x34\x12\xDD\x00\x18\xF0");

    ASSERT_HAS(wide, "LDA.W &0070 ");
    ASSERT_HAS(wide, "LDA &0070,Y ");
    ASSERT_HAS(wide, "; 2006  JMP (&30FF)\n");
    ASSERT_HAS(z80, "DB &ED,&6B,&34,&12 ");
    ASSERT_HAS(z80, "; 0006  JR &FFF8\n");
    ASSERT_HAS(DISASSEMBLE("bbc", "0xFFFE", "\xD0\x05"), "; FFFE  BNE &0005\n");
}
END_TEST

START_TEST(a_label_just_past_zero_page_does_not_shrink_its_user)
{
    ASSERT_HAS(DISASSEMBLE("bbc", "0xFC", "\xAD\x00\x01\x60\x05"), "LDA &0100 ");
}
END_TEST

START_TEST(a_jump_into_an_instruction_shows_both)
{
    const char *source = DISASSEMBLE("bbc", "0x2000", "\xF0\x03\xA9\x01\x2C\xA9\x02\x60");

    ASSERT_HAS(source, "EQUB &2C ");
    ASSERT_HAS(source, "BIT &02A9, with what follows\n.L2005\n        LDA #&02 ");
}
END_TEST

START_TEST(the_machine_decides_the_instruction_set)
{
    ASSERT_HAS(DISASSEMBLE("master", "0x2000", "\x64\x70\x80\xFC"), "BRA start");
    ASSERT_HAS(DISASSEMBLE("bbc", "0x2000", "\x64\x70\x80\xFC"), "only with --machine master");
    ASSERT_HAS(DISASSEMBLE("bbc", "0x2000", "\xA7\x70\x60", "--undocumented"), "LAX &70");
}
END_TEST

START_TEST(what_follows_a_call_may_be_its_argument)
{
    const char *hook = DISASSEMBLE("sam", "0x8000", "\xCF\x81\x3C\xC9");
    const char *message = DISASSEMBLE("bbc", "0x2000", "\x20\x0D\x20IEEE error\x68\x60");

    ASSERT_HAS(hook, "DB &81 ");
    ASSERT_HAS(hook, "INC A");
    ASSERT_HAS(message, "EQUS \"IEEE error\" ");
}
END_TEST

START_TEST(code_that_nothing_reaches_is_guessed_unless_that_is_refused)
{
    static const char bytes[] = "\x60\xA9\x07\x4C\xEE\xFF";

    ASSERT_HAS(DISASSEMBLE("bbc", "0x2000", bytes), "reads as code.\n        LDA #&07");
    ASSERT_LACKS(DISASSEMBLE("bbc", "0x2000", bytes, "--no-guess"), "LDA");
    ASSERT_LACKS(DISASSEMBLE("bbc", "0x2000", bytes, "--data", "0x2001:5"), "LDA");
}
END_TEST

START_TEST(noise_is_not_guessed_to_be_code)
{
    enum { LENGTH = 30000 };
    uint32_t state = 1;
    uint8_t *bytes = test_alloc(LENGTH);
    for (int i = 0; i < LENGTH; i++) {
        bytes[i] = random_below(&state, 256);
    }
    test_write("in.bin", bytes, LENGTH);

    ASSERT_LACKS(round_trip(TEST_ARGV("--machine", _i ? "sam" : "master", "--org", "0x4000",
                                      "--data", "0x4000:1")),
                 "reads as code");
}
END_TEST

START_TEST(a_sideways_rom_is_entered_through_its_header)
{
    const char *source =
        DISASSEMBLE("bbc", "0x8000", "\0\0\0\x4C\x0E\x80\x82\x09\x01\0(C)\0\xC8\x60", "--no-guess");

    ASSERT_HAS(source, "JMP L800E");
    ASSERT_LACKS(source, "BRK");
}
END_TEST

START_TEST(all_of_memory_assembles_back)
{
    test_write("in.bin", test_alloc(ADDRESS_COUNT), ADDRESS_COUNT);
    round_trip(TEST_ARGV("--machine", "bbc", "--org", "0"));
    uint8_t *pages = test_alloc(8 * ADDRESS_COUNT);
    pages[0] = 0xC9;
    test_write("in.bin", pages, 8 * ADDRESS_COUNT);
    round_trip(TEST_ARGV("--machine", "sam", "--org", "0x8000"));
}
END_TEST

START_TEST(a_file_on_an_acorn_disk_keeps_its_addresses)
{
    test_write_text("a.6502", "ORG &1900 : EQUB 1 : .go JMP go\n"
                              "SAVE \"B.GAME\", &1900, P%, &FF0000 + go, &FF1900\n"
                              "SAVE \"TABLE\", &1900, P%, &FFFFFF, &FFFFFF\n");
    TWIN8(0, "build", "a.6502", "--boot", "B.GAME");

    TWIN8(0, "disasm", "a.ssd", "-o", "b.6502");
    TWIN8(0, "build", "b.6502");
    TWIN8(0, "disk", "get", "a.ssd", "B.GAME", "-o", "one");
    TWIN8(0, "disk", "get", "b.ssd", "B.GAME", "-o", "two");

    ASSERT_HAS(test_read("b.6502").text, "JMP start");
    ck_assert_str_eq(test_read_hex("two"), "014c0119");
    ck_assert_str_eq(test_read("two.inf").text, test_read("one.inf").text);
    ASSERT_HAS(TWIN8(0, "disasm", "one", "--machine", "bbc").out, "JMP start");
    ASSERT_HAS(TWIN8(0, "disasm", "a.ssd", "table").out, "ORG &0000");
}
END_TEST

START_TEST(a_sam_file_is_entered_in_the_page_that_its_entry_names)
{
    test_write_text("a.z80s", " org &8000\n dump 3,0\n db 1\n dump 8,5\n org &8005\n autoexec\n"
                              "go: jp go\n");
    TWIN8(0, "build", "a.z80s");

    TWIN8(0, "disasm", "a.dsk", "-o", "b.z80s");
    TWIN8(0, "build", "b.z80s");

    ASSERT_HAS(test_read("b.z80s").text, "AUTOEXEC\n        JP start ");
    ASSERT_HAS(TWIN8(0, "run", "b.dsk", "--until", "0x8005:3").err, "8005");
}
END_TEST

START_TEST(a_sam_program_that_pages_itself_low_is_shown_there)
{
    TWIN8(0, "build", test_source_path("examples/spin/spin.z80s"), "-o", "a.dsk");

    const char *source = TWIN8(0, "disasm", "a.dsk").out;

    ASSERT_HAS(source, "ORG &0000\n        DUMP 1,&0000\n");
    ASSERT_HAS(source, "sub_0038:\n        PUSH AF");
}
END_TEST

START_TEST(bad_usage_is_exit_2)
{
    test_write_text("in.bin", "four");

    ASSERT_HAS(TWIN8(2, "disasm", "in.bin").err, "--machine");
    ASSERT_HAS(TWIN8(2, "disasm", "in.bin", "--machine", "bbc").err, "--org");
    ASSERT_HAS(TWIN8(2, "disasm", "in.bin", "--org", "65536").err, "--org takes");
    ASSERT_HAS(TWIN8(2, "disasm", "a.ssd", "--machine", "sam").err, "not a disk for");
}
END_TEST

START_TEST(a_request_that_does_not_suit_the_file_is_exit_1)
{
    test_write_text("in.bin", "four");
    test_write_text("a.6502", "ORG &1900 : RTS : SAVE \"A\", &1900, P% : SAVE \"B\", &1900, P%\n");
    TWIN8(0, "build", "a.6502");

    ASSERT_HAS(TWIN8(1, "disasm", "in.bin", "--machine", "bbc", "--org", "0xFFFD").err,
               "does not fit");
    ASSERT_HAS(TWIN8(1, "disasm", "a.ssd", "A", "--entry", "0x1901").err, "&1901 is outside");
    ASSERT_HAS(TWIN8(1, "disasm", "a.ssd").err, "$.A");
    ASSERT_HAS(TWIN8(1, "disasm", "a.ssd", "C").err, "no file 'C'");
    ASSERT_HAS(TWIN8(1, "disasm", "a.ssd", "A", "-o", "a.ssd").err, "also an input");
}
END_TEST

START_TEST(an_empty_file_is_refused)
{
    test_write_text("NONE", "");
    TWIN8(0, "disk", "new", "a.ssd");
    TWIN8(0, "disk", "put", "a.ssd", "NONE");

    ASSERT_HAS(TWIN8(1, "disasm", "NONE", "--machine", "sam").err, "'NONE' is empty");
    ASSERT_HAS(TWIN8(1, "disasm", "a.ssd").err, "'$.NONE' is empty");
}
END_TEST

START_TEST(a_sidecar_is_read_and_never_written_over)
{
    test_write_text("in.bin", "\x60");
    test_write_text("in.bin.INF", "GAME 1900 1900\n");

    ASSERT_HAS(TWIN8(0, "disasm", "in.bin", "--machine", "bbc").out, "ORG &1900");
    ASSERT_HAS(TWIN8(1, "disasm", "in.bin", "--machine", "bbc", "-o", "in.bin.INF").err,
               "also an input");
}
END_TEST

const char *suite_add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, any_file_assembles_back_to_the_same_bytes, 0, SEED_COUNT);
    tcase_add_loop_test(tests, every_z80_opcode_assembles_back, 0, COUNT_OF(z80_pages));
    tcase_add_test(tests, an_acorn_program_gets_labels_names_and_strings);
    tcase_add_test(tests, a_handler_put_in_a_vector_is_followed);
    tcase_add_test(tests, forms_that_the_assembler_would_not_choose_are_spelled_out);
    tcase_add_test(tests, a_label_just_past_zero_page_does_not_shrink_its_user);
    tcase_add_test(tests, a_jump_into_an_instruction_shows_both);
    tcase_add_test(tests, the_machine_decides_the_instruction_set);
    tcase_add_test(tests, what_follows_a_call_may_be_its_argument);
    tcase_add_test(tests, code_that_nothing_reaches_is_guessed_unless_that_is_refused);
    tcase_add_test(tests, a_sideways_rom_is_entered_through_its_header);
    tcase_add_test(tests, all_of_memory_assembles_back);
    tcase_add_test(tests, a_file_on_an_acorn_disk_keeps_its_addresses);
    tcase_add_test(tests, a_sam_file_is_entered_in_the_page_that_its_entry_names);
    tcase_add_test(tests, a_sam_program_that_pages_itself_low_is_shown_there);
    tcase_add_test(tests, an_empty_file_is_refused);
    tcase_add_test(tests, a_sidecar_is_read_and_never_written_over);
    tcase_add_test(tests, bad_usage_is_exit_2);
    tcase_add_test(tests, a_request_that_does_not_suit_the_file_is_exit_1);
    tcase_add_loop_test(tests, noise_is_not_guessed_to_be_code, 0, 2);
    return "disasm";
}
