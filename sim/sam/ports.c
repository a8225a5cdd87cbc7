#include "sim/sam/board.h"

/* By the low byte of the address. Some are one thing to write and another to read. */
enum {
    PORT_EXTERNAL_C = 128,
    PORT_EXTERNAL_D,
    PORT_DRIVE = 224,
    PORT_SECOND_DRIVE = 240,
    PORT_CLUT = 248,
    PORT_PEN = PORT_CLUT,
    PORT_LINE,
    PORT_STATUS = PORT_LINE,
    PORT_LMPR,
    PORT_HMPR,
    PORT_VMPR,
    PORT_MIDI,
    PORT_BORDER,
    PORT_KEYBOARD = PORT_BORDER,
    PORT_ATTRIBUTE,
    PORT_SOUND = PORT_ATTRIBUTE,

    DRIVE_PORT_MASK = 0xF8,
    DRIVE_REGISTER_MASK = 0x03,
    DRIVE_SIDE_1 = 0x04,
    PEN_IS_HPEN = 0x100,
    SOUND_IS_ADDRESS = 0x100,
};

enum {
    INTERRUPT_LINE = 0x01,
    INTERRUPT_FRAME = 0x08,
    INTERRUPT_MIDI_OUT = 0x10,
    STATUS_KEYS = 0xE0,
    KEYBOARD_KEYS = 0x1F,
    KEYBOARD_EAR = 0x40,
    VMPR_NO_MIDI_IN = 0x80,
    LPEN_MIDI_BUSY = 0x02,
    HMPR_MODE_3_BANK = 0x60,
    HMPR_MODE_3_BANK_SHIFT = 5,
    FLOATING_BUS = 0xFF,
};

/* A byte takes ten bits at 31,250 baud, on a clock that ticks every 32 T-states. */
enum {
    MIDI_BYTE_TIME = 1920,
    MIDI_TICK_TIME = 32,
    MIDI_TICK_PHASE = 16,
    MIDI_INTERRUPT_TIME = 96,
    MIDI_BUSY_TIME = 192, /* from the start of the interrupt */
};

static uint32_t line_interrupt_start(const struct sam_state *state)
{
    if (state->interrupt_line >= SAM_DISPLAY_LINES) {
        return 2 * SAM_FRAME_TIME;
    }
    return (SAM_FIRST_DISPLAY_LINE + state->interrupt_line) * SAM_LINE_TIME;
}

/*
 * Nothing is latched: each is a level that follows the clock. Evidence: the frame and line
 * interrupts agree with SimCoupe 1.2.16 (tests/cases/sam-machine).
 */
static uint8_t interrupts_after(const struct sam *sam, uint32_t delay)
{
    const struct sam_state *state = &sam->state;
    uint32_t time = state->time + delay;
    uint64_t cycle = sam_cycle(sam) + delay;
    bool is_line = time - line_interrupt_start(state) < SAM_INTERRUPT_TIME;
    bool is_frame = time % SAM_FRAME_TIME < SAM_INTERRUPT_TIME;
    bool is_midi = state->midi_interrupt && cycle - state->midi_interrupt < MIDI_INTERRUPT_TIME;
    return (is_line ? INTERRUPT_LINE : 0) | (is_frame ? INTERRUPT_FRAME : 0) |
           (is_midi ? INTERRUPT_MIDI_OUT : 0) |
           (cycle < state->held_until ? state->held_interrupts : 0);
}

uint8_t sam_active_interrupts(const struct sam *sam)
{
    return interrupts_after(sam, 0);
}

uint32_t sam_interrupt_time_left(const struct sam *sam)
{
    uint32_t delay = 0;
    while (interrupts_after(sam, delay) & sam_active_interrupts(sam)) {
        delay++;
    }
    return delay;
}

uint32_t sam_next_interrupt(const struct sam *sam)
{
    const struct sam_state *state = &sam->state;
    uint32_t next = SAM_FRAME_TIME;
    uint32_t line = line_interrupt_start(state);
    if (line > state->time && line < next) {
        next = line;
    }
    if (state->midi_interrupt > sam_cycle(sam) &&
        state->midi_interrupt - state->frame_start < next) {
        next = state->midi_interrupt - state->frame_start;
    }
    return next;
}

static bool is_midi_busy(const struct sam *sam)
{
    uint64_t interrupt = sam->state.midi_interrupt;
    return interrupt && sam_cycle(sam) < interrupt + MIDI_BUSY_TIME;
}

static void send_midi(struct sam *sam)
{
    if (!is_midi_busy(sam)) {
        uint64_t ticks = (sam_cycle(sam) + MIDI_BYTE_TIME + MIDI_TICK_PHASE) / MIDI_TICK_TIME;
        sam->state.midi_interrupt = ticks * MIDI_TICK_TIME - MIDI_TICK_PHASE - MIDI_INTERRUPT_TIME;
        sam->deadline = 0;
    }
}

