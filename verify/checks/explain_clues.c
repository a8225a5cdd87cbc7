#include "verify/checks/assembled.h"
#include "verify/checks/wording.h"

#include <stdlib.h>

void explain_hog(struct wording *wording, const struct hog *hog)
{
    wording_blame(wording, &hog->push, "%u of the bytes on the stack were pushed %shere",
                  hog->bytes, hog->push.is_interrupt ? "by interrupts, such as one " : "");
    struct buffer *note = wording_blame(wording, &hog->loop, "after this");
    buffer_add_text(note, ", the CPU first came back to ");
    source_map_add_address(wording->map, hog->loop_start, note);
    buffer_add_text(note, " without pulling them");
}

static void explain_overrun(struct wording *wording, const struct overrun *overrun)
{
    if (overrun->table) {
        struct buffer *note = wording_blame(wording, &overrun->step, "this %s past the end of %s",
                                            overrun->step.operand.is_written ? "wrote" : "read",
                                            overrun->table->name);
        buffer_add_text(note, ", at ");
        wording_add_address(wording, overrun->step.operand.address, note);
    }
}

void explain_eviction(struct wording *wording, const struct eviction *eviction)
{
    struct buffer area = {0};
    wording_add_area(wording, eviction->physical, &area);
    wording_blame(wording, &eviction->step,
                  "%s, which has something at that address, was paged out here",
                  buffer_text(&area));
    buffer_free(&area);
}

static void explain_overwritten(struct wording *wording, const struct replayed_step *write,
                                struct location instruction)
{
    struct buffer *note = wording_blame(wording, write, "an instruction was overwritten here");
    buffer_add_text(note, ", and then run: ");
    source_map_add_address(wording->map, instruction, note);
    buffer_add_text(note, ", at ");
    source_map_add_position(wording->map, instruction, note);
}

static void explain_other_page(struct wording *wording, const struct departure *departure)
{
    struct source_map *map = wording->map;
    VECTOR_EACH (label, map->program->symbols) {
        int32_t physical;
        if (label->is_label && label->value == departure->to.address &&
            label->section != departure->to.section &&
            places_find(&map->blocks, program_symbol_anchor(label), &physical) &&
            physical != departure->to.physical &&
            physical % SAM_PAGE_SIZE == departure->to.address % SAM_PAGE_SIZE) {
            struct buffer *note = failure_add_note(wording->failure, label->place);
            buffer_printf(note, "%s is at that address, but in ", label->name);
            wording_add_area(wording, physical, note);
            wording_blame(wording, &departure->eviction.step,
                          "the paging there was last changed here");
            return;
        }
    }
}

static void explain_departure(struct wording *wording, const struct departure *departure)
{
    const struct replayed_step *from = &departure->from;
    const char *way = from->stack == STACK_RETURN ? "this returned to" : "this went to";
    way = from->is_interrupt ? "an interrupt here went to" : way;
    struct buffer where = {0};
    source_map_add_address(wording->map, departure->to, &where);
    const char *what = assembled_is_code(departure->to) ? "the middle of an instruction" : "data";
    wording_blame(wording, &departure->patch, "an opcode was changed here");
    bool is_use = from->mark.cycle == wording->use->mark.cycle && wording->alarm->kind;
    if (!is_use || departure->steps > 1) {
        wording_blame(wording, from, "%s %s, which is %s",
                      departure->has_run_on ? "after this the CPU ran on into" : way,
                      buffer_text(&where), departure->to.line ? what : "not in the source");
    }
    buffer_free(&where);
    if (departure->write.stack != STACK_CALL && !departure->write.is_interrupt &&
        !wording->alarm->was_empty) {
        wording_blame(wording, &departure->write, "the return took what was %s here",
                      departure->write.stack == STACK_NONE ? "written" : "pushed");
    }
    wording_blame(wording, &departure->load, "something else was loaded there");
    explain_overrun(wording, &departure->overrun);
    if (!departure->overrun.table) {
        struct buffer *note =
            wording_blame(wording, &departure->look_up, "before it, this read a table");
        buffer_add_text(note, ", at ");
        wording_add_address(wording, departure->look_up.operand.address, note);
    }
    if (!departure->has_run_on && alarm_check(wording->alarm->kind) != CHECK_PAGING) {
        explain_other_page(wording, departure);
    }
    if (from->is_interrupt) {
        wording_blame_anew(wording, &departure->eviction.step,
                           "the paging there was last changed here");
    }
}

