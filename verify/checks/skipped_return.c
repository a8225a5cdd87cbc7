/*
 * A return that goes one caller too far up, because a jump was written for a call, or because a
 * pull took the return address. Programs do both on purpose, so the source must show otherwise.
 */
#include "verify/checks/assembled.h"
#include "verify/checks/interrupt.h"
#include "verify/checks/stack.h"
#include "verify/source/code.h"

/* The alarm is raised if a return takes what is now at `slot`. */
static void expect_return(struct sanitizer *sanitizer, enum alarm_kind kind, uint16_t slot,
                          uint16_t skipped)
{
    sanitizer->state.stack.skip =
        (struct skipped_return){kind,
                                sanitizer->step->cycle,
                                location_place(location_of_step(sanitizer->map, sanitizer->step)),
                                slot,
                                memory_byte(sanitizer, slot),
                                skipped};
}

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

void skipped_return_note_jump(struct sanitizer *sanitizer)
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
        expect_return(sanitizer, ALARM_JUMP_FOR_CALL, stack_address(sanitizer, step->sp, 0), next);
    }
}

/* A way through a routine, and how many bytes it has pushed. */
struct route {
    uint16_t address;
    int depth;
};

enum { MOST_PATHS = 400, DEEPEST_PATH = 32 };

/* Every way through a routine, with its calls taken to come back. */
struct route_survey {
    struct route paths[MOST_PATHS];
    int count;
    uint16_t pull;
    bool is_complete;
    bool reaches_pull;
    bool returns;
    bool returns_evenly;
    uint64_t writes;     /* the bytes that it may change, other than by `pull` */
    bool pulls_own_data; /* on some way, `pull` takes what the routine pushed */
};

static void add_path(struct route_survey *survey, uint16_t address, int depth)
{
    for (int i = 0; i < survey->count; i++) {
        if (survey->paths[i].address == address && survey->paths[i].depth == depth) {
            return;
        }
    }
    if (survey->count == MOST_PATHS || depth > DEEPEST_PATH || depth < -DEEPEST_PATH) {
        survey->is_complete = false;
        return;
    }
    survey->paths[survey->count++] = (struct route){address, depth};
}

static void follow_path(struct source_map *map, struct route_survey *survey, struct route path)
{
    struct instruction instruction = code_decode(map->machine, path.address);
    struct instruction_effects effects = code_effects(map->machine, path.address);
    if (!assembled_starts_instruction(location_now(map, path.address)) ||
        effects.stack > STACK_EXCHANGE ||
        (instruction.flow == FLOW_END && effects.stack != STACK_RETURN)) {
        survey->is_complete = false;
        return;
    }
    survey->is_complete &= effects.stack != STACK_RETURN || path.depth <= 0;
    if (path.address != survey->pull) {
        survey->writes |= instruction.flow == FLOW_CALL ? UINT64_MAX : effects.writes;
    }
    survey->reaches_pull |= path.address == survey->pull;
    survey->returns |= effects.stack == STACK_RETURN;
    survey->returns_evenly |= effects.stack == STACK_RETURN && path.depth == 0;
    survey->pulls_own_data |= path.address == survey->pull && path.depth > 0;
    path.depth += effects.stack == STACK_PUSH ? effects.stack_bytes : 0;
    path.depth -= effects.stack == STACK_PULL ? effects.stack_bytes : 0;
    if (instruction.flow == FLOW_JUMP || instruction.flow == FLOW_BRANCH) {
        add_path(survey, instruction.address, path.depth);
    }
    if (instruction.flow != FLOW_JUMP && instruction.flow != FLOW_END) {
        add_path(survey, path.address + instruction.length, path.depth);
    }
}

static void take_survey(struct sanitizer *sanitizer, uint16_t start, struct route_survey *survey)
{
    *survey = (struct route_survey){.pull = sanitizer->step->pc, .is_complete = true};
    add_path(survey, start, 0);
    for (int i = 0; i < survey->count; i++) {
        follow_path(sanitizer->map, survey, survey->paths[i]);
    }
}

