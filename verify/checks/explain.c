#include "verify/checks/explain.h"

#include "verify/checks/assembled.h"
#include "verify/checks/wording.h"

/* A label whose bytes were never loaded is still the best name for its address. */
static const struct program_symbol *find_label(const struct program *program, uint16_t address)
{
    const struct program_symbol *found = NULL;
    VECTOR_EACH (symbol, program->symbols) {
        found = symbol->is_label && symbol->value == address ? symbol : found;
    }
    return found;
}

static void blame_paging(struct wording *wording)
{
    const struct evidence *evidence = wording->evidence;
    struct buffer area = {0};
    wording_add_area(wording, wording->alarm->physical, &area);
    if (evidence->paging.has_happened) {
        wording_blame(wording, &evidence->paging, "%s was paged out here", buffer_text(&area));
    } else if (evidence->eviction.step.has_happened) {
        wording_blame(wording, &evidence->eviction.step, "the paging there was last changed here");
    } else {
        wording_blame(wording, &evidence->any_paging, "the paging was last set here");
    }
    buffer_free(&area);
}

static void explain_paging(struct wording *wording)
{
    const struct alarm *alarm = wording->alarm;
    const struct machine *machine = wording->map->machine;
    struct buffer *error = &wording->error;
    if (alarm->kind != ALARM_STACK_PAGED_OUT && alarm->kind != ALARM_DATA_PAGED_OUT) {
        wording->use = &wording->evidence->previous;
    }
    if (alarm->kind == ALARM_CODE_PAGED_OUT) {
        buffer_printf(
            error,
            "this pages out the code that is running: the next opcode, at &%04X, comes from ",
            alarm->address);
        wording->advice =
            "change the paging from code that stays paged in, or put the same code in both";
    } else if (alarm->kind == ALARM_CALLER_PAGED_OUT) {
        buffer_printf(error,
                      "this returns to &%04X, but its caller is no longer there: that is now ",
                      alarm->address);
        wording->advice = "put the caller's paging back before returning";
    } else if (alarm->kind == ALARM_STACK_PAGED_OUT) {
        buffer_printf(error,
                      "this pulls from &%04X, but what was pushed is no longer there: that is now ",
                      alarm->address);
        wording->advice =
            "put the paging back first, or keep the stack in memory that stays paged in";
    } else {
        buffer_printf(error, "this %s %s, which is in ",
                      alarm->kind == ALARM_DATA_PAGED_OUT ? "reads" : "goes to", alarm->subject);
        wording_add_area(wording, alarm->physical, error);
        buffer_printf(error, ", but &%04X is now ", alarm->address);
        wording->advice = "page it in first, or put the paging back after whatever changed it";
    }
    wording_add_area(wording, machine->ops->physical(machine, alarm->address), error);
    if (alarm->kind != ALARM_CODE_PAGED_OUT) {
        blame_paging(wording);
    }
    if (wording->cause.is_in_firmware && machine->target != TARGET_SAM) {
        wording->advice = "the OS pages in the bank that &F4 holds, so write that before ROMSEL";
    }
    if (alarm->kind == ALARM_STACK_PAGED_OUT) {
        wording_blame(wording, &wording->evidence->stack_load, "SP was set here");
    }
}

static void explain_jump_for_call(struct wording *wording)
{
    const struct alarm *alarm = wording->alarm;
    buffer_add_text(&wording->error, "this returns to ");
    wording_add_address(wording, alarm->other, &wording->error);
    buffer_add_text(&wording->error, ", and not to ");
    wording_add_address(wording, alarm->address, &wording->error);
    buffer_add_text(
        wording_blame(wording, &wording->evidence->blamed, "this jumped to the routine"),
        ", and nothing else leads to the next line");
    wording->advice = "call the routine, or take out the lines that follow the jump";
}

static void explain_pulled_return(struct wording *wording)
{
    buffer_add_text(&wording->error, "this relies on a value that is half of a return address");
    wording_blame_anew(wording, &wording->evidence->blamed, "this pulled the return address");
    wording->advice = "match each pull with a push, on every path through the routine";
}

