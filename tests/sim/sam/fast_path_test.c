/*
 * The SAM's fast path and its skipping of idle loops, on seeded random programs. Each is run beside
 * a machine with a step observer, which takes neither short cut, and the two must never differ.
 */
#include "disk/mgt.h"
#include "sim/sam/cpu.h"
#include "sim/sam/sam.h"
#include "tests/support/random.h"
#include "tests/support/support.h"

enum { ORIGIN = 0x8000, FLAG = 0x9000, ROUTINES = 0x9100, STACK = 0xA000, HANDLER = 0x38 };
enum { STATUS = 249, LINE = 249, LMPR, HMPR, VMPR, MIDI, BORDER, KEYBOARD = BORDER };
enum { SEEDS = 40, BOOT_FRAMES = 50 };

#define FOR_EVER UINT64_MAX
#define WORD(value) (uint8_t)(value), (uint8_t)((value) >> 8)
#define OUT(port, value) 0x3E, (uint8_t)(value), 0xD3, (port)
#define IN(port, high) 0x3E, (high), 0xDB, (port)
#define PUT(pair, ...)                                                                             \
    put(pair, (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}))

/* A machine, and a hash of all that its observer has been told. */
struct side {
    struct machine *machine;
    uint64_t heard;
};

struct pair {
    struct disk_image disk;
    struct diagnostics diagnostics;
    struct side fast;
    struct side stepped;
    uint32_t seed;
    uint16_t address; /* where PUT writes next */
    uint8_t breakpoints[ADDRESS_COUNT];
};

static void hear(struct side *side, uint64_t value)
{
    side->heard = side->heard * 1099511628211U + value;
}

static void hear_write(void *context, const struct machine_write *write)
{
    hear(context, write->cycle);
    hear(context, (uint64_t)write->pc << 24 | write->address << 8 | write->value);
}

static void hear_frame(void *context, const struct machine_frame *frame)
{
    for (int i = 0; i < frame->width * frame->height; i++) {
        hear(context, frame->pixels[i]);
    }
}

static void ignore_step(void *context, const struct machine_step *step)
{
    (void)context;
    (void)step;
}

static struct machine *boot(struct pair *pair)
{
    struct machine_config config = {.target = TARGET_SAM, .disk = &pair->disk};
    struct machine *machine = sam_create(&config, &pair->diagnostics);
    ck_assert_int_eq(machine->ops->run(machine, FOR_EVER, BOOT_FRAMES), STOP_ENTRY);
    machine->breakpoints = pair->breakpoints;
    return machine;
}

static struct pair *open_pair(int seed)
{
    struct pair *pair = test_alloc(sizeof *pair);
    pair->seed = seed;
    disk_image_create(&pair->disk, DISK_MGT);
    struct mgt_file file = {.type = MGT_CODE,
                            .start = SAM_PAGE_SIZE,
                            .length = 1,
                            .has_entry = true,
                            .entry = SAM_PAGE_SIZE};
    ck_assert(mgt_set_name(&file, "AUTOtest"));
    ck_assert_int_eq(mgt_add_file(&pair->disk, &file, (const uint8_t[]){0}), DISK_OK);
    pair->fast.machine = boot(pair);
    pair->stepped.machine = boot(pair);
    return pair;
}

static void close_pair(struct pair *pair)
{
    pair->fast.machine->ops->destroy(pair->fast.machine);
    pair->stepped.machine->ops->destroy(pair->stepped.machine);
    disk_image_free(&pair->disk);
}

/* Call once the fast machine holds the program. Some seeds draw, and some watch. */
static void start_both(struct pair *pair, int seed)
{
    struct machine_observer observer = {
        .context = &pair->fast,
        .frame = seed % 4 == 1 ? hear_frame : NULL,
        .write = seed % 8 == 2 ? hear_write : NULL,
        .device = seed % 8 == 3 ? hear_write : NULL,
    };
    pair->fast.machine->observer = observer;
    observer.context = &pair->stepped;
    observer.step = ignore_step;
    pair->stepped.machine->observer = observer;
    machine_copy(pair->stepped.machine, pair->fast.machine);
}

static enum machine_stop run_both(struct pair *pair, unsigned cycles)
{
    struct sam *fast = (struct sam *)pair->fast.machine;
    struct sam *stepped = (struct sam *)pair->stepped.machine;
    uint64_t until = fast->machine.cycle + cycles;
    enum machine_stop stop = fast->machine.ops->run(&fast->machine, until, FOR_EVER);
    ck_assert_int_eq(stop, stepped->machine.ops->run(&stepped->machine, until, FOR_EVER));
    ck_assert_uint_eq(fast->machine.cycle, stepped->machine.cycle);
    ck_assert_mem_eq(&fast->state.cpu, &stepped->state.cpu, offsetof(struct z80, is_halted) + 1);
    ck_assert_uint_eq(fast->state.last_pc, stepped->state.last_pc);
    ck_assert_uint_eq(pair->fast.heard, pair->stepped.heard);
    return stop;
}

