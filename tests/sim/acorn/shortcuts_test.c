/*
 * The Acorn machines' shortcuts change no cycle, byte, pixel or sound. The reference is a run that
 * takes none: it steps every instruction, reports every write and draws every frame.
 */
#include "disk/image.h"
#include "sim/machine.h"
#include "tests/support/random.h"
#include "tests/support/support.h"

#include <inttypes.h>
#include <zlib.h>

static const char *const machine_names[] = {"bbc", "master", "electron"};

enum { SEED_COUNT = 24, FRAME_COUNT = 12, LOOP_COUNT = 3 };

struct final_state {
    uint64_t cycle;
    uint64_t stand_in_cycles;
    uint64_t wait_cycles;
    uLong memory_sum;
    uLong picture_sum; /* of the last frame */
    uLong film_sum;    /* of all that were drawn */
    uint64_t sound_sum;
    uint64_t steps;
};

static void sum_picture(void *context, const struct machine_frame *frame)
{
    struct final_state *state = context;
    state->picture_sum = crc32(0, frame->pixels, frame->width * frame->height);
    state->film_sum = state->film_sum * 31 + state->picture_sum;
}

static void sum_sound(void *context, const struct sound_write *write)
{
    ((struct final_state *)context)->sound_sum += write->cycle + write->value;
}

static void count_step(void *context, const struct machine_step *step)
{
    ((struct final_state *)context)->steps += step->cycle > 0;
}

static void ignore_write(void *context, const struct machine_write *write)
{
    (void)context;
    (void)write;
}

enum way {
    WITH_NO_SHORTCUT,
    PLAINLY,
    DRAWING,
    IN_SLICES,
    WITH_STEPS,
    IGNORING_WAITS,
    WITH_WRITES,
    THROUGH_COPIES,
    WAY_COUNT
};

static struct machine_observer observer_for(enum way way, bool is_near_end,
                                            struct final_state *state)
{
    bool wants_all = way == WITH_NO_SHORTCUT;
    return (struct machine_observer){
        .context = state,
        .frame = wants_all || way == DRAWING || is_near_end ? sum_picture : NULL,
        .step = wants_all || way == WITH_STEPS || way == IGNORING_WAITS ? count_step : NULL,
        .write = wants_all || way == WITH_WRITES ? ignore_write : NULL,
        .sound = {.context = state, .write = sum_sound},
        .ignores_polling = way == IGNORING_WAITS,
    };
}

static void note_end(struct final_state *state, const struct machine *machine)
{
    state->cycle = machine->cycle;
    state->stand_in_cycles = machine->stand_in_cycles;
    state->wait_cycles = machine->wait_cycles;
    state->memory_sum = crc32(0, machine->ops->ram(machine), 0x8000);
}

static struct final_state run_one_way(const struct machine_config *config, enum way way)
{
    struct diagnostics diagnostics = {0};
    struct machine *machine = machine_create(config, &diagnostics);
    struct machine *spare = machine_create(config, &diagnostics);
    struct final_state state = {0};
    ck_assert_int_eq(machine->ops->run(machine, UINT64_MAX, UINT64_MAX), STOP_ENTRY);
    machine->ops->run(machine, UINT64_MAX, machine->frame + 1);

    for (uint64_t end = machine->frame + FRAME_COUNT; machine->frame < end;) {
        bool is_near_end =
            machine->frame >= end - 2; /* the last is then drawn from its very start */
        if (way == THROUGH_COPIES && !is_near_end) {
            struct machine *original = machine;
            machine = spare;
            spare = original;
            machine_copy(machine, original);
        }
        machine->observer = observer_for(way, is_near_end, &state);
        bool is_sliced = way == IN_SLICES || way == THROUGH_COPIES;
        uint64_t slice = way == IN_SLICES ? 37 : 9973;
        if (machine->ops->run(machine, is_sliced ? machine->cycle + slice : UINT64_MAX,
                              machine->frame + 1) == STOP_FAULT) {
            ck_abort_msg("the program faulted");
        }
    }
    note_end(&state, machine);
    machine->ops->destroy(machine);
    spare->ops->destroy(spare);
    return state;
}

static const char *describe(enum way way, const struct final_state *state)
{
    return test_printf("way %d: cycles %" PRIu64 " %" PRIu64 " %" PRIu64
                       ", memory %lx, picture %lx, sound %" PRIx64,
                       way, state->cycle, state->stand_in_cycles, state->wait_cycles,
                       state->memory_sum, state->picture_sum, state->sound_sum);
}

