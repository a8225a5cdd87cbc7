/* Logs of a running machine, a line at a time: its instructions, and its writes. */
#ifndef TWIN8_VERIFY_TRACE_H
#define TWIN8_VERIFY_TRACE_H

#include "verify/source_map.h"

/* What is logged, and when its time began. */
struct log_origin {
    struct machine *machine;
    struct source_map *map;
    uint64_t cycle;
    uint64_t frame;
};

/* Set `out`, which the caller may empty at any time. */
struct trace {
    struct buffer *out;
    struct log_origin origin;
};

/* Writes the heading. */
void trace_start(struct trace *trace, struct log_origin origin);

/* For the machine's observer. */
void trace_step(struct trace *trace, const struct machine_step *step);

/* Appends the main registers, as `A=00 X=FF`. */
void trace_add_registers(const struct machine *machine, struct buffer *out);

struct address_range {
    const char *name; /* of its first byte, or NULL */
    uint16_t first;
    uint32_t length; /* it wraps past &FFFF */
};

/* Set the first three, and leave the rest zero. */
struct watch {
    struct buffer *out;
    VECTOR(struct address_range) ranges;
    bool has_video;
    struct log_origin origin;
    uint8_t *watched; /* a flag for each address, for the machine's observer */
};

void watch_start(struct watch *watch, struct log_origin origin);

/* For the machine's observer. */
void watch_write(struct watch *watch, const struct machine_write *write);

void watch_free(struct watch *watch);

#endif
