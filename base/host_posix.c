#include "base/host.h"

#ifndef _WIN32
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

bool host_identify(const char *path, struct file_identity *identity)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        return false;
    }
    *identity = (struct file_identity){status.st_dev, status.st_ino};
    return true;
}

bool host_link_status(const char *path, struct stat *status)
{
    return lstat(path, status) == 0;
}

int64_t host_write_time(const struct stat *status)
{
#ifdef __APPLE__
    struct timespec time = status->st_mtimespec;
#else
    struct timespec time = status->st_mtim;
#endif
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

char *host_real_path(const char *path)
{
    return realpath(path, NULL);
}

FILE *host_create(const char *path)
{
    return fopen(path, "wbx");
}

bool host_make_folder(const char *path)
{
    return mkdir(path, S_IRWXU | S_IRWXG | S_IRWXO) == 0;
}

bool host_lock_folder(const char *path)
{
    int folder = open(path, O_RDONLY);
    return folder >= 0 && flock(folder, LOCK_EX) == 0;
}

bool host_rename(const char *path, const char *new_path)
{
    return rename(path, new_path) == 0;
}

bool host_is_separator(char character)
{
    return character == '/';
}

bool host_is_absolute(const char *path)
{
    return path[0] == '/';
}

bool host_run_program(const char *path, char *const *arguments, int *status)
{
    enum { LOADER_FAILED = 127 };
    extern char **environ; /* NOLINT(readability-redundant-declaration): only glibc declares it */
    pid_t child;
    int end;
    if (posix_spawnp(&child, path, NULL, NULL, arguments, environ) != 0 ||
        waitpid(child, &end, 0) < 0) {
        return false;
    }
    *status = WIFEXITED(end) ? WEXITSTATUS(end) : EXIT_FAILURE;
    return *status != LOADER_FAILED;
}

int host_processor_count(void)
{
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 1 ? (int)count : 1;
}
#endif
