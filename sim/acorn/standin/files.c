#include "sim/acorn/standin/files.h"

#include "backends/bbc/bbc_banks.h"
#include "base/text.h"
#include "disk/star_command.h"
#include "sim/acorn/standin/cassette.h"
#include "sim/acorn/standin/channels.h"

#include <ctype.h>
#include <string.h>

enum { ERROR_DISK_FULL = 0xC6, ERROR_LOCKED = 0xC3, ERROR_CATALOGUE_FULL = 0xBE };
enum { ERROR_BAD_NAME = 0xCC };
enum { ADDRESS_MASK = 0x3FFFF, ATTRIBUTE_LOCKED = 0x08 };

/* Takes any number of drives and directories from the front of a name. NULL after an error. */
static const char *take_prefixes(struct os_call *call, const char *name, struct os_file *file)
{
    for (;;) {
        if (name[0] == ':') {
            if (name[1] < '0' || name[1] > '3') {
                os_error(call, ERROR_BAD_DRIVE, "Bad drive");
                return NULL;
            }
            file->drive = name[1] - '0';
            name += name[2] == '.' ? 3 : 2;
        } else if (name[0] == '.') {
            file->entry.directory = ' ';
            name++;
        } else if (name[0] && name[1] == '.') {
            file->entry.directory = name[0];
            name += 2;
        } else {
            return name;
        }
    }
}

static bool has_control_code(const char *name)
{
    while (*name && !iscntrl((uint8_t)*name)) {
        name++;
    }
    return *name;
}

bool files_parse_name(struct os_call *call, const char *text, struct os_directory otherwise,
                      struct os_file *file)
{
    *file = (struct os_file){.drive = otherwise.drive, .entry.directory = otherwise.letter};
    char string[STAR_LINE_SIZE];
    if (star_take_string(&text, string) < 0) {
        return os_error(call, ERROR_BAD_STRING, "Bad string");
    }
    const char *name = take_prefixes(call, string, file);
    if (!name) {
        return false;
    }
    size_t length = strlen(name);
    if (length == 0 || length > DFS_NAME_LENGTH || has_control_code(name)) {
        return os_error(call, ERROR_BAD_NAME, "Bad name");
    }
    memcpy(file->entry.name, name, text_trim_end(name, name + length) - name);
    return true;
}

bool files_check_drive(struct os_call *call, int drive)
{
    const struct disk_image *disk = call->host->disk;
    if (cassette_is_in_use(call)) {
        return os_lacks(call, "tape calls other than loading a whole file");
    }
    if (!disk || drive % 2 != 0 || drive / 2 >= disk->sides) {
        return os_fault(call, "there is no disk in drive %d", drive);
    }
    return true;
}

static bool check_status(struct os_call *call, enum disk_status status)
{
    switch (status) {
    case DISK_OK:
        return true;
    case DISK_FULL:
        return os_error(call, ERROR_DISK_FULL, "Disc full");
    case DISK_CATALOGUE_FULL:
        return os_error(call, ERROR_CATALOGUE_FULL, "Cat full");
    default:
        return os_fault(call, "%s: %s", call->host->disk_name, disk_status_text(status));
    }
}

bool files_read_catalogue(struct os_call *call, int drive, struct dfs_catalogue *catalogue)
{
    return files_check_drive(call, drive) &&
           check_status(call, dfs_read_catalogue(call->host->disk, drive / 2, catalogue));
}

/* The file's place in the catalogue, or -1. */
static int locate(struct os_call *call, const struct os_file *file, struct dfs_catalogue *catalogue)
{
    if (!files_read_catalogue(call, file->drive, catalogue)) {
        return -1;
    }
    for (int i = 0; i < catalogue->file_count; i++) {
        if (dfs_same_name(&catalogue->files[i], &file->entry)) {
            return i;
        }
    }
    return -1;
}

bool files_look_up(struct os_call *call, struct os_file *file)
{
    struct dfs_catalogue catalogue;
    int index = locate(call, file, &catalogue);
    if (index >= 0) {
        file->entry = catalogue.files[index];
    }
    return index >= 0;
}

