/* twin8 dap: the debug adapter, on standard input and output. */
#include "cli/clock.h"
#include "cli/commands.h"
#include "cli/hand_over.h"
#include "cli/usage.h"
#include "editor/dap/server.h"
#include "play/window.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char help[] =
    "usage: twin8 dap\n"
    "Debug a program from an editor. It speaks the Debug Adapter Protocol on standard input and\n"
    "output; the editor's launch request names the program and gives any options.\n"
    "\n"
    "  --stdio           changes nothing; some editors add it\n"
    "\n"
    "Example:\n"
    "  twin8 dap --stdio\n";

static bool hand_over(void *exit_status, const struct buffer *input)
{
    int status;
    if (!hand_over_debug_session(input, &status)) {
        return false;
    }
    *(int *)exit_status = status;
    return true;
}

/* `--resume DESCRIPTOR` is how twin8 gives a session to twin8-sdl. It is not for users. */
static bool is_resumption(int argc, char **argv)
{
    return argc == 3 && strcmp(argv[1], "--resume") == 0 && window_is_linked();
}

int command_dap(int argc, char **argv)
{
    if (argc > 1 && (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0)) {
        fputs(help, stdout);
        return EXIT_OK;
    }
    bool is_plain = argc == 1 || (argc == 2 && strcmp(argv[1], "--stdio") == 0);
    if (!is_plain && !is_resumption(argc, argv)) {
        return usage_error("dap", "the program and its options go in the editor's launch request");
    }

    int status = EXIT_OK;
    struct message_stream stream = message_stream_open(STDIN_FILENO, STDOUT_FILENO);
    if (!is_plain) {
        message_stream_preload(&stream, (int)strtol(argv[2], NULL, 10));
    }
    dap_serve(&stream,
              (struct dap_host){
                  .context = {.now = {clock_now(), clock_date}, .rom_folder = getenv("TWIN8_ROMS")},
                  .hand_over = window_is_linked() ? NULL : hand_over,
                  .hand_over_context = &status,
                  .is_resuming = !is_plain,
              });
    message_stream_free(&stream);
    return status;
}