static void assert_same_ram(const struct pair *pair)
{
    const struct sam *fast = (struct sam *)pair->fast.machine;
    const struct sam *stepped = (struct sam *)pair->stepped.machine;
    ck_assert(memcmp(fast->memory.ram, stepped->memory.ram, sizeof fast->memory.ram) == 0);
}

static void put(struct pair *pair, const uint8_t *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        machine_poke(pair->fast.machine, pair->address++, bytes[i]);
    }
}

/* Random bytes soon halt or reset. Both machines are then sent somewhere new, in a new setting. */
static void scatter(struct pair *pair)
{
    uint16_t pc = random_below(&pair->seed, ADDRESS_COUNT);
    uint8_t lmpr = random_below(&pair->seed, 256) | (random_below(&pair->seed, 4) ? LMPR_RAM_0 : 0);
    uint8_t hmpr =
        random_below(&pair->seed, 256) & (random_below(&pair->seed, 4) ? ~HMPR_EXTERNAL : 0xFF);
    uint8_t vmpr = random_below(&pair->seed, 4) << SAM_VMPR_MODE_SHIFT | (lmpr & SAM_PAGE_MASK);
    /* Often just before the end of a section. */
    pc |= random_below(&pair->seed, 3) ? 0 : SAM_PAGE_SIZE - 16;
    struct machine *machines[] = {pair->fast.machine, pair->stepped.machine};
    for (size_t i = 0; i < COUNT_OF(machines); i++) {
        struct sam *sam = (struct sam *)machines[i];
        sam->state.has_ended = false;
        sam_divert(machines[i], pc);
        sam_set_lmpr(sam, lmpr);
        sam_set_hmpr(sam, hmpr);
        sam_set_vmpr(sam, vmpr);
    }
}

START_TEST(random_code_runs_as_it_does_step_by_step)
{
    static const uint8_t prefixes[] = {0xCB, 0xDD, 0xED, 0xFD};
    struct pair *pair = open_pair(_i);
    struct sam *sam = (struct sam *)pair->fast.machine;
    /* With a "real" ROM, random bytes there are only instructions, and never the stand-in's traps.
     */
    sam->has_real_rom = true;
    ((struct sam *)pair->stepped.machine)->has_real_rom = true;
    sam_dirty_ram(sam, 0, sizeof sam->memory.ram);
    for (size_t i = 0; i < sizeof sam->memory.whole; i++) {
        unsigned byte = random_below(&pair->seed, 256 + 32);
        sam->memory.whole[i] = byte < 256 ? byte : prefixes[byte % COUNT_OF(prefixes)];
    }
    ((struct sam *)pair->stepped.machine)->memory = sam->memory;
    for (int i = 0; i < 100; i++) {
        pair->breakpoints[random_below(&pair->seed, ADDRESS_COUNT)] =
            1 + random_below(&pair->seed, UINT8_MAX);
    }
    start_both(pair, _i);

    for (int i = 0; i < 600; i++) {
        scatter(pair);
        run_both(pair, 1 + random_below(&pair->seed, 2000));
    }

    ck_assert_uint_gt(sam->machine.cycle, 2 * SAM_FRAME_TIME);
    assert_same_ram(pair);
    close_pair(pair);
}
END_TEST

/* Part of a waiting loop. Most change nothing once they have been run; the last few only seem so.
 */
static void put_piece(struct pair *pair)
{
    switch (random_below(&pair->seed, 18)) {
    case 0: /* LD A,(FLAG); AND A */
        PUT(pair, 0x3A, WORD(FLAG), 0xA7);
        break;
    case 1: /* IN A,(STATUS); AND D; LD D,A, which keeps any interrupt that it sees */
        PUT(pair, IN(STATUS, 0), 0xA2, 0x57);
        break;
    case 2: /* LD E,A */
        PUT(pair, IN(KEYBOARD, 0x7F), 0x5F);
        break;
    case 3: /* two calls, which take turns at the same bytes of the stack */
        PUT(pair, 0xCD, WORD(ROUTINES), 0xCD, WORD(ROUTINES));
        break;
    case 4: /* LD A,(ROM 1 or RAM); BIT 0,(IX+0) */
        PUT(pair, 0x3A, WORD(0xF000), 0xDD, 0xCB, 0, 0x46);
        break;
    case 5: /* INC HL; DEC HL; NOP */
        PUT(pair, 0x23, 0x2B, 0x00);
        break;
    case 6: /* LD B,3; DJNZ $ */
        PUT(pair, 0x06, 3, 0x10, 0xFE);
        break;
    case 7: /* INC (IX+0); DEC (IX+0), on the screen */
        PUT(pair, 0xDD, 0x34, 0, 0xDD, 0x35, 0);
        break;
    case 8: /* EXX; EX AF,AF' */
        PUT(pair, 0xD9, 0x08);
        break;
    case 9:
        PUT(pair, IN(HMPR, 0));
        break;
    case 10: /* INC (IX+1); XOR A */
        PUT(pair, 0xDD, 0x34, 1, 0xAF);
        break;
    case 11: /* LD A,R; AND &7F; JR NZ,$+3; INC C; XOR A */
        PUT(pair, 0xED, 0x5F, 0xE6, 0x7F, 0x20, 1, 0x0C, 0xAF);
        break;
    case 12: /* XOR A; LD R,A */
        PUT(pair, 0xAF, 0xED, 0x4F);
        break;
    case 13: /* HPEN; CP 100; JR NZ,$+3; INC C; XOR A */
        PUT(pair, IN(248, 1), 0xFE, 100, 0x20, 1, 0x0C, 0xAF);
        break;
    case 14: /* the mouse, which each read moves on; AND E; LD E,A */
        PUT(pair, IN(KEYBOARD, 0xFF), 0xA3, 0x5F);
        break;
    case 15:
        PUT(pair, OUT(BORDER, 1), OUT(BORDER, 2));
        break;
    case 16: /* EXX; INC BC; EXX */
        PUT(pair, 0xD9, 0x03, 0xD9);
        break;
    default: /* INC IY */
        PUT(pair, 0xFD, 0x23);
    }
}