/* Returns the share of the steps that a run which ignores waits still saw. */
static double compare_ways(const char *name, const char *code)
{
    test_write_text("a.6502",
                    test_printf("ORG &2000\n.start\n%s\n.end\nSAVE \"A\", start, end\n", code));
    TWIN8(0, "build", "a.6502", "--machine", name, "-o", "a.ssd");
    struct test_file file = test_read("a.ssd");
    struct disk_image disk = {0};
    ck_assert(disk_image_decode(&disk, "a.ssd", file.bytes, file.length, &(struct diagnostics){0}));
    struct machine_config config = {target_from_name(name), &disk, .disk_name = "a.ssd"};

    struct final_state states[WAY_COUNT];
    for (enum way way = 0; way < WAY_COUNT; way++) {
        states[way] = run_one_way(&config, way);
        ck_assert_str_eq(describe(way, &states[way]), describe(way, &states[WITH_NO_SHORTCUT]));
    }
    ck_assert_uint_ne(states[WITH_NO_SHORTCUT].picture_sum, 0);
    ck_assert_uint_eq(states[DRAWING].film_sum, states[WITH_NO_SHORTCUT].film_sum);
    ck_assert_uint_eq(states[WITH_STEPS].steps, states[WITH_NO_SHORTCUT].steps);
    disk_image_free(&disk);
    return (double)states[IGNORING_WAITS].steps / (double)states[WITH_STEPS].steps;
}

/* Polls, takes interrupts, calls the OS, changes the palette and writes under the beam. */
static const char busy_program[] =
    "CLI : LDA #22 : JSR &FFEE : LDA #2 : JSR &FFEE\n"
    ".again INC &70 : LDA &70 : AND #&3F : ORA #&40 : JSR &FFEE\n"
    "STA &FE6A : LDA &70 : AND #&3C : STA &FE6B : LDA &FE6A : EOR &74 : STA &74\n"
    "LDA &70 : STA &FE21 : STA &FE08 : STA &FE64 : LDA #1 : STA &FE65 : LDA #&40\n"
    ".poll BIT &FE6D : BEQ poll\n"
    "LDA &FE64 : TAX : EOR &71 : STA &71\n"
    "INC &FE68 : LDY #8 : ADC &FE60, Y : STA &FE5F, Y : EOR &FDFF, Y : STA &72\n"
    "LDA #&60 : STA &FF : LDA #&FE : STA &00 : LDA (&FF), Y : EOR &73 : STA &73\n"
    ".scribble STA &4000, X : STA &6000, X : DEX : BNE scribble : JMP again";

START_TEST(a_busy_program_runs_alike_in_every_way)
{
    compare_ways(machine_names[_i], busy_program);
}
END_TEST

START_TEST(most_turns_of_a_wait_are_skipped)
{
    static const char *const waits[] = {
        ".wait JMP wait",
        "SEI\n.again LDA #2 : STA &FE4D\n.wait BIT &FE4D : BEQ wait : JMP again",
    };
    ck_assert_double_lt(compare_ways("bbc", waits[_i]), 0.25);
}
END_TEST

/* Each may stand in a loop that waits. Some leave no trace, and others only seem to. */
static const char *const loop_parts[] = {
    "NOP",
    "BIT &80",
    "JSR pause",
    "JSR pause : JSR &8000",
    "INC &81 : DEC &81",
    "INC &82",
    "INC &0A00",
    "INC &FE63",
    "LDA &0A02 : STA &0A03 : LDA &0A01 : STA &0A02 : LDA ticks : STA &0A01",
    "LDA #&FF : STA &5000 : STA &6000 : NOP : LDA #0 : STA &5000 : STA &6000",
    "LDA #5 : STA &F4 : STA &FE30 : STA &9000 : LDA #4 : STA &F4 : STA &FE30",
    "LDA #5 : STA &FE34 : NOP : LDA #4 : STA &FE34", /* ACCCON, or ROMSEL on the Model B */
    "LDA #3 : STA &FE40 : LDA #&42 : STA &FE4F : LDA &FE4F : LDA #11 : STA &FE40",
    "LDA #0 : STA &FE40 : JSR pause : LDA #8 : STA &FE40",
    "LDA #4 : STA &FE40 : NOP : LDA #12 : STA &FE40",
    "LDA #&00 : STA &FE21 : LDA #&07 : STA &FE21",
    "LDA &FE69 : AND #4 : BEQ P% + 3 : NOP",
    "LDA &FE60 : BPL P% + 3 : NOP",
    "LDA &FE6D : AND #&20 : BEQ P% + 3 : NOP",
    "LDA #&20 : STA &FE6D",
    "LDA #&A0 : STA &FE6E : LDA #&20 : STA &FE6E",
    "LDA &FEC0 : BMI P% + 3 : NOP",
    "LDX #&FF : LDY #&FF : LDA #129 : JSR &FFF4",
    "SEI : NOP : CLI",
};

