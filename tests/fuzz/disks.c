/*
 * The disk targets. An image is mostly zeros, in which a mutation would be wasted. So an input is
 * the file's length in three bytes, then rows: each a number in two bytes, and 16 bytes to go
 * there.
 */
#include "backends/bbc/bbc_disk.h"
#include "backends/sam/sam_disk.h"
#include "base/file.h"
#include "disk/bytes.h"
#include "disk/inf.h"
#include "tests/fuzz/targets.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <zlib.h>

enum { LENGTH_SIZE = 3, NUMBER_SIZE = 2, ROW_SIZE = 16, LENGTH_LIMIT = 0x10000 * ROW_SIZE };

static struct buffer unpack(struct fuzz_input input)
{
    size_t length = (word_at(input.bytes) | input.bytes[2] << 16) % LENGTH_LIMIT;
    struct buffer file = {memory_alloc(length), length, length};
    for (size_t at = LENGTH_SIZE; at + NUMBER_SIZE + ROW_SIZE <= input.length;
         at += NUMBER_SIZE + ROW_SIZE) {
        size_t offset = (size_t)word_at(input.bytes + at) * ROW_SIZE;
        if (offset < length) {
            memcpy(file.bytes + offset, input.bytes + at + NUMBER_SIZE,
                   length - offset < ROW_SIZE ? length - offset : ROW_SIZE);
        }
    }
    return file;
}

static void add_number(struct buffer *bytes, size_t number, int size)
{
    for (int i = 0; i < size; i++) {
        buffer_add_byte(bytes, number >> 8 * i);
    }
}

/* Frees the file. */
static void add_packed_seed(struct fuzz_seeds *seeds, struct buffer *file)
{
    static const uint8_t zeros[ROW_SIZE];
    struct buffer seed = {0};
    size_t length = file->length;
    add_number(&seed, length, LENGTH_SIZE);
    buffer_add(file, zeros, ROW_SIZE);
    for (size_t offset = 0; offset < length; offset += ROW_SIZE) {
        if (memcmp(file->bytes + offset, zeros, ROW_SIZE) != 0) {
            add_number(&seed, offset / ROW_SIZE, NUMBER_SIZE);
            buffer_add(&seed, file->bytes + offset, ROW_SIZE);
        }
    }
    buffer_free(file);
    fuzz_add_seed(seeds, &seed);
}

static bool are_equal(const struct buffer *a, const struct buffer *b)
{
    return a->length == b->length && (!a->length || memcmp(a->bytes, b->bytes, a->length) == 0);
}

/* A sum over the names and contents of all the files but `except`, in any order. */
static uint64_t sum_files(struct volume *volume, const char *except)
{
    uint64_t sum = 0;
    VECTOR_EACH (file, volume->files) {
        struct buffer contents = {0};
        if (strcasecmp(file->path, except) != 0) {
            volume_read(volume, file, &contents);
            inf_write(file, &contents);
            sum += crc32(0, contents.bytes, contents.length);
        }
        buffer_free(&contents);
    }
    return sum;
}

/* What is added must be there when the image is read again, and no other file may change. */
static bool put(struct volume *volume, const char *path, uint32_t length)
{
    struct volume_file file = {.length = length};
    struct buffer contents = {0};
    snprintf(file.name, sizeof file.name, "%s", path);
    buffer_add_repeated(&contents, 'x', length);
    uint64_t others = sum_files(volume, path);
    bool is_added = volume_add(volume, &file, contents.bytes, true);
    if (is_added) {
        struct buffer encoded = {0};
        struct buffer copy = {0};
        struct volume again;
        disk_image_encode(&volume->image, volume->image.was_gzipped ? DISK_QUICK_GZIP : DISK_PLAIN,
                          &encoded);
        REQUIRE(volume_open(&again, volume->name, &encoded, volume->diagnostics));
        const struct volume_file *added = volume_find(&again, path);
        REQUIRE(added && volume_read(&again, added, &copy) && are_equal(&copy, &contents));
        REQUIRE(sum_files(&again, path) == others);
        volume_free(&again);
        buffer_free(&encoded);
        buffer_free(&copy);
    }
    buffer_free(&contents);
    return is_added;
}

static bool remove_one(struct volume *volume, size_t choice)
{
    const struct volume_file *file = &volume->files.items[choice % volume->files.count];
    const char *path = file->path;
    size_t count = volume->files.count;
    uint64_t others = sum_files(volume, path);
    if (!volume_remove(volume, file, true)) {
        return false;
    }
    REQUIRE(volume->files.count == count - 1 && sum_files(volume, path) == others);
    return true;
}

static void change(struct volume *volume, size_t choice)
{
    enum { LENGTH_STEP = 255, LENGTH_COUNT = 23 };
    const char *path = volume->image.format == DISK_MGT ? "NEW" : "$.NEW";
    if (volume->image.format == DISK_DSD && choice % 2) {
        path = ":2.$.NEW";
    }
    bool was_sound = volume_check(volume);
    if (put(volume, path, choice % LENGTH_COUNT * LENGTH_STEP) && remove_one(volume, choice)) {
        REQUIRE(volume_check(volume) || !was_sound);
    }
}

