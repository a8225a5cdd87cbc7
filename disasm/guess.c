/*
 * Code that is reached only through tables, or not at all. A run of instructions is taken if it is
 * sound, and if enough of its jumps and calls land on instructions: data seldom manages that.
 */
#include "base/extremes.h"
#include "disasm/names.h"
#include "disasm/survey.h"

enum {
    LONGEST_TRIAL = 1024, /* in bytes; it keeps the work in proportion to the file */
    LONG_TEXT = 8,
    SHORT_ROUTINE = 12, /* in instructions; data seldom comes to a return so soon */
    SHORTEST_TABLE = 3,
    ROUND_COUNT = 3, /* what one round finds is evidence for the next */
    TAKEN = MARK_OPCODE | MARK_OPERAND | MARK_DATA,
    M6502_BRK = 0x00,
    Z80_NOP = 0x00,
    Z80_HALT = 0x76,
    Z80_RST_38 = 0xFF,
};

/* What each sign of being code is worth. */
enum { UNSOUND = -1, WEAK_SIGN = 1, STRONG_SIGN = 2, ENOUGH_SIGNS = 4, INSTRUCTIONS_PER_SIGN = 12 };

struct code_trial {
    struct survey *survey;
    int start;
    int end;
    int count;
};

static bool is_opcode(const struct code_trial *trial, int offset)
{
    return trial->survey->facts[offset].trial == trial->survey->trial_count;
}

/* LD d,s is 01dddsss in binary. Where LD (HL),(HL) would be is HALT. */
static bool is_self_load(uint8_t opcode)
{
    return opcode >> 6 == 1 && (opcode >> 3 & 7) == (opcode & 7) && opcode != Z80_HALT;
}

/* Real code has few of these, and data has many. */
static bool is_pointless(const struct survey *survey, int offset, struct step step)
{
    const uint8_t *bytes = survey->bytes + offset;
    if (survey->set != SET_Z80) {
        return bytes[0] == M6502_BRK;
    }
    bool is_padding = bytes[0] == Z80_NOP && offset + 1 < survey->length && bytes[1] == Z80_NOP;
    bool goes_nowhere = step_is_relative(step) && bytes[1] == 0;
    return is_self_load(bytes[0]) || is_padding || goes_nowhere || bytes[0] == Z80_RST_38;
}

/* Walks to the run's end, or to known code. False if something on the way cannot be code. */
static bool walk(struct code_trial *trial)
{
    struct survey *survey = trial->survey;
    for (int offset = trial->start; offset - trial->start < LONGEST_TRIAL;) {
        if (survey->facts[offset].marks & MARK_OPCODE) {
            return true;
        }
        struct step step = survey_step(survey, offset);
        if (!step.is_known || is_pointless(survey, offset, step)) {
            return false;
        }
        trial->end = offset + step.length;
        for (int at = offset; at < trial->end; at++) {
            if (survey->facts[at].marks & TAKEN) {
                return false;
            }
        }
        survey->facts[offset].trial = survey->trial_count;
        trial->count++;
        offset = survey_next(survey, offset);
        if (offset == OUTSIDE) {
            return step.flow != FLOW_NEXT;
        }
    }
    return true;
}

static int weigh_data_address(const struct survey *survey, struct step step)
{
    if (step.length <= 2 || !step.has_address) {
        return 0;
    }
    int target = survey_offset(survey, step.address);
    bool is_named = target == OUTSIDE ? names_find(survey->target, step.address) != NULL
                                      : survey->facts[target].label != LABEL_NONE;
    return is_named ? WEAK_SIGN : 0;
}

static int weigh_jump_out(const struct survey *survey, struct step step)
{
    if (step_is_relative(step)) {
        return UNSOUND;
    }
    const struct system_name *name = names_find(survey->target, step.address);
    return name && name->kind == NAME_ROUTINE ? STRONG_SIGN : 0;
}

static int weigh_jump_in(const struct code_trial *trial, struct step step, int target)
{
    if (target >= trial->start && target < trial->end && target - trial->start < LONGEST_TRIAL) {
        return is_opcode(trial, target) ? WEAK_SIGN : UNSOUND;
    }
    const struct byte_facts *facts = &trial->survey->facts[target];
    if (facts->marks & MARK_OPCODE) {
        return step_is_relative(step) || !facts->label ? WEAK_SIGN : STRONG_SIGN;
    }
    return facts->marks & TAKEN || !survey_step(trial->survey, target).is_known ? UNSOUND : 0;
}

