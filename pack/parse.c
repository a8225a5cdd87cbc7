#include "pack/parse.h"

#include "base/extremes.h"
#include "pack/costs.h"

#include <stdlib.h>

/* The bounds on the search for repeats. Matches and literals alone are searched in full. */
enum {
    SINGLE_TRIES = 4,     /* earlier places with the same byte */
    LOOK_BACK_STEPS = 12, /* repeats that may have led up to a match */
    LOOK_BACK_GAP = 8,    /* literals between them */
    LONG_GAP = 256,       /* literals before a repeat; no more than any format's max_length */
    REPEAT_EDGE = 64,     /* a repeat may stop early only this near to one of its ends */
};

struct search_bounds {
    int nearest_tries; /* earlier places with the same two bytes */
    int longest_tries; /* with most bytes the same, on each side of the sorted prefixes */
    int long_match;    /* bytes of a match that are worth counting, for those tries */
    int close_bits;    /* a chain that has lost no more than this may wait for a LONG_GAP */
    int short_gap;     /* and any other for this */
    int slack_bits;    /* a chain is dropped once it has lost this and the cost of its offset */
};

static const struct search_bounds narrow = {96, 48, 256, 16, 16, 64};
static const struct search_bounds wide = {512, 256, 4096, 64, 32, 1024};

/*
 * The search is wide while it is within its budget of work. So it is wide for data that packs well,
 * where few matches stop and each byte counts for most. A unit is the work of passing over a match.
 */
enum {
    BUDGET_PER_BYTE = 650,
    FIRST_BUDGET = 1000 * 1000,
    CHAIN_WORK = 6,
    LOOK_BACK_WORK = 12,
    REPEAT_WORK = 4,
};

/* A chain that waits for its next repeat. There is at most one for each offset. */
struct waiting_chain {
    struct chain chain;
    int end;
    int repeat_start;
    int next; /* the offset of another with the same repeat_start, or 0 */
};

struct optimal_parser {
    const struct format *format;
    struct matches matches;
    struct costs costs;
    struct waiting_chain *waiting; /* by offset */
    int *first_waiting;            /* by repeat_start: an offset, or 0 */
    struct search_bounds bounds;
    int64_t budget; /* of work; it may be overspent */
};

/* How much dearer it is than the best way to the same position. */
static int lost_bits(const struct optimal_parser *parser, struct chain chain, int end)
{
    return chain.bits - parser->costs.at[end].bits;
}

static bool is_hopeful(const struct optimal_parser *parser, int offset, int lost)
{
    return lost < offset_bits(offset) + parser->bounds.slack_bits;
}

/* Where the next repeat after `end` starts, or NO_POSITION if that takes too many literals. */
static int find_repeat(const struct optimal_parser *parser, int end, int offset, int most_literals)
{
    int literals = 1 + mismatches_after(&parser->matches, end + 1, offset, most_literals);
    bool is_found = literals <= most_literals && end + literals < parser->matches.length;
    return is_found ? end + literals : NO_POSITION;
}

/* If it must be cut short, it leaves one more byte, which makes its length cheaper. */
static int repeat_length(const struct optimal_parser *parser, int start, int offset)
{
    int most = parser->format->max_length;
    int length = matches_after(&parser->matches, start, offset, most + 1);
    return length > most ? most - 1 : length;
}

static void wait_for_repeat(struct optimal_parser *parser, struct chain chain, int end, int lost)
{
    int offset = chain.match.offset;
    int gap = lost <= parser->bounds.close_bits ? LONG_GAP : parser->bounds.short_gap;
    int start = find_repeat(parser, end, offset, gap);
    if (start != NO_POSITION) {
        parser->waiting[offset] =
            (struct waiting_chain){chain, end, start, parser->first_waiting[start]};
        parser->first_waiting[start] = offset;
    }
}

static void offer_repeat(struct optimal_parser *parser, struct chain chain, int start, int length)
{
    for (int part = 1; part <= length; part++) {
        if (part == REPEAT_EDGE) {
            part = (int)larger(part, length - REPEAT_EDGE);
        }
        costs_offer(&parser->costs, start + part,
                    (struct chain){chain.bits + repeat_bits(part), chain.match});
    }
}

