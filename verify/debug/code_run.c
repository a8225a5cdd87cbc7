#include "verify/debug/code_run.h"

#include "base/extremes.h"

struct basic_calls_now code_run_basic_calls(const struct machine *machine, uint32_t limit)
{
    enum { CALL_LIMIT = 64 };
    struct basic_running_call calls[CALL_LIMIT];
    size_t count =
        machine->ops->basic_calls ? machine->ops->basic_calls(machine, calls, CALL_LIMIT) : 0;
    size_t first = 0;
    while (first < count && calls[first].serial > limit) {
        first++;
    }
    return (struct basic_calls_now){count == CALL_LIMIT ? SIZE_MAX : count - first,
                                    first < count ? calls[first].serial : 0};
}

static void add_mark(struct code_run *code, uint16_t mark)
{
    code->marks[mark / 8] |= 1 << mark % 8;
}

static void add_location(struct code_run *code, struct location location)
{
    add_mark(code, location.address);
    if (location.basic_place != NO_PLACE) {
        add_mark(code, location.basic_place);
    }
    code->has_source |= location_place(location) != NO_PLACE;
}

void code_run_note(struct code_run *code, struct code_tally *tally, const struct profile *profile,
                   uint32_t first_serial)
{
    while (tally->site_counts.count < profile->sites.count) {
        *VECTOR_ADD(tally->site_counts) = 0;
    }
    for (size_t i = 0; i < profile->sites.count; i++) {
        const struct profile_site *site = profile->sites.items[i];
        if (tally->site_counts.items[i] != site->counter.cost.instructions) {
            tally->site_counts.items[i] = site->counter.cost.instructions;
            add_location(code, site->location);
        }
    }
    size_t depth = code_run_basic_calls(profile->machine, first_serial).depth;
    code->basic_depth = earlier(code->basic_depth, depth == SIZE_MAX ? 0 : depth);
}

void code_run_add(struct code_run *code, const struct code_run *more)
{
    for (size_t i = 0; i < COUNT_OF(code->marks); i++) {
        code->marks[i] |= more->marks[i];
    }
    code->has_source |= more->has_source;
    code->basic_depth = earlier(code->basic_depth, more->basic_depth);
}

bool code_run_may_hold(const struct code_run *code, const struct code_wanted *wanted)
{
    VECTOR_EACH (mark, wanted->marks) {
        if (code->marks[*mark / 8] >> *mark % 8 & 1) {
            return true;
        }
    }
    return wanted->is_any_source && code->has_source && code->basic_depth <= wanted->basic_depth;
}
