#include "verify/debug/coverage.h"

#include "base/extremes.h"

struct basic_calls_now coverage_basic_calls(const struct machine *machine, uint32_t limit)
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

static void add_mark(struct coverage *coverage, uint16_t mark)
{
    coverage->marks[mark / 8] |= 1 << mark % 8;
}

static void add_location(struct coverage *coverage, struct location location)
{
    add_mark(coverage, location.address);
    if (location.basic_place != NO_PLACE) {
        add_mark(coverage, location.basic_place);
    }
    coverage->has_source |= location_place(location) != NO_PLACE;
}

void coverage_note(struct coverage *coverage, struct coverage_counts *counts,
                   const struct profile *profile, uint32_t first_serial)
{
    while (counts->by_site.count < profile->sites.count) {
        *VECTOR_ADD(counts->by_site) = 0;
    }
    for (size_t i = 0; i < profile->sites.count; i++) {
        const struct profile_site *site = profile->sites.items[i];
        if (counts->by_site.items[i] != site->counter.cost.instructions) {
            counts->by_site.items[i] = site->counter.cost.instructions;
            add_location(coverage, site->location);
        }
    }
    size_t depth = coverage_basic_calls(profile->machine, first_serial).depth;
    coverage->basic_depth = earlier(coverage->basic_depth, depth == SIZE_MAX ? 0 : depth);
}

void coverage_add(struct coverage *coverage, const struct coverage *more)
{
    for (size_t i = 0; i < COUNT_OF(coverage->marks); i++) {
        coverage->marks[i] |= more->marks[i];
    }
    coverage->has_source |= more->has_source;
    coverage->basic_depth = earlier(coverage->basic_depth, more->basic_depth);
}

bool coverage_may_hold(const struct coverage *coverage, const struct coverage_query *wanted)
{
    VECTOR_EACH (mark, wanted->marks) {
        if (coverage->marks[*mark / 8] >> *mark % 8 & 1) {
            return true;
        }
    }
    return wanted->is_any_source && coverage->has_source &&
           coverage->basic_depth <= wanted->basic_depth;
}
