/* The target for BBC BASIC as it runs: the input is a tokenised program, or else is typed. */
#include "disk/dfs.h"
#include "sim/machine.h"
#include "tests/fuzz/targets.h"

#include <string.h>

enum { LONGEST_INPUT = 0x4000, FIRST_FRAMES = 3, LAST_FRAME = 25, MAIN_RAM_SIZE = 0x8000 };

static void add_file(struct disk_image *disk, const char *name, const void *bytes, size_t length)
{
    struct dfs_file file = {.length = length};
    REQUIRE(dfs_set_name(&file, name));
    REQUIRE(dfs_add_file(disk, 0, &file, bytes) == DISK_OK);
}

static void make_disk(struct fuzz_input input, struct disk_image *disk)
{
    static const char chain[] = "CHAIN \"P\"\rLIST\rRENUMBER\r";

    struct dfs_catalogue heading = {.boot_option = DFS_BOOT_EXEC, .sector_count = DFS_SECTORS};
    dfs_create(disk, DISK_SSD, &heading);
    if (input.bytes[0] == '\r') {
        add_file(disk, "P", input.bytes, input.length);
        add_file(disk, "!BOOT", chain, strlen(chain));
        return;
    }
    struct buffer typing = {0};
    for (size_t i = 0; i < input.length; i++) {
        buffer_add_byte(&typing, input.bytes[i] == '\n' ? '\r' : input.bytes[i]);
    }
    buffer_add_text(&typing, "\rRUN\r");
    add_file(disk, "!BOOT", typing.bytes, typing.length);
    buffer_free(&typing);
}

static void run_to_frame(struct machine *machine, uint64_t frame)
{
    while (machine->ops->run(machine, UINT64_MAX, frame) == STOP_ENTRY) {
    }
}

/* A copy that is made at any moment must go on as the original does. */
bool fuzz_basic(const struct fuzz_target *target, struct fuzz_input input)
{
    if (input.length == 0 || input.length > LONGEST_INPUT) {
        return false;
    }
    struct disk_image disk = {0};
    struct diagnostics diagnostics = {0};
    make_disk(input, &disk);
    struct machine_config config = {target->machine, &disk, .disk_name = target->file_name};
    struct machine *original = machine_create(&config, &diagnostics);
    struct machine *copy = machine_create(&config, &diagnostics);
    REQUIRE(original && copy);
    run_to_frame(original, 1 + input.length % FIRST_FRAMES);
    machine_copy(copy, original);
    run_to_frame(original, LAST_FRAME);
    run_to_frame(copy, LAST_FRAME);
    REQUIRE(original->cycle == copy->cycle && original->pc == copy->pc);
    REQUIRE(memcmp(original->ops->ram(original), copy->ops->ram(copy), MAIN_RAM_SIZE) == 0);

    bool has_entered = original->has_entered;
    original->ops->destroy(original);
    copy->ops->destroy(copy);
    disk_image_free(&disk);
    diag_free(&diagnostics);
    return has_entered;
}
