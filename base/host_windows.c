#include "base/host.h"

#ifdef _WIN32
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <io.h>
#include <process.h>
#include <windows.h>

static bool check(bool has_worked)
{
    if (!has_worked) {
        DWORD cause = GetLastError();
        errno = cause == ERROR_FILE_NOT_FOUND || cause == ERROR_PATH_NOT_FOUND ? ENOENT : EACCES;
    }
    return has_worked;
}

/* Asks for no access, so it opens even a file that an emulator holds. */
static bool open_to_inspect(const char *path, HANDLE *file)
{
    *file = CreateFileA(path, 0, 0, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    return check(*file != INVALID_HANDLE_VALUE);
}

/* stat() gives every file the number zero. */
bool host_identify(const char *path, struct file_identity *identity)
{
    HANDLE file;
    if (!open_to_inspect(path, &file)) {
        return false;
    }
    BY_HANDLE_FILE_INFORMATION found = {0};
    bool is_found = check(GetFileInformationByHandle(file, &found));
    CloseHandle(file);
    identity->device = found.dwVolumeSerialNumber;
    identity->number = (uint64_t)found.nFileIndexHigh << 32 | found.nFileIndexLow;
    return is_found;
}

/* There is no mode for a link, so it has none. */
bool host_link_status(const char *path, struct stat *status)
{
    DWORD attributes = GetFileAttributesA(path);
    if (attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_REPARSE_POINT) {
        *status = (struct stat){0};
        return true;
    }
    return stat(path, status) == 0;
}

int64_t host_write_time(const struct stat *status)
{
    return status->st_mtime * INT64_C(1000000000);
}

char *host_real_path(const char *path)
{
    HANDLE file;
    if (!open_to_inspect(path, &file)) {
        return NULL;
    }
    DWORD size = GetFinalPathNameByHandleA(file, NULL, 0, 0) + 1;
    char *real = memory_alloc(size);
    DWORD length = GetFinalPathNameByHandleA(file, real, size, 0);
    if (!check(length > 0 && length < size)) {
        free(real);
        real = NULL;
    }
    CloseHandle(file);
    return real;
}

FILE *host_create(const char *path)
{
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_BINARY, S_IREAD | S_IWRITE);
    return file < 0 ? NULL : fdopen(file, "wb");
}

bool host_make_folder(const char *path)
{
    return mkdir(path) == 0;
}

/* A folder cannot itself be locked, so a mutex is named after it. */
bool host_lock_folder(const char *path)
{
    struct file_identity folder;
    if (!host_identify(path, &folder)) {
        return false;
    }
    char name[MAX_PATH];
    snprintf(name, sizeof name, "twin8-%" PRIu64 "-%" PRIu64, folder.device, folder.number);
    HANDLE mutex = CreateMutexA(NULL, FALSE, name);
    return check(mutex && WaitForSingleObject(mutex, INFINITE) != WAIT_FAILED);
}

bool host_rename(const char *path, const char *new_path)
{
    return check(MoveFileExA(path, new_path, MOVEFILE_REPLACE_EXISTING));
}

bool host_is_separator(char character)
{
    return character == '/' || character == '\\' || character == ':';
}

bool host_is_absolute(const char *path)
{
    return host_is_separator(path[0]) || (path[0] && path[1] == ':');
}

bool host_run_program(const char *path, char *const *arguments, int *status)
{
    *status = (int)_spawnvp(_P_WAIT, path, (const char *const *)arguments);
    return *status != -1 && (DWORD)*status != STATUS_DLL_NOT_FOUND;
}

int host_processor_count(void)
{
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return (int)system.dwNumberOfProcessors;
}
#endif
