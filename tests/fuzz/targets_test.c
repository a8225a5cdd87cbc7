/* Each fuzz target takes a fixed series of its seeds, slightly changed. See fuzz/README.md. */
#include "tests/fuzz/targets.h"
#include "tests/support/random.h"
#include "tests/support/support.h"

#include <stdlib.h>

enum { INPUT_COUNT = 300, SLOW_INPUT_COUNT = 30, MOST_CHANGES = 4, LONGEST_PIECE = 24 };

/* Sets a byte, repeats a piece elsewhere, or cuts a piece out. */
static void change(struct buffer *input, uint32_t *state)
{
    size_t at = random_below(state, input->length);
    size_t rest = input->length - at;
    size_t length = random_below(state, rest < LONGEST_PIECE ? rest : LONGEST_PIECE);
    switch (random_below(state, 3)) {
    case 0:
        input->bytes[at] = random_below(state, UINT8_MAX + 1);
        break;
    case 1:
        memmove(input->bytes + at, input->bytes + random_below(state, input->length - length),
                length);
        break;
    default:
        memmove(input->bytes + at, input->bytes + at + length, rest - length);
        input->length -= length;
    }
}

START_TEST(target_survives_changed_seeds)
{
    const struct fuzz_target *target = &fuzz_targets[_i];
    struct fuzz_seeds seeds = {0};
    fuzz_prepare(target, test_source_path("."), &seeds);
    uint32_t state = 0;
    int accepted_count = 0;
    bool is_slow = target->take == fuzz_machine ||
                   strncmp(target->name, "lsp", strlen("lsp")) == 0 ||
                   target->take == fuzz_debug_adapter;
    for (int i = 0; i < (is_slow ? SLOW_INPUT_COUNT : INPUT_COUNT); i++) {
        struct fuzz_input seed = seeds.all.items[random_below(&state, seeds.all.count)];
        struct buffer input = {0};
        buffer_add(&input, seed.bytes, seed.length);
        for (size_t n = random_below(&state, MOST_CHANGES + 1); n > 0 && input.length; n--) {
            change(&input, &state);
        }
        accepted_count += target->take(target, (struct fuzz_input){input.bytes, input.length});
        buffer_free(&input);
    }
    fuzz_seeds_free(&seeds);
    ck_assert_msg(accepted_count > 0, "%s refused every input, so it tests little", target->name);
}
END_TEST

const char *suite_add_tests(TCase *tests)
{
    int count = 0;
    while (fuzz_targets[count].name) {
        count++;
    }
    tcase_add_loop_test(tests, target_survives_changed_seeds, 0, count);
    return "fuzz_targets";
}
