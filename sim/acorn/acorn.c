#include "sim/acorn/acorn.h"

#include "sim/acorn/board.h"

#include <stdlib.h>
#include <string.h>

static void destroy(struct machine *machine)
{
    struct acorn *acorn = (struct acorn *)machine;
    wd1772_free(&acorn->own.fdc);
    tv_free(&acorn->own.tv);
    basic_destroy(acorn->own.basic);
    free(acorn->own.bus.memory);
    free(acorn);
}

static void visit_state(void *machine, struct state_visitor *visitor)
{
    struct acorn *acorn = machine;
    unsigned old_slots = acorn->paging.selected_slots;
    machine_visit_head(machine, visitor);
    state_visit(visitor, &acorn->board, sizeof *acorn - offsetof(struct acorn, board));
    acorn_memory_visit(acorn, old_slots, visitor);
    wd1772_visit(&acorn->own.fdc, visitor);
    if (acorn->own.basic) {
        basic_visit(acorn->own.basic, visitor);
    }
    if (visitor->is_loading) {
        acorn->own.tv.is_drawing = false;
        acorn_find_region(acorn);
    }
}

static uint8_t peek(const struct machine *machine, uint16_t address)
{
    const struct acorn *acorn = (const struct acorn *)machine;
    if (acorn_is_device(acorn, address)) {
        return 0xFF;
    }
    return acorn->own.bus.memory->bytes[acorn_locate(acorn, address)];
}

static const uint8_t *memory_at(const struct machine *machine, uint16_t address)
{
    const struct acorn *acorn = (const struct acorn *)machine;
    return &acorn->own.bus.memory->bytes[acorn_locate(acorn, address)];
}

static const uint8_t *ram(const struct machine *machine)
{
    return ((const struct acorn *)machine)->own.bus.memory->bytes;
}

static void poke_ram(struct machine *machine, int32_t physical, uint8_t value)
{
    struct acorn *acorn = (struct acorn *)machine;
    if (acorn->own.tv.is_drawing && machine->observer.frame) {
        acorn->board->catch_up(acorn);
    }
    machine_report_load(machine, physical, 1);
    acorn_store(acorn, physical, value);
}

static struct disk_image *disk_to_write(struct machine *machine)
{
    return wd1772_disk_to_write(&((struct acorn *)machine)->own.fdc);
}

static size_t list_registers(const struct machine *machine, struct machine_register *registers)
{
    const struct acorn *acorn = (const struct acorn *)machine;
    const struct m6502 *cpu = &acorn->cpu;
    const struct machine_register all[] = {
        {"A", cpu->registers.a, 8, false},
        {"X", cpu->registers.x, 8, false},
        {"Y", cpu->registers.y, 8, false},
        {"S", cpu->registers.s, 8, false},
        {"P", m6502_pack_status(cpu->registers.status), 8, false},
        {"SP", cpu->registers.s, 8, true},
        {"PC", cpu->pc, 16, true},
        {"ROMSEL", acorn->paging.romsel, 8, false},
        {"ACCCON", acorn->paging.acccon, 8, false},
    };
    memcpy(registers, all, sizeof all);
    bool has_acccon = machine->target == TARGET_MASTER;
    return has_acccon ? COUNT_OF(all) : COUNT_OF(all) - 1;
}

static const uint8_t *register_byte(const struct machine *machine, enum cpu_byte byte)
{
    enum { LOW_BYTE = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? sizeof(unsigned) - 1 : 0 };
    const struct m6502_registers *r = &((const struct acorn *)machine)->cpu.registers;
    const unsigned *const words[BYTE_COUNT] = {
        [BYTE_A] = &r->a, [BYTE_X] = &r->x, [BYTE_Y] = &r->y, [BYTE_SP] = &r->s};
    return words[byte] ? (const uint8_t *)words[byte] + LOW_BYTE : NULL;
}

static uint8_t read_flags(const struct machine *machine)
{
    return m6502_pack_status(((const struct acorn *)machine)->cpu.registers.status);
}

static unsigned shown_screen(const struct machine *machine)
{
    return ((const struct acorn *)machine)->paging.acccon & ACCCON_SHOW_SHADOW;
}

static bool set_cpu_register(struct m6502 *cpu, const char *name, uint16_t value)
{
    struct m6502_registers *registers = &cpu->registers;
    uint8_t byte = value;
    if (strcmp(name, "A") == 0) {
        registers->a = byte;
    } else if (strcmp(name, "X") == 0) {
        registers->x = byte;
    } else if (strcmp(name, "Y") == 0) {
        registers->y = byte;
    } else if (strcmp(name, "S") == 0 || strcmp(name, "SP") == 0) {
        registers->s = byte;
    } else if (strcmp(name, "P") == 0) {
        registers->status = m6502_unpack_status(byte);
    } else if (strcmp(name, "PC") == 0) {
        cpu->pc = value;
    } else {
        return false;
    }
    return true;
}

static bool set_register(struct machine *machine, const char *name, uint16_t value)
{
    enum { ACCCON_ADDRESS = 0xFE34 };
    struct acorn *acorn = (struct acorn *)machine;
    bool is_master = machine->target == TARGET_MASTER;
    if (strcmp(name, "ROMSEL") == 0) {
        acorn_set_romsel(acorn, value & (is_master ? ROMSEL_ANDY | ROMSEL_SLOT : ROMSEL_SLOT));
    } else if (is_master && strcmp(name, "ACCCON") == 0) {
        /* Through the board, since this register also drives the display and the IRQ line. */
        acorn->board->write_device(acorn, ACCCON_ADDRESS, value);
    } else if (!set_cpu_register(&acorn->cpu, name, value)) {
        return false;
    }
    acorn_find_region(acorn);
    machine->pc = acorn->cpu.pc;
    return true;
}

