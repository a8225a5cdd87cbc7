/*
 * The transport of the language server and debug adapter protocols: JSON messages, each after a
 * Content-Length header. A bad message costs only itself, and reading goes on with the next.
 */
#ifndef TWIN8_EDITOR_MESSAGE_STREAM_H
#define TWIN8_EDITOR_MESSAGE_STREAM_H

#include "base/buffer.h"

#include <jansson.h>
#include <stdbool.h>

enum { MESSAGE_SIZE_LIMIT = 32 * 1024 * 1024, WAIT_FOREVER = -1, NO_DESCRIPTOR = -1 };

enum message_status {
    MESSAGE_READ,
    MESSAGE_BAD,     /* it was dropped, and `fault` says why */
    MESSAGE_NOT_YET, /* the time ran out first */
    MESSAGE_END,     /* the other side has gone */
};

struct message_stream {
    int input;
    int output;
    struct buffer received;
    size_t taken;      /* how much of `received` has been dealt with */
    uint64_t unwanted; /* what is still to come of a message that is too big */
    struct buffer queued;
    bool has_lost_peer; /* a write failed */
    char fault[256];
};

/* Takes two file descriptors, which stay the caller's, and puts them in binary mode. */
struct message_stream message_stream_open(int input, int output);

/* For tests: the input is these bytes, and what is written is dropped. */
struct message_stream message_stream_of_bytes(const void *bytes, size_t length);

/*
 * Waits that long, which may be 0 or WAIT_FOREVER, for each part of the next message. After
 * MESSAGE_READ the caller owns `*message`, which is an object or an array.
 */
enum message_status message_stream_read(struct message_stream *stream, int wait_ms,
                                        json_t **message);

/* Takes the caller's reference. If the write fails, the next read gives MESSAGE_END. */
void message_stream_write(struct message_stream *stream, json_t *message);

/* The same, but it waits for the next flush, so that several wake the other side only once. */
void message_stream_queue(struct message_stream *stream, json_t *message);
void message_stream_flush(struct message_stream *stream);

/* Appends a message with its header. The caller keeps its reference. */
void message_add_framed(struct buffer *out, json_t *message);

/* Appends the input that has been received and not yet read, for a program that takes over. */
void message_stream_add_unread(const struct message_stream *stream, struct buffer *out);

/* For that program, before its first read: all of this file comes before the stream's own input. */
void message_stream_preload(struct message_stream *stream, int descriptor);

void message_stream_free(struct message_stream *stream);

#endif
