#include "cli/console.h"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <unistd.h>
#include <windows.h>

void console_prepare(void)
{
    /* Standard output may carry a file from a disk. */
    _setmode(STDOUT_FILENO, _O_BINARY);

    /* Messages are coloured by escape sequences. */
    HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode;
    if (GetConsoleMode(errors, &mode)) {
        SetConsoleMode(errors, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
}
#else
#include <signal.h>

void console_prepare(void)
{
    /* A closed pipe or a limit on file size then fails a write, so temporary files are removed. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}
#endif