static void explain_imbalance(struct wording *wording, const struct imbalance *imbalance)
{
    const struct suspects *suspects = &imbalance->suspects;
    if (!imbalance->end.location.line) {
        return;
    }
    size_t note_count = wording->failure->notes.count;
    for (int i = 0; i < suspects->count; i++) {
        const struct replayed_step *step = &suspects->steps[i];
        if (step->stack == STACK_LOAD) {
            buffer_add_text(wording_blame_anew(wording, step, "SP was loaded here"),
                            ", and not put back as it was");
        } else {
            wording_blame_anew(wording, step, "%sthis %s",
                               wording->failure->notes.count > note_count ? "or " : "",
                               step->stack == STACK_PULL ? "pull was not matched by a push"
                                                         : "push was not matched by a pull");
        }
    }
    if (wording->failure->notes.count == note_count ||
        imbalance->end.mark.cycle == wording->alarm->cycle) {
        return;
    }
    struct buffer *note =
        wording_blame_anew(wording, &imbalance->end, "%s here",
                           imbalance->is_loop ? "the loop went round" : "the routine returned");
    int bytes = abs(imbalance->bytes);
    if (suspects->steps[0].stack != STACK_LOAD && bytes) {
        buffer_printf(note, ", with %d byte%s too %s on the stack", bytes, bytes == 1 ? "" : "s",
                      imbalance->bytes > 0 ? "many" : "few");
    }
}

static bool is_overflow(enum alarm_kind kind)
{
    return kind == ALARM_STACK_WRAPPED || kind == ALARM_STACK_OVERFLOWED;
}

/* What the paging or a handler did has nothing to do with the stack's depth. */
static bool is_apart_from_stack(enum alarm_kind kind)
{
    enum check check = alarm_check(kind);
    return kind != ALARM_NONE && (check == CHECK_PAGING || check == CHECK_INTERRUPT);
}

/* The last imbalance is the cause if it has put other bytes in the way of a pull or a return. */
static bool follows_from_last(const struct wording *wording, const struct imbalance *last)
{
    const struct evidence *evidence = wording->evidence;
    const struct alarm *alarm = wording->alarm;
    if (alarm->kind == ALARM_REGISTER_CHANGED) {
        return last->is_grave && last->end.mark.cycle == evidence->handler.exit.mark.cycle;
    }
    return alarm->kind == ALARM_BAD_RETURN && last->end.mark.cycle == alarm->cycle &&
           !evidence->theft.has_happened &&
           (evidence->write.is_interrupt || alarm->takes_interrupt);
}

void explain_earlier_slip(struct wording *wording)
{
    const struct imbalance *imbalances = wording->evidence->imbalances.items;
    enum alarm_kind kind = wording->alarm->kind;
    bool has_own_cause = is_apart_from_stack(kind) || is_overflow(kind) ||
                         kind == ALARM_JUMP_FOR_CALL || kind == ALARM_PUSHED_OVER_CODE;
    for (int i = 0; i < IMBALANCE_LIMIT && !has_own_cause && !wording->has_told_slip; i++) {
        if (imbalances[i].is_grave) {
            explain_imbalance(wording, &imbalances[0]);
            explain_imbalance(wording, &imbalances[i]);
            wording->has_told_slip = true;
        }
    }
    const struct imbalance *last = &imbalances[IMBALANCE_LIMIT - 1];
    if (!wording->has_told_slip && last->suspects.count && follows_from_last(wording, last)) {
        explain_imbalance(wording, last);
        wording->has_told_slip = true;
    }
}

void explain_fall_through(struct wording *wording, const struct replayed_step *step)
{
    struct fall_through fall = step->fall_through;
    if (fall.from && step->mark.frame <= fall.frame + 1 && !wording->has_told_fall) {
        buffer_printf(failure_add_note(wording->failure, fall.from->place),
                      "on the way, the CPU ran on from here into the routine %s", fall.into->name);
        wording->has_told_fall = true;
    }
}

static bool blames_push_or_pull(const struct wording *wording)
{
    enum alarm_kind kind = wording->alarm->kind;
    return kind >= ALARM_RETURN_PULLED && kind <= ALARM_BAD_RETURN &&
           (wording->cause.stack == STACK_PUSH || wording->cause.stack == STACK_PULL);
}

