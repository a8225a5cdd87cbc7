#include "verify/test_files.h"

#include "verify/json.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* U+FFFE and U+FFFF, which XML forbids. */
static bool is_noncharacter(const uint8_t *utf8)
{
    return utf8[0] == 0xEF && utf8[1] == 0xBF && utf8[2] >= 0xBE;
}

/* Fit for an attribute too, unless it keeps its line ends. What XML cannot hold becomes U+FFFD. */
static void add_xml_text(struct buffer *out, const char *text, bool keeps_lines)
{
    json_t *utf8 = json_from_text(text);
    for (const uint8_t *next = (const uint8_t *)json_string_value(utf8); *next; next++) {
        if (strchr("<>&\"\t\r", *next) || (*next == '\n' && !keeps_lines)) {
            buffer_printf(out, "&#%d;", *next);
        } else if ((*next < ' ' && *next != '\n') || is_noncharacter(next)) {
            buffer_add_text(out, "&#xFFFD;");
            next += *next < ' ' ? 0 : 2;
        } else {
            buffer_add_byte(out, *next);
        }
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
    buffer_printf(out, " line=\"%" PRIu32 "\"", position.line);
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
    buffer_printf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"0\">\n%s  </testsuite>\n",
                  junit->test_count, junit->failure_count, buffer_text(&junit->cases));
    junit->cases.length = 0;
    junit->test_count = 0;
    junit->failure_count = 0;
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

struct covered_line {
    const char *path;
    uint32_t number;
    uint32_t column;
    uint64_t runs;
};

static int compare_lines(const void *left, const void *right)
{
    const struct covered_line *a = left;
    const struct covered_line *b = right;
    int order = strcmp(a->path, b->path);
    order = order ? order : (a->number > b->number) - (a->number < b->number);
    return order ? order : (a->column > b->column) - (a->column < b->column);
}

/* A line has run as often as its busiest statement. Returns where the next line starts. */
static const struct covered_line *count_line(const struct covered_line *first,
                                             const struct covered_line *end, uint64_t *most_runs)
{
    const struct covered_line *line = first;
    uint64_t runs = 0;
    for (; line < end && line->number == first->number && strcmp(line->path, first->path) == 0;
         line++) {
        /* A text macro is read once for each use, so one statement can have many places. */
        runs = line->runs + (line > first && line->column == line[-1].column ? runs : 0);
        *most_runs = runs > *most_runs ? runs : *most_runs;
    }
    return line;
}

/* Returns where the next file starts. */
static const struct covered_line *add_record(const struct covered_line *line,
                                             const struct covered_line *end, struct buffer *out)
{
    const char *path = line->path;
    size_t found_count = 0;
    size_t hit_count = 0;
    /* The format has no way to write a line end in a name. */
    buffer_printf(out, "TN:\nSF:%.*s\n", (int)strcspn(path, "\r\n"), path);
    while (line < end && strcmp(line->path, path) == 0) {
        uint32_t number = line->number;
        uint64_t runs = 0;
        line = count_line(line, end, &runs);
        buffer_printf(out, "DA:%" PRIu32 ",%" PRIu64 "\n", number, runs);
        found_count++;
        hit_count += runs > 0;
    }
    buffer_printf(out, "LF:%zu\nLH:%zu\nend_of_record\n", found_count, hit_count);
    return line;
}

void lcov_write(const struct line_tally *tally, struct buffer *out)
{
    const struct program *program = tally->map->program;
    struct line_cost *costs = memory_alloc((program->lines.count + 1) * sizeof *costs);
    size_t count = tally_by_place(tally, costs);
    struct covered_line *lines = memory_alloc((count + 1) * sizeof *lines);
    for (size_t i = 0; i < count; i++) {
        struct position position = sources_position(&program->sources, costs[i].place);
        lines[i] = (struct covered_line){position.path, position.line, position.column,
                                         costs[i].count.runs};
    }
    qsort(lines, count, sizeof *lines, compare_lines);
    for (const struct covered_line *line = lines; line < lines + count;) {
        line = add_record(line, lines + count, out);
    }
    free(lines);
    free(costs);
}
