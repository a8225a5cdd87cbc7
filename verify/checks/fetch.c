#include "verify/checks/assembled.h"
#include "verify/checks/memory.h"
#include "verify/checks/stack.h"
#include "verify/checks/step.h"
#include "verify/checks/workspace.h"
#include "verify/source/code.h"

#include <string.h>

/* So many equal bytes are taken for the same code. */
enum { SAME_CODE_BYTES = 3 };

/* Space this short between two instructions is room for a patch, even if it has a label. */
enum { LONGEST_PATCH = 8 };

static bool runs_on(const struct source_map *map, const struct program_line *line, int32_t end)
{
    const struct machine *machine = map->machine;
    uint8_t code[LONGEST_INSTRUCTION] = {0};
    if (!line || !line->is_instruction || line->length > LONGEST_INSTRUCTION) {
        return false;
    }
    memcpy(code, &machine->ops->ram(machine)[end - line->length], line->length);
    enum instruction_flow flow = instruction_decode(machine->instruction_set, code, 0).flow;
    return flow != FLOW_JUMP && flow != FLOW_END;
}

/* DS between two instructions makes NOPs, which programs use to align code or to waste time. */
bool fetch_is_in_gap(struct source_map *map, uint16_t address, int32_t physical)
{
    enum { LONGEST_PADDING = 256 };
    const struct program *program = map->program;
    if (!program->has_pages || !program->lines.count || (uint32_t)physical < program->start ||
        (uint32_t)physical >= program->end || location_at(map, address, physical).line) {
        return false;
    }
    int back = 1;
    while (back <= LONGEST_PADDING && back < physical &&
           !location_at(map, address - back, physical - back).line) {
        back++;
    }
    int on = 1;
    while (on <= LONGEST_PADDING && (uint32_t)(physical + on) < program->end &&
           !location_at(map, address + on, physical + on).line) {
        on++;
    }
    bool is_padding =
        runs_on(map, location_at(map, address - back, physical - back).line, physical - back + 1) &&
        assembled_starts_instruction(location_at(map, address + on, physical + on)) &&
        (back + on - 1 <= LONGEST_PATCH ||
         !assembled_has_label(map, location_at(map, address - back + 1, physical - back + 1), 0));
    return !is_padding;
}

static void find_excuses(struct sanitizer *sanitizer)
{
    const struct machine_step *step = sanitizer->step;
    const struct program_line *line = sanitizer_line(sanitizer, step->pc, step->physical);
    for (size_t i = 0; !line && i < sanitizer->extra_line_count; i++) {
        line = sanitizer->extra_lines[i].address == step->pc ? &sanitizer->extra_lines[i] : NULL;
    }
    unsigned excused = sanitizer_excuses(sanitizer, line);
    sanitizer->state.excused = excused;
    sanitizer->state.pending |= excused ? PENDING_EXCUSED : 0;
}

/* Memory that the program has cleared, such as a screen. A delay ends in a stored jump. */
static bool is_blank(const struct sanitizer *sanitizer)
{
    enum { LONGEST_DELAY = 2048 };
    const struct machine_step *step = sanitizer->step;
    bool is_sliding =
        sanitizer->state.last_pc == step->pc - 1 && !memory_byte(sanitizer, step->pc - 1);
    if (is_sliding || !(*cell_at(sanitizer, step->pc + 1) & (SHADOW_STRAY | SHADOW_PUSHED))) {
        return false;
    }
    int end = step->pc;
    while (end < UINT16_MAX && !memory_byte(sanitizer, end)) {
        end++;
    }
    if (end - step->pc < LONGEST_DELAY) {
        return false;
    }
    enum instruction_flow flow = code_decode(sanitizer->machine, end).flow;
    bool is_delay = (flow == FLOW_JUMP || flow == FLOW_END) &&
                    *cell_at(sanitizer, end - 1) & SHADOW_WRITTEN &&
                    !assembled_is_code(location_now(sanitizer->map, end));
    return !is_delay && !assembled_is_code(location_of_step(sanitizer->map, step));
}

static bool is_empty(struct sanitizer *sanitizer, shadow_t cell)
{
    const struct machine_step *step = sanitizer->step;
    if (step->opcode != 0) {
        return false;
    }
    return !(cell & SHADOW_SET) || !(cell & SHADOW_WRITTEN) ||
           (cell & SHADOW_BOOTED && fetch_is_in_gap(sanitizer->map, step->pc, step->physical));
}

