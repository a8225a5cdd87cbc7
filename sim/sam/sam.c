#include "sim/sam/sam.h"

#include "sim/sam/board.h"
#include "sim/sam/cpu.h"

#include <stdlib.h>
#include <string.h>

enum { NO_LINE_INTERRUPT = 0xFF, DRIVE_BYTE_TIME = 192 };

/* Just past the frame interrupt, and in step with the ASIC, as an instruction leaves the CPU. */
enum { ENTRY_TIME = SAM_INTERRUPT_TIME + 3 };

/* Flashing counts frames from power-on. SimCoupe takes this many to boot a one-sector file. */
enum { BOOT_FRAMES = 174 };

static void end_run(struct sam *sam, enum machine_stop ending)
{
    sam->state.has_ended = true;
    sam->state.ending = ending;
    sam->deadline = 0;
}

void sam_return(struct sam *sam)
{
    sam->machine.fault_pc = sam->state.last_pc;
    end_run(sam, STOP_RETURNED);
}

void sam_fault(struct sam *sam, uint16_t pc, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    machine_record_fault(&sam->machine, pc, format, arguments);
    va_end(arguments);
    end_run(sam, STOP_FAULT);
}

static void deliver_frame(struct sam *sam)
{
    sam_canvas_catch_up(&sam->canvas, SAM_FRAME_TIME);
    struct machine_frame frame = {
        .pixels = &sam->canvas.pixels[0][0],
        .width = SAM_CANVAS_WIDTH,
        .height = SAM_CANVAS_HEIGHT,
        .display = {SAM_CANVAS_SIDE_CELLS * SAM_CELL_PIXELS, SAM_CANVAS_END_LINES,
                    SAM_DISPLAY_CELLS * SAM_CELL_PIXELS, SAM_DISPLAY_LINES},
        .row_repeat = 2,
        .palette = sam->canvas.palette,
        .palette_size = SAM_COLOURS,
        .origin = {SAM_CANVAS_FIRST_LINE, SAM_CANVAS_LINE_START},
        .pixels_per_cycle = SAM_CELL_PIXELS / SAM_CELL_TIME,
    };
    sam->machine.observer.frame(sam->machine.observer.context, &frame);
}

/* A frame is drawn if someone wants it, and the beam has not yet reached the canvas. */
static void choose_drawing(struct sam *sam)
{
    if (!sam->machine.observer.frame) {
        sam->is_drawing = false;
    } else if (sam->state.time < SAM_CANVAS_START) {
        sam->is_drawing = true;
        sam_canvas_begin_frame(&sam->canvas);
    }
    sam_map_memory(sam);
}

static void begin_frame(struct sam *sam, uint32_t time)
{
    sam->state.frame_start += SAM_FRAME_TIME;
    sam->state.time = time;
    sam->machine.frame++;
    sam->state.video.frames++;
    choose_drawing(sam);
    if (!sam->state.has_used_disk) {
        sam_press_boot_key(sam);
    }
}

static void publish(struct sam *sam)
{
    sam->machine.cycle = sam_cycle(sam);
    sam->machine.pc = sam->state.cpu.pc;
}

/*
 * On a real SAM the time of entry depends on the drive. Under the stand-in it is fixed, so that a
 * program's timings and flashing do not change with its length or with how it was loaded.
 */
static void enter(struct sam *sam)
{
    struct sam_state *state = &sam->state;
    uint16_t sp = z80_pair(&state->cpu, Z80_SP);
    state->return_pc = sam->boot.program == SAM_PROGRAM_CODE ? sam_peek_word(sam, sp) : 0;
    state->return_sp = sp + 2;
    sam->machine.has_entered = true;
    if (sam->has_real_rom) {
        sam_real_rom_enter(sam);
    } else {
        begin_frame(sam, ENTRY_TIME);
        state->video.frames = BOOT_FRAMES;
    }
}

static bool is_at_entry(struct sam *sam)
{
    const struct sam_boot *boot = &sam->boot;
    uint16_t pc = sam->state.cpu.pc;
    if (pc != boot->entry.pc || sam_physical(sam, pc) != boot->entry_physical) {
        return false;
    }
    bool is_real_basic = sam->has_real_rom && boot->program == SAM_PROGRAM_BASIC;
    return !is_real_basic || sam_real_rom_is_in_program(sam);
}

static void arrive_in_rom(struct sam *sam)
{
    struct sam_state *state = &sam->state;
    uint16_t pc = state->cpu.pc;
    bool is_back = pc == state->return_pc && z80_pair(&state->cpu, Z80_SP) == state->return_sp;
    if (sam->machine.has_entered && (is_back || pc == 0)) {
        sam_return(sam);
    } else if (!sam->has_real_rom) {
        sam_rom_enter(sam);
    }
}

