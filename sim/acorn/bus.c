/* The CPU's accesses that plain memory cannot serve: devices, and writes that someone must see. */
#include "sim/acorn/board.h"

static __attribute__((noinline)) uint8_t read_and_report(struct acorn *acorn, uint16_t address)
{
    struct machine_write read = {
        .cycle = acorn->cpu.cycle,
        .pc = acorn->instruction_pc,
        .address = address,
        .value = acorn->board->read_device(acorn, address),
        .beam = acorn_beam(&acorn->machine),
        .is_read = true,
    };
    acorn->machine.observer.device(acorn->machine.observer.context, &read);
    return read.value;
}

uint8_t acorn_read(void *context, uint16_t address)
{
    struct acorn *acorn = context;
    if (acorn_is_device(acorn, address)) {
        return acorn->machine.observer.device ? read_and_report(acorn, address)
                                              : acorn->board->read_device(acorn, address);
    }
    return acorn->own.bus.memory->bytes[acorn_locate(acorn, address)];
}

static void report_write(struct acorn *acorn, uint16_t address, uint8_t value)
{
    char name[ACORN_REGISTER_NAME_SIZE];
    struct machine_write write = {
        .cycle = acorn->cpu.cycle,
        .pc = acorn->instruction_pc,
        .address = address,
        .value = value,
        .beam = acorn_beam(&acorn->machine),
        .video_register = acorn->board->video_register(acorn, address, name),
    };
    acorn->machine.observer.write(acorn->machine.observer.context, &write);
}

static __attribute__((noinline)) void write_anywhere(struct acorn *acorn, uint16_t address,
                                                     uint8_t value)
{
    if (acorn->machine.observer.write) {
        report_write(acorn, address, value);
    }
    if (acorn_is_device(acorn, address)) {
        acorn->board->write_device(acorn, address, value);
    } else if (acorn_is_ram(acorn, address)) {
        if (m6502_locate(&acorn->own.bus.memory->writes, address) < 0) {
            acorn->board->catch_up(acorn);
        }
        acorn->own.bus.memory->bytes[acorn_locate(acorn, address)] = value;
    }
}

/* The stand-in clears screens and loads files through here, so unwatched RAM must be quick. */
void acorn_write(void *context, uint16_t address, uint8_t value)
{
    struct acorn *acorn = context;
    const struct machine_observer *observer = &acorn->machine.observer;
    struct m6502_memory *memory = acorn->own.bus.memory;
    bool is_watched = observer->write && (!observer->watched || observer->watched[address]);
    if (address < memory->writes.flat_end && !is_watched) {
        memory->bytes[address] = value;
    } else {
        write_anywhere(acorn, address, value);
    }
}

/* Devices run to the end of an access before it acts. */
static inline void wait_for_access(struct acorn *acorn, uint16_t address, bool is_write)
{
    acorn_wait_for_access(acorn, acorn->board->access_end(acorn, address, is_write));
    acorn_catch_up_if_due(acorn);
    if (acorn->own.turn) {
        idle_note_access(acorn, address, is_write);
    }
}

static uint8_t bus_read(void *context, uint16_t address)
{
    wait_for_access(context, address, false);
    uint8_t value = acorn_read(context, address);
    acorn_limit_direct_accesses(context);
    return value;
}

static void bus_write(void *context, uint16_t address, uint8_t value)
{
    wait_for_access(context, address, true);
    acorn_write(context, address, value);
    acorn_limit_direct_accesses(context);
}

void acorn_connect_bus(struct acorn *acorn)
{
    acorn->own.bus.read = bus_read;
    acorn->own.bus.write = bus_write;
    acorn->own.bus.context = acorn;
}

/* With a step observer the fast path ends after each access, so that its waits are reported. */
static uint8_t read_in_fast_path(void *context, uint16_t address)
{
    struct acorn *acorn = context;
    acorn->instruction_pc = acorn->cpu.pc;
    wait_for_access(acorn, address, false);
    uint8_t value = acorn_read(acorn, address);
    acorn_limit_fast_run(acorn, acorn->machine.observer.step || acorn_is_polling(acorn));
    return value;
}

static void write_in_fast_path(void *context, uint16_t address, uint8_t value)
{
    struct acorn *acorn = context;
    acorn->instruction_pc = acorn->cpu.pc;
    wait_for_access(acorn, address, true);
    acorn_write(acorn, address, value);
    acorn_limit_fast_run(acorn, acorn->machine.observer.step);
}

const struct m6502_devices acorn_observed_devices = {read_in_fast_path, write_in_fast_path};