static void set_key(struct machine *machine, int key, bool is_down)
{
    acorn_set_key((struct acorn *)machine, key, is_down);
}

static void skip_frame(struct machine *machine)
{
    struct acorn *acorn = (struct acorn *)machine;
    acorn->own.tv.is_drawing = false;
    if (acorn->has_real_roms) {
        acorn->boot.is_at_prompt = false;
    }
    for (uint64_t frame = machine->frame; machine->frame == frame;) {
        acorn->cpu.cycle = acorn->next_event;
        acorn->board->catch_up(acorn);
    }
    acorn->idle.next_search = acorn->cpu.cycle + acorn->idle.search_gap;
    machine->cycle = acorn->cpu.cycle;
}

static void jump(struct machine *machine, uint16_t address)
{
    struct acorn *acorn = (struct acorn *)machine;
    acorn->cpu.pc = address;
    acorn->cpu.registers.status.modes |= M6502_FLAG_I;
    acorn->cpu.interrupt_is_due = false;
    acorn->has_stop = false;
    if (!acorn->has_real_roms) {
        acorn->os.basic.is_in_code = true;
    }
    machine->pc = address;
}

static bool is_resuming_basic(const struct acorn *acorn)
{
    return acorn_os_resumes_basic_at(acorn->cpu.pc) && !acorn->cpu.interrupt_is_due &&
           !*acorn->machine.fault;
}

static struct basic_position position_in_basic(const struct machine *machine)
{
    const struct acorn *acorn = (const struct acorn *)machine;
    if (!acorn->own.basic || acorn->os.basic.is_in_code) {
        return (struct basic_position){0};
    }
    return basic_position(acorn->own.basic, ram(machine), is_resuming_basic(acorn));
}

static size_t list_basic_calls(const struct machine *machine, struct basic_running_call *calls,
                               size_t limit)
{
    const struct acorn *acorn = (const struct acorn *)machine;
    const struct basic *basic = acorn->own.basic;
    return basic ? basic_list_calls(basic, ram(machine), is_resuming_basic(acorn), calls, limit)
                 : 0;
}

static void reset_cpu(struct acorn *acorn)
{
    struct m6502 *cpu = &acorn->cpu;
    cpu->model = acorn->machine.instruction_set == SET_65C02 ? M6502_MODEL_65C12 : M6502_MODEL_NMOS;
    cpu->registers.status = m6502_unpack_status(M6502_FLAG_I);
    cpu->pc = peek(&acorn->machine, M6502_RESET_VECTOR) |
              peek(&acorn->machine, M6502_RESET_VECTOR + 1) << 8;
    acorn->machine.pc = cpu->pc;
}

static const struct machine_ops operations = {
    .destroy = destroy,
    .visit_state = visit_state,
    .run = acorn_run,
    .peek = peek,
    .memory_at = memory_at,
    .physical = acorn_physical_at,
    .ram = ram,
    .poke_ram = poke_ram,
    .disk_to_write = disk_to_write,
    .registers = list_registers,
    .set_register = set_register,
    .register_byte = register_byte,
    .flags = read_flags,
    .shown_screen = shown_screen,
    .request_stop = acorn_request_stop,
    .beam = acorn_beam,
    .outcome = acorn_outcome,
    .set_key = set_key,
    .skip_frame = skip_frame,
    .jump = jump,
    .basic_position = position_in_basic,
    .basic_calls = list_basic_calls,
    .save_cpu = acorn_save_cpu,
    .divert = acorn_divert,
    .restore_cpu = acorn_restore_cpu,
    .page_in = acorn_page_in,
};

struct machine *acorn_create(const struct machine_config *config, struct diagnostics *diagnostics)
{
    /* A byte of single density takes 64 microseconds. */
    static const struct wd1772_timing disk_timing = {.cycles_per_second = ACORN_CYCLES_PER_SECOND,
                                                     .byte_cycles = 128};

    if (config->disk && config->disk->format == DISK_MGT) {
        diag_error(diagnostics, NO_PLACE, "%s is a SAM Coupé disk, which '%s' cannot read",
                   config->disk_name, target_name(config->target));
        return NULL;
    }
    struct acorn *acorn = memory_alloc(sizeof *acorn);
    acorn->machine.ops = &operations;
    acorn->machine.target = config->target;
    acorn->machine.instruction_set =
        config->target == TARGET_MASTER ? SET_65C02 : SET_6502_UNDOCUMENTED;
    acorn->machine.cycles_per_second = ACORN_CYCLES_PER_SECOND;
    acorn->machine.cycles_per_frame = ACORN_CYCLES_PER_FRAME;
    acorn->board = config->target == TARGET_ELECTRON ? &electron_board : &bbc_board;
    acorn->breakpoint_cycle = UINT64_MAX;

    wd1772_init(&acorn->own.fdc, config->disk, disk_timing);
    acorn_connect_bus(acorn);
    acorn_memory_create(acorn);
    acorn->board->power_on(acorn);
    if (!acorn_install_firmware(acorn, config, diagnostics)) {
        destroy(&acorn->machine);
        return NULL;
    }
    acorn_list_areas(acorn);
    acorn_map_slots(acorn);
    reset_cpu(acorn);
    return &acorn->machine;
}