static void take_repeats(struct optimal_parser *parser, int start)
{
    for (int offset = parser->first_waiting[start]; offset;) {
        struct waiting_chain waiting = parser->waiting[offset];
        struct chain chain = waiting.chain;
        chain.bits += literal_bits(start - waiting.end);
        int lost = lost_bits(parser, chain, start);
        if (is_hopeful(parser, offset, lost)) {
            int length = repeat_length(parser, start, offset);
            offer_repeat(parser, chain, start, length);
            chain.bits += repeat_bits(length);
            wait_for_repeat(parser, chain, start + length, lost);
        }
        parser->budget -= REPEAT_WORK;
        offset = waiting.next;
    }
}

static void start_chain(struct optimal_parser *parser, int end, struct chain chain)
{
    struct waiting_chain *waiting = &parser->waiting[chain.match.offset];
    int lost = lost_bits(parser, chain, end);
    if (waiting->repeat_start < end && is_hopeful(parser, chain.match.offset, lost)) {
        wait_for_repeat(parser, chain, end, lost);
    } else if (waiting->end == end && chain.bits < waiting->chain.bits) {
        waiting->chain = chain;
    }
}

/* A literal costs more than any length saves, so a chain's match goes on for as long as it can. */
static bool match_stops(const struct optimal_parser *parser, int end, int offset)
{
    const uint8_t *next = parser->matches.bytes + end;
    return offset <= MAX_OFFSET && *next != next[-offset];
}

/* The match may be cheaper as a repeat, in a chain that was too ordinary to be tried at its start.
 */
static struct chain look_back(const struct optimal_parser *parser, int end, struct match match)
{
    struct chain best = costs_match(&parser->costs, end, match);
    int later_bits = 0;
    for (int step = 0; step < LOOK_BACK_STEPS && match.length < parser->bounds.long_match; step++) {
        int literals =
            mismatches_before(&parser->matches, end - match.length, match.offset, LOOK_BACK_GAP);
        if (literals == 0) {
            break;
        }
        later_bits += literal_bits(literals) + repeat_bits(match.length);
        end -= match.length + literals;
        match.length =
            matches_before(&parser->matches, end, match.offset, parser->bounds.long_match);
        if (match.length == 0 || parser->costs.at[end].bits + later_bits >= best.bits) {
            break;
        }
        struct chain chain = costs_match(&parser->costs, end, match);
        chain.bits += later_bits;
        if (chain.bits < best.bits) {
            best = chain;
        }
    }
    return best;
}

/* The nearest tries have covered offsets below `least_offset`, unless the match is long. */
static void try_longest(struct optimal_parser *parser, int end, int side, int least_offset)
{
    const struct prefixes *prefixes = &parser->matches.prefixes;
    struct prefix_link link = prefixes->links[end][side];
    int length = link.shared;
    for (int tries = 0; length >= 2 && tries < parser->bounds.longest_tries; tries++) {
        struct match match = {end - link.prefix, length};
        if ((match.offset >= least_offset || length > parser->bounds.long_match) &&
            match_stops(parser, end, match.offset)) {
            struct chain chain = look_back(parser, end, match);
            costs_offer(&parser->costs, end, chain);
            start_chain(parser, end, chain);
            parser->budget -= LOOK_BACK_WORK;
        }
        parser->budget--;
        link = prefixes->links[link.prefix][side];
        length = (int)smaller(length, link.shared);
    }
}

/* Returns the least offset that it did not get to. */
static int try_nearest(struct optimal_parser *parser, int end)
{
    const struct matches *matches = &parser->matches;
    int source = matches->same_pair[end];
    for (int tries = 0; source && tries < parser->bounds.nearest_tries; tries++) {
        int offset = end - source;
        if (match_stops(parser, end, offset)) {
            struct match match = {offset,
                                  matches_before(matches, end, offset, parser->bounds.long_match)};
            start_chain(parser, end, costs_match(&parser->costs, end, match));
            parser->budget -= CHAIN_WORK;
        }
        parser->budget--;
        source = matches->same_pair[source];
    }
    return end - source;
}

