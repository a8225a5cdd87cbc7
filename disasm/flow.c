/* Following the flow of control. */
#include "disasm/survey.h"

#include "backends/common/effects.h"
#include "disasm/names.h"
#include "disk/sam_boot.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    M6502_OPPOSITE_BRANCH = 0x20,
    Z80_LD_BC = 0x01,
    SHORTEST_TEXT = 4,
    TEXT_SAMPLE = 32, /* a longer text is judged by its start */
    SHORTEST_SPACE = 32,
};

enum instruction_set survey_instruction_set(const struct disassembly_request *request)
{
    if (request->target == TARGET_SAM) {
        return SET_Z80;
    }
    if (request->target == TARGET_MASTER) {
        return SET_65C02;
    }
    return request->has_undocumented ? SET_6502_UNDOCUMENTED : SET_6502;
}

void survey_start(struct survey *survey, const struct disassembly_request *request,
                  uint32_t file_offset, int length, uint16_t origin)
{
    *survey = (struct survey){
        .target = request->target,
        .set = survey_instruction_set(request),
        .bytes = request->bytes + file_offset,
        .length = length,
        .origin = origin,
        .facts = memory_alloc((length + 1) * sizeof *survey->facts),
    };
    for (size_t i = 0; i < request->data_count; i++) {
        int64_t start = (int64_t)request->data[i].offset - file_offset;
        int64_t end = start + request->data[i].length;
        for (int64_t offset = start < 0 ? 0 : start; offset < end && offset < length; offset++) {
            survey->facts[offset].marks = MARK_DATA;
        }
    }
}

void survey_free(struct survey *survey)
{
    free(survey->facts);
    free(survey->waiting.items);
}

/* Bytes past the end of the part read as 0. */
static void copy_code(const struct survey *survey, int offset, uint8_t bytes[LONGEST_INSTRUCTION])
{
    for (int i = 0; i < LONGEST_INSTRUCTION; i++) {
        bytes[i] = offset + i < survey->length ? survey->bytes[offset + i] : 0;
    }
}

struct instruction survey_decode(const struct survey *survey, int offset)
{
    uint8_t bytes[LONGEST_INSTRUCTION];
    copy_code(survey, offset, bytes);
    return instruction_decode(survey->set, bytes, survey->origin + offset);
}

static struct instruction_effects effects_at(const struct survey *survey, int offset)
{
    uint8_t bytes[LONGEST_INSTRUCTION];
    copy_code(survey, offset, bytes);
    return instruction_effects(survey->set, bytes);
}

/* LD BC nearly always loads a count or a port, and a small number is seldom an address. */
static bool is_plain_number(const struct survey *survey, int offset,
                            const struct instruction *instruction)
{
    if (survey->set != SET_Z80 || instruction->flow != FLOW_NEXT || !instruction->address_length) {
        return false;
    }
    bool is_unlikely = survey->bytes[offset] == Z80_LD_BC || instruction->address <= UINT8_MAX + 1;
    return is_unlikely && effects_at(survey, offset).addressing == ADDRESSING_IMMEDIATE;
}

struct step survey_decode_step(struct survey *survey, int offset)
{
    struct step *step = &survey->facts[offset].step;
    struct instruction instruction = survey_decode(survey, offset);
    if (offset + instruction.length > survey->length) {
        *step = (struct step){.length = survey->length - offset, .flow = FLOW_END};
        return *step;
    }
    *step = (struct step){
        .length = instruction.length,
        .flow = instruction.flow,
        .is_known = instruction.is_known,
        .has_address = instruction.address_length && !is_plain_number(survey, offset, &instruction),
        .address = instruction.address,
    };
    return *step;
}

const struct system_name *survey_port(const struct survey *survey, int offset)
{
    const uint8_t *bytes = survey->bytes + offset;
    bool has_port = survey->set == SET_Z80 && (bytes[0] == Z80_IN || bytes[0] == Z80_OUT);
    return has_port ? names_find_port(bytes[1], bytes[0] == Z80_IN) : NULL;
}

static int printable_length(const uint8_t *text, int most)
{
    int length = 0;
    while (length < most && text[length] >= ' ' && text[length] <= '~') {
        length++;
    }
    return length;
}

/* Pixels and tables often fall among the printable codes too. */
static bool reads_well(const uint8_t *text, int length, int wordy_quarters)
{
    int wordy_count = 0;
    int vowel_count = 0;
    int repeat_count = 0;
    for (int i = 0; i < length; i++) {
        wordy_count += isalnum(text[i]) || text[i] == ' ' || text[i] == '.';
        vowel_count += strchr("AEIOUaeiou", text[i]) != NULL;
        repeat_count += i > 0 && text[i] == text[i - 1] && text[i] != ' ';
    }
    bool is_wordy = 4 * wordy_count >= wordy_quarters * length;
    bool is_a_third_repeats = 3 * repeat_count >= length;
    return is_wordy && vowel_count > 0 && !is_a_third_repeats;
}

int survey_text_length(const struct survey *survey, int offset, int limit)
{
    const uint8_t *text = survey->bytes + offset;
    int room = limit - offset;
    int length = printable_length(text, room < TEXT_SAMPLE ? room : TEXT_SAMPLE);
    bool is_ended = length < room && (text[length] == '\0' || text[length] == '\r');
    bool is_used_as_text = is_ended && survey->facts[offset].label;
    int wordy_quarters = is_used_as_text ? 2 : 3;
    if (length < SHORTEST_TEXT || !reads_well(text, length, wordy_quarters)) {
        return 0;
    }
    return printable_length(text, room);
}

