/* libFuzzer's way in. $FUZZ_TARGET names the target, whose seeds it writes to the folder `seeds`.
 */
#include "tests/fuzz/targets.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* libFuzzer passes no context. */
static const struct fuzz_target *target;

static const struct fuzz_target *find_target(const char *name)
{
    for (const struct fuzz_target *each = fuzz_targets; each->name; each++) {
        if (!name) {
            puts(each->name);
        } else if (strcmp(name, each->name) == 0) {
            return each;
        }
    }
    if (name) {
        fprintf(stderr, "there is no fuzz target '%s'\n", name);
    }
    exit(name ? EXIT_FAILURE : EXIT_SUCCESS);
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc;
    (void)argv;
    target = find_target(getenv("FUZZ_TARGET"));
    const char *root = getenv("TWIN8_ROOT");
    REQUIRE(root);
    struct fuzz_seeds seeds = {0};
    fuzz_prepare(target, root, &seeds);
    mkdir("seeds", 0777);
    for (size_t i = 0; i < seeds.all.count; i++) {
        const struct fuzz_input *seed = &seeds.all.items[i];
        fuzz_write(arena_printf(&seeds.arena, "seeds/%zu", i), seed->bytes, seed->length);
    }
    fuzz_seeds_free(&seeds);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    target->take(target, (struct fuzz_input){bytes, length});
    return 0;
}
