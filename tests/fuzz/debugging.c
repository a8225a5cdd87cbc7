/* The debug adapter's target. Each line of an input is the body of one message. */
#include "editor/dap/server.h"
#include "tests/fuzz/targets.h"

#include <stdio.h>

/* The machine moves a little after each message, so these give it time to stop. */
enum { IDLE_MESSAGES = 8 };

static const char idle_message[] = "{\"type\":\"request\",\"command\":\"threads\"}";

static const char acorn_source[] = "STRUCT ship\n.x RS 2\n.y RS 1\nENDS\n"
                                   "MACRO TWO\nINX\nINX\nENDMACRO\n"
                                   "ORG &1900\n.start\nJSR bump\nTWO\nBNE start\nRTS\n"
                                   ".bump\nINC score\nRTS\n.score SKIP 2 * ship.SizeOf\n"
                                   "SAVE \"GAME\", start, P%\n"
                                   "TEST \"t\"\nJSR bump\nEXPECT PEEK(score) == 2\nENDTEST\n"
                                   "TEST \"p\"\nBOOT\nRUNTO bump, 2\nPOKE score, 9\nJSR bump\n"
                                   "PRESS \"A\"\nRUNTO bump\nEXPECT PEEK(score) == 9\nENDTEST\n";

static const char sam_source[] = "org 32768\nstart: call bump\ndjnz start\nret\n"
                                 "bump: ld hl,score\ninc (hl)\nret\nscore: defw 0\n";

static const char basic_source[] = "10 DIM grid%(1,2):name$=\"Al\":half=0.5\n"
                                   "20 FOR I%=0 TO 2:PROCfill(I%):NEXT:END\n"
                                   "30 DEF PROCfill(N%):GOSUB 50\n40 ENDPROC\n"
                                   "50 grid%(1,N%)=FNtwice:RETURN\n60 DEF FNtwice=N%*2\n";

static void add_message(struct buffer *out, const void *body, size_t length)
{
    buffer_printf(out, "Content-Length: %zu\r\n\r\n", length);
    buffer_add(out, body, length);
}

/* What follows the last line is sent bare, for the reader of headers. */
static struct buffer frame_lines(struct fuzz_input input)
{
    struct buffer messages = {0};
    size_t start = 0;
    for (size_t end = 0; end < input.length; end++) {
        if (input.bytes[end] != '\n' || (end > 0 && input.bytes[end - 1] == '\r')) {
            continue;
        }
        add_message(&messages, input.bytes + start, end - start);
        for (int i = 0; i < IDLE_MESSAGES; i++) {
            add_message(&messages, idle_message, strlen(idle_message));
        }
        start = end + 1;
    }
    if (start < input.length) {
        buffer_add(&messages, input.bytes + start, input.length - start);
    }
    return messages;
}

/* Returns whether the program ever stopped. */
static bool check_replies(const struct buffer *replies)
{
    struct message_stream stream = message_stream_of_bytes(replies->bytes, replies->length);
    bool has_stopped = false;
    json_t *reply;
    for (json_int_t count = 1; message_stream_read(&stream, 0, &reply) != MESSAGE_END; count++) {
        REQUIRE(json_integer_value(json_object_get(reply, "seq")) == count);
        REQUIRE(!json_is_false(json_object_get(reply, "success")) ||
                json_string_length(json_object_get(reply, "message")) > 0);
        const char *event = json_string_value(json_object_get(reply, "event"));
        has_stopped |= event && strcmp(event, "stopped") == 0;
        json_decref(reply);
    }
    message_stream_free(&stream);
    return has_stopped;
}

bool fuzz_debug_adapter(const struct fuzz_target *target, struct fuzz_input input)
{
    fuzz_write("game.6502", acorn_source, strlen(acorn_source));
    fuzz_write("game.z80s", sam_source, strlen(sam_source));
    fuzz_write("game.bas", basic_source, strlen(basic_source));
    FILE *output = fopen(target->file_name, "wb");
    REQUIRE(output);

    struct buffer messages = frame_lines(input);
    struct message_stream stream = message_stream_of_bytes(messages.bytes, messages.length);
    stream.output = fileno(output);
    dap_serve(&stream, (struct dap_host){0});
    message_stream_free(&stream);
    buffer_free(&messages);
    REQUIRE(fclose(output) == 0);

    struct buffer replies = fuzz_read(target->file_name);
    bool has_stopped = check_replies(&replies);
    buffer_free(&replies);
    return has_stopped;
}