/* A handler may return for the code that it has interrupted, if that is only waiting. */
static bool can_go_on(struct sanitizer *sanitizer, uint16_t interrupted)
{
    enum { LONGEST_WAIT = 8 };
    struct route_survey survey;
    take_survey(sanitizer, interrupted, &survey);
    return survey.returns || !survey.is_complete || survey.count > LONGEST_WAIT;
}

/* The POP that comes so many instructions before the present one; or else no effects. */
static struct instruction_effects pop_before(struct sanitizer *sanitizer, int count)
{
    uint16_t address = sanitizer->step->pc;
    struct instruction_effects effects = {0};
    for (int i = 0; i < count; i++) {
        struct location before = location_now(sanitizer->map, address - 1);
        address -= assembled_is_code(before) ? before.line->length : 0;
        effects = code_effects(sanitizer->machine, address);
        if (!sanitizer->is_z80 || !assembled_is_code(before) || effects.stack != STACK_PULL) {
            return (struct instruction_effects){0};
        }
    }
    return effects;
}

/* Whether this is the last of several POPs before a return. */
static bool ends_restoring(struct sanitizer *sanitizer)
{
    return pop_before(sanitizer, 2).stack == STACK_PULL &&
           code_effects(sanitizer->machine, sanitizer->state.next_pc).stack == STACK_RETURN;
}

/* As PLA : PLA is, or a POP into a pair that the routine had no cause to save. */
static bool is_discard(const struct sanitizer *sanitizer, const struct route_survey *survey)
{
    struct instruction_effects pull = code_effects(sanitizer->machine, survey->pull);
    if (sanitizer->is_z80) {
        uint64_t pair = BYTE_BIT(pull.effects[0].to) | BYTE_BIT(pull.effects[0].to + 1);
        return !(survey->writes & pair & ~BYTE_BIT(BYTE_FLAGS));
    }
    return code_effects(sanitizer->machine, survey->pull + 1).stack == STACK_PULL;
}

/*
 * A routine that leaves its caller on purpose has another way out, or else is called on a condition
 * or from the end of its caller, or plainly discards the address; and it has a pull of its own for
 * the job.
 */
static bool is_unbalanced(struct sanitizer *sanitizer, uint16_t resumed)
{
    enum { CALL_LENGTH = 3 };
    struct source_map *map = sanitizer->map;
    uint16_t caller = resumed - CALL_LENGTH;
    struct instruction call = code_decode(map->machine, caller);
    if (call.flow != FLOW_CALL || !assembled_starts_instruction(location_now(map, caller))) {
        return false;
    }
    struct route_survey survey;
    take_survey(sanitizer, call.address, &survey);
    bool is_unconditional = !code_effects(map->machine, caller).condition.mask;
    bool never_comes_back = !survey.returns_evenly && is_unconditional &&
                            code_decode(map->machine, resumed).flow != FLOW_END &&
                            assembled_only_follows_on(map, resumed);
    if (!survey.is_complete || !survey.reaches_pull) {
        return never_comes_back && ends_restoring(sanitizer);
    }
    return (never_comes_back && !is_discard(sanitizer, &survey)) || survey.pulls_own_data;
}

/* Whether the POP just before this one took, into another pair, what this one was to put back. */
static bool is_out_of_step(struct sanitizer *sanitizer, uint16_t slot)
{
    struct instruction_effects last = pop_before(sanitizer, 1);
    enum cpu_byte pair = code_effects(sanitizer->machine, sanitizer->step->pc).effects[0].to;
    shadow_t pulled = *cell_at(sanitizer, slot - 1);
    return last.stack == STACK_PULL && last.effects[0].to != pair && shadow_is_set(pulled) &&
           pulled & SHADOW_PUSHED && shadow_tag(pulled) == pair;
}

/* Whether IX or IY ends a row of POPs. A return address is thrown away in a quicker pair. */
static bool restores_index_register(struct sanitizer *sanitizer)
{
    enum cpu_byte pair = code_effects(sanitizer->machine, sanitizer->step->pc).effects[0].to;
    struct instruction_effects next = code_effects(sanitizer->machine, sanitizer->state.next_pc);
    return (pair == BYTE_IXL || pair == BYTE_IYL) && next.stack == STACK_RETURN &&
           !next.condition.mask && pop_before(sanitizer, 1).stack == STACK_PULL;
}