bool files_find(struct os_call *call, const char *name, struct os_file *file)
{
    return files_parse_name(call, name, call->os->directory, file) &&
           (files_look_up(call, file) || os_error(call, ERROR_NOT_FOUND, "Not found"));
}

bool files_read(struct os_call *call, const struct os_file *file, struct buffer *contents)
{
    enum disk_status status =
        dfs_read_file(call->host->disk, file->drive / 2, &file->entry, contents);
    return status == DISK_OK ||
           os_fault(call, "%s: cannot read '%c.%s': %s", call->host->disk_name,
                    file->entry.directory, file->entry.name, disk_status_text(status));
}

static void put_in_memory(struct os_call *call, const uint8_t *bytes, size_t length,
                          int32_t address, uint32_t own_address)
{
    uint16_t start = address == FILES_OWN_ADDRESS ? own_address : (uint32_t)address;
    for (size_t i = 0; i < length; i++) {
        os_write(call, start + i, bytes[i]);
    }
}

bool files_load(struct os_call *call, const struct os_file *file, int32_t address)
{
    struct buffer contents = {0};
    bool is_read = files_read(call, file, &contents);
    put_in_memory(call, contents.bytes, contents.length, address, file->entry.load);
    buffer_free(&contents);

    /* The real filing system is in a paged ROM, and the OS comes back from it by way of &F4. */
    os_page_in(call, call->ram[VAR_PAGED_ROM]);
    return is_read;
}

static struct dfs_file entry_of(const struct tape_file *file)
{
    return (struct dfs_file){.load = file->load, .exec = file->exec, .length = file->length};
}

static void load_from_tape(struct os_call *call, const struct tape_file *file, int32_t address)
{
    put_in_memory(call, file->bytes, file->length, address, file->load);
}

void files_load_named(struct os_call *call, const char *name, int32_t address)
{
    struct tape_file on_tape;
    struct os_file file;
    if (cassette_is_in_use(call)) {
        if (cassette_find(call, name, &on_tape)) {
            load_from_tape(call, &on_tape, address);
        }
    } else if (files_find(call, name, &file)) {
        files_load(call, &file, address);
    }
}

bool files_check_writable(struct os_call *call, const struct os_file *file)
{
    struct os_file old = *file;
    if (files_look_up(call, &old) && old.entry.is_locked) {
        return os_error(call, ERROR_LOCKED, "Locked");
    }
    return !call->has_failed && channels_check_not_in_use(call, file, true);
}

static bool remove_file(struct os_call *call, const struct os_file *file)
{
    struct dfs_catalogue catalogue;
    int index = locate(call, file, &catalogue);
    if (index >= 0) {
        dfs_remove_file(os_disk_to_write(call), file->drive / 2, &catalogue, index);
    }
    return !call->has_failed;
}

bool files_delete(struct os_call *call, const struct os_file *file)
{
    return files_check_writable(call, file) && remove_file(call, file);
}

bool files_write(struct os_call *call, struct os_file *file, const uint8_t *bytes)
{
    if (!files_check_drive(call, file->drive)) {
        return false;
    }
    struct disk_image *disk = os_disk_to_write(call);
    struct disk_image before = {0};
    disk_image_copy(&before, disk);
    bool is_written = remove_file(call, file) &&
                      check_status(call, dfs_add_file(disk, file->drive / 2, &file->entry, bytes));
    if (!is_written) {
        disk_image_copy(disk, &before);
    }
    disk_image_free(&before);
    return is_written && files_look_up(call, file);
}

bool files_change_entry(struct os_call *call, const struct os_file *file,
                        const struct dfs_file *entry)
{
    struct os_file changed = {file->drive, *entry};
    struct buffer contents = {0};
    bool is_changed =
        channels_check_not_in_use(call, file, true) && files_read(call, file, &contents);
    if (is_changed) {
        /* The file stays where it is only if its sectors are blank when it is written back. */
        dfs_blank_file(os_disk_to_write(call), file->drive / 2, &file->entry);
        is_changed = remove_file(call, file) && files_write(call, &changed, contents.bytes);
    }
    buffer_free(&contents);
    return is_changed;
}

