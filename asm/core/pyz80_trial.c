#include "asm/core/pyz80_trial.h"

#include "asm/core/engine.h"

#include <string.h>

static bool run_trial(const struct engine *engine)
{
    struct asm_options options = *engine->options;
    options.is_pyz80_trial = true;
    options.syntax.has_separators = false;
    options.printed = (struct sink){0};
    options.xref = NULL;
    memset(options.listeners, 0, sizeof options.listeners);

    struct program program = {0};
    struct diagnostics diagnostics = {0};
    bool has_passed = asm_assemble(engine->trial.path, &options, &program, &diagnostics);
    diag_free(&diagnostics);
    program_free(&program);
    return has_passed;
}

bool pyz80_trial_passes(struct engine *engine)
{
    struct pyz80_trial *trial = &engine->trial;
    if (!trial->has_run) {
        trial->has_run = true;
        trial->has_passed = engine->options->is_pyz80_trial || run_trial(engine);
    }
    return trial->has_passed;
}