void skipped_return_note_pull(struct sanitizer *sanitizer, uint16_t slot)
{
    struct stack_state *stack = &sanitizer->state.stack;
    uint16_t sp = sanitizer->step->sp;
    uint16_t resumed = memory_byte(sanitizer, slot) +
                       (memory_byte(sanitizer, stack_address(sanitizer, sp, 1)) << 8) +
                       !sanitizer->is_z80;
    uint32_t key = (uint32_t)sanitizer->step->pc << 16 | resumed;
    uint32_t *cleared = &stack->meant_pulls[key % COUNT_OF(stack->meant_pulls)];
    if (!sanitizer->consults_source || *cleared == key ||
        sanitizer->state.excused >> CHECK_STACK & 1 ||
        code_effects(sanitizer->machine, sanitizer->step->pc).stack == STACK_EXCHANGE) {
        return;
    }
    bool is_followed_by_code = assembled_starts_instruction(location_now(sanitizer->map, resumed));
    const struct interrupted *interrupted = interrupt_innermost(sanitizer);
    bool is_of_interrupt = sanitizer->is_z80 && interrupted && interrupted->slot == slot;
    const struct program_line *line = location_of_step(sanitizer->map, sanitizer->step).line;
    if (is_followed_by_code && !assembled_is_said_to_discard(sanitizer->map, line) &&
        (is_out_of_step(sanitizer, slot) || restores_index_register(sanitizer) ||
         (is_of_interrupt ? can_go_on(sanitizer, resumed) : is_unbalanced(sanitizer, resumed)))) {
        expect_return(sanitizer, ALARM_RETURN_PULLED, stack_address(sanitizer, sp, 2), resumed);
    } else if (!is_of_interrupt) {
        *cleared = key;
    }
}

void skipped_return_note_flags(struct sanitizer *sanitizer, const struct interrupted *interrupted)
{
    if (!(sanitizer->state.excused >> CHECK_STACK & 1)) {
        expect_return(sanitizer, ALARM_RETURN_PULLED, interrupted->slot + 1, interrupted->pc);
    }
}

static void add_doubtful_jump(struct sanitizer_state *state, place_t place)
{
    for (size_t i = 0; i < COUNT_OF(state->doubtful_jumps); i++) {
        if (state->doubtful_jumps[i] == NO_PLACE || state->doubtful_jumps[i] == place) {
            state->doubtful_jumps[i] = place;
            return;
        }
    }
}

/*
 * Working programs have dead code after a jump, so that alone earns only a warning. It is an error
 * if the return has no caller to go to, or ends the program.
 */
static bool is_harmless_jump(struct sanitizer *sanitizer, struct alarm alarm, bool has_caller)
{
    struct location target = location_now(sanitizer->map, alarm.other);
    if (has_caller && target.physical < 0) {
        sanitizer->state.early_exit = alarm;
        sanitizer->state.early_exit.cycle = sanitizer->step->cycle;
    }
    return has_caller || assembled_starts_instruction(target);
}

void skipped_return_check(struct sanitizer *sanitizer, uint16_t target, bool has_caller)
{
    struct sanitizer_state *state = &sanitizer->state;
    struct skipped_return skip = state->stack.skip;
    state->stack.skip.kind = ALARM_NONE;
    if (skip.low_byte != memory_byte(sanitizer, skip.slot) || target == skip.skipped ||
        !(sanitizer->checks >> CHECK_STACK & 1)) {
        return;
    }
    struct alarm alarm = {skip.kind, .address = skip.skipped, .physical = -1, .other = target,
                          .cause_cycle = skip.cycle};
    if (skip.kind == ALARM_JUMP_FOR_CALL && is_harmless_jump(sanitizer, alarm, has_caller)) {
        add_doubtful_jump(state, skip.place);
    } else {
        sanitizer_raise_anywhere(sanitizer, alarm);
    }
}
