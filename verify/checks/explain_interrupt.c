/* The words for what an interrupt handler has left different. */
#include "verify/checks/register_names.h"
#include "verify/checks/wording.h"

static void explain_way_through_handler(struct wording *wording)
{
    const struct handler_story *story = &wording->evidence->handler;
    wording_blame_anew(wording, &story->call, "the handler led to the change by this call");
    wording_blame_anew(wording, &story->exit, "the handler left here");
}

void explain_changed_paging(struct wording *wording)
{
    enum { BANKS_START = 0x8000, BANKS_END = 0xC000 };
    const struct alarm *alarm = wording->alarm;
    const struct machine *machine = wording->map->machine;
    buffer_printf(&wording->error, "&%04X is used here, but an interrupt changed it from ",
                  alarm->address);
    wording_add_area(wording, alarm->physical, &wording->error);
    buffer_add_text(&wording->error, " to ");
    wording_add_area(wording, machine->ops->physical(machine, alarm->address), &wording->error);
    buffer_add_text(wording_blame(wording, &wording->evidence->paging, "changed here"),
                    ", and not restored");
    explain_way_through_handler(wording);
    bool is_bank = machine->target != TARGET_SAM && alarm->address >= BANKS_START &&
                   alarm->address < BANKS_END;
    wording->advice = is_bank ? "have the handler put the paging back; the OS takes the bank from "
                                "&F4, so write that before ROMSEL"
                              : "have the handler put the paging back before it returns";
}

static void explain_unfetched(struct wording *wording, const char *name)
{
    const struct replayed_step *save = &wording->evidence->handler.save;
    buffer_add_text(wording_blame_anew(wording, save, "%s was saved here", name),
                    ", and never fetched back");
}

/* The likeliest slip comes first: in the restoring, the saving or an exchange. */
static void explain_change(struct wording *wording, enum cpu_byte byte)
{
    const struct handler_story *story = &wording->evidence->handler;
    const char *name = register_byte_name(byte);
    const char *other = register_byte_name(story->fetched_into);
    bool is_astray = story->fetch.has_happened && story->fetched_into != byte && other;
    bool is_saved_late = !story->save.has_happened && story->late_save.has_happened &&
                         story->loss.has_happened && story->late_save.stack == STACK_PUSH;
    bool is_left_on_stack = story->save.stack == STACK_PUSH && !story->save.is_in_firmware &&
                            !story->fetch.has_happened;
    bool is_covered = is_left_on_stack && story->late_save.stack == STACK_PUSH &&
                      story->change.stack == STACK_PULL;
    if (is_covered) {
        wording_blame_anew(wording, &story->late_save, "this push was not matched by a pull");
    } else if (is_astray) {
        wording_blame(wording, &story->fetch, "the saved %s went into %s here", name, other);
        wording_blame_anew(wording, &story->drop, "and %s was overwritten here", other);
    } else if (is_saved_late) {
        wording_blame(wording, &story->loss, "changed here, before it was saved");
    } else if (is_left_on_stack) {
        explain_unfetched(wording, name);
    } else if (story->swap.has_happened) {
        buffer_add_text(wording_blame(wording, &story->swap, "exchanged here"),
                        ", and not exchanged back");
    }
    if (story->late_save.has_happened && story->change.stack == STACK_PULL) {
        struct buffer *note =
            wording_blame_anew(wording, &story->change, "%s was pulled here", name);
        buffer_add_text(note, ", from the push at ");
        source_map_add_position(wording->map, story->late_save.location, note);
    } else {
        buffer_add_text(wording_blame_anew(wording, &story->change, "changed here"),
                        ", and not restored");
    }
    if (!story->save.is_in_firmware && !story->fetch.has_happened) {
        explain_unfetched(wording, name);
    } else if (!story->save.has_happened && !story->loss.is_in_firmware) {
        wording_blame_anew(wording, &story->loss, "it was first changed here");
    }
}

void explain_changed_register(struct wording *wording)
{
    const struct evidence *evidence = wording->evidence;
    enum cpu_byte byte = clobbered_byte(wording->alarm->tag);
    wording->use = evidence->use.is_in_firmware ? &evidence->previous : &evidence->use;
    if (byte == BYTE_FLAGS) {
        buffer_add_text(&wording->error, "a flag is used here, but an interrupt changed F");
    } else if (wording->use->is_branch) {
        buffer_printf(&wording->error, "this branch depends on %s, but an interrupt changed it",
                      register_byte_name(byte));
    } else {
        buffer_printf(&wording->error, "%s is used here, but an interrupt changed it",
                      register_byte_name(byte));
    }
    buffer_printf(&wording->error, " from &%02X to &%02X", evidence->handler.old_value,
                  evidence->handler.new_value);
    explain_change(wording, byte);
    explain_way_through_handler(wording);
    wording->advice =
        byte == BYTE_A && wording->map->machine->target != TARGET_SAM
            ? "the OS keeps A in &FC: leave that as it was, and load A from it before RTI"
            : "save the register at the start of the handler, and restore it on every way out";
}

void explain_decimal(struct wording *wording)
{
    buffer_add_text(
        &wording->error,
        "this sum in an interrupt handler is done in decimal, as the interrupted code's were");
    wording_blame(wording, &wording->evidence->decimal, "decimal mode was set here");
    wording->advice = "start the handler with CLD: only a 65C02 clears the flag at an interrupt";
}