/* The mouse shares the row of the cursor keys. */
static uint8_t read_keys(struct sam *sam, uint8_t selector)
{
    uint8_t keys = sam_keyboard_read(&sam->state.keyboard, selector) & KEYBOARD_KEYS;
    return selector == UINT8_MAX ? keys & sam_mouse_read(&sam->state.mouse, sam_cycle(sam)) : keys;
}

static uint8_t read_asic(struct sam *sam, uint16_t port)
{
    const struct sam_state *state = &sam->state;
    const struct sam_video *video = &state->video;
    switch (port & 0xFF) {
    case PORT_PEN:
        if (port & PEN_IS_HPEN) {
            return sam_video_hpen(video, state->time);
        }
        return sam_video_lpen(video, sam->memory.ram, state->time) |
               (is_midi_busy(sam) ? LPEN_MIDI_BUSY : 0);
    case PORT_STATUS:
        return (sam_keyboard_read(&state->keyboard, port >> 8) | ~STATUS_KEYS) &
               ~sam_active_interrupts(sam);
    case PORT_LMPR:
        return state->lmpr;
    case PORT_HMPR:
        return state->hmpr;
    case PORT_VMPR:
        return video->vmpr | VMPR_NO_MIDI_IN;
    case PORT_KEYBOARD:
        return read_keys(sam, port >> 8) | KEYBOARD_EAR | (video->border & SAM_BORDER_SCREEN_OFF);
    case PORT_ATTRIBUTE:
        return sam_video_attribute(video, sam->memory.ram, state->time);
    default:
        /* Where nothing answers, the bus still holds what the ASIC fetched, as in SimCoupe. */
        if (sam_beam_is_in_display(state->time)) {
            return sam_video_cell(video, sam->memory.ram, state->time).bytes[SAM_CELL_ATTRIBUTE];
        }
        return FLOATING_BUS;
    }
}

bool sam_peek_steady_port(struct sam *sam, uint16_t port, uint8_t *value)
{
    uint8_t low = port;
    bool is_mouse = port >> 8 == UINT8_MAX;
    bool is_steady = (low == PORT_STATUS && !sam_active_interrupts(sam)) ||
                     (low == PORT_KEYBOARD && !is_mouse) || (low >= PORT_LMPR && low <= PORT_VMPR);
    if (!is_steady || sam->machine.observer.device) {
        return false;
    }
    *value = read_asic(sam, port);
    return true;
}

static bool is_drive_port(uint16_t port)
{
    return (port & DRIVE_PORT_MASK) == PORT_DRIVE || (port & DRIVE_PORT_MASK) == PORT_SECOND_DRIVE;
}

static struct wd1772 *drive_at(struct sam *sam, uint16_t port)
{
    return (port & DRIVE_PORT_MASK) == PORT_DRIVE ? &sam->drive : &sam->second_drive;
}

static __attribute__((noinline)) void report_port(struct sam *sam, uint16_t port, uint8_t value,
                                                  bool is_read)
{
    struct machine_write access = {
        .cycle = sam_cycle(sam),
        .pc = sam->state.last_pc,
        .address = port,
        .value = value,
        .beam = sam_beam(sam),
        .is_read = is_read,
    };
    sam->machine.observer.device(sam->machine.observer.context, &access);
}

uint8_t sam_in(struct sam *sam, uint16_t port)
{
    uint8_t value = is_drive_port(port) ? wd1772_read(drive_at(sam, port),
                                                      port & DRIVE_REGISTER_MASK, sam_cycle(sam))
                                        : read_asic(sam, port);
    if (sam->machine.observer.device) {
        report_port(sam, port, value, true);
    }
    return value;
}

static void write_drive(struct sam *sam, uint16_t port, uint8_t value)
{
    if (!is_drive_port(port)) {
        return;
    }
    struct wd1772 *drive = drive_at(sam, port);
    drive->side = (port & DRIVE_SIDE_1) != 0;
    wd1772_write(drive, port & DRIVE_REGISTER_MASK, value, sam_cycle(sam));
    if (drive->lacks_last_command) {
        sam_fault(sam, sam->state.last_pc,
                  "the disk controller's read track and write track commands are not simulated");
    }
    if (!sam->state.has_used_disk) {
        sam->state.has_used_disk = true;
        sam->machine.is_powering_up = false;
        sam_press_boot_key(sam);
    }
}

static void write_clut(struct sam *sam, uint16_t port, uint8_t value)
{
    static const char *const names[SAM_CLUT_SIZE] = {
        "CLUT 0", "CLUT 1", "CLUT 2",  "CLUT 3",  "CLUT 4",  "CLUT 5",  "CLUT 6",  "CLUT 7",
        "CLUT 8", "CLUT 9", "CLUT 10", "CLUT 11", "CLUT 12", "CLUT 13", "CLUT 14", "CLUT 15",
    };
    int entry = (port >> 8) % SAM_CLUT_SIZE;
    sam_report_write(sam, port, value, names[entry]);
    sam_catch_up(sam, 0);
    sam->state.video.clut[entry] = value % SAM_COLOURS;
}

