/* Where text goes. Libraries write to sinks; only the command line knows what they lead to. */
#ifndef TWIN8_BASE_SINK_H
#define TWIN8_BASE_SINK_H

#include "base/buffer.h"

#include <stddef.h>

/* All zeros discards the text. */
struct sink {
    void (*write)(void *context, const char *text, size_t length);
    void *context;
};

static inline void sink_write(const struct sink *sink, const char *text, size_t length)
{
    if (sink->write) {
        sink->write(sink->context, text, length);
    }
}

static inline void sink_add_to_buffer(void *buffer, const char *text, size_t length)
{
    buffer_add(buffer, text, length);
}

/* The buffer must not move while the sink is in use. */
static inline struct sink sink_into(struct buffer *buffer)
{
    return (struct sink){sink_add_to_buffer, buffer};
}

#endif