/* False if the opcode must be looked at every time. */
static bool vet_opcode(struct sanitizer *sanitizer, shadow_t cell)
{
    struct sanitizer_state *state = &sanitizer->state;
    const struct machine_step *step = sanitizer->step;
    bool is_unwritten = is_empty(sanitizer, cell);
    if (is_unwritten || (sanitizer->is_z80 && sanitizer->consults_source && is_blank(sanitizer))) {
        if (state->excused_slide == step->pc) {
            state->excused_slide = (uint16_t)(step->pc + 1);
        } else if (!stack_blame_return(sanitizer)) {
            sanitizer_raise(
                sanitizer,
                (struct alarm){ALARM_EMPTY_MEMORY, .address = step->pc, .physical = step->physical,
                               .is_blank = !is_unwritten,
                               .is_copy = cell & SHADOW_WRITTEN && !(cell & SHADOW_SET)});
        }
        return false;
    }
    if (!shadow_is_set(cell)) {
        sanitizer_use(sanitizer, cell, ALARM_UNSET_OPCODE);
    }
    return shadow_is_set(cell);
}

/* Whether some block of the program was assembled with that byte at that address. */
static bool is_assembled(const struct program *program, uint16_t address, uint8_t value)
{
    VECTOR_EACH (block, program->blocks) {
        uint32_t index = address - block->address;
        if (block->address != NO_ADDRESS && index < block->length && block->bytes[index] == value) {
            return true;
        }
    }
    return false;
}

/* Whether the byte belongs to an assembled instruction, and is no longer the assembler's. */
static bool has_lost_code(struct sanitizer *sanitizer, uint16_t address)
{
    struct source_map *map = sanitizer->map;
    struct location location = location_at(map, address, physical_at(sanitizer, address));
    return assembled_is_code(location) && !assembled_is_intact(map, location, 1) &&
           !is_assembled(map->program, address, location.byte);
}

/* Whether the CPU has come back to where it was: by a return, or to repeat a block instruction. */
static bool is_resumed(const struct sanitizer *sanitizer)
{
    int32_t last_pc = sanitizer->state.last_pc;
    return last_pc == sanitizer->step->pc ||
           (last_pc != NO_ADDRESS && !(sanitizer->state.pending & PENDING_SUSPECT) &&
            code_effects(sanitizer->machine, last_pc).stack == STACK_RETURN &&
            *cell_at(sanitizer, stack_address(sanitizer, sanitizer->step->sp, -1)) &
                SHADOW_RETURN_HIGH);
}

/*
 * Code that is not from this source may be put over code that is, and then be jumped to. The old
 * instruction is meant only if its label is named, the one before it is intact and runs on, or it
 * is resumed.
 */
static bool is_meant_to_run(struct sanitizer *sanitizer)
{
    const struct machine_step *step = sanitizer->step;
    struct location location = location_at(sanitizer->map, step->pc, step->physical);
    if (!assembled_starts_instruction(location)) {
        return false;
    }
    uint16_t before = step->pc - 1;
    const struct program_line *line =
        sanitizer_line(sanitizer, before, physical_at(sanitizer, before));
    bool follows_code = line && line->is_instruction &&
                        (*cell_at(sanitizer, before) & SHADOW_VETTED) &&
                        !has_lost_code(sanitizer, step->pc - line->length);
    return follows_code || assembled_has_label(sanitizer->map, location, 0) ||
           is_resumed(sanitizer);
}

/* Whether the write was aimed at the present instruction's operand, and spared its opcode. */
static bool is_patched_operand(struct sanitizer *sanitizer, uint16_t aim, uint16_t address)
{
    uint16_t pc = sanitizer->step->pc;
    return aim > pc && aim <= address && !has_lost_code(sanitizer, pc);
}

static bool is_aimed_at_data(struct sanitizer *sanitizer, uint16_t address, uint32_t stray)
{
    struct source_map *map = sanitizer->map;
    uint16_t aim = address - stray;
    struct location location = location_at(map, aim, physical_at(sanitizer, aim));
    struct location next = location_at(map, aim + 1, physical_at(sanitizer, aim + 1));

    /* As in `STA table-1,X`. */
    if (assembled_has_label(map, next, 0) && !assembled_has_label(map, location, 0)) {
        location = next;
    }

    /* A pointer that has been used for data is lost, unless it points at a label or an operand. */
    if (stray & STRAY_BY_DATA_WRITER) {
        return !assembled_is_code(location) ||
               !(assembled_has_label(map, location, LONGEST_INSTRUCTION - 1) ||
                 is_patched_operand(sanitizer, aim, address));
    }
    bool is_certain = !(stray & STRAY_IS_GUESSED) || source_map_symbol(map, location.address);
    return is_certain && !assembled_is_code(location);
}

static bool is_assembled_brk(struct sanitizer *sanitizer, uint16_t address)
{
    struct location location = location_now(sanitizer->map, address);
    return !sanitizer->is_z80 && assembled_is_code(location) && location.line->first_byte == 0;
}

