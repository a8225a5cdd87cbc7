/*
 * A colon that looks like a separator may be a macro's argument, or lie past an END, and only
 * assembling can tell. So before one colon changes how others are read, the source is tried as
 * pyz80 would read it, with no separators. The trial stops at the first statement that pyz80
 * refuses.
 */
#ifndef TWIN8_ASM_CORE_PYZ80_TRIAL_H
#define TWIN8_ASM_CORE_PYZ80_TRIAL_H

#include <stdbool.h>

struct engine;
struct source;

struct pyz80_trial {
    const struct source *main;
    bool has_run;
    bool has_passed;
};

/* Whether the whole source assembles that way. Only the first call runs the trial. */
bool pyz80_trial_passes(struct engine *engine);

#endif