void files_set_option(struct os_call *call)
{
    enum { ERROR_BAD_OPTION = 0xCB, OPTION_MESSAGES = 1, OPTION_BOOT = 4 };

    if (cassette_is_in_use(call)) {
        return; /* its options are about messages, retries and gaps */
    }
    int drive = call->os->directory.drive;
    if (call->cpu->x == OPTION_BOOT && files_check_drive(call, drive)) {
        dfs_set_boot_option(os_disk_to_write(call), drive / 2, call->cpu->y & DFS_BOOT_EXEC);
    } else if (call->cpu->x > OPTION_MESSAGES) {
        os_error(call, ERROR_BAD_OPTION, "Bad option");
    }
}

bool files_save(struct os_call *call, struct os_file *file, uint16_t start)
{
    file->entry.load &= ADDRESS_MASK;
    file->entry.exec &= ADDRESS_MASK;
    file->entry.length &= ADDRESS_MASK;
    struct buffer contents = {0};
    uint8_t *bytes = buffer_reserve(&contents, file->entry.length + 1);
    for (uint32_t i = 0; i < file->entry.length; i++) {
        bytes[i] = os_read(call, start + i);
    }
    bool is_saved = files_check_writable(call, file) && files_write(call, file, bytes);
    buffer_free(&contents);
    return is_saved;
}

static bool look_up_in(struct os_call *call, const char *name, struct os_directory directory,
                       struct os_file *file)
{
    return files_parse_name(call, name, directory, file) && files_look_up(call, file);
}

/* A file is run with DFS paged in. BASIC pages itself back in when it is returned to. */
static void page_in_filing_system(struct os_call *call)
{
    enum { BBC_DFS_SLOT = 14, MASTER_DFS_SLOT = 9 };

    if (call->ram[VAR_PAGED_ROM] == call->ram[VAR_BASIC_ROM] && !cassette_is_in_use(call)) {
        call->ram[VAR_PAGED_ROM] = os_is_master(call) ? MASTER_DFS_SLOT : BBC_DFS_SLOT;
        os_page_in(call, call->ram[VAR_PAGED_ROM]);
    }
}

static bool load_to_run(struct os_call *call, const char *name, struct os_file *file)
{
    if (!cassette_is_in_use(call)) {
        return (look_up_in(call, name, call->os->directory, file) ||
                look_up_in(call, name, call->os->library, file)) &&
               files_load(call, file, FILES_OWN_ADDRESS);
    }
    struct tape_file on_tape;
    if (!cassette_find(call, name, &on_tape)) {
        return false;
    }
    load_from_tape(call, &on_tape, FILES_OWN_ADDRESS);
    file->entry = entry_of(&on_tape);
    return true;
}

bool files_run(struct os_call *call, const char *name)
{
    struct acorn_os *os = call->os;
    struct os_file file;
    if (!load_to_run(call, name, &file)) {
        return false;
    }
    struct acorn_os_registers *cpu = call->cpu;
    cpu->pc = file.entry.exec & 0xFFFF;
    cpu->a = 1;
    cpu->x = 0xFF;
    char string[STAR_LINE_SIZE];
    const char *tail = name;
    star_take_string(&tail, string);
    cpu->y = tail - name;
    os_set_flag(call, M6502_FLAG_N | M6502_FLAG_V | M6502_FLAG_Z, false);
    os_set_flag(call, M6502_FLAG_C, true);
    page_in_filing_system(call);
    os->basic.is_in_code = true;
    *os->basic.failure = '\0';
    if (!os->has_entered && !bbc_banks_is_in_loader(call->ram, cpu->pc)) {
        os->has_entered = true;
        call->outcome = ACORN_OS_ENTRY;
    }
    return true;
}

enum osfile_block { BLOCK_LOAD = 2, BLOCK_EXEC = 6, BLOCK_LENGTH = 10, BLOCK_ATTRIBUTES = 14 };

