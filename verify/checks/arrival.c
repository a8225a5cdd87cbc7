/* Where the source shows that the CPU was never meant to be, or to read. */
#include "verify/checks/assembled.h"
#include "verify/checks/stack.h"
#include "verify/checks/step.h"
#include "verify/source/code.h"

/* The label that the statement names, if its bytes are in a page or bank that is not paged in. */
static const struct program_symbol *find_paged_out(struct sanitizer *sanitizer,
                                                   const struct program_line *line,
                                                   uint16_t address, int32_t *physical)
{
    struct source_map *map = sanitizer->map;
    const struct program_symbol *label = assembled_named_symbol(map, line, address);
    if (!label || !label->is_label || label->section == NO_SECTION) {
        return NULL;
    }
    struct anchor anchor = anchor_plus(program_symbol_anchor(label), address - (int)label->value);
    bool is_elsewhere = !places_is_copy_at(&map->blocks, anchor, address) &&
                        places_find(&map->blocks, anchor, physical) && *physical >= 0 &&
                        *physical % SAM_PAGE_SIZE == address % SAM_PAGE_SIZE &&
                        *physical != physical_at(sanitizer, address);
    const uint8_t *ram = sanitizer->machine->ops->ram(sanitizer->machine);
    return is_elsewhere && ram[*physical] != memory_byte(sanitizer, address) ? label : NULL;
}

static void check_page(struct sanitizer *sanitizer, const struct program_line *line,
                       struct alarm alarm)
{
    const struct program_symbol *label =
        find_paged_out(sanitizer, line, alarm.address, &alarm.physical);
    if (label) {
        alarm.subject = label->name;
        sanitizer_raise(sanitizer, alarm);
    }
}

/* Several pages may be laid out alike, so only code or ROM is certain to be the wrong thing. */
void arrival_check_read(struct sanitizer *sanitizer, struct operand operand)
{
    enum { ROM_HEADER = 0x8000, ROM_HEADER_SIZE = 0x100 };
    struct source_map *map = sanitizer->map;
    struct location read = location_now(map, operand.aim);
    bool is_header = !sanitizer->is_z80 && (uint16_t)(operand.aim - ROM_HEADER) < ROM_HEADER_SIZE;
    bool is_other_code = assembled_is_code(read) && !assembled_has_label(map, read, 2) &&
                         assembled_is_intact(map, read, 1);
    if ((read.physical < 0 && !is_header) || is_other_code) {
        check_page(sanitizer, location_of_step(map, sanitizer->step).line,
                   (struct alarm){ALARM_DATA_PAGED_OUT, .address = operand.aim});
    }
}

/* A delay that can be entered at any byte is one opcode over and over. */
static bool is_in_slide(const struct sanitizer *sanitizer, uint16_t address)
{
    enum { REACH = 6, LEAST_RUN = 3 };
    int run = 0;
    for (int i = -REACH; i < REACH && run < LEAST_RUN; i++) {
        bool repeats =
            memory_byte(sanitizer, address + i) == memory_byte(sanitizer, address + i + 1);
        run = repeats && memory_byte(sanitizer, address + i) ? run + 1 : 0;
    }
    return run == LEAST_RUN;
}

static bool is_inside_instruction(struct source_map *map, struct location location)
{
    return assembled_is_code(location) && !assembled_starts_instruction(location) &&
           assembled_is_intact(map, location, 1) && !assembled_has_label(map, location, 0);
}

/* The label may be in another page, or in an overlay that another has replaced. */
static void check_named_jump(struct sanitizer *sanitizer, struct location from,
                             struct location here)
{
    struct source_map *map = sanitizer->map;
    if (here.line && assembled_has_label(map, here, 0)) {
        return;
    }
    check_page(sanitizer, from.line,
               (struct alarm){ALARM_TARGET_PAGED_OUT, .address = here.address});
    if (!is_inside_instruction(map, here)) {
        return;
    }
    const struct program_symbol *label = assembled_named_symbol(map, from.line, here.address);
    if (label && label->is_label && label->value == here.address) {
        sanitizer_raise(sanitizer, (struct alarm){ALARM_WILD_JUMP, .address = here.address,
                                                  .subject = label->name});
    }
}

/* `LD HL,0` and `JP (HL)` may be meant, but a 0 from a variable or a table is a missing address. */
static bool is_null_jump(struct sanitizer *sanitizer, struct location from, struct location here)
{
    struct location before = location_now(sanitizer->map, from.address - 1);
    return sanitizer->is_z80 && here.address == 0 && here.physical < 0 &&
           !(assembled_is_code(before) &&
             assembled_loaded_word(sanitizer->machine, before.line) == 0);
}

/* As when `JMP (table)` has lost its brackets. */
static bool is_list_of_routines(struct sanitizer *sanitizer, struct location here)
{
    struct source_map *map = sanitizer->map;
    if (!assembled_is_data(here) || here.line->length % 2 || !assembled_is_intact(map, here, 2)) {
        return false;
    }
    uint16_t first = memory_word(sanitizer, here.address);
    const struct program_symbol *label = assembled_named_symbol(map, here.line, first);
    return label && label->is_label && (here.offset - here.line->offset) % 2 == 0 &&
           assembled_starts_instruction(location_now(map, first));
}

static void check_jump(struct sanitizer *sanitizer, struct location from, struct location here)
{
    struct source_map *map = sanitizer->map;
    enum instruction_flow flow = code_decode(map->machine, from.address).flow;
    if (code_effects(map->machine, from.address).stack == STACK_RETURN) {
        return;
    }
    bool is_named = flow != FLOW_END && assembled_is_intact(map, from, from.line->length);
    bool is_between_opcodes = !is_named && flow != FLOW_BRANCH &&
                              is_inside_instruction(map, here) &&
                              !is_in_slide(sanitizer, here.address);
    if (is_between_opcodes || is_list_of_routines(sanitizer, here)) {
        sanitizer_raise(sanitizer, (struct alarm){ALARM_WILD_JUMP, .address = here.address});
    } else if (is_named) {
        check_named_jump(sanitizer, from, here);
    } else if (flow == FLOW_END && is_null_jump(sanitizer, from, here)) {
        sanitizer_raise(sanitizer, (struct alarm){.kind = ALARM_NULL_JUMP});
    }
}

/* A call has come back, and no instruction follows it. */
static bool has_returned_to_data(struct sanitizer *sanitizer, struct location here)
{
    shadow_t pulled = *cell_at(sanitizer, stack_address(sanitizer, sanitizer->step->sp, -1));
    return assembled_is_data(here) && pulled & SHADOW_RETURN_HIGH &&
           (int32_t)shadow_tag(pulled) == here.physical &&
           code_effects(sanitizer->machine, sanitizer->state.last_pc).stack == STACK_RETURN;
}

void arrival_check(struct sanitizer *sanitizer)
{
    const struct sanitizer_state *state = &sanitizer->state;
    struct source_map *map = sanitizer->map;
    if (!sanitizer->consults_source || state->last_pc == NO_ADDRESS || state->is_firmware) {
        return;
    }
    struct location from = location_now(map, state->last_pc);
    if (!assembled_starts_instruction(from) || sanitizer_excuses(sanitizer, from.line) != 0) {
        return;
    }
    struct location here = location_of_step(map, sanitizer->step);
    if (here.address != state->next_pc && !has_returned_to_data(sanitizer, here)) {
        check_jump(sanitizer, from, here);
    } else if (assembled_starts_variables(map, here) && !stack_blame_return(sanitizer)) {
        sanitizer_raise(sanitizer, (struct alarm){ALARM_RAN_INTO_DATA, .address = here.address});
    }
}
