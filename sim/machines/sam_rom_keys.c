/* The ROM's keyboard: codes, the queue and auto-repeat. Caps lock and Control are left out. */
#include "sim/machines/sam_rom.h"

enum { NO_KEY = SAM_KEY_SHIFT, QUEUE_SIZE = 8, NEW_KEY_FLAG = 1 << SAM_ROM_NEW_KEY };
enum { PLAIN, WITH_SHIFT, WITH_SYMBOL };

/* By row of the matrix, as ROM 3.0 gives them. Escape has none. */
static const char key_codes[][SAM_KEY_ROWS][8 + 1] = {
    [PLAIN] = {"\0zxcv\xC1\xC2\xC3", "asdfg\xC4\xC5\xC6", "qwert\xC7\xC8\xC9", "12345\0\xFC\x06",
               "09876-+\x0C", "poiuy=\"\xC0", "\rlkjh;:\x07", " \0mnb,.\xFD", "\0\x0B\x0A\x08\x09"},
    [WITH_SHIFT] = {"\0ZXCV\xCB\xCC\xCD", "ASDFG\xCE\xCF\xD0", "QWERT\xD1\xD2\xD3",
                    "!@#$%\0\xFC\x06", "~)('&/*\x0E", "POIUY_\x7F\xCA", "\rLKJH;:\x07",
                    " \0MNB,.\\", "\0\x0B\x0A\x08\x09"},
    [WITH_SYMBOL] = {"\0??\xA8\x97\x31\x32\x33", "\xB1\x94\x9C{}456", "<>\x82[]789",
                     "\x81\x82\x83\x84\x85\0\xFC\x06", "~|\x80\x87\x86/*\x0E",
                     "\xBB\x94\xA5\x81\x9D_\xCF\x30", "\r`+-^+*\x0F", " \0\xA5\xA4\x9E<>\xFE",
                     "\0\x0B\x0A\x08\x09"},
};

static uint8_t key_code(const struct sam_keyboard *keyboard, int key)
{
    int shift = sam_keyboard_is_down(keyboard, SAM_KEY_SHIFT) ? WITH_SHIFT : PLAIN;
    if (sam_keyboard_is_down(keyboard, SAM_KEY_SYMBOL)) {
        shift = WITH_SYMBOL;
    }
    return key_codes[shift][key / 8][key % 8];
}

/* A key with a code that is down: `held`, for as long as it is. */
static int find_key(const struct sam_keyboard *keyboard, int held)
{
    int found = NO_KEY;
    for (int key = 0; key < SAM_KEY_COUNT; key++) {
        if (sam_keyboard_is_down(keyboard, key) && key_code(keyboard, key) &&
            (found == NO_KEY || key == held)) {
            found = key;
        }
    }
    return found;
}

/* KBQP holds where the next key goes, then where the oldest is. */
static void queue_key(struct sam *sam, uint8_t code)
{
    uint8_t *ends = sam_variable(sam, SAM_ROM_KBQP);
    uint8_t next = (ends[0] + 1) % QUEUE_SIZE;
    if (next != ends[1]) {
        *sam_variable(sam, SAM_ROM_KBQB + ends[0] % QUEUE_SIZE) = code;
        ends[0] = next;
    }
}

static void offer_key(struct sam *sam)
{
    uint8_t *ends = sam_variable(sam, SAM_ROM_KBQP);
    uint8_t *flags = sam_variable(sam, SAM_ROM_FLAGS);
    if (ends[0] != ends[1] && !(*flags & NEW_KEY_FLAG)) {
        *sam_variable(sam, SAM_ROM_LASTK) = *sam_variable(sam, SAM_ROM_KBQB + ends[1] % QUEUE_SIZE);
        ends[1] = (ends[1] + 1) % QUEUE_SIZE;
        *flags |= NEW_KEY_FLAG;
    }
}

void sam_keys_scan(struct sam *sam)
{
    const struct sam_keyboard *keyboard = &sam->state.keyboard;
    uint8_t *held = sam_variable(sam, SAM_ROM_NLASTH);
    uint8_t *countdown = sam_variable(sam, SAM_ROM_REPCT);
    int key = find_key(keyboard, *held);
    if (key != NO_KEY && key != *held) {
        *countdown = *sam_variable(sam, SAM_ROM_REPDEL);
        queue_key(sam, key_code(keyboard, key));
    } else if (key != NO_KEY && *countdown > 1) {
        --*countdown;
    } else if (key != NO_KEY && !(*sam_variable(sam, SAM_ROM_FLAGS) & NEW_KEY_FLAG)) {
        *countdown = *sam_variable(sam, SAM_ROM_REPPER);
        queue_key(sam, key_code(keyboard, key));
    }
    *held = key;
    offer_key(sam);
}

void sam_keys_read(struct sam *sam)
{
    const struct sam_keyboard *keyboard = &sam->state.keyboard;
    sam->state.cpu.registers[Z80_A] = key_code(keyboard, find_key(keyboard, NO_KEY));
}