/* These cost more than a literal, but may be the only way to break up a long run of literals. */
static void try_single_matches(struct optimal_parser *parser, int end)
{
    int source = parser->matches.same_byte[end];
    for (int tries = 0; source && end - source <= MAX_OFFSET && tries < SINGLE_TRIES; tries++) {
        struct chain chain = costs_single_match(&parser->costs, end, end - source);
        costs_offer(&parser->costs, end, chain);
        if (match_stops(parser, end, end - source)) {
            start_chain(parser, end, chain);
        }
        source = parser->matches.same_byte[source];
    }
}

static void offer_matches(struct optimal_parser *parser, int end)
{
    int length = 1;
    for (int i = 0; i < OFFSET_CLASS_COUNT; i++) {
        struct match match = parser->matches.longest[i];
        if (match.length > length) {
            length = match.length;
            costs_offer(&parser->costs, end, costs_match(&parser->costs, end, match));
        }
    }
}

static void start_best_chain(struct optimal_parser *parser, int end)
{
    struct chain best = parser->costs.at[end].by_copy;
    bool is_full = end - best.match.start == parser->format->max_length;
    if (best.match.end == end && (is_full || match_stops(parser, end, best.match.offset))) {
        start_chain(parser, end, best);
    }
}

static void choose_bounds(struct optimal_parser *parser)
{
    parser->budget += BUDGET_PER_BYTE;
    parser->bounds = parser->budget > 0 ? wide : narrow;
    parser->bounds.long_match = (int)smaller(parser->bounds.long_match, parser->format->max_length);
}

static void visit(struct optimal_parser *parser, int position)
{
    choose_bounds(parser);
    matches_advance(&parser->matches);
    offer_matches(parser, position);
    costs_offer_literals(&parser->costs, position);
    start_best_chain(parser, position);
    if (parser->format->has_single_match) {
        try_single_matches(parser, position);
    }
    int least_offset = try_nearest(parser, position);
    try_longest(parser, position, BELOW, least_offset);
    try_longest(parser, position, ABOVE, least_offset);
    costs_settle(&parser->costs, position);
    take_repeats(parser, position);
}

static void reverse(struct copy *copies, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        struct copy copy = copies[i];
        copies[i] = copies[count - 1 - i];
        copies[count - 1 - i] = copy;
    }
}

/* Adds the copies of the chain that ends there, from the last to the first. */
static void add_chain(const struct optimal_parser *parser, int end, copy_list *copies)
{
    size_t first = copies->count;
    struct copy copy = parser->costs.at[end].by_copy.match;
    if (copy.end > 0) {
        *VECTOR_ADD(*copies) = copy;
    }
    while (copy.end < end) {
        copy.start = find_repeat(parser, copy.end, copy.offset, LONG_GAP);
        copy.end = (int)smaller(copy.start + repeat_length(parser, copy.start, copy.offset), end);
        *VECTOR_ADD(*copies) = copy;
    }
    reverse(copies->items + first, copies->count - first);
}

static copy_list trace_back(const struct optimal_parser *parser)
{
    const struct position_cost *at = parser->costs.at;
    copy_list copies = {0};
    VECTOR_RESERVE(copies, 1);
    for (int position = parser->matches.length; position > 0;) {
        int literals_start = at[position].literals_start;
        int end = literals_start == NO_POSITION ? position : literals_start;
        add_chain(parser, end, &copies);
        position = at[end].by_copy.match.start;
    }
    reverse(copies.items, copies.count);
    return copies;
}

copy_list pack_parse(const struct format *format, const uint8_t *bytes, int length)
{
    struct optimal_parser parser = {
        .format = format,
        .costs = costs_create(format, length),
        .waiting = memory_alloc((smaller(length, MAX_OFFSET) + 1) * sizeof *parser.waiting),
        .first_waiting = memory_alloc((length + 1) * sizeof *parser.first_waiting),
        .bounds = wide,
        .budget = FIRST_BUDGET,
    };
    matches_init(&parser.matches, bytes, length);
    wait_for_repeat(&parser, parser.costs.at[0].by_copy, 0, 0);
    for (int position = 1; position <= length; position++) {
        visit(&parser, position);
    }
    copy_list copies = trace_back(&parser);
    matches_free(&parser.matches);
    free(parser.costs.at);
    free(parser.waiting);
    free(parser.first_waiting);
    return copies;
}