/* The start of a loop, and its end. */
static const char *const waits[][2] = {
    {"LDA ticks : STA &70", "LDA ticks : CMP &70 : BEQ wait"},
    {"LDA #20 : STA &FE69", "LDA &FE6D : AND #&20 : ORA ticks : AND #&22 : BEQ wait"},
    {"SEI : LDA #2 : STA &FE4D", "LDA &FE4D : AND #2 : BEQ wait : CLI"},
};

/* The user VIA's T1 counts ticks. Bank 4 has a routine, and the screen wraps. */
static const char waiting_start[] =
    "ticks = &71\n"
    "LDA #22 : JSR &FFEE : LDA #2 : JSR &FFEE : SEI\n"
    "LDA #4 : STA &FE30 : STA &F4 : LDA #&60 : STA &8000\n"
    "LDA #12 : STA &FE00 : STA &FE01 : LDA #&7F : STA &FE43\n"
    "LDA #LO(tick) : STA &206 : LDA #HI(tick) : STA &207\n"
    "LDA #ACR : STA &FE6B : LDA #&C0 : STA &FE6E : STA &FE64 : LDA #PERIOD : STA &FE65\n"
    "CLI : JMP again\n"
    ".tick INC ticks : LDA &FE64 : ADC &72 : STA &72 : LDA #&60 : STA &FE6D : LDA &FC : RTI\n"
    ".pause PHA : LDX #12 : DEX : BNE P% - 1 : PLA : RTS\n"
    ".again\n";

/* Every part is in some loop alone, since a busy part would hide a fault in another. */
static const char *waiting_program(uint32_t seed)
{
    unsigned first_part = seed % COUNT_OF(loop_parts);
    unsigned acr = random_below(&seed, 2) ? 0x40 : 0xC0;
    const char *code =
        test_printf("ACR = %u : PERIOD = %u\n%s", acr, 20 + random_below(&seed, 80), waiting_start);
    for (unsigned loop = 0; loop < LOOP_COUNT; loop++) {
        const char *const *wait = waits[loop % COUNT_OF(waits)];
        const char *parts = loop_parts[first_part];
        for (unsigned i = loop == 0 ? 0 : random_below(&seed, 3); i > 0; i--) {
            const char *part = loop_parts[random_below(&seed, COUNT_OF(loop_parts))];
            parts = test_printf("%s\n%s", parts, part);
        }
        code = test_printf("%s{\nLDA #%u : STA &FE69 : STA &FEC0 : %s\n.wait %s\n%s\n"
                           "LDA &FE44 : EOR &FE63 : ADC &73 : STA &73\n}\n",
                           code, random_below(&seed, 16), wait[0], parts, wait[1]);
    }
    return test_printf("%sJMP again", code);
}

START_TEST(random_waits_run_alike_in_every_way)
{
    compare_ways(machine_names[_i / COUNT_OF(loop_parts) % 2], waiting_program(_i));
}
END_TEST

/* Port A is left with the last key that the stand-in tried. With no port B, any key seems down. */
START_TEST(a_scan_with_no_key_down_runs_alike_in_every_way)
{
    const char *set_up = _i / 2 ? "LDA #0 : STA &FE42" : "";
    compare_ways(machine_names[_i % 2],
                 test_printf("SEI : LDX #0 : %s\n"
                             ".again STX &70 : LDA #121 : JSR &FFF4 : TXA : LDX &70\n"
                             "STA &3100, X : LDA #&FF : STA &FE43 : LDA &FE4F : STA &3000, X\n"
                             "DEX : TXA : AND #&7F : TAX : JMP again",
                             set_up));
}
END_TEST