static void put_waiting_program(struct pair *pair)
{
    enum { LOW_PAGE = 4, CODE_PAGE = 1, ROM_1 = LMPR_ROM_1 };
    struct sam *sam = (struct sam *)pair->fast.machine;
    sam_set_lmpr(sam, LMPR_RAM_0 | LOW_PAGE | random_below(&pair->seed, 2) * ROM_1);
    pair->address = HANDLER;
    /* PUSH AF; LD A,(FLAG); INC A; LD (FLAG),A; POP AF; EI; RET */
    PUT(pair, 0xF5, 0x3A, WORD(FLAG), 0x3C, 0x32, WORD(FLAG), 0xF1, 0xFB, 0xC9);
    pair->address = ROUTINES;
    PUT(pair, 0xC9);
    pair->address = ORIGIN;
    /* LD SP,STACK; LD IX,screen; LD DE,&FFFF */
    PUT(pair, 0x31, WORD(STACK), 0xDD, 0x21, WORD(0x1000), 0x11, WORD(0xFFFF));
    PUT(pair, OUT(VMPR, random_below(&pair->seed, 4) << SAM_VMPR_MODE_SHIFT | LOW_PAGE));
    PUT(pair, OUT(BORDER, random_below(&pair->seed, 4) ? 0 : SAM_BORDER_SCREEN_OFF));
    PUT(pair, OUT(LINE, random_below(&pair->seed, 256)),
        random_below(&pair->seed, 2) ? 0xF3 : 0xFB);
    uint16_t loop = pair->address;
    for (unsigned pieces = random_below(&pair->seed, 4); pieces > 0; pieces--) {
        put_piece(pair);
    }
    pair->breakpoints[pair->address] = random_below(&pair->seed, 16) ? 0 : OUTCOME_ANY;
    PUT(pair, 0xC3, WORD(loop));
}

START_TEST(a_waiting_loop_runs_as_it_does_step_by_step)
{
    struct pair *pair = open_pair(_i);
    put_waiting_program(pair);
    start_both(pair, _i);

    for (int i = 0; i < 6; i++) {
        run_both(pair, 1 + random_below(&pair->seed, SAM_FRAME_TIME));
        int key = sam_keyboard_find("SPACE");
        pair->fast.machine->ops->set_key(pair->fast.machine, key, i % 2);
        pair->stepped.machine->ops->set_key(pair->stepped.machine, key, i % 2);
    }

    assert_same_ram(pair);
    close_pair(pair);
}
END_TEST

START_TEST(a_loop_that_polls_for_the_frame_is_skipped_to_the_deadline)
{
    struct pair *pair = open_pair(0);
    struct sam *sam = (struct sam *)pair->fast.machine;
    pair->address = ORIGIN;
    /* DI; then BIT 3,A; JR NZ,back */
    PUT(pair, 0xF3, IN(STATUS, 0), 0xCB, 0x5F, 0x20, 0xF8);
    sam->machine.ops->run(&sam->machine, sam->machine.cycle + 1000, FOR_EVER);
    sam->deadline = SAM_FRAME_TIME;

    ck_assert(sam_skip_idle_loop(sam));

    ck_assert_uint_gt(sam->state.time, SAM_FRAME_TIME - 64);
    close_pair(pair);
}
END_TEST

const char *suite_add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, random_code_runs_as_it_does_step_by_step, 0, SEEDS);
    tcase_add_loop_test(tests, a_waiting_loop_runs_as_it_does_step_by_step, 0, 5 * SEEDS);
    tcase_add_test(tests, a_loop_that_polls_for_the_frame_is_skipped_to_the_deadline);
    return "sam fast path";
}
