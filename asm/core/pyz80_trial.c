#include "asm/core/pyz80_trial.h"

#include "asm/core/engine.h"

#include <string.h>

/*
 * A source that has separators seldom goes far without one. So the start of a long source is tried
 * first, with the same fraction of the steps.
 */
enum { LONG_SOURCE_LENGTH = 4096, START_FRACTION = 16 };

enum trial_outcome { PASSED, SYNTAX_ERROR, OTHER_ERROR };

/* After a block that is left open, as by cutting the source short, no error can be trusted. */
static enum trial_outcome outcome_of(const struct diagnostics *diagnostics)
{
    VECTOR_EACH (each, diagnostics->all) {
        if (each->id == DIAG_SYNTAX || each->id == DIAG_UNMATCHED_BLOCK) {
            return each->id == DIAG_SYNTAX ? SYNTAX_ERROR : OTHER_ERROR;
        }
    }
    return diagnostics->error_count ? OTHER_ERROR : PASSED;
}

static enum trial_outcome run_trial(const struct engine *engine, size_t main_length)
{
    struct asm_options options = *engine->options;
    options.is_pyz80_trial = true;
    options.main_length = main_length;
    if (main_length && !options.step_limit) {
        options.step_limit = STEP_LIMIT / START_FRACTION;
    }
    options.syntax.has_separators = false;
    options.printed = (struct sink){0};
    options.xref = NULL;
    memset(options.listeners, 0, sizeof options.listeners);

    struct program program = {0};
    struct diagnostics diagnostics = {0};
    asm_assemble(engine->trial.main->path, &options, &program, &diagnostics);
    enum trial_outcome outcome = outcome_of(&diagnostics);
    diag_free(&diagnostics);
    program_free(&program);
    return outcome;
}

/* Any other error in the start may come of cutting it off. */
static bool fails_at_start(const struct engine *engine)
{
    size_t length = engine->trial.main->length;
    return length >= LONG_SOURCE_LENGTH &&
           run_trial(engine, length / START_FRACTION) == SYNTAX_ERROR;
}

bool pyz80_trial_passes(struct engine *engine)
{
    struct pyz80_trial *trial = &engine->trial;
    if (!trial->has_run) {
        trial->has_run = true;
        trial->has_passed = engine->options->is_pyz80_trial ||
                            (!fails_at_start(engine) && run_trial(engine, 0) == PASSED);
    }
    return trial->has_passed;
}