bool fuzz_disk(const struct fuzz_target *target, struct fuzz_input input)
{
    enum { BOOTED_SHARE = 8 };
    if (input.length < LENGTH_SIZE) {
        return false;
    }
    struct buffer file = unpack(input);
    struct diagnostics diagnostics = {0};
    struct volume volume;
    bool is_open = volume_open(&volume, target->file_name, &file, &diagnostics);
    if (is_open) {
        if (input.length % BOOTED_SHARE == 0) {
            fuzz_boot(target->machine, &volume.image);
        }
        volume_is_whole_list(&volume);
        change(&volume, input.length);
    }
    volume_free(&volume);
    buffer_free(&file);
    return fuzz_finish(is_open, &diagnostics, NULL);
}

bool fuzz_sidecar(const struct fuzz_target *target, struct fuzz_input input)
{
    static const uint8_t contents[600];
    struct arena arena = {0};
    struct volume_file file = {.length = sizeof contents};
    struct volume_format format = {input.length % 2 ? DISK_DSD : DISK_MGT, "", 0, DISK_TRACKS};
    bool is_read = inf_read(arena_copy(&arena, input.bytes, input.length), &file);
    if (is_read) {
        struct diagnostics diagnostics = {0};
        struct volume volume;
        volume_create(&volume, target->file_name, &format, &diagnostics);
        bool is_added = volume_add(&volume, &file, contents, false);
        REQUIRE(!is_added || (volume.files.count == 1 && volume_check(&volume)));
        fuzz_finish(is_added, &diagnostics, NULL);
        volume_free(&volume);
    }
    arena_free(&arena);
    return is_read;
}

static bool build(enum disk_format format, const struct program *program, struct disk_image *disk,
                  struct diagnostics *diagnostics)
{
    if (format == DISK_MGT) {
        struct sam_disk_program first = {"main", program};
        struct sam_disk_contents contents = {.programs = &first, .program_count = 1};
        return sam_disk_build(&contents, disk, diagnostics);
    }
    struct bbc_disk_options options = {"main", .is_double_sided = format == DISK_DSD};
    return bbc_disk_build(program, &options, disk, diagnostics);
}

bool fuzz_build_disk(enum target machine, const struct program *program, struct disk_image *disk,
                     struct diagnostics *diagnostics)
{
    return build(machine == TARGET_SAM ? DISK_MGT : DISK_SSD, program, disk, diagnostics);
}

/* The seeds in other containers have one side, and only the directory and one track of files. */
enum { SEED_TRACKS = 5, SAM_TRACK_SIZE = DISK_SECTORS_PER_TRACK * 512 };

static void encode_sad(const struct disk_image *disk, struct buffer *file)
{
    const uint8_t geometry[] = {1, SEED_TRACKS, DISK_SECTORS_PER_TRACK, 512 / 64};
    buffer_add_text(file, "Aley's disk backup");
    buffer_add(file, geometry, sizeof geometry);
    for (int track = 0; track < SEED_TRACKS; track++) {
        buffer_add(file, disk_image_sector(disk, 0, track, 1), SAM_TRACK_SIZE);
    }
}

static void encode_edsk(const struct disk_image *disk, struct buffer *file)
{
    enum { BLOCK = 256, TRACKS = 0x30, SIDES, SIZES = 0x34, COUNT = 0x15, LIST = 0x18 };
    uint8_t header[BLOCK] = "EXTENDED CPC DSK File";
    header[TRACKS] = SEED_TRACKS;
    header[SIDES] = 1;
    memset(header + SIZES, 1 + SAM_TRACK_SIZE / BLOCK, SEED_TRACKS);
    buffer_add(file, header, BLOCK);
    for (int track = 0; track < SEED_TRACKS; track++) {
        uint8_t list[BLOCK] = {[COUNT] = DISK_SECTORS_PER_TRACK};
        for (int i = 0; i < DISK_SECTORS_PER_TRACK; i++) {
            const uint8_t sector[] = {track, 0, i + 1, 2, 0, 0, 0, 2};
            memcpy(list + LIST + i * sizeof sector, sector, sizeof sector);
        }
        buffer_add(file, list, BLOCK);
        buffer_add(file, disk_image_sector(disk, 0, track, 1), SAM_TRACK_SIZE);
    }
}

static void add_image_seeds(const char *name, const struct disk_image *disk,
                            struct fuzz_seeds *seeds)
{
    struct buffer file = {0};
    if (path_has_suffix(name, ".sad")) {
        encode_sad(disk, &file);
    } else if (path_has_suffix(name, ".dsk")) {
        encode_edsk(disk, &file);
    } else {
        disk_image_encode(disk, DISK_GZIP, &file);
        add_packed_seed(seeds, &file);
        disk_image_encode(disk, DISK_PLAIN, &file);
    }
    add_packed_seed(seeds, &file);
}

void seed_with_disk(const struct fuzz_target *target, const char *path, struct fuzz_seeds *seeds)
{
    struct program program = {0};
    struct disk_image disk = {0};
    struct diagnostics diagnostics = {0};
    if (fuzz_assemble(target, path, &program) &&
        build(disk_format_from_name(target->file_name), &program, &disk, &diagnostics)) {
        add_image_seeds(target->file_name, &disk, seeds);
    }
    diag_free(&diagnostics);
    disk_image_free(&disk);
    program_free(&program);
}
