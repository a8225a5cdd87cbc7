#include "verify/reports/junit.h"

#include "verify/reports/json.h"

#include <inttypes.h>
#include <string.h>

/* How many bytes the next character has, if XML forbids it; else 0. */
static size_t forbidden_length(const char *utf8)
{
    enum { WIDE = 3 };
    if (strncmp(utf8, "\xEF\xBF\xBE", WIDE) == 0 || strncmp(utf8, "\xEF\xBF\xBF", WIDE) == 0) {
        return WIDE; /* U+FFFE, U+FFFF */
    }
    return (uint8_t)*utf8 < ' ' && !strchr("\t\n\r", *utf8) ? 1 : 0;
}

/* Fit for an attribute too, unless it keeps its line ends. What XML cannot hold becomes U+FFFD. */
static void add_xml_text(struct buffer *out, const char *text, bool keeps_lines)
{
    json_t *utf8 = json_from_text(text);
    for (const char *next = json_string_value(utf8); *next;) {
        size_t forbidden = forbidden_length(next);
        if (forbidden) {
            buffer_add_text(out, "&#xFFFD;");
        } else if (strchr("<>&\"\t\r", *next) || (*next == '\n' && !keeps_lines)) {
            buffer_printf(out, "&#%d;", *next);
        } else {
            buffer_add_byte(out, *next);
        }
        next += forbidden ? forbidden : 1;
    }
    json_decref(utf8);
}

static void add_attribute(struct buffer *out, const char *name, const char *value)
{
    buffer_printf(out, " %s=\"", name);
    add_xml_text(out, value, false);
    buffer_add_byte(out, '"');
}

void junit_add_test(struct junit *junit, const char *source_path, struct position position,
                    const char *name, struct test_result *result)
{
    struct buffer *out = &junit->cases;
    junit->test_count++;
    buffer_add_text(out, "    <testcase");
    add_attribute(out, "name", name);
    add_attribute(out, "classname", source_path);
    add_attribute(out, "file", position.path);
    buffer_printf(out, " line=\"%" PRIu32 "\" time=\"%.6f\"", position.line, result->seconds);
    junit->seconds += result->seconds;
    if (result->has_passed) {
        buffer_add_text(out, "/>\n");
        return;
    }
    junit->failure_count++;
    buffer_add_text(out, ">\n      <failure");
    add_attribute(out, "message", buffer_text(&result->cause));
    buffer_add_byte(out, '>');
    add_xml_text(out, buffer_text(&result->report), true);
    buffer_add_text(out, "</failure>\n    </testcase>\n");
}

void junit_end_suite(struct junit *junit, const char *source_path)
{
    struct buffer *out = &junit->suites;
    buffer_add_text(out, "  <testsuite");
    add_attribute(out, "name", source_path);
    buffer_printf(
        out, " tests=\"%zu\" failures=\"%zu\" errors=\"0\" time=\"%.6f\">\n%s  </testsuite>\n",
        junit->test_count, junit->failure_count, junit->seconds, buffer_text(&junit->cases));
    junit->cases.length = 0;
    junit->test_count = 0;
    junit->failure_count = 0;
    junit->seconds = 0;
}

void junit_write(const struct junit *junit, struct buffer *out)
{
    buffer_add_text(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
    buffer_add(out, junit->suites.bytes, junit->suites.length);
    buffer_add_text(out, "</testsuites>\n");
}

void junit_free(struct junit *junit)
{
    buffer_free(&junit->suites);
    buffer_free(&junit->cases);
}
