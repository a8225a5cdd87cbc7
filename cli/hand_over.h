/* twin8 starts fast because it loads no library, so whatever wants SDL moves to twin8-sdl. */
#ifndef TWIN8_CLI_HAND_OVER_H
#define TWIN8_CLI_HAND_OVER_H

#include "base/buffer.h"

#include <stdbool.h>

/*
 * Starts the command again in twin8-sdl; argv[0] is the command's name. Returns only if this is
 * that program already, or if there is none.
 */
void hand_over_to_sdl(int argc, char **argv);

/*
 * Runs `twin8-sdl dap --resume DESCRIPTOR`, where the descriptor reads as `input`, and waits for
 * it. False if it could not be started, and so has read nothing.
 */
bool hand_over_debug_session(const struct buffer *input, int *status);

#endif