/* Returns what the instruction's operand is worth, or UNSOUND if it shows that this is not code. */
static int weigh(const struct code_trial *trial, int offset)
{
    struct survey *survey = trial->survey;
    struct step step = survey_step(survey, offset);
    if (survey_port(survey, offset)) {
        return STRONG_SIGN;
    }
    if (!step_has_target(step)) {
        return weigh_data_address(survey, step);
    }
    bool is_restart = step.length == 1;
    if (is_restart) {
        return 0;
    }
    int target = survey_offset(survey, step.address);
    return target == OUTSIDE ? weigh_jump_out(survey, step) : weigh_jump_in(trial, step, target);
}

static int signs_needed(int count)
{
    return ENOUGH_SIGNS + count / INSTRUCTIONS_PER_SIGN;
}

/*
 * Returns the run's signs, or UNSOUND. A run from any of its later instructions would have the same
 * end, so those that could not pass are marked, and never tried by themselves.
 */
static int try_run(struct code_trial *trial)
{
    trial->survey->trial_count++;
    int signs = walk(trial) ? 0 : UNSOUND;
    int length = trial->end - trial->start;
    int last = smaller(length, LONGEST_TRIAL) - 1;
    int count = 0;
    for (int i = last; i >= 0; i--) {
        if (!is_opcode(trial, trial->start + i)) {
            continue;
        }
        int worth = signs == UNSOUND ? UNSOUND : weigh(trial, trial->start + i);
        signs = worth == UNSOUND ? UNSOUND : signs + worth;
        count++;
        if (signs < signs_needed(count)) {
            trial->survey->facts[trial->start + i].marks |= MARK_UNPROMISING;
        }
    }
    return signs;
}

/* Routines follow one another, so less is asked of a run that follows code. */
static bool looks_like_code(struct survey *survey, int start)
{
    const struct byte_facts *facts = survey->facts;
    bool follows_code = start == 0 || facts[start - 1].marks & (MARK_OPCODE | MARK_OPERAND);
    if (!follows_code && facts[start].marks & MARK_UNPROMISING) {
        return false;
    }
    struct code_trial trial = {.survey = survey, .start = start, .end = start};
    int signs = try_run(&trial);
    if (!follows_code) {
        return signs >= signs_needed(trial.count);
    }
    if (facts[start].label) {
        return signs >= STRONG_SIGN;
    }
    bool meets_code = facts[trial.end].marks & MARK_OPCODE;
    bool is_plausible = trial.count > 1 && (meets_code || trial.count <= SHORT_ROUTINE);
    return signs >= (is_plausible ? 0 : WEAK_SIGN);
}

static bool find_code(struct survey *survey)
{
    bool has_found = false;
    for (int offset = 0; offset < survey->length; offset++) {
        survey->facts[offset].marks &= ~MARK_UNPROMISING;
    }
    for (int offset = 0; offset < survey->length; offset++) {
        if (survey->facts[offset].marks & TAKEN) {
            continue;
        }
        int text_length = survey_text_length(survey, offset, survey->length);
        if (text_length >= LONG_TEXT) {
            offset += text_length - 1;
        } else if (looks_like_code(survey, offset)) {
            survey->facts[offset].marks |= MARK_GUESSED;
            survey_follow(survey, offset, LABEL_NONE);
            has_found = true;
        }
    }
    return has_found;
}

/* Where the word leads, if it is free data and leads to the start of a run of code. */
static int code_pointed_at(struct survey *survey, int offset)
{
    if (offset + 1 >= survey->length ||
        (survey->facts[offset].marks | survey->facts[offset + 1].marks) & TAKEN) {
        return OUTSIDE;
    }
    uint16_t address = survey_word(survey, offset);
    int target = address > UINT8_MAX ? survey_offset(survey, address) : OUTSIDE;
    if (target == OUTSIDE) {
        return OUTSIDE;
    }
    const struct byte_facts *facts = &survey->facts[target];
    bool is_start = facts->marks & MARK_OPCODE && (facts->label || facts->marks & MARK_GUESSED);
    return is_start ? target : OUTSIDE;
}

static void find_tables(struct survey *survey)
{
    for (int start = 0; start < survey->length; start++) {
        int end = start;
        while (code_pointed_at(survey, end) != OUTSIDE) {
            end += 2;
        }
        if (end - start < 2 * SHORTEST_TABLE) {
            continue;
        }
        for (; start < end; start += 2) {
            int target = code_pointed_at(survey, start);
            survey->facts[start].marks |= MARK_POINTER;
            survey_label(survey, target, LABEL_ROUTINE);
            survey->facts[target].marks &= ~MARK_GUESSED;
        }
    }
}

void survey_guess(struct survey *survey)
{
    for (int round = 0; round < ROUND_COUNT; round++) {
        if (!find_code(survey)) {
            break;
        }
    }
    find_tables(survey);
}
