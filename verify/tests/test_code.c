#include "verify/tests/test_code.h"

#include "base/extremes.h"
#include "verify/source/code.h"

#include <stdlib.h>
#include <strings.h>

enum { M6502_STACK = 0x100, STACK_REACH = 0x100 };

/* On either CPU: PUSH, PHA and the like, or a call. */
static bool is_push(const struct machine *machine, uint16_t pc)
{
    struct instruction instruction = code_decode(machine, pc);
    return instruction.flow == FLOW_CALL || strncasecmp(instruction.text, "PH", 2) == 0 ||
           strncasecmp(instruction.text, "PUSH", 4) == 0;
}

/* All of a 6502's stack, or a stretch on each side of a Z80's stack pointer. */
static uint32_t stack_length(const struct test_code *code)
{
    return code->run->machine->instruction_set == SET_Z80 ? 2 * STACK_REACH : STACK_REACH;
}

/* The program may be using its stack pointer to draw, or the test may pull and then push. */
static void note_write(void *context, const struct machine_write *write)
{
    struct test_code *code = context;
    const struct machine *machine = code->run->machine;
    uint16_t distance = write->address - code->first_stack_address;
    if (!code->is_watching_stack || write->video_register || distance >= stack_length(code)) {
        return;
    }
    int32_t physical = machine->ops->physical(machine, write->address);
    VECTOR_EACH (known, code->pushed_over) {
        if (known->physical == physical) {
            return;
        }
    }
    if (physical >= 0 && is_push(machine, write->pc)) {
        *VECTOR_ADD(code->pushed_over) =
            (struct pushed_over){physical, machine->ops->ram(machine)[physical]};
    }
}

static void watch_stack(struct test_code *code)
{
    const struct machine *machine = code->run->machine;
    bool is_z80 = machine->instruction_set == SET_Z80;
    code->first_stack_address =
        is_z80 ? machine_register(machine, "SP") - STACK_REACH : M6502_STACK;
    for (uint32_t i = 0; i < stack_length(code); i++) {
        observers_watch(&code->run->observers, code->first_stack_address + i);
    }
    code->is_watching_stack = true;
}

static void unwatch_stack(struct test_code *code)
{
    for (uint32_t i = 0; i < stack_length(code) && code->is_watching_stack; i++) {
        observers_unwatch(&code->run->observers, code->first_stack_address + i);
    }
    code->is_watching_stack = false;
    code->pushed_over.count = 0;
}

void test_code_start(struct test_code *code)
{
    observers_add(&code->run->observers, (struct observer){.context = code, .write = note_write});
}

void test_code_restart(struct test_code *code, const struct test *test)
{
    unwatch_stack(code);
    code->test = test;
    code->has_saved_cpu = false;
    code->run->breakpoints.has_test_code = false;
    code->absent.length = 0;
    for (size_t i = 0; test && i < test->piece_count; i++) {
        if (test->pieces[i].anchor.section == TEST_SECTION) {
            buffer_add(&code->absent, test->pieces[i].bytes, test->pieces[i].length);
        }
    }
}

/* The bytes must lie within one page. */
static void exchange_in_page(struct run *run, enum edit_kind kind, uint16_t address, uint8_t *bytes,
                             uint32_t length)
{
    int32_t physical = paging_physical(&run->breakpoints.test_paging, address);
    uint8_t in_ram[SMALLEST_PAGE];
    memcpy(in_ram, run->machine->ops->ram(run->machine) + physical, length);
    timeline_store(&run->timeline, (struct edit){.kind = kind, .at = physical, .address = address},
                   bytes, length);
    memcpy(bytes, in_ram, length);
}

static void exchange(struct test_code *code, enum edit_kind kind)
{
    uint8_t *bytes = code->absent.bytes;
    for (size_t i = 0; i < code->test->piece_count; i++) {
        const struct test_bytes *piece = &code->test->pieces[i];
        uint32_t end = piece->anchor.offset + piece->length;
        for (uint32_t at = piece->anchor.offset;
             at < end && piece->anchor.section == TEST_SECTION;) {
            uint32_t length = smaller(end - at, SMALLEST_PAGE - at % SMALLEST_PAGE);
            exchange_in_page(code->run, kind, at, bytes, length);
            at += length;
            bytes += length;
        }
    }
}

