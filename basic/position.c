/* Where the interpreter is in its program, and which calls have led there. */
#include "basic/interpreter.h"

#include "base/extremes.h"

#include <stdio.h>

uint16_t basic_current_line(const struct basic *basic, const uint8_t *ram)
{
    return basic_line_holding(ram, basic->statement);
}

bool basic_is_in_program(const struct basic *basic)
{
    return basic->statement >> 8 != AT_COMMAND >> 8;
}

static uint8_t text_byte(const uint8_t *ram, uint16_t address)
{
    return address < BASIC_RAM_SIZE ? ram[address] : CR;
}

/* The line of the statement that a resumption would start, as basic_run_statement() finds it. */
static struct basic_position find_next(const struct basic *basic, const uint8_t *ram)
{
    const struct basic_frame *top = &basic->frames[basic->depth - 1];
    struct basic_position next = {.line = basic_line_holding(ram, basic->at),
                                  .level = basic->depth - 1 + ram[AT_GOSUB_COUNT],
                                  .is_after_call = basic->has_returned,
                                  .is_next = true};
    if (top->step || basic->restart || basic->queue_end || ram[AT_ESCAPE] & ESCAPE_IS_PENDING) {
        return (struct basic_position){0};
    }
    next.begins_line = basic->at == next.line + LINE_HEADER_SIZE;
    if (top->flags & IS_ASSEMBLING) {
        return next;
    }
    for (uint16_t at = basic->at; next.line; at++) {
        uint8_t byte = text_byte(ram, at);
        if (byte == CR || byte == T_ELSE) {
            next.line = basic_line_holding(ram, next.line + line_length(ram + next.line) + 1);
            if (next.line < at || ram[AT_TRACE]) {
                break;
            }
            at = next.line + LINE_HEADER_SIZE - 1;
            next.is_after_call = false;
            next.begins_line = true;
        } else if (byte != ' ' && byte != ':') {
            return next;
        }
    }
    return (struct basic_position){0};
}

struct basic_position basic_position(const struct basic *basic, const uint8_t *ram,
                                     bool is_resuming)
{
    if (!basic_is_in_program(basic)) {
        return (struct basic_position){0};
    }
    struct basic_position next = is_resuming ? find_next(basic, ram) : (struct basic_position){0};
    if (next.line) {
        return next;
    }
    return (struct basic_position){.line = basic_current_line(basic, ram),
                                   .level = basic->statement_level,
                                   .is_after_call = basic->statement_follows_call};
}

struct call_list {
    const uint8_t *ram;
    struct basic_running_call *calls;
    size_t limit;
    size_t count;
    bool skips_next; /* a statement that has just made a call is not yet in it */
};

static struct basic_running_call *add_call(struct call_list *list, uint16_t caller, uint32_t serial)
{
    if (list->skips_next || list->count == list->limit) {
        list->skips_next = false;
        return NULL;
    }
    list->calls[list->count].line = basic_line_holding(list->ram, caller);
    list->calls[list->count].serial = serial;
    return &list->calls[list->count++];
}

static void add_procedure(struct call_list *list, const struct basic_frame *frame)
{
    struct basic_running_call *call = add_call(list, frame->statement, frame->call.serial);
    if (call) {
        int length = 0;
        while (is_name_byte(text_byte(list->ram, frame->call.name + length))) {
            length++;
        }
        snprintf(call->name, sizeof call->name, "%s%.*s", token_keyword(frame->token), length,
                 list->ram + frame->call.name % BASIC_RAM_SIZE);
    }
}

static void add_subroutine(struct call_list *list, const struct basic *basic, int index)
{
    const struct basic_gosub *gosub = &basic->gosubs[index];
    struct basic_running_call *call = add_call(list, gosub->statement, gosub->serial);
    if (call) {
        snprintf(call->name, sizeof call->name, "GOSUB %d", gosub->line_number);
    }
}

size_t basic_list_calls(const struct basic *basic, const uint8_t *ram, bool is_resuming,
                        struct basic_running_call *calls, size_t limit)
{
    bool is_next = basic_position(basic, ram, is_resuming).is_next;
    enum basic_transfer transfer = is_next ? TRANSFER_NONE : basic->transfer;
    struct call_list list = {ram, calls, limit, .skips_next = transfer == TRANSFER_CALL};
    bool is_past_statement = is_next || transfer == TRANSFER_CALL;
    int gosub_count =
        smaller(is_past_statement ? ram[AT_GOSUB_COUNT] : basic->statement_gosubs, GOSUB_LIMIT);
    if (transfer == TRANSFER_ENDPROC) {
        add_procedure(&list, &basic->ended_call);
    }
    for (int i = basic->depth - 1; i >= 0; i--) {
        const struct basic_frame *frame = &basic->frames[i];
        if (frame->step) {
            continue;
        }
        while (gosub_count > frame->call.gosub_count) {
            add_subroutine(&list, basic, --gosub_count);
        }
        if (i > 0) {
            add_procedure(&list, frame);
        }
    }
    return list.count;
}