static void blame_last_load(struct wording *wording)
{
    if (!wording->has_told_slip) {
        wording_blame_anew(wording, &wording->evidence->last_load, "SP was last loaded here");
    }
}

static void explain_return(struct wording *wording)
{
    const struct evidence *evidence = wording->evidence;
    const struct replayed_step *write = &evidence->write;
    buffer_add_text(&wording->error, "this returns to ");
    wording_add_address(wording, wording->alarm->other, &wording->error);
    buffer_printf(&wording->error, ", which is %s", wording->alarm->subject);
    if (evidence->theft.has_happened) {
        wording_blame_anew(wording, &evidence->theft, "this pulled what the return needed");
        wording->advice = "match each pull with a push, on every path through the routine";
    } else if (write->is_interrupt || wording->alarm->takes_interrupt) {
        struct replayed_step interrupted = *write;
        interrupted.is_in_firmware = false;
        wording_blame(wording, &interrupted, "it took what an interrupt pushed here");
        wording->advice =
            "end a 6502's handler with RTI, and leave the stack as the handler found it";
    } else if (write->stack != STACK_NONE && write->has_happened) {
        if (write->stack == STACK_CALL) {
            explain_fall_through(wording, &evidence->use);
        }
        buffer_add_text(wording_blame_anew(wording, write, "it took what was pushed here"),
                        ", and never pulled");
        wording_blame(wording, &evidence->jump_over, "this jumped with it still on the stack");
        wording->advice = "match each push with a pull, on every path to the return";
    } else {
        if (!wording->alarm->was_empty) {
            wording_blame(wording, write, "it took what was written here");
        }
        wording_blame(wording, &evidence->jump_over,
                      "this jumped, and so pushed no return address");
        blame_last_load(wording);
        wording->advice =
            "keep the stack clear of other data, and return only from what was called";
    }
}

static void explain_overwritten_stack(struct wording *wording)
{
    buffer_printf(&wording->error,
                  "this pulls from &%04X, but what was pushed there has been overwritten",
                  wording->alarm->address);
    struct buffer *note = wording_blame(wording, &wording->evidence->write, "overwritten here");
    buffer_add_text(note, ", by a write that was aimed at ");
    wording_add_address(wording, wording->alarm->other, note);
    wording_blame(wording, &wording->evidence->stack_load, "SP was set here");
    wording->advice = "check the index or the count, or move the stack";
}

static void explain_intrusion(struct wording *wording)
{
    const struct evidence *evidence = wording->evidence;
    wording_add_address(wording, wording->alarm->address, &wording->error);
    buffer_add_text(&wording->error, " is used here, but an interrupt has pushed over it");
    wording_blame(wording, &evidence->load_at_write, "SP was pointed at data here");
    wording_blame(wording, &evidence->write, "the interrupt came here");
    wording->advice = "keep interrupts off while SP is used to move data";
}

static void explain_empty_stack(struct wording *wording)
{
    const struct evidence *evidence = wording->evidence;
    buffer_printf(&wording->error, "this pulls from &%04X, but nothing is left on the stack",
                  wording->alarm->address);
    if (evidence->last_pull.mark.cycle > evidence->stack_load.mark.cycle) {
        wording_blame_anew(wording, &evidence->last_pull, "the last of it was pulled here");
    }
    blame_last_load(wording);
    wording->advice = "match each pull with a push, on every path";
}

static void explain_overflow(struct wording *wording)
{
    const struct alarm *alarm = wording->alarm;
    if (alarm->kind == ALARM_STACK_WRAPPED) {
        buffer_printf(&wording->error,
                      "this pulls from &%04X, which was overwritten when the stack wrapped round",
                      alarm->address);
    } else {
        wording_add_address(wording, alarm->address, &wording->error);
        buffer_printf(&wording->error,
                      " is used here, but the stack has grown down over it from &%04X",
                      wording->evidence->stack_top);
    }
    explain_hog(wording, &wording->evidence->hog);
    if (alarm->kind == ALARM_STACK_OVERFLOWED) {
        wording_blame(wording, &wording->evidence->stack_load, "SP was set here");
    }
    wording->advice = "look for a call or a push that is never undone, or give the stack more room";
}

