/*
 * A jump that may have been written for a call: the routine that it leads to returns, and nothing
 * can reach the line after the jump. Working programs have dead code, so that alone is only a clue.
 */
#include "verify/checks/assembled.h"
#include "verify/checks/stack.h"
#include "verify/run/failure.h"
#include "verify/source/code.h"

/* If the lines after a jump run on into its target, the jump is there to leave them out. */
static bool runs_on_to(const struct machine *machine, uint16_t address, uint16_t target)
{
    enum { FURTHEST = 1024 };
    if ((uint16_t)(target - address) > FURTHEST) {
        return false;
    }
    uint16_t reached = address;
    while (address < target && address <= reached) {
        struct instruction instruction = code_decode(machine, address);
        bool goes = instruction.flow == FLOW_JUMP || instruction.flow == FLOW_BRANCH;
        address += instruction.length;
        if (goes && instruction.address > reached && instruction.address <= target) {
            reached = instruction.address;
        }
        if (instruction.flow != FLOW_JUMP && instruction.flow != FLOW_END && address > reached) {
            reached = address;
        }
    }
    return reached >= target;
}

/* Whether the next line would do anything. Jumps may be in a table, and a return may be spare. */
static bool is_work(struct source_map *map, struct location jump)
{
    struct instruction next = code_decode(map->machine, jump.address + jump.line->length);
    if (next.flow != FLOW_JUMP) {
        return next.flow != FLOW_END && strcmp(next.text, "NOP") != 0;
    }
    struct location before = location_now(map, jump.address - 1);
    return assembled_is_code(before) && !assembled_has_label(map, jump, 0) &&
           code_decode(map->machine, jump.address - before.line->length).flow < FLOW_JUMP;
}

/* A heading as long as this starts another routine, even if nothing uses it. */
static bool is_set_apart(struct source_map *map, struct location jump, struct location next)
{
    enum { SHORTEST_HEADING = 20 };
    struct position before = source_map_position(map, jump);
    struct position after = source_map_position(map, next);
    return before.path == after.path && after.line > before.line + SHORTEST_HEADING;
}

void jump_for_call_note(struct sanitizer *sanitizer)
{
    enum { JUMP_LENGTH = 3 };
    const struct machine_step *step = sanitizer->step;
    struct source_map *map = sanitizer->map;
    struct location jump = location_of_step(map, step);
    struct instruction instruction = code_decode(map->machine, step->pc);
    uint16_t next = step->pc + JUMP_LENGTH;
    if (instruction.flow == FLOW_JUMP && instruction.length == JUMP_LENGTH &&
        assembled_starts_instruction(jump) && assembled_is_intact(map, jump, JUMP_LENGTH) &&
        location_now(map, next).line == jump.line + 1 && is_work(map, jump) &&
        !is_set_apart(map, jump, location_now(map, next)) && assembled_only_follows_on(map, next) &&
        (!runs_on_to(map->machine, next, instruction.address) ||
         assembled_is_called(map, instruction.address))) {
        uint16_t slot = stack_address(sanitizer, step->sp, 0);
        sanitizer->state.stack.jump = (struct doubtful_jump){
            step->cycle, location_place(jump), slot, memory_byte(sanitizer, slot), next};
    }
}

static void add_doubtful_jump(struct sanitizer_state *state, place_t place)
{
    for (int i = 0; i < DOUBTFUL_JUMP_LIMIT; i++) {
        if (state->doubtful_jumps[i] == NO_PLACE || state->doubtful_jumps[i] == place) {
            state->doubtful_jumps[i] = place;
            return;
        }
    }
}

void jump_for_call_check(struct sanitizer *sanitizer, uint16_t target, bool has_caller)
{
    struct doubtful_jump jump = sanitizer->state.stack.jump;
    sanitizer->state.stack.jump.cycle = 0;
    if (jump.low_byte != memory_byte(sanitizer, jump.slot) || target == jump.next ||
        !(sanitizer->checks >> CHECK_STACK & 1)) {
        return;
    }
    if (has_caller || assembled_starts_instruction(location_now(sanitizer->map, target))) {
        add_doubtful_jump(&sanitizer->state, jump.place);
    } else {
        sanitizer_raise_anywhere(
            sanitizer, (struct alarm){ALARM_JUMP_FOR_CALL, .address = jump.next, .physical = -1,
                                      .other = target, .cause_cycle = jump.cycle});
    }
}

static const char doubt[] =
    "this jump led to a return, so the line after it can never run; is it meant to be a call?";

void sanitizer_warn(const struct sanitizer *sanitizer, struct diagnostics *diagnostics)
{
    const place_t *jumps = sanitizer->state.doubtful_jumps;
    for (int i = 0; i < DOUBTFUL_JUMP_LIMIT && jumps[i]; i++) {
        diag_warn(diagnostics, DIAG_JUMP_FOR_CALL, jumps[i], "%s", doubt);
    }
}

void sanitizer_add_clues(const struct sanitizer *sanitizer, struct failure *failure)
{
    for (int i = 0; sanitizer && i < DOUBTFUL_JUMP_LIMIT && sanitizer->state.doubtful_jumps[i];
         i++) {
        buffer_add_text(failure_add_note(failure, sanitizer->state.doubtful_jumps[i]), doubt);
    }
}