/* DS stores nothing in a test, but is loaded as zeros in a program, so it too counts as set. */
static void set_reserved_space(struct test_code *code)
{
    enum { LONGEST_SPACE = 1024 };
    const struct test *test = code->test;
    struct run *run = code->run;
    for (size_t i = 0; i < test->piece_count && run->sanitizer; i++) {
        const struct test_bytes *piece = &test->pieces[i];
        struct anchor next = i + 1 < test->piece_count ? piece[1].anchor : test->end;
        uint32_t end = piece->anchor.offset + piece->length;
        bool is_space = piece->anchor.section == TEST_SECTION && next.section == TEST_SECTION &&
                        next.offset - end <= LONGEST_SPACE;
        for (uint32_t at = end; is_space && at < next.offset; at++) {
            int32_t physical = paging_physical(&run->breakpoints.test_paging, at);
            if (physical >= 0) {
                uint8_t byte = run->machine->ops->ram(run->machine)[physical];
                timeline_store(&run->timeline, (struct edit){.kind = EDIT_RAM, .at = physical},
                               &byte, 1);
            }
        }
    }
}

/* NO_ADDRESS if there is RAM for all of it. */
static int32_t find_address_without_ram(const struct test *test, const struct paging *paging)
{
    for (size_t i = 0; i < test->piece_count; i++) {
        struct anchor anchor = test->pieces[i].anchor;
        for (uint32_t j = 0; j < test->pieces[i].length && anchor.section == TEST_SECTION; j++) {
            if (paging_physical(paging, anchor.offset + j) < 0) {
                return (uint16_t)(anchor.address + j);
            }
        }
    }
    return paging_physical(paging, test->start) < 0 ? test->start : NO_ADDRESS;
}

bool test_code_store(struct test_code *code, enum edit_kind kind)
{
    struct run *run = code->run;
    if (test_code_is_stored(code)) {
        return true;
    }
    bool is_at_entry = kind == EDIT_RAM;
    if (!is_at_entry) {
        run->breakpoints.test_paging = paging_now(run->machine);
    }
    int32_t address = find_address_without_ram(code->test, &run->breakpoints.test_paging);
    if (address != NO_ADDRESS) {
        buffer_printf(
            &run->failure.cause,
            "&%04X is not RAM %s, and no file holds it, so the test cannot put bytes there",
            address, is_at_entry ? "at entry" : "now");
        return false;
    }
    exchange(code, kind);
    set_reserved_space(code);
    run->breakpoints.has_test_code = true;
    code->stored_at = run_mark_now(run->machine);
    return true;
}

void test_code_remove(struct test_code *code)
{
    if (test_code_is_stored(code)) {
        exchange(code, EDIT_RAM);
        code->run->breakpoints.has_test_code = false;
    }
}

void test_code_save_cpu(struct test_code *code)
{
    if (!code->has_saved_cpu) {
        timeline_edit(&code->run->timeline, (struct edit){.kind = EDIT_SAVE_CPU});
        code->has_saved_cpu = true;
    }
}

void test_code_enter(struct test_code *code, uint16_t address)
{
    test_code_save_cpu(code);
    timeline_edit(&code->run->timeline, (struct edit){.kind = EDIT_DIVERT, .address = address});
    if (!code->is_watching_stack) {
        watch_stack(code);
    }
}

void test_code_leave(struct test_code *code, bool is_at_breakpoint)
{
    struct timeline *timeline = &code->run->timeline;
    VECTOR_EACH (byte, code->pushed_over) {
        timeline_store(timeline, (struct edit){.kind = EDIT_RAM, .at = byte->physical},
                       &byte->value, 1);
    }
    unwatch_stack(code);
    test_code_remove(code);
    if (code->has_saved_cpu) {
        timeline_edit(timeline, (struct edit){.kind = EDIT_RESTORE_CPU, .is_on = is_at_breakpoint});
        code->has_saved_cpu = false;
    }
}

void test_code_free(struct test_code *code)
{
    buffer_free(&code->absent);
    free(code->pushed_over.items);
}