START_TEST(a_watch_sees_every_key_that_a_scan_tries)
{
    static const char *const options[] = {"--watch", "--watch-port"};
    test_write_text("a.6502", "ORG &2000\n.start SEI : LDA #122 : JSR &FFF4\n"
                              ".end JMP end : SAVE \"A\", start, P%\n");
    const char *lines = TWIN8(0, "run", "a.6502", "--until", "end", options[_i], "&FE4F").out;
    ASSERT_HAS(lines, " 79\n"); /* the cursor-right key, in the first column to be tried */
}
END_TEST

/*
 * The loop is known to be idle by its last call, in which it reads a byte that nothing has set.
 * That takes three more turns to reach the branch. A trace makes the machine run every turn.
 */
START_TEST(a_check_stops_a_wait_in_the_same_turn_as_when_it_is_traced)
{
    test_write_text("a.6502", "ORG &2000\n"
                              ".start SEI : LDA #0 : STA &70 : LDA #4 : STA &71\n"
                              ".again JSR sync : DEC &71 : BNE again\n"
                              "LDA #&30 : STA load + 2 : JSR sync\n"
                              "JMP P%\n"
                              ".sync LDA #2 : STA &FE4D : LDX #0 : LDY #0 : LDA #0 : CLC\n"
                              ".wait LDA &FE4D : AND #2 : BNE out : BCS out\n"
                              "CPY #1 : TXA : TAY\n"
                              ".load EQUB &AE : EQUW &70 \\ LDX, with a two-byte address\n"
                              "LDA #0 : BEQ wait\n"
                              ".out RTS\n"
                              "SAVE \"A\", start, P%\n");
    TWIN8(1, "run", "a.6502", "--check", "--report", "traced.json", "--trace", "trace.txt",
          "--frames", "9");
    ASSERT_HAS(TWIN8(1, "run", "a.6502", "--check", "--report", "plain.json").err,
               "this branch depends on &3070");
    ck_assert_int_eq(test_read_json_integer("plain.json", "cycles"),
                     test_read_json_integer("traced.json", "cycles"));
}
END_TEST

/* It reads the vsync flag, and the light pen's address, between writes to the CRTC and the ULA. */
static const char *rupturing_program(uint32_t seed)
{
    static const uint8_t limits[] = {130, 80, 100, 255, 40, 4, 40, 40, 4, 9, 128, 8, 16, 255};
    const char *code = "SEI\n.again\n";
    for (int i = 0; i < 40; i++) {
        unsigned reg = random_below(&seed, sizeof limits);
        unsigned value = random_below(&seed, limits[reg]);
        const char *other = i % 8 ? "" : "LDA &70 : AND #&1C : STA &FE20";
        const char *strobe = i % 5 ? "" : "LDA #&C4 : STA &FE4C : LDA #&E4 : STA &FE4C";
        code =
            test_printf("%sLDA #%u : STA &FE00 : LDA #%u : STA &FE01\n%s\n%s\n"
                        "LDY #%u : JSR pause\n",
                        code, reg, value, other, strobe, 1 + random_below(&seed, i % 4 ? 3 : 99));
    }
    return test_printf("%sJMP again\n"
                       ".pause LDA &FE4D : AND #2 : STA &FE4D : ADC &70 : ROL A : STA &70\n"
                       "DEY : BNE pause\n"
                       "LDA #17 : STA &FE00 : LDA &FE01 : ADC &71 : STA &71 : RTS",
                       code);
}

START_TEST(random_writes_to_the_crtc_run_alike_in_every_way)
{
    compare_ways("bbc", rupturing_program(_i));
}
END_TEST

const char *suite_add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_busy_program_runs_alike_in_every_way, 0, COUNT_OF(machine_names));
    tcase_add_loop_test(tests, most_turns_of_a_wait_are_skipped, 0, 2);
    tcase_add_loop_test(tests, random_waits_run_alike_in_every_way, 0, 2 * COUNT_OF(loop_parts));
    tcase_add_loop_test(tests, a_scan_with_no_key_down_runs_alike_in_every_way, 0, 4);
    tcase_add_loop_test(tests, a_watch_sees_every_key_that_a_scan_tries, 0, 2);
    tcase_add_test(tests, a_check_stops_a_wait_in_the_same_turn_as_when_it_is_traced);
    tcase_add_loop_test(tests, random_writes_to_the_crtc_run_alike_in_every_way, 0, SEED_COUNT);
    return "Acorn shortcuts";
}