static void explain_bad_vector(struct wording *wording, const struct bad_vector *bad)
{
    if (!wording->map->program->lines.count ||
        alarm_check(wording->alarm->kind) == CHECK_WORKSPACE ||
        wording->alarm->kind == ALARM_UNSET_VECTOR ||
        wording->evidence->use.mark.frame > bad->frame + 1) {
        return;
    }
    bool is_sam = wording->map->machine->target == TARGET_SAM;
    for (int i = 0; i < 2; i++) {
        if (!bad->writes[i].is_in_firmware) {
            struct buffer *note = wording_blame(wording, &bad->writes[i],
                                                "the vector's %s byte, at &%04X, was set here",
                                                i ? "high" : "low", bad->address + i);
            buffer_printf(note, ", and %s went through it to ", is_sam ? "an interrupt" : "the OS");
            source_map_add_address(wording->map, bad->target, note);
        }
    }
    if (bad->address) {
        wording_blame(wording, &wording->evidence->vector_base, "I was set here");
    }
}

/* Code that is included as bytes may run for ever, and have faults of its own. */
static bool is_relevant(const struct wording *wording, const struct departure *departure)
{
    enum { LONGEST_EXCURSION = 2000, LONGEST_DELAY = 2000 };
    enum alarm_kind kind = wording->alarm->kind;
    bool has_ended_test = kind == ALARM_UNSET_EXPECT && departure->steps == 1;
    if (!departure->from.has_happened || has_ended_test) {
        return false;
    }
    if (kind == ALARM_BAD_RETURN || kind == ALARM_RAN_INTO_DATA) {
        return departure->from.mark.cycle < wording->use->mark.cycle && departure->to.line &&
               departure->steps_since < LONGEST_DELAY;
    }
    if (departure->steps_since) {
        return departure->to.line && departure->steps_since < LONGEST_DELAY;
    }
    return alarm_check(kind) == CHECK_CRASH || departure->is_overwritten ||
           departure->from.stack == STACK_RETURN ||
           (departure->is_computed && assembled_is_data(departure->to)) ||
           (!assembled_is_code(wording->use->location) &&
            (!wording->use->location.line || departure->steps < LONGEST_EXCURSION));
}

/* Whether it came before whatever the alarm's own notes blame. */
static bool is_earlier(const struct wording *wording, const struct replayed_step *step)
{
    const struct replayed_step *cause = &wording->cause;
    return !cause->has_happened || step->mark.cycle < cause->mark.cycle ||
           cause->mark.cycle == wording->evidence->jump.mark.cycle;
}

/* The return took an address that had just been pushed for it. */
static bool is_bad_dispatch(const struct wording *wording)
{
    const struct replayed_step *push = &wording->evidence->write;
    return wording->alarm->kind == ALARM_BAD_RETURN && push->stack == STACK_PUSH &&
           push->mark.cycle == wording->evidence->previous.mark.cycle;
}

static void explain_way_astray(struct wording *wording)
{
    const struct evidence *evidence = wording->evidence;
    const struct departure *departure = &evidence->departure;
    const struct lost_code *lost = &evidence->lost_code;
    enum alarm_kind kind = wording->alarm->kind;
    bool has_departed = is_relevant(wording, departure);
    bool is_told = kind == ALARM_CODE_OVERWRITTEN || kind == ALARM_PUSHED_OVER_CODE ||
                   kind == ALARM_STACK_OVERFLOWED;
    size_t index = wording->failure->notes.count;
    if (!is_told && has_departed && departure->is_overwritten) {
        explain_overwritten(wording, &departure->write, departure->to);
        if (is_earlier(wording, &departure->write)) {
            wording_put_first(wording, index, &departure->write);
        }
    } else if (!is_told && evidence->use.mark.frame <= lost->frame + 1) {
        explain_overwritten(wording, &lost->write, lost->instruction);
    }
    index = wording->failure->notes.count;
    if (has_departed && !departure->is_overwritten) {
        explain_departure(wording, departure);
        bool is_slip = departure->has_run_on || departure->write.stack == STACK_PUSH;
        if (is_slip && !wording->has_told_slip && is_earlier(wording, &departure->from)) {
            wording_put_first(wording, index, &departure->from);
        }
    } else if (kind == ALARM_NONE || kind == ALARM_UNSET_ADDRESS || kind == ALARM_RESET) {
        explain_overrun(wording, &evidence->overrun);
    } else if (is_bad_dispatch(wording)) {
        explain_overrun(wording, &evidence->overrun);
        wording_put_first(wording, index, &evidence->overrun.step);
    }
}