/* Looks at the instruction that is next, and says whether to stop before it. */
static bool stops_here(struct sam *sam, enum machine_stop *stop)
{
    struct sam_state *state = &sam->state;
    const uint8_t *breakpoints = sam->machine.breakpoints;
    uint16_t pc = state->cpu.pc;
    int32_t offset = sam_physical(sam, pc);
    if (state->is_in_rom != (offset < 0)) {
        state->is_in_rom = offset < 0;
        sam_map_memory(sam);
        if (state->is_in_rom) {
            arrive_in_rom(sam);
        }
    }
    if (!sam->machine.has_entered && is_at_entry(sam)) {
        enter(sam);
        *stop = STOP_ENTRY;
        return true;
    }
    if (state->is_in_rom) {
        if (sam->has_real_rom && sam->machine.has_entered) {
            sam_real_rom_watch(sam);
        }
        *stop = state->ending;
        return state->has_ended;
    }
    if (!sam->machine.has_entered || !breakpoints || !breakpoints[pc] ||
        state->breakpoint_cycle == sam_cycle(sam) || !sam_stop_applies(sam, pc)) {
        return false;
    }
    state->breakpoint_cycle = sam_cycle(sam);
    *stop = STOP_BREAKPOINT;
    return true;
}

/* Runs instructions for as long as nothing can happen between them. */
static void run_timeslice(struct sam *sam, uint64_t until_cycle)
{
    struct sam_state *state = &sam->state;
    uint32_t start = state->time;
    uint32_t end = sam_next_interrupt(sam);
    if (state->cpu.iff1 && sam_active_interrupts(sam)) {
        end = start + 1;
    } else if (until_cycle - state->frame_start < end) {
        end = until_cycle - state->frame_start;
    }
    sam->trap = SAM_NO_TRAP;
    sam_cpu_run(sam, end);
    if (sam->trap != SAM_NO_TRAP) {
        sam_rom_trap(sam, sam->trap, end);
    }
    if (state->is_in_rom && !sam->has_real_rom) {
        sam->machine.stand_in_cycles += state->time - start;
    }
    if (state->cpu.is_halted && !state->cpu.iff1) {
        sam_fault(sam, state->last_pc, "HALT with interrupts off: nothing can wake the Z80");
    }
}

static enum machine_stop run_until(struct sam *sam, uint64_t until_cycle, uint64_t until_frame)
{
    struct sam_state *state = &sam->state;
    for (;;) {
        if (state->time >= SAM_FRAME_TIME) {
            if (sam->is_drawing) {
                deliver_frame(sam);
            }
            begin_frame(sam, state->time - SAM_FRAME_TIME);
        }
        if (state->has_ended) {
            return state->ending;
        }
        if (sam->is_stop_requested) {
            return STOP_REQUESTED;
        }
        if (sam->machine.frame >= until_frame) {
            return STOP_FRAME;
        }
        if (sam_cycle(sam) >= until_cycle) {
            return STOP_TIME;
        }
        enum machine_stop stop;
        if (z80_accepts_interrupt(&state->cpu) && sam_active_interrupts(sam)) {
            sam_cpu_interrupt(sam);
        } else if (!state->cpu.is_halted && stops_here(sam, &stop)) {
            return stop;
        } else {
            run_timeslice(sam, until_cycle);
        }
    }
}

static enum machine_stop run(struct machine *machine, uint64_t until_cycle, uint64_t until_frame)
{
    struct sam *sam = (struct sam *)machine;
    sam_real_rom_set_stops(sam);
    choose_drawing(sam);
    enum machine_stop stop = run_until(sam, until_cycle, until_frame);
    sam->is_stop_requested = false;
    publish(sam);
    return stop;
}

static void skip_frame(struct machine *machine)
{
    struct sam *sam = (struct sam *)machine;
    machine->has_entered = true;
    begin_frame(sam, 0);
    publish(sam);
}

static void jump(struct machine *machine, uint16_t address)
{
    sam_divert(machine, address);
    ((struct sam *)machine)->state.has_ended = false;
}

static void destroy(struct machine *machine)
{
    struct sam *sam = (struct sam *)machine;
    wd1772_free(&sam->drive);
    wd1772_free(&sam->second_drive);
    free(sam);
}

static void visit_state(void *machine, struct state_visitor *visitor)
{
    struct sam *sam = machine;
    uint64_t old_dirty_ram = sam->state.dirty_ram;
    machine_visit_head(machine, visitor);
    STATE_VISIT(visitor, sam->state);
    wd1772_visit(&sam->second_drive, visitor);
    sam_visit_ram(sam, old_dirty_ram, visitor);
    wd1772_visit(&sam->drive, visitor);
    if (visitor->is_loading) {
        sam->is_drawing = false;
        sam_map_memory(sam);
    }
}

