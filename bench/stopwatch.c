/*
 * stopwatch ROUNDS COMMAND...
 *
 * Runs the commands in turn, ROUNDS times over, so that a busy machine slows them all alike. Prints
 * a line for each: its median CPU time in milliseconds, and its peak memory in megabytes. A command
 * is split at spaces outside double quotes, and must exit with 0, or with the number that is its
 * first word.
 */
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    ROUND_LIMIT = 101,
    WORD_LIMIT = 64,
    COMMAND_LIMIT = 16,
    /* A command that has had this much time is not run again. */
    BUDGET_MILLISECONDS = 3000,
    EXIT_NOT_STARTED = 127,
};

struct command {
    char *words[WORD_LIMIT + 1];
    double milliseconds[ROUND_LIMIT];
    double total_milliseconds;
    long peak_kilobytes;
    int runs;
    int status;
};

static bool parse(struct command *command, char *text)
{
    if (text[strspn(text, "0123456789")] == ' ') {
        command->status = (int)strtol(text, &text, 10);
    }
    int count = 0;
    for (text += strspn(text, " "); *text && count < WORD_LIMIT; text += strspn(text, " ")) {
        bool is_quoted = *text == '"';
        char *word = text + is_quoted;
        text = word + strcspn(word, is_quoted ? "\"" : " ");
        if (*text) {
            *text++ = '\0';
        }
        command->words[count++] = word;
    }
    return count > 0 && !*text;
}

static void become(const struct command *command)
{
    int nothing = open("/dev/null", O_RDWR);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        dup2(nothing, stream);
    }
    execvp(command->words[0], command->words);
    _exit(EXIT_NOT_STARTED);
}

static double in_milliseconds(struct timeval time)
{
    return (double)time.tv_sec * 1e3 + (double)time.tv_usec / 1e3;
}

static bool run(struct command *command)
{
    pid_t child = fork();
    if (child == 0) {
        become(command);
    }
    int status;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0) {
        return false;
    }
    double milliseconds = in_milliseconds(usage.ru_utime) + in_milliseconds(usage.ru_stime);
    command->milliseconds[command->runs++] = milliseconds;
    command->total_milliseconds += milliseconds;
    if (usage.ru_maxrss > command->peak_kilobytes) {
        command->peak_kilobytes = usage.ru_maxrss;
    }
    return WIFEXITED(status) && WEXITSTATUS(status) == command->status;
}

static int report_failure(const struct command *command)
{
    fputs("stopwatch: this failed:", stderr);
    for (char *const *word = command->words; *word; word++) {
        fprintf(stderr, " %s", *word);
    }
    fputs("\n", stderr);
    return EXIT_FAILURE;
}

static int compare_times(const void *left, const void *right)
{
    double difference = *(const double *)left - *(const double *)right;
    return (difference > 0) - (difference < 0);
}

int main(int argc, char **argv)
{
    struct command commands[COMMAND_LIMIT] = {0};
    int count = argc - 2;
    long rounds = count > 0 ? strtol(argv[1], NULL, 10) : 0;
    bool is_valid = rounds > 0 && rounds <= ROUND_LIMIT && count <= COMMAND_LIMIT;
    for (int i = 0; is_valid && i < count; i++) {
        is_valid = parse(&commands[i], argv[i + 2]);
    }
    if (!is_valid) {
        fprintf(stderr, "Usage: stopwatch ROUNDS COMMAND..., with up to %d and %d of them\n",
                ROUND_LIMIT, COMMAND_LIMIT);
        return 2;
    }
    for (long turn = 0; turn < rounds * count; turn++) {
        struct command *command = &commands[turn % count];
        if (command->total_milliseconds < BUDGET_MILLISECONDS && !run(command)) {
            return report_failure(command);
        }
    }
    for (struct command *command = commands; command < commands + count; command++) {
        qsort(command->milliseconds, command->runs, sizeof(double), compare_times);
        printf("%.2f %.1f\n", command->milliseconds[command->runs / 2],
               (double)command->peak_kilobytes / 1024);
    }
    return EXIT_SUCCESS;
}
