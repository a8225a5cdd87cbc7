#include "verify/debug/coverage.h"

#include "base/extremes.h"

#include <stdlib.h>

enum { SPAN_LIMIT = 64 };

struct basic_calls_now {
    size_t depth;    /* SIZE_MAX if there are too many to count */
    uint32_t serial; /* of the innermost */
};

/* Leaves out the calls that began after the one whose serial is `limit`. */
static struct basic_calls_now basic_calls_up_to(const struct machine *machine, uint32_t limit)
{
    struct basic_running_call calls[COVERAGE_BASIC_DEPTHS];
    size_t count =
        machine->ops->basic_calls ? machine->ops->basic_calls(machine, calls, COUNT_OF(calls)) : 0;
    size_t first = 0;
    while (first < count && calls[first].serial > limit) {
        first++;
    }
    return (struct basic_calls_now){count == COUNT_OF(calls) ? SIZE_MAX : count - first,
                                    first < count ? calls[first].serial : 0};
}

size_t coverage_basic_depth(const struct machine *machine)
{
    return basic_calls_up_to(machine, UINT32_MAX).depth;
}

static void end_at_present(struct coverage *coverage, const struct machine *machine)
{
    coverage->end = machine->cycle;
    coverage->basic_serial = basic_calls_up_to(machine, UINT32_MAX).serial;
}

void coverage_start(struct coverage *coverage, const struct machine *machine)
{
    *coverage =
        (struct coverage){.by_mark = memory_alloc(ADDRESS_COUNT * sizeof *coverage->by_mark)};
    end_at_present(coverage, machine);
}

/* Joins each span to the one before, if the gap between them is short for its age. */
static void close_gaps(struct coverage_spans *spans, uint64_t age_per_gap)
{
    uint64_t now = VECTOR_LAST(spans->all)->end;
    struct coverage_span *kept = spans->all.items;
    for (const struct coverage_span *next = kept + 1; next <= VECTOR_LAST(spans->all); next++) {
        if (next->start - kept->end <= (now - kept->end) / age_per_gap) {
            kept->end = next->end;
        } else {
            *++kept = *next;
        }
    }
    spans->all.count = kept + 1 - spans->all.items;
}

/* A search loses least by the gaps that are short, and by those that are old. */
static void make_room(struct coverage_spans *spans)
{
    for (uint64_t age_per_gap = 4096; spans->all.count > SPAN_LIMIT * 3 / 4; age_per_gap /= 2) {
        close_gaps(spans, age_per_gap);
    }
}

static void add_span(struct coverage_spans *spans, struct coverage_span span)
{
    if (spans->all.count && VECTOR_LAST(spans->all)->end >= span.start) {
        VECTOR_LAST(spans->all)->end = span.end;
        return;
    }
    *VECTOR_ADD(spans->all) = span;
    if (spans->all.count == SPAN_LIMIT) {
        make_room(spans);
    }
}

/* Returns whether it has a source. */
static bool add_location(struct coverage *coverage, struct location location,
                         struct coverage_span span)
{
    add_span(&coverage->by_mark[location.address], span);
    if (location.basic_place != NO_PLACE) {
        add_span(&coverage->by_mark[(uint16_t)location.basic_place], span);
    }
    return location_place(location) != NO_PLACE;
}

void coverage_extend(struct coverage *coverage, const struct profile *profile)
{
    struct coverage_span span = {coverage->end, profile->machine->cycle};
    if (span.end <= span.start) {
        return;
    }
    while (coverage->counts.count < profile->sites.count) {
        *VECTOR_ADD(coverage->counts) = 0;
    }
    bool has_source = false;
    for (size_t i = 0; i < profile->sites.count; i++) {
        const struct profile_site *site = profile->sites.items[i];
        if (coverage->counts.items[i] != site->counter.cost.instructions) {
            coverage->counts.items[i] = site->counter.cost.instructions;
            has_source |= add_location(coverage, site->location, span);
        }
    }
    if (has_source) {
        size_t depth = basic_calls_up_to(profile->machine, coverage->basic_serial).depth;
        add_span(&coverage->by_depth[depth == SIZE_MAX ? 0 : depth], span);
    }
    end_at_present(coverage, profile->machine);
}

static size_t count_begun_before(const struct coverage_spans *spans, uint64_t cycle)
{
    size_t count = spans->all.count;
    while (count > 0 && spans->all.items[count - 1].start >= cycle) {
        count--;
    }
    return count;
}

static uint64_t last_end_before(const struct coverage_spans *spans, uint64_t cycle)
{
    size_t count = count_begun_before(spans, cycle);
    return count ? earlier(spans->all.items[count - 1].end, cycle) : 0;
}

static void truncate_each(struct coverage_spans *first, size_t count, uint64_t cycle)
{
    for (struct coverage_spans *spans = first; spans < first + count; spans++) {
        spans->all.count = count_begun_before(spans, cycle);
        if (spans->all.count) {
            VECTOR_LAST(spans->all)->end = last_end_before(spans, cycle);
        }
    }
}

void coverage_truncate(struct coverage *coverage, const struct machine *machine)
{
    if (machine->cycle < coverage->end) {
        truncate_each(coverage->by_mark, ADDRESS_COUNT, machine->cycle);
        truncate_each(coverage->by_depth, COVERAGE_BASIC_DEPTHS, machine->cycle);
        end_at_present(coverage, machine);
    }
}

uint64_t coverage_clear_since(const struct coverage *coverage, const struct coverage_query *wanted,
                              uint64_t cycle)
{
    uint64_t clear = cycle > coverage->end ? cycle : 0;
    VECTOR_EACH (mark, wanted->marks) {
        clear = later(clear, last_end_before(&coverage->by_mark[*mark], cycle));
    }
    size_t deepest = earlier(wanted->basic_depth, COVERAGE_BASIC_DEPTHS - 1);
    for (size_t depth = 0; wanted->is_any_source && depth <= deepest; depth++) {
        clear = later(clear, last_end_before(&coverage->by_depth[depth], cycle));
    }
    return clear;
}

static void free_each(struct coverage_spans *first, size_t count)
{
    for (size_t i = 0; first && i < count; i++) {
        free(first[i].all.items);
    }
}

void coverage_free(struct coverage *coverage)
{
    free_each(coverage->by_mark, ADDRESS_COUNT);
    free_each(coverage->by_depth, COVERAGE_BASIC_DEPTHS);
    free(coverage->by_mark);
    free(coverage->counts.items);
}
