#include "sim/acorn/standin/call.h"

#include "sim/chips/via6522.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { OPCODE_BRK = 0x00, OPCODE_JSR = 0x20 };

uint32_t os_read_number(struct os_call *call, uint16_t address, int size)
{
    uint32_t value = 0;
    for (int i = 0; i < size; i++) {
        value |= (uint32_t)os_read(call, address + i) << (8 * i);
    }
    return value;
}

void os_write_number(struct os_call *call, uint16_t address, int size, uint32_t value)
{
    for (int i = 0; i < size; i++) {
        os_write(call, address + i, value >> (8 * i));
    }
}

void os_read_line(struct os_call *call, uint16_t address, char line[OS_LINE_SIZE])
{
    int length = 0;
    for (; length < OS_LINE_SIZE - 1; length++) {
        uint8_t byte = os_read(call, address + length);
        if (byte == OS_RETURN) {
            break;
        }
        line[length] = (char)byte;
    }
    line[length] = '\0';
}

void os_set_sign_and_zero(struct os_call *call, uint8_t value)
{
    os_set_flag(call, M6502_FLAG_N, value & 0x80);
    os_set_flag(call, M6502_FLAG_Z, value == 0);
}

void os_start_numbered_call(struct os_call *call)
{
    call->ram[VAR_CALL_A] = call->cpu->a;
    os_set_word(call, VAR_CALL_A + 1, os_yx(call));
    call->masks_interrupts = true;
    os_set_flag(call, M6502_FLAG_V, false);
    os_set_sign_and_zero(call, call->cpu->a);
}

void os_set_latch(struct os_call *call, int bit, bool is_high)
{
    os_write(call, SYSTEM_VIA + VIA_PORT_B, bit | is_high << 3);
}

void os_set_acccon(struct os_call *call, uint8_t mask, bool is_set)
{
    uint8_t before = os_read(call, ACCCON);
    uint8_t after = before;
    os_set_bits(&after, mask, is_set);
    if (after != before) {
        os_write(call, ACCCON, after);
    }
}

void os_page_in(struct os_call *call, uint8_t slot)
{
    enum { ELECTRON_UNLOCKING_SLOT = 12 };

    if (os_is_electron(call)) {
        /* While the keyboard or BASIC is paged in, the ULA ignores slots 0 to 7. */
        os_write(call, ELECTRON_PAGING, ELECTRON_UNLOCKING_SLOT);
        os_write(call, ELECTRON_PAGING, slot & 0x0F);
    } else {
        os_write(call, ROM_SELECT, slot);
    }
}

uint16_t os_caller(struct os_call *call)
{
    for (int s = call->cpu->s + 1; s < 0xFF; s++) {
        uint16_t address = os_word(call, STACK_PAGE + s) - 2;
        if (address < OS_ROM_START && os_read(call, address) == OPCODE_JSR) {
            return address;
        }
    }
    return call->cpu->pc - 1;
}

bool os_fault(struct os_call *call, const char *format, ...)
{
    if (call->has_failed) {
        return false;
    }
    struct acorn_os_host *host = call->host;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(host->fault, sizeof host->fault, format, arguments);
    va_end(arguments);

    /* Messages quote the program's text, which must not reach a terminal as control codes. */
    for (char *c = host->fault; *c; c++) {
        if ((uint8_t)*c < ' ' || (uint8_t)*c >= OS_DELETE) {
            *c = '?';
        }
    }
    host->fault_pc = os_caller(call);
    call->outcome = ACORN_OS_FAULT;
    call->has_failed = true;
    return false;
}

bool os_lacks(struct os_call *call, const char *format, ...)
{
    char what[100];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);

    char caller[sizeof " (called from &FFFF)"] = "";
    uint16_t address = os_caller(call);
    if (address < OS_ROM_START) {
        snprintf(caller, sizeof caller, " (called from &%04X)", address);
    }
    return os_fault(call, "the stand-in OS has no %s%s; give the real ROMs with --rom", what,
                    caller);
}

bool os_error(struct os_call *call, uint8_t number, const char *message)
{
    if (call->has_failed) {
        return false;
    }
    call->os->error_caller = os_caller(call);
    os_write(call, STACK_PAGE, OPCODE_BRK);
    call->ram[STACK_PAGE + 1] = number;
    memcpy(call->ram + STACK_PAGE + 2, message, strlen(message) + 1);
    call->cpu->pc = STACK_PAGE;
    call->has_failed = true;
    return false;
}

void os_report_stray_jump(struct os_call *call, uint16_t address)
{
    os_lacks(call, "routine at &%04X, inside %s", address,
             address < OS_ROM_START ? "a paged ROM" : "the OS ROM");
}