/* A loop that leaves something on the stack at each turn has most likely lost count by it. */
static void explain_full_stack(struct wording *wording)
{
    enum { SUSPICIOUS_BYTES = 12, HALF_A_PAGE = 128 };
    const struct hog *hog = &wording->evidence->hog;
    size_t index = wording->failure->notes.count;
    enum alarm_kind kind = wording->alarm->kind;
    if (is_apart_from_stack(kind) || is_overflow(kind) || hog->bytes < SUSPICIOUS_BYTES ||
        hog->push.is_in_firmware || assembled_is_data(hog->push.location)) {
        return;
    }
    explain_hog(wording, hog);
    bool is_leak = hog->push.stack == STACK_PUSH || kind == ALARM_BAD_RETURN;
    if (hog->bytes >= HALF_A_PAGE ||
        (hog->loop.has_happened && !wording->has_told_slip && is_leak)) {
        wording_put_first(wording, index, &hog->push);
    }
}

static bool is_suspect(const struct imbalance *imbalance, const struct replayed_step *step)
{
    for (int i = 0; i < imbalance->suspects.count; i++) {
        if (imbalance->suspects.steps[i].location.physical == step->location.physical) {
            return true;
        }
    }
    return false;
}

/* The push that a return took may have a pull of its own, which another has put out of step. */
static bool is_behind_cause(const struct wording *wording, const struct imbalance *imbalance)
{
    if (imbalance->is_grave && imbalance->suspects.steps[0].stack == STACK_LOAD) {
        return alarm_check(wording->alarm->kind) != CHECK_STACK;
    }
    return blames_push_or_pull(wording) && imbalance->end.mark.cycle == wording->alarm->cycle &&
           imbalance->suspects.steps[0].stack == wording->cause.stack &&
           !is_suspect(imbalance, &wording->cause);
}

static void explain_imbalances(struct wording *wording)
{
    for (int i = 0; i < IMBALANCE_LIMIT && !wording->has_told_slip; i++) {
        const struct imbalance *imbalance = &wording->evidence->imbalances.items[i];
        size_t index = wording->failure->notes.count;
        explain_imbalance(wording, imbalance);
        if (is_behind_cause(wording, imbalance)) {
            wording_put_first(wording, index, &imbalance->suspects.steps[0]);
        }
    }
}

/* Calls that pile up after a missing return are its work. */
static void explain_missing_return(struct wording *wording)
{
    const struct replayed_step *cause = &wording->cause;
    size_t index = wording->failure->notes.count;
    if (blames_push_or_pull(wording)) {
        return;
    }
    explain_fall_through(wording, cause);
    if (is_overflow(wording->alarm->kind) && cause->stack == STACK_CALL) {
        wording_put_first(wording, index, cause);
    }
    explain_fall_through(wording, wording->use);
}

/* Sums that have gone wrong lead to wild jumps and writes. */
static void explain_decimal_left_on(struct wording *wording)
{
    const struct replayed_step *set = &wording->evidence->decimal;
    enum alarm_kind kind = wording->alarm->kind;
    size_t index = wording->failure->notes.count;
    if (kind == ALARM_DECIMAL_INHERITED) {
        return;
    }
    buffer_add_text(wording_blame(wording, set, "decimal mode was set here"), ", and is still on");
    bool is_wild =
        kind == ALARM_NONE || kind == ALARM_CODE_OVERWRITTEN || alarm_check(kind) == CHECK_CRASH;
    if (is_wild && !wording->has_told_slip && is_earlier(wording, set)) {
        wording_put_first(wording, index, set);
    }
}

void explain_clues(struct wording *wording)
{
    const struct evidence *evidence = wording->evidence;
    explain_way_astray(wording);
    explain_full_stack(wording);
    explain_imbalances(wording);
    explain_missing_return(wording);
    explain_bad_vector(wording, &evidence->bad_vector);
    explain_decimal_left_on(wording);
}
