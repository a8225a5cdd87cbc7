#include "verify/debug/stop_points.h"

#include "asm/core/library.h"
#include "base/host.h"
#include "base/text.h"
#include "disk/basic_tokens.h"
#include "verify/source/argument.h"

#include <stdlib.h>

struct line_binding {
    const struct program *program;
    struct stop_point *point;
    struct file_identity file;
    uint32_t best_line; /* 0 until one is found */

    /* Lines come in runs from one file, so the last answer is kept. */
    const char *last_path;
    bool is_last_path_the_file;
};

static bool is_the_file(struct line_binding *binding, const char *path)
{
    if (path != binding->last_path) {
        struct file_identity file;
        binding->last_path = path;
        binding->is_last_path_the_file =
            strcmp(path, binding->point->path) == 0 ||
            (host_identify(path, &file) && file.device == binding->file.device &&
             file.number == binding->file.number);
    }
    return binding->is_last_path_the_file;
}

/* Whether the place is on the best line so far. If it is on a better one, the search starts anew.
 */
static bool is_on_best_line(struct line_binding *binding, place_t place)
{
    if (place == NO_PLACE) {
        return false;
    }
    struct position position = sources_position(&binding->program->sources, place);
    bool is_too_far = binding->best_line && position.line > binding->best_line;
    if (position.line < binding->point->line || is_too_far ||
        !is_the_file(binding, position.path)) {
        return false;
    }
    if (position.line != binding->best_line) {
        binding->best_line = position.line;
        binding->point->sites.count = 0;
        binding->point->basic_place = NO_PLACE;
        binding->point->action_place = NO_PLACE;
    }
    return true;
}

static void bind_instruction(struct line_binding *binding, const struct program_line *line)
{
    struct line_path path = line_path_of_line(binding->program, line);
    for (size_t level = 0; level < path.count; level++) {
        if (is_on_best_line(binding, path.levels[level].place) &&
            line_path_first_begun(binding->program, line) <= level) {
            *VECTOR_ADD(binding->point->sites) =
                (struct stop_site){program_line_anchor(line), level};
        }
    }
}

/* A line that has instructions too stops at those. */
static void bind_action(struct line_binding *binding, const struct action *action)
{
    struct stop_point *point = binding->point;
    if (action_is_test_line(binding->program->checks, action) &&
        is_on_best_line(binding, action->place) && !point->sites.count &&
        point->action_place == NO_PLACE) {
        point->action_place = action->place;
    }
}

/* A call goes straight on from a DEF that has no statement after it. */
static bool is_bare_definition(const uint8_t *line)
{
    const uint8_t *end = line + line_length(line);
    const uint8_t *at = line + LINE_HEADER_SIZE;
    while (at < end && *at == ' ') {
        at++;
    }
    if (at == end || *at++ != T_DEF) {
        return false;
    }
    while (at < end && (*at == ' ' || *at == T_PROC || *at == T_FN)) {
        at++;
    }
    while (at < end && is_name_byte(*at)) {
        at++;
    }
    for (int depth = 0; at < end && (depth > 0 || strchr(" :(", *at)); at++) {
        depth += (*at == '(') - (*at == ')');
    }
    return at == end;
}

bool stop_point_bind_line(struct stop_point *point, const struct program *program,
                          const struct test *test)
{
    struct line_binding binding = {.program = program, .point = point};
    if (!host_identify(point->path, &binding.file) && !library_at_path(point->path)) {
        return false;
    }
    VECTOR_EACH (line, program->lines) {
        if (line->is_instruction) {
            bind_instruction(&binding, line);
        }
    }
    VECTOR_EACH (line, program->basic_lines) {
        if (!is_bare_definition(line->tokens) && is_on_best_line(&binding, line->place) &&
            !point->sites.count) {
            point->basic_place = line->place;
        }
    }
    for (size_t i = 0; test && i < test->action_count; i++) {
        bind_action(&binding, &program->checks->actions.items[test->first_action + i]);
    }
    point->line = binding.best_line ? binding.best_line : point->line;
    return binding.best_line != 0;
}

bool hit_rule_read(struct hit_rule *rule, const char *text)
{
    *rule = (struct hit_rule){1, UINT64_MAX, 1};
    if (!text) {
        return true;
    }
    const char *sign = text_skip_blanks(text);
    size_t sign_length = strspn(sign, "<>=%");
    bool has_equals = sign_length == 2 && sign[1] == '=' && sign[0] != '%';
    uint64_t count;
    if ((sign_length > 1 && !has_equals) ||
        !argument_number(text_skip_blanks(sign + sign_length), &count)) {
        return false;
    }
    if (*sign == '>') {
        rule->first = count + !has_equals;
        return true;
    }
    if (*sign == '<') {
        rule->last = count - !has_equals;
    } else if (*sign == '%') {
        rule->period = count;
    } else {
        *rule = (struct hit_rule){count, count, 1};
    }
    return count > 0;
}

bool stop_point_count_hit(struct stop_point *point)
{
    uint64_t count = ++point->hit_count;
    return count >= point->hits.first && count <= point->hits.last &&
           count % point->hits.period == 0;
}

void stop_point_free(struct stop_point *point)
{
    free(point->path);
    free(point->sites.items);
    free(point->condition);
    free(point->message);
}
