/* One trap in progress, and the small services that every part of the Acorn stand-in uses. */
#ifndef TWIN8_SIM_ACORN_STANDIN_CALL_H
#define TWIN8_SIM_ACORN_STANDIN_CALL_H

#include "base/printf_format.h"
#include "sim/acorn/standin/os.h"
#include "sim/acorn/standin/workspace.h"
#include "sim/cpu/m6502/m6502.h"

struct os_call {
    struct acorn_os *os;
    struct acorn_os_host *host;
    struct acorn_os_registers *cpu; /* pc starts just past the trap */
    uint8_t *ram;
    enum acorn_os_outcome outcome;
    bool has_failed; /* a fault or an error has ended the call; later ones are ignored */

    uint32_t cycles;       /* charged so far */
    bool masks_interrupts; /* while those cycles pass, as the real OSBYTE and OSWORD do */
    bool is_interrupt;
};

/* S, as the prompt and BASIC have it before they make a call. */
enum { OS_BBC_STACK = 0xFA, OS_MASTER_STACK = 0xF6 };

enum { OS_RETURN = 13, OS_ESCAPE = 27, OS_DELETE = 127, OS_LINE_SIZE = 256 };

/*
 * Makes the trap take this many more cycles of a BBC Micro's time. They pass when it ends, and
 * before the instruction at pc; interrupts are served meanwhile unless the I flag is set. A trap
 * that raises an error or stops the run is not charged.
 */
static inline void os_charge(struct os_call *call, uint32_t cycles)
{
    call->cycles += cycles;
}

static inline uint8_t os_read(struct os_call *call, uint16_t address)
{
    return call->host->read(call->host->context, address);
}

static inline void os_write(struct os_call *call, uint16_t address, uint8_t value)
{
    call->host->write(call->host->context, address, value);
}

static inline struct disk_image *os_disk_to_write(struct os_call *call)
{
    struct disk_image *disk = call->host->disk_to_write(call->host->context);
    call->host->disk = disk;
    return disk;
}

static inline uint16_t os_word(const struct os_call *call, int variable)
{
    return call->ram[variable] | call->ram[variable + 1] << 8;
}

static inline void os_set_word(struct os_call *call, int variable, uint16_t value)
{
    call->ram[variable] = value & 0xFF;
    call->ram[variable + 1] = value >> 8;
}

static inline uint16_t os_yx(const struct os_call *call)
{
    return call->cpu->x | call->cpu->y << 8;
}

static inline void os_set_yx(struct os_call *call, uint16_t value)
{
    call->cpu->x = value & 0xFF;
    call->cpu->y = value >> 8;
}

static inline void os_set_bits(uint8_t *byte, uint8_t mask, bool is_set)
{
    *byte = is_set ? *byte | mask : *byte & ~mask;
}

/* True as it reaches zero, where it then stays. */
static inline bool os_count_down(uint8_t *counter)
{
    if (*counter == 0) {
        return false;
    }
    --*counter;
    return *counter == 0;
}

static inline void os_set_flag(struct os_call *call, uint8_t flags, bool is_set)
{
    os_set_bits(&call->cpu->p, flags, is_set);
}

static inline bool os_is_master(const struct os_call *call)
{
    return call->os->target == TARGET_MASTER;
}

static inline bool os_is_electron(const struct os_call *call)
{
    return call->os->target == TARGET_ELECTRON;
}

/* Little-endian numbers of up to four bytes, through the bus. */
uint32_t os_read_number(struct os_call *call, uint16_t address, int size);
void os_write_number(struct os_call *call, uint16_t address, int size, uint32_t value);

/* Text that ends with RETURN, as a C string. */
void os_read_line(struct os_call *call, uint16_t address, char line[OS_LINE_SIZE]);

/* Sets N and Z as loading the value would. */
void os_set_sign_and_zero(struct os_call *call, uint8_t value);

/* What OSBYTE and OSWORD do first: note the registers, and set the flags to return with. */
void os_start_numbered_call(struct os_call *call);

void os_set_latch(struct os_call *call, int bit, bool is_high);
void os_set_acccon(struct os_call *call, uint8_t mask, bool is_set);

/* Leaves VAR_PAGED_ROM alone, so that passing it puts the program's choice back. */
void os_page_in(struct os_call *call, uint8_t slot);

/* The latest JSR outside the OS that has not returned; the trap's address if there is none. */
uint16_t os_caller(struct os_call *call);

/* Each of these ends the call, and returns false. */

/* Stops the run. */
bool os_fault(struct os_call *call, const char *format, ...) PRINTF_FORMAT(2, 3);

/* Stops the run, saying that the stand-in has no such thing, and who asked for it. */
bool os_lacks(struct os_call *call, const char *format, ...) PRINTF_FORMAT(2, 3);

void os_report_stray_jump(struct os_call *call, uint16_t address);

/* Raises an error by BRK, as the real OS would, for the program to handle. */
bool os_error(struct os_call *call, uint8_t number, const char *message);

#endif
