/* The framing of the editors' protocols. */
#include "base/memory.h"
#include "editor/message_stream.h"
#include "tests/support/support.h"

#include <unistd.h>

#define GOOD "Content-Length: 7\r\n\r\n{\"a\":1}"

static void expect_status(struct message_stream *stream, enum message_status status)
{
    json_t *message;
    ck_assert_int_eq(message_stream_read(stream, 0, &message), status);
    if (status == MESSAGE_READ) {
        ck_assert_int_eq(json_integer_value(json_object_get(message, "a")), 1);
    }
    json_decref(message);
}

static const char *const bad_messages[] = {
    "Content-Length: 5\r\n\r\n{\"a\":",
    "Content-Length: 0\r\n\r\n",
    "Content-Length: -1\r\n\r\n{}",
    "Content-Length: 2x\r\n\r\n{}",
    "Content-Length: 99999999999999999999999\r\n\r\n{}",
    "Content-Type: text\r\n\r\n{}",
    "Content-Length: 5\r\n\r\n[\"\xFF\"]",
};

START_TEST(a_bad_message_costs_only_itself)
{
    struct buffer input = {0};
    buffer_printf(&input, "%s" GOOD, bad_messages[_i]);
    struct message_stream stream = message_stream_of_bytes(input.bytes, input.length);
    expect_status(&stream, MESSAGE_BAD);
    expect_status(&stream, MESSAGE_READ);
    expect_status(&stream, MESSAGE_END);
    message_stream_free(&stream);
    buffer_free(&input);
}
END_TEST

START_TEST(a_huge_message_is_passed_over)
{
    struct buffer input = {0};
    buffer_printf(&input, "Content-Length: %d\r\n\r\n", MESSAGE_SIZE_LIMIT + 1);
    buffer_add_repeated(&input, ' ', MESSAGE_SIZE_LIMIT + 1 - strlen(GOOD));
    buffer_add_text(&input, GOOD GOOD);
    struct message_stream stream = message_stream_of_bytes(input.bytes, input.length);
    expect_status(&stream, MESSAGE_BAD);
    expect_status(&stream, MESSAGE_READ);
    expect_status(&stream, MESSAGE_END);
    message_stream_free(&stream);
    buffer_free(&input);
}
END_TEST

START_TEST(a_poll_does_not_wait_for_the_rest_of_a_message)
{
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    struct message_stream stream = message_stream_open(ends[0], ends[1]);
    for (const char *byte = GOOD; *byte; byte++) {
        expect_status(&stream, MESSAGE_NOT_YET);
        ck_assert_int_eq(write(ends[1], byte, 1), 1);
    }
    expect_status(&stream, MESSAGE_READ);
    close(ends[1]);
    expect_status(&stream, MESSAGE_END);
    message_stream_free(&stream);
}
END_TEST

START_TEST(a_message_is_written_after_its_length)
{
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    struct message_stream stream = message_stream_open(ends[0], ends[1]);
    message_stream_write(&stream, json_pack("{si}", "a", 1));
    char text[64] = "";
    ck_assert_int_gt(read(ends[0], text, sizeof text - 1), 0);
    ck_assert_str_eq(text, GOOD);
    message_stream_free(&stream);
}
END_TEST

const char *suite_add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_bad_message_costs_only_itself, 0, COUNT_OF(bad_messages));
    tcase_add_test(tests, a_huge_message_is_passed_over);
    tcase_add_test(tests, a_poll_does_not_wait_for_the_rest_of_a_message);
    tcase_add_test(tests, a_message_is_written_after_its_length);
    return "message_stream";
}