/* A row of BRKs keeps room for code that is to be copied in, as for the tracks' hook in Revs. */
static bool is_placeholder(struct sanitizer *sanitizer, uint16_t address)
{
    return is_assembled_brk(sanitizer, address) &&
           (is_assembled_brk(sanitizer, address - 1) || is_assembled_brk(sanitizer, address + 1));
}

static void vet_written_byte(struct sanitizer *sanitizer, uint16_t address, shadow_t cell)
{
    if (!has_lost_code(sanitizer, address) || !is_meant_to_run(sanitizer) ||
        is_placeholder(sanitizer, address)) {
        return;
    }
    struct alarm alarm = {.address = address, .physical = physical_at(sanitizer, address)};
    if (cell & (SHADOW_OVERRAN | SHADOW_INTRUDER)) {
        alarm.kind = cell & SHADOW_OVERRAN ? ALARM_STACK_OVERFLOWED : ALARM_STACK_INTRUDED;
        sanitizer_raise(sanitizer, alarm);
    } else if (is_aimed_at_data(sanitizer, address, shadow_tag(cell))) {
        alarm.kind = cell & SHADOW_PUSHED ? ALARM_PUSHED_OVER_CODE : ALARM_CODE_OVERWRITTEN;
        alarm.other = address - shadow_tag(cell);
        sanitizer_raise(sanitizer, alarm);
    }
}

/* What an instruction first writes to shows what it is for. Returns a mark for its opcode. */
static shadow_t judge_writer(struct sanitizer *sanitizer, const struct opcode_entry *entry,
                             struct operand operand)
{
    struct source_map *map = sanitizer->map;
    struct location writer = location_of_step(map, sanitizer->step);
    bool has_pointer = !operand.is_direct || !assembled_is_intact(map, writer, entry->plan.length);
    if (!has_pointer || !assembled_is_code(writer)) {
        return 0;
    }

    /* One line of a macro may make many, such as a compiled sprite's, which share a purpose. */
    place_t *known =
        &sanitizer->state
             .data_writers[writer.line->place % COUNT_OF(sanitizer->state.data_writers)];
    if (!(*cell_at(sanitizer, operand.address) & SHADOW_VETTED) &&
        !assembled_is_code(location_now(map, operand.address))) {
        *known = writer.line->place;
    }
    return *known == writer.line->place ? SHADOW_DATA_WRITER : 0;
}

/* `STA count + 1` is aimed at `count`, if that is one byte of data with an instruction after it. */
static void aim_at_label(struct sanitizer *sanitizer, const struct opcode_entry *entry,
                         uint16_t address)
{
    struct source_map *map = sanitizer->map;
    struct location writer = location_of_step(map, sanitizer->step);
    uint16_t aim = address - 1;
    if (entry->plan.form != FORM_ABSOLUTE ||
        !assembled_starts_instruction(location_now(map, address)) ||
        !assembled_is_data(location_now(map, aim))) {
        return;
    }
    const struct program_symbol *label = assembled_named_symbol(map, writer.line, address);
    for (int i = 0; i < 2 && label && label->is_label && label->value == aim; i++) {
        int32_t physical = physical_at(sanitizer, writer.address + entry->plan.operand + i);
        if (physical >= 0) {
            shadow_t *cell = &sanitizer->memory.cells[physical];
            shadow_memory_put(&sanitizer->memory, cell, shadow_stepped(*cell, aim >> 8 * i));
        }
    }
}

/* For an instruction's first run. Returns marks for its opcode. */
static shadow_t consult_source(struct sanitizer *sanitizer, const struct opcode_entry *entry)
{
    if (plan_is_jump(&entry->plan, entry->effects)) {
        jump_for_call_note(sanitizer);
    }
    const struct effect_access *pointer = plan_find_access(entry->effects, BYTE_POINTER);
    if (pointer && entry->plan.form == FORM_POINTER) {
        uint8_t address = memory_byte(sanitizer, sanitizer->step->pc + 1);
        workspace_note_access(sanitizer, address, ACCESS_READ);
        workspace_note_access(sanitizer, address + 1, ACCESS_READ);
    }
    struct operand operand = step_find_operand(sanitizer, entry);
    if (operand.is_direct) {
        enum access access = operand.is_read ? ACCESS_READ : ACCESS_WRITE;
        workspace_note_access(sanitizer, operand.address,
                              entry->plan.kind == PLAN_STEP_MEMORY ? ACCESS_COUNT : access);
    }
    if (operand.is_written && operand.is_direct) {
        if (entry->effects->addressing == ADDRESSING_INDEXED) {
            workspace_note_table(sanitizer, operand.aim);
        }
        aim_at_label(sanitizer, entry, operand.address);
    }
    if (operand.is_read && operand.is_direct) {
        arrival_check_read(sanitizer, operand);
    }
    return operand.is_written ? judge_writer(sanitizer, entry, operand) : 0;
}

