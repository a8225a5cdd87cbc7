/*
 * The memory that belongs to the firmware. Private to the sanitizer: workspace.c has
 * what lies where, and os_calls.c what each call needs.
 */
#ifndef TWIN8_VERIFY_CHECKS_WORKSPACE_H
#define TWIN8_VERIFY_CHECKS_WORKSPACE_H

#include "verify/checks/state.h"

/* What a call does. */
enum need {
    NEED_OS = 1 << 0,
    NEED_WINDOW = 1 << 1, /* it moves the text cursor */
    NEED_CURSOR = 1 << 2, /* it prints a character */
    NEED_FILES = 1 << 3,
    NEED_CHANNEL = 1 << 4,
    NEED_GRAPHICS = 1 << 5,
    NEED_SOUND = 1 << 6,

    /* These matter only for what they overwrite. */
    NEED_FONT = 1 << 7,
    NEED_MODE = 1 << 8,
    NEED_ARGUMENTS = 1 << 9, /* OSBYTE and OSWORD keep A, X and Y */
    NEED_DISK = 1 << 10,
    NEED_INTERRUPT = 1 << 11,
    NEED_COMMAND = 1 << 12,
    NEED_KEY = 1 << 13, /* it reads the keyboard's buffer */
};

enum access { ACCESS_READ, ACCESS_WRITE, ACCESS_COUNT /* INC or DEC */ };

/* workspace.c */

/* Marks what the firmware has set, and guards what it relies on. */
void workspace_mark_at_power_on(struct sanitizer *sanitizer);

/*
 * The firmware has set these bytes too, but they are many and seldom read. So they are marked only
 * when one is read, with the rest of its chunk.
 */
bool workspace_is_preset(const struct sanitizer *sanitizer, int32_t physical);
void workspace_mark_preset(struct sanitizer *sanitizer, int32_t physical);

/* Unsets the program's variables that lie where BASIC has kept its own. */
void workspace_mark_at_entry(struct sanitizer *sanitizer);

/* A guarded byte of RAM is about to be written, and to get this shadow. */
void workspace_note_write(struct sanitizer *sanitizer, int32_t physical, shadow_t cell);

/* The present instruction names the byte, and is run for the first time. */
void workspace_note_access(struct sanitizer *sanitizer, uint16_t address, enum access access);

/* The same, for an indexed write to the bytes that a label names. */
void workspace_note_table(struct sanitizer *sanitizer, uint16_t base);

/* The OS is about to set these up afresh. */
void workspace_mend(struct sanitizer *sanitizer, int first, int last);

/* The alarm for a byte of the owner's that has been overwritten, and that the user needs. */
void workspace_raise(struct sanitizer *sanitizer, uint16_t address, int32_t physical,
                     const char *user, const char *owner);

/* Raises the alarm if the program has overwritten the vector, or anything else that is needed. */
void workspace_check(struct sanitizer *sanitizer, unsigned needs, uint16_t vector,
                     const char *user);

/* The SAM's ROM is about to serve an interrupt. */
void workspace_check_sam_vector(struct sanitizer *sanitizer);

/* A call with those needs has ended, and has used its scratch space. */
void workspace_lose_scratch(struct sanitizer *sanitizer, unsigned needs);

/* The present instruction reads a byte that was lost in that way. */
void workspace_read_lost(struct sanitizer *sanitizer, uint16_t address, uint16_t aim);

/* stand_in_workspace.c */

/* A call is about to use the filing system, which on a Master keeps its state in HAZEL. */
void workspace_check_hazel(struct sanitizer *sanitizer, const char *user);

/* The filing system is about to be selected again. */
void workspace_mend_hazel(struct sanitizer *sanitizer);

/* The program has entered the SAM's ROM there. */
void workspace_check_sam_call(struct sanitizer *sanitizer, uint16_t entry);

/* os_calls.c */

/* The program has passed control to the firmware at the present step. */
void os_call_enter(struct sanitizer *sanitizer);

/* At each step of BASIC, once a program that may have done damage has returned to it. */
void os_call_follow_language(struct sanitizer *sanitizer);

/* The firmware has passed control back. */
void os_call_leave(struct sanitizer *sanitizer);

void os_call_take_interrupt(struct sanitizer *sanitizer);

#endif
