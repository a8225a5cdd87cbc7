#include "cli/make_rule.h"

#include "base/host.h"

#include <string.h>

/* A name that ends in a bracket would be taken for a member of an archive. */
static bool can_be_written(const char *path)
{
    const char *forbidden = host_is_separator('\\') ? "\n\t;=" : "\n\t;=\\";
    return !strpbrk(path, forbidden) && path[strlen(path) - 1] != ')';
}

static void add_name(struct buffer *rule, const char *path, bool is_target)
{
    for (const char *at = path; *at; at++) {
        if (strchr(" #:*?[|", *at) || (*at == '%' && is_target)) {
            buffer_add_byte(rule, '\\');
        } else if (*at == '$') {
            buffer_add_byte(rule, '$');
        }
        buffer_add_byte(rule, host_is_separator(*at) ? '/' : *at);
    }
}

const char *make_rule_write(const char *target, const char *const inputs[], size_t input_count,
                            struct buffer *rule)
{
    if (!can_be_written(target)) {
        return target;
    }
    add_name(rule, target, true);
    buffer_add_byte(rule, ':');
    for (size_t i = 0; i < input_count; i++) {
        if (!can_be_written(inputs[i])) {
            return inputs[i];
        }
        buffer_add_text(rule, " \\\n ");
        add_name(rule, inputs[i], false);
    }
    buffer_add_byte(rule, '\n');
    for (size_t i = 1; i < input_count; i++) {
        add_name(rule, inputs[i], true);
        buffer_add_text(rule, ":\n");
    }
    return NULL;
}
