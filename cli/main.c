#include "cli/commands.h"

/* Weak until the run command is linked in. */
int command_run(int argc, char **argv) __attribute__((weak));

int main(int argc, char **argv)
{
    return command_run ? command_run(argc - 1, argv + 1) : EXIT_USAGE;
}