static uint8_t peek(const struct machine *machine, uint16_t address)
{
    return sam_peek((const struct sam *)machine, address);
}

static const uint8_t *memory_at(const struct machine *machine, uint16_t address)
{
    return &((const struct sam *)machine)->map.read[address / SAM_PAGE_SIZE][address];
}

static uint8_t read_flags(const struct machine *machine)
{
    return ((const struct sam *)machine)->state.cpu.registers[Z80_F];
}

static unsigned shown_screen(const struct machine *machine)
{
    return ((const struct sam *)machine)->state.video.vmpr & SAM_PAGE_MASK;
}

static void request_stop(struct machine *machine)
{
    struct sam *sam = (struct sam *)machine;
    sam->is_stop_requested = true;
    sam->deadline = 0;
}

static int32_t physical(const struct machine *machine, uint16_t address)
{
    return sam_physical((const struct sam *)machine, address);
}

static const uint8_t *ram(const struct machine *machine)
{
    return ((const struct sam *)machine)->memory.ram;
}

static void poke_ram(struct machine *machine, int32_t physical, uint8_t value)
{
    machine_report_load(machine, physical, 1);
    sam_store((struct sam *)machine, physical, value);
}

static struct disk_image *disk_to_write(struct machine *machine)
{
    return wd1772_disk_to_write(&((struct sam *)machine)->drive);
}

static struct machine_beam beam(struct machine *machine)
{
    return sam_beam((struct sam *)machine);
}

static void set_key(struct machine *machine, int key, bool is_down)
{
    struct sam_state *state = &((struct sam *)machine)->state;
    if (key >= SAM_MOUSE_BUTTON_1) {
        sam_mouse_set_button(&state->mouse, key - SAM_MOUSE_BUTTON_1, is_down);
    } else {
        sam_keyboard_set(&state->keyboard, key, is_down);
    }
}

static void move_mouse(struct machine *machine, int right, int up)
{
    sam_mouse_move(&((struct sam *)machine)->state.mouse, right, up);
}

static const struct machine_ops operations = {
    .destroy = destroy,
    .visit_state = visit_state,
    .run = run,
    .peek = peek,
    .memory_at = memory_at,
    .physical = physical,
    .ram = ram,
    .poke_ram = poke_ram,
    .disk_to_write = disk_to_write,
    .registers = sam_list_registers,
    .set_register = sam_set_register,
    .register_byte = sam_register_byte,
    .flags = read_flags,
    .shown_screen = shown_screen,
    .request_stop = request_stop,
    .beam = beam,
    .outcome = sam_cpu_outcome,
    .set_key = set_key,
    .move_mouse = move_mouse,
    .page_in = sam_page_in,
    .save_cpu = sam_save_cpu,
    .divert = sam_divert,
    .restore_cpu = sam_restore_cpu,
    .skip_frame = skip_frame,
    .jump = jump,
};

static void fit_drive(struct wd1772 *drive, const struct disk_image *disk)
{
    struct wd1772_timing timing = {
        .cycles_per_second = SAM_CYCLES_PER_SECOND,
        .byte_cycles = DRIVE_BYTE_TIME,
        .is_eager = true,
    };
    wd1772_init(drive, disk, timing);
    drive->is_double_density = true;
}

struct machine *sam_create(const struct machine_config *config, struct diagnostics *diagnostics)
{
    struct sam *sam = memory_alloc(sizeof *sam);
    sam->machine = (struct machine){
        .ops = &operations,
        .target = TARGET_SAM,
        .instruction_set = SET_Z80,
        .cycles_per_second = SAM_CYCLES_PER_SECOND,
        .cycles_per_frame = SAM_FRAME_TIME,
        .areas = {{.size = SAM_RAM_SIZE, .has_pages = true},
                  {.physical = SAM_RAM_SIZE, .size = SAM_EXTERNAL_SIZE, .has_pages = true}},
        .area_count = 2,
    };
    sam->disk_name = config->disk_name ? config->disk_name : "the disk";
    if (!sam_load_roms(sam, config, diagnostics) || !sam_plan_boot(sam, config, diagnostics)) {
        free(sam);
        return NULL;
    }
    sound_init(&sam->machine.sound, TARGET_SAM);
    sam->machine.is_powering_up = sam->has_real_rom;
    fit_drive(&sam->drive, config->disk);
    fit_drive(&sam->second_drive, NULL);
    sam->state.interrupt_line = NO_LINE_INTERRUPT;
    sam->state.is_in_rom = true;
    sam_canvas_init(&sam->canvas, &sam->state.video, sam->memory.ram);
    sam_map_memory(sam);
    return &sam->machine;
}
