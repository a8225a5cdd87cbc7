/* The words for memory that nothing has set. */
#include "verify/checks/assembled.h"
#include "verify/checks/wording.h"

static void explain_fill(struct wording *wording, const struct fill *fill, uint16_t address,
                         int direction)
{
    if (fill->store.mark.cycle == wording->evidence->read.mark.cycle) {
        return; /* a block copy, which read the byte before it wrote there */
    }
    uint16_t near = address + direction * fill->nearest;
    uint16_t far = address + direction * fill->farthest;
    struct buffer *note = wording_blame(wording, &fill->store, "this wrote to &%04X-&%04X",
                                        direction < 0 ? far : near, direction < 0 ? near : far);
    buffer_printf(note, ", but not to &%04X", address);
    if (fill->store.has_happened) {
        wording_blame_anew(wording, &fill->branch, "its loop ends here");
    }
}

/* Whether the read was aimed at the table that the fill was for. */
static bool is_same_table(const struct fill *fill, const struct replayed_step *read,
                          uint16_t address, int direction)
{
    int reach = (int16_t)(read->operand.aim - address) * direction;
    return fill->store.has_happened && read->operand.exists &&
           (fill->store.operand.aim == read->operand.aim ||
            (fill->nearest == 1 && reach >= 1 && reach <= fill->farthest));
}

void explain_fills(struct wording *wording, uint16_t address)
{
    const struct nearby_fills *fills = &wording->evidence->fills;
    bool is_below = fills->below.nearest == 1 && fills->below.store.has_happened;
    if (is_below) {
        explain_fill(wording, &fills->below, address, -1);
    }
    if (fills->above.nearest == 1 && !(is_below && fills->above.store.location.physical ==
                                                       fills->below.store.location.physical)) {
        explain_fill(wording, &fills->above, address, 1);
    }
}

/* Returns false if no fill was for the table that was read. */
static bool explain_short_fill(struct wording *wording, uint16_t address)
{
    const struct evidence *evidence = wording->evidence;
    bool is_above = is_same_table(&evidence->fills.above, &evidence->read, address, 1);
    if (!is_above && !is_same_table(&evidence->fills.below, &evidence->read, address, -1)) {
        return false;
    }
    explain_fill(wording, is_above ? &evidence->fills.above : &evidence->fills.below, address,
                 is_above ? 1 : -1);
    wording->advice = "check where the fill starts and ends against the index that is read";
    return true;
}

static void explain_reads(struct wording *wording, uint16_t source)
{
    const struct replayed_step *read = &wording->evidence->read;
    const struct program_symbol *table =
        read->operand.address == source
            ? assembled_overrun_table(wording->map, read->operand.aim, source)
            : NULL;
    bool has_named_fill = !table && explain_short_fill(wording, source);
    struct buffer *note = wording_blame(wording, read, "it was read here");
    if (table) {
        buffer_printf(note, ", past the end of %s", table->name);
        wording->advice =
            "check the index, the count or the end marker against the size of the data";
    }
    wording_blame_anew(wording, &wording->evidence->first_read, "it was first read here");
    if (!has_named_fill) {
        explain_fills(wording, source);
    }
    explain_eviction(wording, &wording->evidence->eviction);
}

/* The paging may have changed since the byte was read. */
static struct location locate_source(const struct wording *wording, uint16_t source)
{
    const struct replayed_step *read = &wording->evidence->read;
    uint16_t distance = source - read->operand.address;
    bool is_known = read->has_happened && distance < read->operand.length;
    return is_known ? location_at(wording->map, source, read->operand_physical + distance)
                    : location_now(wording->map, source);
}

void explain_unset(struct wording *wording)
{
    static const char *const uses[] = {
        [ALARM_UNSET_BRANCH] = "this branch",
        [ALARM_UNSET_ADDRESS] = "this address",
        [ALARM_UNSET_OUTPUT] = "this write to a device",
        [ALARM_UNSET_ARGUMENT] = "this call",
        [ALARM_UNSET_OPCODE] = "this opcode",
        [ALARM_UNSET_VECTOR] = "the vector of an interrupt here",
        [ALARM_UNSET_EXPECT] = "this EXPECT",
    };
    const struct alarm *alarm = wording->alarm;
    uint16_t source = alarm_unset_address(alarm);
    if (alarm->kind == ALARM_UNSET_ARGUMENT) {
        buffer_printf(&wording->error, "the value of %s for ", alarm->subject);
    }
    buffer_printf(&wording->error, "%s depends on ", uses[alarm->kind]);
    wording_add_location(wording, locate_source(wording, source), &wording->error);
    buffer_add_text(&wording->error, ", which nothing had set");
    wording->advice =
        "set it first: the simulator's RAM starts as zeros, but a real machine's need not";
    if (alarm->tag) {
        explain_reads(wording, source);
    } else {
        explain_fills(wording, source);
    }
    if (alarm->kind == ALARM_UNSET_VECTOR) {
        if (!wording->cause.has_happened) {
            explain_eviction(wording, &wording->evidence->eviction);
        }
        wording_blame(wording, &wording->evidence->vector_base, "I was set here");
        wording->advice = "IM 2 reads a word at I * 256 + &FF, so a whole table has 257 bytes";
    }
}
