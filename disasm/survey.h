/*
 * What is known about each byte of one part of a file. A part is what the CPU can see at once: all
 * of an Acorn file, or some pages of a SAM file. Offsets count from the part's first byte.
 */
#ifndef TWIN8_DISASM_SURVEY_H
#define TWIN8_DISASM_SURVEY_H

#include "backends/common/instruction.h"
#include "base/vector.h"
#include "disasm/disassembly.h"
#include "disasm/names.h"
#include "disk/bytes.h"

enum { OUTSIDE = -1 };

enum { Z80_OUT = 0xD3, Z80_IN = 0xDB };

enum byte_mark {
    MARK_OPCODE = 1 << 0,      /* an instruction starts here */
    MARK_OPERAND = 1 << 1,     /* it is a later byte of one */
    MARK_DATA = 1 << 2,        /* it must not be taken for code */
    MARK_GUESSED = 1 << 3,     /* the first of some code that no flow reaches */
    MARK_DEAD_END = 1 << 4,    /* the flow arrives, but finds no instruction */
    MARK_POINTER = 1 << 5,     /* the first byte of a word that is an address */
    MARK_LOW_HALF = 1 << 6,    /* this instruction's immediate is part of the address `hint` */
    MARK_HIGH_HALF = 1 << 7,   /* likewise */
    MARK_KNOWN_CALL = 1 << 8,  /* this call is made with `hint` in A */
    MARK_UNPROMISING = 1 << 9, /* not worth trying as the start of a guess */
};

/* In rising order of importance. */
enum label_kind { LABEL_NONE, LABEL_DATA, LABEL_JUMP, LABEL_ROUTINE, LABEL_START };

/* An instruction, as far as the flow is concerned. */
struct step {
    uint8_t length; /* 0 until it has been decoded */
    uint8_t flow;
    bool is_known;
    bool has_address;
    uint16_t address;
};

struct byte_facts {
    uint32_t trial; /* the last that took it for an opcode, counting from 1 */
    struct step step;
    uint16_t marks;
    uint16_t hint;
    uint8_t label;
};

struct survey {
    enum target target;
    enum instruction_set set;
    const uint8_t *bytes;
    int length;
    uint16_t origin; /* the part does not pass &FFFF */
    struct byte_facts *facts;
    VECTOR(int) waiting;  /* reached, and not yet followed */
    uint32_t trial_count; /* of runs of bytes that might be code */
};

/* flow.c */
enum instruction_set survey_instruction_set(const struct disassembly_request *request);

void survey_start(struct survey *survey, const struct disassembly_request *request,
                  uint32_t file_offset, int length, uint16_t origin);
void survey_free(struct survey *survey);

/* Marks all that can be reached from there. */
void survey_follow(struct survey *survey, int offset, enum label_kind label);

/* Labels the place, and leaves it for the survey_follow that is running. */
void survey_reach(struct survey *survey, int offset, enum label_kind label);

struct instruction survey_decode(const struct survey *survey, int offset);

struct step survey_decode_step(struct survey *survey, int offset);

/* One that would run past the part's end is not known, and has that part of it as its length. */
static inline struct step survey_step(struct survey *survey, int offset)
{
    const struct step *step = &survey->facts[offset].step;
    return step->length ? *step : survey_decode_step(survey, offset);
}

/* Where control goes next, after any bytes that a call takes as arguments; OUTSIDE if nowhere. */
int survey_next(struct survey *survey, int offset);

/* The port in the operand of a whole Z80 instruction; NULL if none, or if it has no name. */
const struct system_name *survey_port(const struct survey *survey, int offset);

/* The length of the text that starts there and ends before `limit`; 0 if it does not read well. */
int survey_text_length(const struct survey *survey, int offset, int limit);

static inline int survey_offset(const struct survey *survey, int address)
{
    int offset = address - survey->origin;
    return offset >= 0 && offset < survey->length ? offset : OUTSIDE;
}

static inline uint16_t survey_word(const struct survey *survey, int offset)
{
    return word_at(survey->bytes + offset);
}

static inline bool step_has_target(struct step step)
{
    return step.flow == FLOW_BRANCH || step.flow == FLOW_CALL || step.flow == FLOW_JUMP;
}

static inline bool step_is_relative(struct step step)
{
    return step_has_target(step) && step.length == 2;
}

static inline void survey_label(struct survey *survey, int offset, enum label_kind label)
{
    if (offset != OUTSIDE && survey->facts[offset].label < label) {
        survey->facts[offset].label = label;
    }
}

/* pointers.c: addresses that a straight run of code builds and hands on. */
struct tracker {
    int sources[3];   /* for A, X and Y, the instruction that loaded a constant, or OUTSIDE */
    int last_source;  /* of the last constant to be stored, or of the Z80's HL */
    int last_address; /* where that was stored */
};

void tracker_forget(struct tracker *tracker);
void tracker_see(struct tracker *tracker, struct survey *survey, int offset);

/* guess.c: looks among the bytes that are left for code, and for tables of it. */
void survey_guess(struct survey *survey);

#endif
