#include "editor/message_stream.h"

#include "base/extremes.h"
#include "base/text.h"
#include "verify/reports/json.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { HEADER_LIMIT = 4096, READ_SIZE = 64 * 1024 };

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>

static void set_binary(int descriptor)
{
    _setmode(descriptor, _O_BINARY);
}

/* A pipe cannot be waited for. The peek fails for a file or a closed pipe, which never block. */
static bool await_input(int descriptor, int wait_ms)
{
    HANDLE pipe = (HANDLE)_get_osfhandle(descriptor);
    ULONGLONG deadline = GetTickCount64() + wait_ms;
    DWORD available;
    while (wait_ms != WAIT_FOREVER && PeekNamedPipe(pipe, NULL, 0, NULL, &available, NULL) &&
           available == 0) {
        if (GetTickCount64() >= deadline) {
            return false;
        }
        Sleep(1);
    }
    return true;
}
#else
#include <poll.h>

static void set_binary(int descriptor)
{
    (void)descriptor;
}

static bool await_input(int descriptor, int wait_ms)
{
    return poll(&(struct pollfd){.fd = descriptor, .events = POLLIN}, 1, wait_ms) > 0;
}
#endif

struct message_stream message_stream_open(int input, int output)
{
    set_binary(input);
    set_binary(output);
    return (struct message_stream){.input = input, .output = output};
}

struct message_stream message_stream_of_bytes(const void *bytes, size_t length)
{
    struct message_stream stream = {.input = NO_DESCRIPTOR, .output = NO_DESCRIPTOR};
    buffer_add(&stream.received, bytes, length);
    return stream;
}

static enum message_status refuse(struct message_stream *stream, const char *fault)
{
    snprintf(stream->fault, sizeof stream->fault, "%s", fault);
    return MESSAGE_BAD;
}

/* With its empty line; 0 if that has not come yet. */
static size_t header_length(const char *text, size_t length)
{
    for (size_t end = 4; end <= length; end++) {
        if (memcmp(text + end - 4, "\r\n\r\n", 4) == 0) {
            return end;
        }
    }
    return 0;
}

/* The field need not start a line, as what is left of a bad message may come before it. */
static bool find_body_length(const char *header, size_t length, uint64_t *body_length)
{
    static const char field[] = "Content-Length:";
    for (size_t end = length; end >= strlen(field); end--) {
        if (strncasecmp(header + end - strlen(field), field, strlen(field)) == 0) {
            const char *digits = text_skip_blanks(header + end);
            char *rest;
            errno = 0;
            *body_length = strtoull(digits, &rest, 10);
            return isdigit((uint8_t)*digits) && errno == 0 && *text_skip_blanks(rest) == '\r';
        }
    }
    return false;
}

static enum message_status parse_body(struct message_stream *stream, const char *body,
                                      size_t length, json_t **message)
{
    json_error_t error;
    *message = json_loadb(body, length, JSON_ALLOW_NUL, &error);
    if (*message) {
        return MESSAGE_READ;
    }
    /* Jansson's own text quotes the input, which may not be UTF-8. */
    snprintf(stream->fault, sizeof stream->fault, "the message is not valid JSON, at byte %d",
             error.position);
    return MESSAGE_BAD;
}

static enum message_status take_message(struct message_stream *stream, json_t **message)
{
    size_t dropped = earlier(stream->unwanted, stream->received.length - stream->taken);
    stream->unwanted -= dropped;
    stream->taken += dropped;

    const char *text = buffer_text(&stream->received) + stream->taken;
    size_t length = stream->received.length - stream->taken;
    size_t header = header_length(text, length);
    if (header == 0) {
        stream->taken += length > HEADER_LIMIT ? length - HEADER_LIMIT : 0;
        return MESSAGE_NOT_YET;
    }
    uint64_t body;
    if (!find_body_length(text, header, &body)) {
        stream->taken += header;
        return refuse(stream, "the message has no valid Content-Length");
    }
    if (body > MESSAGE_SIZE_LIMIT) {
        stream->taken += header;
        stream->unwanted = body;
        return refuse(stream, "the message is over 32 MB long");
    }
    if (length - header < body) {
        return MESSAGE_NOT_YET;
    }
    stream->taken += header + body;
    return parse_body(stream, text + header, body, message);
}

/* False at the end of the input. */
static bool receive(struct message_stream *stream, int descriptor)
{
    struct buffer *received = &stream->received;
    if (stream->taken > 0) {
        received->length -= stream->taken;
        memmove(received->bytes, received->bytes + stream->taken, received->length);
        stream->taken = 0;
    }
    ssize_t count = read(descriptor, buffer_reserve(received, READ_SIZE), READ_SIZE);
    if (count > 0) {
        received->length += count;
    }
    return count > 0 || (count < 0 && (errno == EINTR || errno == EAGAIN));
}

void message_stream_preload(struct message_stream *stream, int descriptor)
{
    while (receive(stream, descriptor)) {
    }
}

void message_stream_add_unread(const struct message_stream *stream, struct buffer *out)
{
    buffer_add(out, stream->received.bytes + stream->taken,
               stream->received.length - stream->taken);
}

enum message_status message_stream_read(struct message_stream *stream, int wait_ms,
                                        json_t **message)
{
    *message = NULL;
    while (!stream->has_lost_peer) {
        enum message_status status = take_message(stream, message);
        if (status != MESSAGE_NOT_YET) {
            return status;
        }
        if (stream->input == NO_DESCRIPTOR) {
            break;
        }
        if (await_input(stream->input, wait_ms)) {
            if (!receive(stream, stream->input)) {
                break;
            }
        } else if (wait_ms != WAIT_FOREVER) {
            return MESSAGE_NOT_YET;
        }
    }
    return MESSAGE_END;
}

static bool write_all(int descriptor, const uint8_t *bytes, size_t length)
{
    while (length > 0) {
        ssize_t count = write(descriptor, bytes, length);
        if (count >= 0) {
            bytes += count;
            length -= count;
        } else if (errno != EINTR && errno != EAGAIN) {
            return false;
        }
    }
    return true;
}

void message_add_framed(struct buffer *out, json_t *message)
{
    struct buffer body = {0};
    json_write(&body, json_incref(message), JSON_COMPACT);
    buffer_printf(out, "Content-Length: %lu\r\n\r\n", (unsigned long)body.length);
    buffer_add(out, body.bytes, body.length);
    buffer_free(&body);
}

void message_stream_queue(struct message_stream *stream, json_t *message)
{
    message_add_framed(&stream->queued, message);
    json_decref(message);
}

void message_stream_flush(struct message_stream *stream)
{
    struct buffer *queued = &stream->queued;
    if (stream->output != NO_DESCRIPTOR &&
        !write_all(stream->output, queued->bytes, queued->length)) {
        stream->has_lost_peer = true;
    }
    queued->length = 0;
}

void message_stream_write(struct message_stream *stream, json_t *message)
{
    message_stream_queue(stream, message);
    message_stream_flush(stream);
}

void message_stream_free(struct message_stream *stream)
{
    buffer_free(&stream->received);
    buffer_free(&stream->queued);
}
