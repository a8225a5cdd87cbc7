/*
 * draw MACHINE DISK FRAMES
 *
 * Runs a disk and draws every frame, as an emulator with a window must. twin8 itself draws them all
 * only for a GIF, whose encoding would hide the cost.
 */
#include "base/file.h"
#include "disk/image.h"
#include "sim/machine.h"

#include <stdio.h>
#include <stdlib.h>

static void count_frame(void *count, const struct machine_frame *frame)
{
    (void)frame;
    ++*(uint64_t *)count;
}

static bool draw(struct machine *machine, uint64_t frames)
{
    uint64_t drawn = 0;
    machine->observer = (struct machine_observer){.context = &drawn, .frame = count_frame};
    enum machine_stop stop = STOP_FRAME;
    while (drawn < frames && (stop == STOP_FRAME || stop == STOP_ENTRY)) {
        stop = machine->ops->run(machine, UINT64_MAX, machine->frame + 1);
    }
    machine->ops->destroy(machine);
    return drawn >= frames;
}

int main(int argc, char **argv)
{
    enum { MACHINE = 1, DISK, FRAMES, ARGUMENT_COUNT };
    if (argc != ARGUMENT_COUNT || target_from_name(argv[MACHINE]) == TARGET_NONE) {
        fputs("Usage: draw MACHINE DISK FRAMES\n", stderr);
        return 2;
    }
    struct diagnostics diagnostics = {0};
    struct buffer file = {0};
    struct disk_image disk = {0};
    struct machine_config config = {
        .target = target_from_name(argv[MACHINE]), .disk = &disk, .disk_name = argv[DISK]};
    bool ok = file_read(argv[DISK], &file, &diagnostics, NO_PLACE) &&
              disk_image_decode(&disk, argv[DISK], file.bytes, file.length, &diagnostics);
    struct machine *machine = ok ? machine_create(&config, &diagnostics) : NULL;
    ok = machine && draw(machine, strtoull(argv[FRAMES], NULL, 10));
    if (!ok) {
        fprintf(stderr, "draw: %s did not run for %s frames\n", argv[DISK], argv[FRAMES]);
    }
    disk_image_free(&disk);
    buffer_free(&file);
    diag_free(&diagnostics);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