/* A routine that starts by taking its return address may read what follows the call. */
static bool takes_return_address(const struct survey *survey, int offset)
{
    struct instruction_effects effects = effects_at(survey, offset);
    return (effects.stack == STACK_PULL || effects.stack == STACK_EXCHANGE) &&
           effects_write(&effects, survey->set == SET_Z80 ? BYTE_H : BYTE_A);
}

static int after_sam_rom_call(const struct survey *survey, uint16_t address, int next)
{
    switch (address) {
    case SAM_ENTRY_RESET:
    case SAM_ENTRY_CALCULATOR:
        return OUTSIDE;
    case SAM_ENTRY_HOOK:
        return next < survey->length && survey->bytes[next] >= SAM_FIRST_HOOK ? next + 1 : OUTSIDE;
    case SAM_ENTRY_JSVIN:
        return next + 2;
    default:
        return next;
    }
}

static int after_call(const struct survey *survey, struct step call, int next)
{
    int routine = survey_offset(survey, call.address);
    if (routine != OUTSIDE) {
        return routine != next && takes_return_address(survey, routine) ? OUTSIDE : next;
    }
    return survey->set == SET_Z80 ? after_sam_rom_call(survey, call.address, next) : next;
}

/* BNE and then BEQ, say: one of them is taken. */
static bool ends_pair_of_branches(const struct survey *survey, int offset)
{
    return survey->set != SET_Z80 && offset >= 2 && survey->facts[offset - 2].marks & MARK_OPCODE &&
           (survey->bytes[offset - 2] ^ survey->bytes[offset]) == M6502_OPPOSITE_BRANCH &&
           survey->facts[offset].label == LABEL_NONE;
}

int survey_next(struct survey *survey, int offset)
{
    struct step step = survey_step(survey, offset);
    int next = offset + step.length;
    if (step.flow == FLOW_CALL) {
        next = after_call(survey, step, next);
    } else if (step.flow == FLOW_JUMP || step.flow == FLOW_END ||
               (step.flow == FLOW_BRANCH && ends_pair_of_branches(survey, offset))) {
        next = OUTSIDE;
    }
    return next < survey->length ? next : OUTSIDE;
}

void survey_reach(struct survey *survey, int offset, enum label_kind label)
{
    if (offset != OUTSIDE) {
        survey_label(survey, offset, label);
        *VECTOR_ADD(survey->waiting) = offset;
    }
}

/* As JMP (pointer), but not through a table that a register indexes. */
static bool jumps_through_pointer(const struct survey *survey, int offset, struct step step)
{
    if (step.flow != FLOW_END || !step.has_address) {
        return false;
    }
    struct instruction_effects effects = effects_at(survey, offset);
    return effects_read(&effects, BYTE_POINTER) && effects.accesses[0].index == BYTE_NONE;
}

static void follow_operand(struct survey *survey, int offset, struct step step)
{
    int target = survey_offset(survey, step.address);
    if (step_has_target(step)) {
        survey_reach(survey, target, step.flow == FLOW_CALL ? LABEL_ROUTINE : LABEL_JUMP);
    } else if (step.has_address) {
        survey_label(survey, target, LABEL_DATA);
    }
    if (target != OUTSIDE && target + 1 < survey->length &&
        jumps_through_pointer(survey, offset, step)) {
        survey->facts[target].marks |= MARK_POINTER;
        survey_reach(survey, survey_offset(survey, survey_word(survey, target)), LABEL_JUMP);
    }
}

static bool touches_data(const struct survey *survey, int offset, int length)
{
    for (int i = 0; i < length; i++) {
        if (survey->facts[offset + i].marks & MARK_DATA) {
            return true;
        }
    }
    return false;
}

/* Room that the program fills as it runs, which on the Z80 would read as NOPs. */
static bool is_empty_space(const struct survey *survey, int offset)
{
    static const uint8_t zeros[SHORTEST_SPACE] = {0};
    return offset + SHORTEST_SPACE <= survey->length &&
           memcmp(survey->bytes + offset, zeros, SHORTEST_SPACE) == 0;
}

static void follow_run(struct survey *survey, int offset)
{
    struct tracker tracker;
    tracker_forget(&tracker);
    while (offset != OUTSIDE && !(survey->facts[offset].marks & MARK_OPCODE)) {
        struct step step = survey_step(survey, offset);
        if (touches_data(survey, offset, step.length) || is_empty_space(survey, offset)) {
            return;
        }
        /* The Z80 runs every sequence that has no name, and goes on. */
        if (!step.is_known && (survey->set != SET_Z80 || step.flow == FLOW_END)) {
            survey->facts[offset].marks |= MARK_DEAD_END;
            return;
        }
        survey->facts[offset].marks |= MARK_OPCODE;
        for (int i = 1; i < step.length; i++) {
            survey->facts[offset + i].marks |= MARK_OPERAND;
        }
        follow_operand(survey, offset, step);
        tracker_see(&tracker, survey, offset);
        int next = survey_next(survey, offset);
        for (int argument = offset + step.length; argument < next; argument++) {
            survey->facts[argument].marks |= MARK_DATA;
        }
        offset = next;
    }
}

void survey_follow(struct survey *survey, int offset, enum label_kind label)
{
    survey_reach(survey, offset, label);
    while (survey->waiting.count) {
        int next = *VECTOR_LAST(survey->waiting);
        survey->waiting.count--;
        follow_run(survey, next);
    }
}
