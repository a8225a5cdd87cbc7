/* Where text goes. Libraries write to sinks; only the command line knows what they lead to. */
#ifndef TWIN8_BASE_SINK_H
#define TWIN8_BASE_SINK_H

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

#endif