static void explain_code_write(struct wording *wording)
{
    const struct alarm *alarm = wording->alarm;
    buffer_add_text(&wording->error, "this instruction is run, but its byte at ");
    wording_add_address(wording, alarm->address, &wording->error);
    buffer_add_text(&wording->error, " has been overwritten");
    struct buffer *note = wording_blame(wording, &wording->evidence->write, "overwritten here");
    if (assembled_is_code(location_now(wording->map, alarm->other))) {
        buffer_add_text(note, ", by a write that at first went to data");
        wording->advice =
            "check how the pointer is worked out, such as from a position that is off the screen";
    } else {
        buffer_add_text(note, ", by a write that was aimed at ");
        wording_add_address(wording, alarm->other, note);
        wording->advice = "check the index or the count against the size of the data";
    }
}

/* The line that put the variable or the table there is the one to change. */
static void show_definition(struct wording *wording, const struct replayed_step *access)
{
    uint16_t aim = access->operand.aim;
    const struct program_symbol *symbol =
        assembled_named_symbol(wording->map, access->location.line, aim);
    if (!symbol || !access->operand.is_direct) {
        symbol = source_map_symbol(wording->map, aim);
    }
    if (access->operand.exists && symbol && symbol->place != NO_PLACE) {
        struct buffer *note = failure_add_note(wording->failure, symbol->place);
        program_add_symbol_name(symbol, note);
        buffer_printf(note, " is put at &%04X here", (unsigned)symbol->value);
    }
}

static void explain_workspace(struct wording *wording)
{
    const struct alarm *alarm = wording->alarm;
    buffer_printf(&wording->error,
                  "%s relies on &%04X, which belongs to %s, but the program has overwritten it",
                  alarm->user, alarm->address, alarm->subject);
    struct replayed_step write = wording->evidence->write;
    if (write.is_in_firmware) {
        wording_blame(wording, &write, "a file was loaded over it here");
    } else {
        wording_blame(wording, &write, "overwritten here");
        show_definition(wording, &write);
    }
    wording->advice = "move the data, or put the OS's bytes back first";
}

static void explain_lost_variable(struct wording *wording)
{
    const struct alarm *alarm = wording->alarm;
    struct replayed_step read = wording->evidence->use;
    read.operand = (struct operand){.exists = true, .is_direct = true, .aim = alarm->other};
    wording_add_address(wording, alarm->address, &wording->error);
    buffer_printf(&wording->error, " is read here, but it is scratch space for %s", alarm->user);
    wording_blame(wording, &wording->evidence->loss, "the program's value was lost here");
    show_definition(wording, &read);
    wording->advice = "move the variable, or set it again afterwards";
}

/* Says how the CPU got there, up to the address. */
static void explain_way_to_nothing(struct wording *wording)
{
    const struct evidence *evidence = wording->evidence;
    const struct replayed_step *last = &evidence->previous;
    struct buffer *error = &wording->error;
    bool has_jumped = last->mark.cycle == evidence->jump.mark.cycle;
    wording->use = last;
    wording->advice =
        "check that the address is right, and that the code there is saved and loaded";
    if (evidence->follows_paging) {
        wording->use = &evidence->paging;
        buffer_add_text(error, "this pages out the code that is running, and the CPU runs on at ");
        wording->advice =
            "change the paging from code that stays paged in, or put the same code in both";
    } else if (last->location.physical < 0) {
        wording->use = &evidence->use;
        buffer_add_text(error, "the program is started at ");
        wording->advice = "check the file's load and execution addresses";
    } else if (has_jumped && last->is_interrupt) {
        buffer_add_text(error, "an interrupt here goes to ");
        wording->advice = "set up the handler and its vector before interrupts are let in";
    } else if (has_jumped) {
        buffer_add_text(error, last->stack == STACK_RETURN ? "this returns to " : "this goes to ");
    } else if (!last->location.line && evidence->jump.location.line) {
        wording->use = &evidence->jump;
        buffer_add_text(error, "this leads out of the program's code, and on to ");
    } else {
        buffer_add_text(error, "after this the CPU runs on into ");
        wording_blame(wording, &evidence->jump, "the program's last jump, call or return was here");
        wording->advice = "look for a missing return or jump, or for code that is not saved";
    }
}

