#include "cli/hand_over.h"

#include "base/file.h"
#include "base/host.h"
#include "base/memory.h"
#include "play/window.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* It lies beside this program. A system with no /proc looks for it on the PATH. */
static struct buffer find_sdl_program(void)
{
    struct buffer path = {0};
    char *self = host_real_path("/proc/self/exe");
    if (self) {
        buffer_add(&path, self, path_base_name(self) - self);
    }
    buffer_add_text(&path, "twin8-sdl");
    free(self);
    return path;
}

void hand_over_to_sdl(int argc, char **argv)
{
    if (window_is_linked()) {
        return;
    }
    struct buffer path = find_sdl_program();
    char **arguments = memory_alloc((argc + 2) * sizeof *arguments);
    arguments[0] = (char *)buffer_text(&path);
    memcpy(arguments + 1, argv, argc * sizeof *argv);
    execvp(arguments[0], arguments);
    free(arguments);
    buffer_free(&path);
}

static bool resume_from(int descriptor, int *status)
{
    char number[sizeof "-2147483648"];
    snprintf(number, sizeof number, "%d", descriptor);
    char *arguments[] = {"twin8-sdl", "dap", "--resume", number, NULL};
    struct buffer path = find_sdl_program();
    bool has_run = host_run_program(buffer_text(&path), arguments, status);
    buffer_free(&path);
    return has_run;
}

/* This process stays, so that the session can go on if SDL has been removed since the build. */
bool hand_over_debug_session(const struct buffer *input, int *status)
{
    FILE *file = tmpfile();
    if (!file) {
        return false;
    }
    bool has_run = fwrite(input->bytes, 1, input->length, file) == input->length &&
                   fflush(file) == 0 && lseek(fileno(file), 0, SEEK_SET) == 0 &&
                   resume_from(fileno(file), status);
    fclose(file);
    return has_run;
}