static void vet_byte(struct sanitizer *sanitizer, uint16_t address, shadow_t marks)
{
    shadow_t cell = memory_read_cell(sanitizer, address);
    bool is_vetted = shadow_is_set(cell);
    if (marks & SHADOW_OPCODE && !sanitizer->state.is_firmware) {
        is_vetted = vet_opcode(sanitizer, cell) && !sanitizer->state.excused;
    }
    if (cell & (SHADOW_STRAY | SHADOW_OVERRAN | SHADOW_INTRUDER) && !(cell & SHADOW_VETTED) &&
        sanitizer->consults_source) {
        vet_written_byte(sanitizer, address, cell);
    }
    if (is_vetted && (cell & marks) != marks) {
        shadow_t kept = marks & SHADOW_OPCODE ? ~(shadow_t)SHADOW_DATA_WRITER : ~(shadow_t)0;
        shadow_memory_put(&sanitizer->memory, cell_at(sanitizer, address), (cell & kept) | marks);
    }
}

void fetch_vet(struct sanitizer *sanitizer, const struct opcode_entry *entry)
{
    uint16_t pc = sanitizer->step->pc;
    if (!(*cell_at(sanitizer, pc) & SHADOW_OPCODE)) {
        shadow_t marks = SHADOW_VETTED | SHADOW_OPCODE;
        if (sanitizer->may_be_excused && !sanitizer->state.is_firmware) {
            find_excuses(sanitizer);
        }
        if (sanitizer->consults_source && !sanitizer->state.is_firmware) {
            arrival_check(sanitizer);
            marks |= sanitizer->state.excused ? 0 : consult_source(sanitizer, entry);
        }
        vet_byte(sanitizer, pc, marks);
    }
    for (int i = 1; i < entry->plan.length; i++) {
        if (!(*cell_at(sanitizer, pc + i) & SHADOW_VETTED)) {
            vet_byte(sanitizer, pc + i, SHADOW_VETTED);
        }
    }
}

/* Zeros, or data that a return has led to, are a crash if the run ends in the error they raise. */
void fetch_note_brk(struct sanitizer *sanitizer)
{
    struct sanitizer_state *state = &sanitizer->state;
    const struct machine_step *step = sanitizer->step;
    if (state->is_firmware) {
        return;
    }
    state->brk_address = step->pc;
    state->stray_brk = stack_suspicion(sanitizer);
    if (!state->stray_brk.kind && !memory_word(sanitizer, step->pc + 1) &&
        !is_assembled_brk(sanitizer, step->pc)) {
        state->stray_brk = (struct alarm){ALARM_EMPTY_MEMORY, step->cycle, .address = step->pc,
                                          .physical = step->physical, .is_blank = true};
    }
}

bool fetch_is_same_code(const struct sanitizer *sanitizer, uint16_t address, int32_t physical)
{
    const uint8_t *ram = sanitizer->machine->ops->ram(sanitizer->machine);
    for (int i = 0; i < SAME_CODE_BYTES && (address + i) % MAP_PAGE_SIZE >= i; i++) {
        if (physical < 0 || ram[physical + i] != memory_byte(sanitizer, address + i)) {
            return false;
        }
    }
    return true;
}

void fetch_after_paging(struct sanitizer *sanitizer, int32_t old_physical)
{
    const struct machine_step *step = sanitizer->step;
    const struct program_line *writer = sanitizer_line(sanitizer, step->pc - 1, old_physical - 1);
    if (!writer || !writer->is_instruction ||
        fetch_is_same_code(sanitizer, step->pc, old_physical)) {
        return;
    }
    struct location next = location_at(sanitizer->map, step->pc, step->physical);
    shadow_t cell = *cell_at(sanitizer, step->pc);
    bool is_wrong = !(cell & SHADOW_WRITTEN) && !step->opcode;
    if (next.line) {
        is_wrong =
            !assembled_starts_instruction(next) && assembled_is_intact(sanitizer->map, next, 1);
    } else if (step->physical < 0 || !step->opcode) {
        /* A jump into ROM can be made in this way, but then no instruction follows the write. */
        is_wrong |=
            assembled_starts_instruction(location_at(sanitizer->map, step->pc, old_physical));
    }
    if (is_wrong) {
        sanitizer_raise(sanitizer, (struct alarm){ALARM_CODE_PAGED_OUT, .address = step->pc,
                                                  .physical = old_physical});
    }
}