static void explain_empty_memory(struct wording *wording)
{
    const struct alarm *alarm = wording->alarm;
    explain_way_to_nothing(wording);
    const struct program_symbol *label = find_label(wording->map->program, alarm->address);
    buffer_printf(&wording->error, "&%04X", alarm->address);
    places_add_area(wording->map->machine, alarm->physical, &wording->error);
    if (label) {
        buffer_printf(&wording->error, " (%s)", label->name);
    }
    const char *state = alarm->is_copy ? "a copy of memory that nothing had loaded or written"
                                       : "where nothing has been loaded or written";
    buffer_printf(&wording->error, ", %s", alarm->is_blank ? "where there are only zeros" : state);
    const struct departure *departure = &wording->evidence->departure;
    if (!wording->evidence->follows_paging && departure->from.stack != STACK_RETURN &&
        !alarm->is_blank) {
        explain_fills(wording, alarm->address);
    }
    if (!wording->evidence->follows_paging && departure->steps <= 1) {
        explain_eviction(wording, &wording->evidence->eviction);
    }
}

static void explain_not_code(struct wording *wording)
{
    bool is_jump = wording->alarm->kind == ALARM_WILD_JUMP;
    const struct evidence *evidence = wording->evidence;
    bool follows_call = !is_jump && evidence->previous.stack == STACK_RETURN;
    wording->use = follows_call ? &evidence->departure.from : &evidence->previous;
    buffer_add_text(&wording->error,
                    is_jump ? "this goes to " : "after this the CPU runs on into ");
    wording_add_address(wording, wording->alarm->address, &wording->error);
    bool is_data = assembled_is_data(location_now(wording->map, wording->alarm->address));
    buffer_add_text(&wording->error,
                    is_data ? ", which is data" : ", which is the middle of an instruction");
    wording->advice = is_jump ? "check the index, and the table that the address came from"
                              : "look for a missing return or jump";
    if (is_jump && is_data) {
        wording->advice = "fetch the address from the table, and go there";
    } else if (wording->alarm->subject) {
        buffer_printf(&wording->error, ": %s is not in the machine", wording->alarm->subject);
        wording->advice = "load the code first, or again after whatever replaced it";
    }
}

static void explain_brk_loop(struct wording *wording)
{
    const struct evidence *evidence = wording->evidence;
    buffer_printf(&wording->error, "the BRK at &%04X leads back to itself for ever",
                  evidence->use.location.address);
    wording_blame(wording, &evidence->jump, "the program's last jump, call or return was here");
    wording->advice = "see how the program came here, and what BRKV, at &202, points to";
}

static void explain_null_jump(struct wording *wording)
{
    wording->use = &wording->evidence->previous;
    buffer_add_text(&wording->error, "this goes to &0000, and so resets the machine");
    wording->advice = "check where the address came from; JP 0 resets the machine on purpose";
}

static void explain_reset(struct wording *wording)
{
    wording->use = &wording->evidence->jump;
    buffer_add_text(&wording->error, "this leads out of the program's code, and on into a reset");
    wording->advice = "check the address that it goes to; JP 0 resets the machine on purpose";
}