enum osfile_action {
    OSFILE_SAVE,
    OSFILE_WRITE_ALL,
    OSFILE_WRITE_LOAD,
    OSFILE_WRITE_EXEC,
    OSFILE_WRITE_ATTRIBUTES,
    OSFILE_READ,
    OSFILE_DELETE,
    OSFILE_LOAD = 0xFF,
};

static void describe(struct os_call *call, uint16_t block, const struct dfs_file *entry)
{
    os_write_number(call, block + BLOCK_LOAD, 4, dfs_full_address(entry->load));
    os_write_number(call, block + BLOCK_EXEC, 4, dfs_full_address(entry->exec));
    os_write_number(call, block + BLOCK_LENGTH, 4, entry->length);
    os_write_number(call, block + BLOCK_ATTRIBUTES, 4, entry->is_locked ? ATTRIBUTE_LOCKED : 0);
    call->cpu->a = 1;
}

static void osfile_load(struct os_call *call, uint16_t block, const char *name)
{
    bool is_own = os_read(call, block + BLOCK_EXEC) != 0;
    int32_t address = is_own ? FILES_OWN_ADDRESS : (int)os_read_number(call, block + BLOCK_LOAD, 2);
    struct tape_file on_tape;
    struct os_file file;
    /* The block is filled in first, because the file may be loaded over it. */
    if (cassette_is_in_use(call)) {
        if (cassette_find(call, name, &on_tape)) {
            file.entry = entry_of(&on_tape);
            describe(call, block, &file.entry);
            load_from_tape(call, &on_tape, address);
        }
    } else if (files_find(call, name, &file)) {
        describe(call, block, &file.entry);
        files_load(call, &file, address);
    }
}

static void osfile_save(struct os_call *call, uint16_t block, struct os_file *file)
{
    uint32_t start = os_read_number(call, block + BLOCK_LENGTH, 4);
    file->entry.load = os_read_number(call, block + BLOCK_LOAD, 4);
    file->entry.exec = os_read_number(call, block + BLOCK_EXEC, 4);
    file->entry.length = os_read_number(call, block + BLOCK_ATTRIBUTES, 4) - start;
    if (files_save(call, file, start)) {
        describe(call, block, &file->entry);
    }
}

static void osfile_write_entry(struct os_call *call, uint16_t block, struct os_file *file)
{
    uint8_t action = call->cpu->a;
    if (action == OSFILE_WRITE_ALL || action == OSFILE_WRITE_LOAD) {
        file->entry.load = os_read_number(call, block + BLOCK_LOAD, 4) & ADDRESS_MASK;
    }
    if (action == OSFILE_WRITE_ALL || action == OSFILE_WRITE_EXEC) {
        file->entry.exec = os_read_number(call, block + BLOCK_EXEC, 4) & ADDRESS_MASK;
    }
    if (action == OSFILE_WRITE_ALL || action == OSFILE_WRITE_ATTRIBUTES) {
        file->entry.is_locked = os_read(call, block + BLOCK_ATTRIBUTES) & ATTRIBUTE_LOCKED;
    }
    if (files_change_entry(call, file, &file->entry)) {
        call->cpu->a = 1;
    }
}

void files_osfile(struct os_call *call)
{
    uint16_t block = os_yx(call);
    uint8_t action = call->cpu->a;
    char name[OS_LINE_SIZE];
    os_read_line(call, os_read_number(call, block, 2), name);
    struct os_file file;

    if (action == OSFILE_LOAD) {
        osfile_load(call, block, name);
    } else if (action > OSFILE_DELETE) {
        os_lacks(call, "OSFILE %d", action);
    } else if (action == OSFILE_SAVE) {
        if (files_parse_name(call, name, call->os->directory, &file)) {
            osfile_save(call, block, &file);
        }
    } else if (!look_up_in(call, name, call->os->directory, &file)) {
        call->cpu->a = 0;
    } else if (action < OSFILE_READ) {
        osfile_write_entry(call, block, &file);
    } else if (action == OSFILE_READ || files_delete(call, &file)) {
        describe(call, block, &file.entry);
    }
    os_set_sign_and_zero(call, call->cpu->a);
}
