/* What a program without SDL has in place of sdl/. No window opens, so the rest is never called. */
#include "play/window.h"

#include <stdlib.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

bool window_is_linked(void)
{
    return false;
}

struct window *window_open(struct window_options options, struct diagnostics *diagnostics)
{
    diag_error(diagnostics, NO_PLACE,
               "a window needs SDL2, and the program twin8-sdl beside twin8");
    diag_note(diagnostics, NO_PLACE,
              "install SDL2 (on Debian, libsdl2-dev), then configure and build twin8 again");
    return NULL;
}

void window_set_title(struct window *window, const char *title)
{
    abort();
}

enum window_command window_poll(struct window *window)
{
    abort();
}

enum window_winding window_winding(const struct window *window)
{
    abort();
}

void window_read_controls(struct window *window, struct controls *controls)
{
    abort();
}

void window_skip_controls(struct window *window)
{
    abort();
}

void window_show(struct window *window, const struct picture *picture)
{
    abort();
}

void window_play(struct window *window, struct samples samples)
{
    abort();
}

void window_wait(struct window *window, double seconds)
{
    abort();
}

void window_close(struct window *window)
{
}

/* NOLINTEND(misc-unused-parameters) */
