/*
 * Runs a small program under the checks. In its source, the comment `; use` marks the line that the
 * error must name, and `; cause` and `; also` the lines that notes must name. `; first` marks the
 * line of the first note, and `; clear` one that no note may name.
 */
#ifndef TWIN8_TESTS_VERIFY_CHECKS_RIG_H
#define TWIN8_TESTS_VERIFY_CHECKS_RIG_H

#include "tests/support/support.h"

#define INNOCENT NULL
#define CHECKED_CRASH "crash " /* one that a plain run need not find */
#define FAULT ""               /* the run fails with no check's help */

struct checked_program {
    const char *about;
    const char *check; /* the one that must fire, or INNOCENT */
    const char *source;
};

/* The first message of that severity on the marked line, or NULL. */
static inline const char *find_marked_line(const struct checked_program *program, const char *err,
                                           const char *mark, const char *severity)
{
    const char *at = strstr(program->source, mark);
    int line = 1;
    for (const char *text = program->source; at && text < at; text++) {
        line += *text == '\n';
    }
    const char *start = test_printf("p.asm:%d:", line);
    for (const char *found = err; at && (found = strstr(found, start)); found++) {
        const char *after_column = strchr(found + strlen(start), ' ');
        if (after_column && strncmp(after_column + 1, severity, strlen(severity)) == 0) {
            return after_column;
        }
    }
    return NULL;
}

static inline void expect_marked_line(const struct checked_program *program, const char *err,
                                      const char *mark, const char *severity)
{
    ck_assert_msg(!strstr(program->source, mark) || find_marked_line(program, err, mark, severity),
                  "%s: no %s at '%s' in:\n%.1500s", program->about, severity, mark, err);
}

static inline void expect_notes(const struct checked_program *program, const char *err)
{
    expect_marked_line(program, err, "; cause", "note");
    expect_marked_line(program, err, "; also", "note");
    ck_assert_msg(!strstr(program->source, "; first") ||
                      (strstr(err, " note") &&
                       find_marked_line(program, err, "; first", "note") == strstr(err, " note")),
                  "%s: the wrong first note in:\n%.1500s", program->about, err);
    ck_assert_msg(!find_marked_line(program, err, "; clear", "note"),
                  "%s: a needless note in:\n%.1500s", program->about, err);
}

static inline void expect_verdict(const struct checked_program *program, const char *machine,
                                  const char *option)
{
    struct test_run run = test_run(TEST_ARGV(test_twin8_path(), "run", "p.asm", "--machine",
                                             machine, "--frames", "100", option));
    ck_assert_msg(run.status == (program->check != INNOCENT), "%s: exit %d with:\n%.1500s",
                  program->about, run.status, run.err);
    ck_assert_msg(!strstr(run.err, "[jump-for-call]"), "%s: a warning in:\n%.1500s", program->about,
                  run.err);
    if (program->check) {
        int length = (int)strcspn(program->check, " ");
        ck_assert_msg(!length || strstr(run.err, test_printf(" [%.*s]\n", length, program->check)),
                      "%s: no [%s] in:\n%.1500s", program->about, program->check, run.err);
        expect_marked_line(program, run.err, "; use", "error");
        expect_notes(program, run.err);
    }
}

/* A plain run must find each crash too, and nothing else. */
static inline void expect_verdicts(const struct checked_program *program, const char *machine)
{
    test_write_text("p.asm", program->source);
    expect_verdict(program, machine, "--check");
    if (!program->check || !*program->check || strcmp(program->check, "crash") == 0) {
        expect_verdict(program, machine, NULL);
    }
}

#endif