void sam_set_lmpr(struct sam *sam, uint8_t value)
{
    sam->machine.map_version++;
    sam->state.lmpr = value;
    sam_map_memory(sam);
}

void sam_set_hmpr(struct sam *sam, uint8_t value)
{
    if ((sam->state.hmpr ^ value) & HMPR_MODE_3_BANK) {
        sam_catch_up(sam, 0);
        sam->state.video.mode_3_bank = (value & HMPR_MODE_3_BANK) >> HMPR_MODE_3_BANK_SHIFT;
    }
    sam->machine.map_version++;
    sam->state.hmpr = value;
    sam_map_memory(sam);
}

static void change_mode(struct sam *sam, uint8_t vmpr)
{
    struct sam_video *video = &sam->state.video;
    bool had_attributes = sam_mode_has_attributes(sam_mode(video->vmpr));
    bool has_attributes = sam_mode_has_attributes(sam_mode(vmpr));
    struct sam_cell cell = sam_video_cell(video, sam->memory.ram, sam->state.time);
    sam_catch_up(sam, had_attributes && has_attributes ? SAM_CELL_TIME : 0);
    sam_video_hold_beam(video, sam->memory.ram, sam->state.time);
    video->vmpr = (vmpr & SAM_VMPR_MODE) | (video->vmpr & SAM_PAGE_MASK);
    if (sam->is_drawing && had_attributes != has_attributes) {
        sam_canvas_switch_mode(&sam->canvas, cell, sam->state.time);
    }
}

/*
 * A change of address shows a cell later than others, as the next cell is already fetched.
 * Evidence: the pictures agree with SimCoupe 1.2.16 (tests/cases/sam-machine).
 */
void sam_set_vmpr(struct sam *sam, uint8_t value)
{
    struct sam_video *video = &sam->state.video;
    if ((video->vmpr ^ value) & SAM_VMPR_MODE) {
        change_mode(sam, value);
    }
    if ((video->vmpr ^ value) & SAM_PAGE_MASK) {
        sam_catch_up(sam, SAM_CELL_TIME);
    }
    video->vmpr = value & (SAM_VMPR_MODE | SAM_PAGE_MASK);
    sam_map_memory(sam);
}

static void write_sound(struct sam *sam, enum sound_port port, uint8_t value)
{
    sound_write(&sam->machine, sam_cycle(sam), sam->state.last_pc, port, value);
}

static void write_border(struct sam *sam, uint8_t value)
{
    struct sam_video *video = &sam->state.video;
    uint8_t old_border = video->border;
    bool was_off = sam_video_is_off(video);
    sam_catch_up(sam, 0);
    if (value & ~old_border & SAM_BORDER_SCREEN_OFF) {
        sam_video_hold_beam(video, sam->memory.ram, sam->state.time);
    }
    if ((value ^ old_border) & SAM_BORDER_BEEP) {
        write_sound(sam, SOUND_BEEPER, (value & SAM_BORDER_BEEP) != 0);
    }
    video->border = value;
    sam->map.span_end = 0;
    if (sam->is_drawing && was_off && !sam_video_is_off(video)) {
        sam_canvas_switch_on(&sam->canvas, old_border, sam->state.time);
    }
}

void sam_out(struct sam *sam, uint16_t port, uint8_t value)
{
    if (sam->machine.observer.device) {
        report_port(sam, port, value, false);
    }
    switch (port & 0xFF) {
    case PORT_EXTERNAL_C:
    case PORT_EXTERNAL_D:
        sam->state.external_pages[(port & 0xFF) - PORT_EXTERNAL_C] = value;
        sam->machine.map_version++;
        sam_map_memory(sam);
        break;
    case PORT_CLUT:
        write_clut(sam, port, value);
        break;
    case PORT_LINE:
        sam_report_write(sam, port, value, "LINE");
        sam->state.interrupt_line = value;
        sam->deadline = 0;
        break;
    case PORT_LMPR:
        sam_set_lmpr(sam, value);
        break;
    case PORT_HMPR:
        if ((sam->state.hmpr ^ value) & HMPR_MODE_3_BANK) {
            sam_report_write(sam, port, value, "HMPR");
        }
        sam_set_hmpr(sam, value);
        break;
    case PORT_VMPR:
        sam_report_write(sam, port, value, "VMPR");
        sam_set_vmpr(sam, value);
        break;
    case PORT_MIDI:
        send_midi(sam);
        break;
    case PORT_BORDER:
        sam_report_write(sam, port, value, "BORDER");
        write_border(sam, value);
        break;
    case PORT_SOUND:
        write_sound(sam, port & SOUND_IS_ADDRESS ? SOUND_SAA1099_ADDRESS : SOUND_SAA1099_DATA,
                    value);
        break;
    default:
        write_drive(sam, port, value);
    }
}
