#include "asm/core/cycle_sums.h"

#include "asm/core/limits.h"
#include "asm/core/output.h"
#include "backends/common/instruction.h"
#include "base/extremes.h"

enum { STEPS_PER_DECODING = 8 };

static void drop_outdated(struct cycle_sums *sums, const struct output *output)
{
    if (sums->bytes != output->bytes || sums->version != output->version) {
        sums->before.count = 0;
    } else if (output->offset != sums->offset && output->offset > sums->start) {
        int64_t unchanged = larger(0, (int64_t)sums->offset - sums->start);
        sums->before.count = smaller(sums->before.count, unchanged + 1);
    }
    sums->bytes = output->bytes;
    sums->version = output->version;
    sums->offset = output->offset;
}

/* Ranges that start ever earlier would each begin afresh, so it goes back further than it must. */
static void restart(struct cycle_sums *sums, uint32_t offset, uint32_t address_shift)
{
    bool is_near = offset < sums->start && sums->start - offset < sums->before.count;
    sums->start = offset - (is_near ? smaller(offset, sums->before.count) : 0);
    sums->address_shift = address_shift;
    sums->before.count = 0;
    *VECTOR_ADD(sums->before) = (struct cycle_sum){0};
}

static void extend(struct cycle_sums *sums, const struct output *output, uint32_t end,
                   struct limits *limits)
{
    struct cycle_sum sum = *VECTOR_LAST(sums->before);
    for (uint32_t offset = sums->start + sums->before.count - 1; offset < end; offset++) {
        uint8_t mark = output->marks[offset];
        sum.byte_count += (mark & MARK_USED) != 0;
        if (mark & MARK_INSTRUCTION) {
            struct instruction instruction = instruction_decode(
                mark >> MARK_SET_SHIFT, output->bytes + offset, offset + sums->address_shift);
            sum.least += instruction.least_cycles;
            sum.most += instruction.most_cycles;
        }
        *VECTOR_ADD(sums->before) = sum;
        limits_charge_steps(limits, STEPS_PER_DECODING);
    }
}

struct cycle_sum cycle_sums_of(struct cycle_sums *sums, const struct output *output,
                               uint32_t offset, uint32_t address, uint32_t length,
                               struct limits *limits)
{
    drop_outdated(sums, output);
    if (offset - sums->start >= sums->before.count || sums->address_shift != address - offset) {
        restart(sums, offset, address - offset);
    }
    extend(sums, output, offset + length, limits);
    const struct cycle_sum *first = &sums->before.items[offset - sums->start];
    const struct cycle_sum *last = first + length;
    return (struct cycle_sum){last->least - first->least, last->most - first->most,
                              last->byte_count - first->byte_count};
}