static void choose_words(struct wording *wording)
{
    static void (*const explainers[])(struct wording *) = {
        [ALARM_CODE_PAGED_OUT] = explain_paging,
        [ALARM_CALLER_PAGED_OUT] = explain_paging,
        [ALARM_TARGET_PAGED_OUT] = explain_paging,
        [ALARM_DATA_PAGED_OUT] = explain_paging,
        [ALARM_STACK_PAGED_OUT] = explain_paging,
        [ALARM_REGISTER_CHANGED] = explain_changed_register,
        [ALARM_DECIMAL_INHERITED] = explain_decimal,
        [ALARM_PAGING_CHANGED] = explain_changed_paging,
        [ALARM_JUMP_FOR_CALL] = explain_jump_for_call,
        [ALARM_RETURN_PULLED] = explain_pulled_return,
        [ALARM_BAD_RETURN] = explain_return,
        [ALARM_STACK_OVERWRITTEN] = explain_overwritten_stack,
        [ALARM_STACK_INTRUDED] = explain_intrusion,
        [ALARM_STACK_EMPTY] = explain_empty_stack,
        [ALARM_STACK_WRAPPED] = explain_overflow,
        [ALARM_STACK_OVERFLOWED] = explain_overflow,
        [ALARM_PUSHED_OVER_CODE] = explain_code_write,
        [ALARM_CODE_OVERWRITTEN] = explain_code_write,
        [ALARM_VARIABLE_LOST] = explain_lost_variable,
        [ALARM_WORKSPACE_OVERWRITTEN] = explain_workspace,
        [ALARM_UNSET_BRANCH] = explain_unset,
        [ALARM_UNSET_ADDRESS] = explain_unset,
        [ALARM_UNSET_OUTPUT] = explain_unset,
        [ALARM_UNSET_ARGUMENT] = explain_unset,
        [ALARM_UNSET_OPCODE] = explain_unset,
        [ALARM_UNSET_VECTOR] = explain_unset,
        [ALARM_UNSET_EXPECT] = explain_unset,
        [ALARM_EMPTY_MEMORY] = explain_empty_memory,
        [ALARM_RAN_INTO_DATA] = explain_not_code,
        [ALARM_WILD_JUMP] = explain_not_code,
        [ALARM_BRK_LOOP] = explain_brk_loop,
        [ALARM_NULL_JUMP] = explain_null_jump,
        [ALARM_RESET] = explain_reset,
    };
    explainers[wording->alarm->kind](wording);
    if (alarm_check(wording->alarm->kind) == CHECK_CRASH && wording->use->stack == STACK_RETURN) {
        wording->advice =
            wording->checks_stack
                ? "match each push with a pull"
                : "match each push with a pull; --check looks for the one that is to blame";
    }
}

/* The error is in code that has no line, such as generated code. */
static void start_at_last_line(struct wording *wording)
{
    struct failure *failure = wording->failure;
    failure->place = location_place(wording->evidence->last_line);
    if (failure->place != NO_PLACE) {
        buffer_add_text(&failure->cause, "this led to code that is not in the source; ");
    }
}

static void write_error(struct wording *wording)
{
    const struct alarm *alarm = wording->alarm;
    struct failure *failure = wording->failure;
    failure->place = alarm->place ? alarm->place : location_place(wording->use->location);
    failure->address = wording->use->location.address;
    if (failure->place == NO_PLACE &&
        (alarm->kind != ALARM_EMPTY_MEMORY || wording->use != &wording->evidence->use)) {
        start_at_last_line(wording);
        wording_start_without_line(wording, wording->use, &failure->cause);
    }
    buffer_printf(&failure->cause, "%s [%s]", buffer_text(&wording->error),
                  check_name(alarm_check(alarm->kind)));
    buffer_printf(&failure->details, "%s\n", wording->advice);
}

static struct run_mark explain(const struct alarm *alarm, const struct replay_source *source,
                               struct run_mark origin, struct failure *failure)
{
    struct checked_replay replay;
    checked_replay_start(&replay, source);
    struct evidence evidence = cause_find(&replay, alarm);
    struct wording wording = {alarm,
                              &evidence,
                              &replay.map,
                              origin,
                              failure,
                              source->checks >> CHECK_STACK & 1,
                              .use = &evidence.use};
    explain_earlier_slip(&wording);
    if (alarm->kind) {
        choose_words(&wording);
        write_error(&wording);
    }
    explain_clues(&wording);
    buffer_free(&wording.error);
    buffer_free(&wording.scratch);
    arena_free(&wording.texts);
    checked_replay_free(&replay);
    return wording.use->has_happened ? wording.use->mark : evidence.use.mark;
}

struct run_mark alarm_explain(const struct alarm *alarm, const struct replay_source *source,
                              struct run_mark origin, struct failure *failure)
{
    failure_clear(failure);
    return explain(alarm, source, origin, failure);
}

void fault_explain(const struct replay_source *source, struct run_mark origin, struct run_mark end,
                   struct failure *failure)
{
    if (source->checks && source->program->lines.count) {
        explain(&(struct alarm){ALARM_NONE, end.cycle, .physical = -1}, source, origin, failure);
    }
}
