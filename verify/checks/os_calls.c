/* What a call to the firmware is about to do, as far as its memory is concerned. */
#include "disasm/names.h"
#include "verify/checks/interrupt.h"
#include "verify/checks/memory.h"
#include "verify/checks/register_names.h"
#include "verify/checks/workspace.h"

#include <ctype.h>

enum os_entry {
    OSFIND = 0xFFCE,
    OSGBPB = 0xFFD1,
    OSBPUT = 0xFFD4,
    OSBGET = 0xFFD7,
    OSARGS = 0xFFDA,
    OSFILE = 0xFFDD,
    OSRDCH = 0xFFE0,
    OSASCI = 0xFFE3,
    OSNEWL = 0xFFE7,
    OSWRCH = 0xFFEE,
    OSWORD = 0xFFF1,
    OSBYTE = 0xFFF4,
    OSCLI = 0xFFF7,
};

enum { IRQ1V = 0x204, VDU_QUEUE = 0x26A, SCREEN_MODE = 0x355, TELETEXT = 7 };
enum { SOUND = 7, INKEY = 129 };
enum { SLOT_COUNT = 16 };

/* Programs with their own screen layouts copy in the windows. Other data seldom makes sense as one.
 */
static bool has_set_windows(const struct sanitizer *sanitizer)
{
    enum { LEFT = 0x300, BOTTOM = 0x302, RIGHT = 0x304, TOP = 0x306, WIDEST = 640, TALLEST = 256 };
    enum {
        TEXT_LEFT = 0x308,
        TEXT_BOTTOM,
        TEXT_RIGHT,
        TEXT_TOP,
        MOST_COLUMNS = 80,
        MOST_ROWS = 32
    };
    return sanitizer->damage.kinds[RIGHT] && sanitizer->damage.kinds[TEXT_RIGHT] &&
           memory_word(sanitizer, LEFT) < memory_word(sanitizer, RIGHT) &&
           memory_word(sanitizer, RIGHT) < WIDEST &&
           memory_word(sanitizer, BOTTOM) < memory_word(sanitizer, TOP) &&
           memory_word(sanitizer, TOP) < TALLEST &&
           memory_byte(sanitizer, TEXT_LEFT) < memory_byte(sanitizer, TEXT_RIGHT) &&
           memory_byte(sanitizer, TEXT_RIGHT) < MOST_COLUMNS &&
           memory_byte(sanitizer, TEXT_TOP) <= memory_byte(sanitizer, TEXT_BOTTOM) &&
           memory_byte(sanitizer, TEXT_BOTTOM) < MOST_ROWS;
}

static unsigned vdu_needs(struct sanitizer *sanitizer, uint8_t code)
{
    enum { MODE = 22, COLOUR = 17, DEFAULT_COLOURS = 20, DEFAULT_WINDOWS = 26 };
    enum { COLOURS = 0xD2, CURSOR = 0xD6 };
    enum { MOVES_CURSOR = 0x3F << 8 | 1 << 28 | 3U << 30, DRAWS = 1 << 16 | 1 << 25 };
    if (memory_byte(sanitizer, VDU_QUEUE)) {
        return NEED_OS;
    }
    sanitizer->damage.owns_vdu |= has_set_windows(sanitizer);
    if (sanitizer->damage.owns_vdu) {
        return NEED_OS;
    }
    if (code >= ' ') {
        bool has_font = memory_byte(sanitizer, SCREEN_MODE) != TELETEXT;
        return NEED_OS | NEED_WINDOW | NEED_CURSOR | (has_font ? NEED_FONT : 0);
    }
    if (code == MODE) {
        workspace_mend(sanitizer, 0xD0, 0xE1);
        workspace_mend(sanitizer, 0x300, 0x37F);
        return NEED_OS | NEED_MODE;
    }
    if (code == DEFAULT_WINDOWS) {
        workspace_mend(sanitizer, CURSOR, 0xDF);
        workspace_mend(sanitizer, 0x300, 0x319);
    } else if (code == COLOUR || code == DEFAULT_COLOURS) {
        workspace_mend(sanitizer, COLOURS, CURSOR - 1);
    } else if (MOVES_CURSOR >> code & 1) {
        workspace_mend(sanitizer, CURSOR, 0xDF);
        workspace_mend(sanitizer, 0x318, 0x319);
        return NEED_OS | NEED_WINDOW;
    }
    return DRAWS >> code & 1 ? NEED_OS | NEED_GRAPHICS : NEED_OS;
}

static void select_filing_system(struct sanitizer *sanitizer)
{
    workspace_mend(sanitizer, 0xD00, WORKSPACE_END - 1);
    workspace_mend_hazel(sanitizer);
}

static bool is_command(const struct sanitizer *sanitizer, uint16_t text, const char *const *names)
{
    for (; *names; names++) {
        size_t i = 0;
        while ((*names)[i] && toupper(memory_byte(sanitizer, text + i)) == (*names)[i]) {
            i++;
        }
        if (!(*names)[i]) {
            return true;
        }
    }
    return false;
}

static uint16_t block_address(const struct sanitizer *sanitizer)
{
    return register_value(sanitizer, BYTE_X) | register_value(sanitizer, BYTE_Y) << 8;
}

static unsigned command_needs(struct sanitizer *sanitizer)
{
    static const char *const selectors[] = {"DISC", "DISK", "TAPE", "T.", "FX140", "FX 140", NULL};
    static const char *const of_the_os[] = {"FX",   "TV",    "KEY", "K.", "BASIC", "B.", "CODE",
                                            "LINE", "MOTOR", "OPT", "|",  "\r",    NULL};
    static const char *const loaders[] = {"LOAD", "L.", "SAVE", "S.", NULL};
    enum { LONGEST_LINE = 256 };
    uint16_t text = block_address(sanitizer);
    for (int i = 0; i < LONGEST_LINE &&
                    (memory_byte(sanitizer, text) == ' ' || memory_byte(sanitizer, text) == '*');
         i++) {
        text++;
    }
    if (is_command(sanitizer, text, selectors)) {
        select_filing_system(sanitizer);
        return NEED_OS;
    }
    if (is_command(sanitizer, text, loaders)) {
        return NEED_OS | NEED_FILES | NEED_DISK;
    }
    return is_command(sanitizer, text, of_the_os) ? NEED_OS : NEED_OS | NEED_FILES;
}

static unsigned standard_needs(struct sanitizer *sanitizer, uint16_t entry)
{
    enum { SELECT_TAPE = 140, SERVICE_CALL = 143, CHANNELS = 0x1100 };
    uint8_t a = register_value(sanitizer, BYTE_A);
    switch (entry) {
    case OSASCI:
    case OSWRCH:
        return vdu_needs(sanitizer, a);
    case OSNEWL:
        return vdu_needs(sanitizer, '\n');
    case OSCLI:
        return command_needs(sanitizer) | NEED_COMMAND;
    case OSFIND:
        if (a) {
            workspace_mend(sanitizer, CHANNELS, WORKSPACE_END - 1);
        }
        return a ? NEED_OS | NEED_FILES : NEED_OS;
    case OSFILE:
        return NEED_OS | NEED_FILES | NEED_DISK;
    case OSBGET:
    case OSBPUT:
        return NEED_CHANNEL;
    case OSGBPB:
        return a <= 4 ? NEED_CHANNEL : NEED_FILES;
    case OSARGS:
        return register_value(sanitizer, BYTE_Y) ? NEED_CHANNEL : 0;
    case OSWORD:
        return NEED_OS | NEED_ARGUMENTS | (a == SOUND ? NEED_SOUND : 0);
    case OSBYTE:
        if (a == SELECT_TAPE || a == SERVICE_CALL) {
            select_filing_system(sanitizer);
        }
        bool reads_key = a == INKEY && register_value(sanitizer, BYTE_Y) <= INT8_MAX;
        return NEED_OS | NEED_ARGUMENTS | (reads_key ? NEED_KEY : 0);
    case OSRDCH:
        return NEED_OS | NEED_KEY;
    default:
        return NEED_OS;
    }
}

/* A filing system in sideways RAM, such as MMFS, takes DFS's workspace for its own. */
static unsigned call_needs(struct sanitizer *sanitizer, uint16_t entry)
{
    enum { FSCV_ROM = 0xDCE };
    uint8_t slot = memory_byte(sanitizer, FSCV_ROM);
    bool is_own = slot < SLOT_COUNT && sanitizer->state.service_slots >> slot & 1;
    return standard_needs(sanitizer, entry) & ~(is_own ? NEED_FILES | NEED_CHANNEL | NEED_DISK : 0);
}

static const struct vectored_call {
    uint16_t entry;
    uint16_t vector;
    const char *name;
} calls[] = {
    {OSFIND, 0x21C, "OSFIND"}, {OSGBPB, 0x21A, "OSGBPB"}, {OSBPUT, 0x218, "OSBPUT"},
    {OSBGET, 0x216, "OSBGET"}, {OSARGS, 0x214, "OSARGS"}, {OSFILE, 0x212, "OSFILE"},
    {OSRDCH, 0x210, "OSRDCH"}, {OSASCI, 0x20E, "OSASCI"}, {OSNEWL, 0x20E, "OSNEWL"},
    {OSWRCH, 0x20E, "OSWRCH"}, {OSWORD, 0x20C, "OSWORD"}, {OSBYTE, 0x20A, "OSBYTE"},
    {OSCLI, 0x208, "OSCLI"},
};

static const struct vectored_call *find_call(uint16_t entry)
{
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        if (calls[i].entry == entry) {
            return &calls[i];
        }
    }
    return NULL;
}

/* The firmware would branch on it, but what firmware does is not followed. */
static void use_value(struct sanitizer *sanitizer, shadow_t shadow, const char *name)
{
    struct alarm *alarm = &sanitizer->state.alarm;
    if (!shadow_is_set(shadow) && !alarm->kind) {
        sanitizer_use(sanitizer, shadow, ALARM_UNSET_ARGUMENT);
        alarm->subject = alarm->kind == ALARM_UNSET_ARGUMENT ? name : alarm->subject;
    }
}

static void use_argument(struct sanitizer *sanitizer, enum cpu_byte byte)
{
    use_value(sanitizer, sanitizer->state.registers.bytes[byte], register_byte_name(byte));
}

/* The OS ignores the high bytes, but for the channel's. */
static void use_sound(struct sanitizer *sanitizer)
{
    static const char *const names[] = {"the channel", "the channel", "the amplitude", NULL,
                                        "the pitch",   NULL,          "the duration"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        uint16_t address = block_address(sanitizer) + i;
        if (names[i]) {
            shadow_t cell = memory_read_cell(sanitizer, address);
            use_value(sanitizer, memory_value(sanitizer, address, cell), names[i]);
        }
    }
}

/* Many OSBYTE calls ignore X or Y, so only those that are certain to use them count. */
static void use_arguments(struct sanitizer *sanitizer, uint16_t entry)
{
    enum { LAST_SETTING = 16, FLUSH = 21, ADVAL = 128, FIRST_VARIABLE = 166 };
    uint8_t a = register_value(sanitizer, BYTE_A);
    bool prints = (entry == OSASCI || entry == OSWRCH) && !memory_byte(sanitizer, VDU_QUEUE);
    bool has_block = entry == OSWORD || entry == OSFILE || entry == OSGBPB || entry == OSCLI;
    bool uses_y = has_block || (entry == OSBYTE && (a == INKEY || a >= FIRST_VARIABLE));
    if (prints || entry == OSBYTE || entry == OSWORD) {
        use_argument(sanitizer, BYTE_A);
    }
    if (uses_y || (entry == OSBYTE && (a <= LAST_SETTING || a == FLUSH || a == ADVAL))) {
        use_argument(sanitizer, BYTE_X);
    }
    if (uses_y) {
        use_argument(sanitizer, BYTE_Y);
    }
    if (entry == OSWORD && a == SOUND) {
        use_sound(sanitizer);
    }
}

/* A handler has gone on to the OS's, or has returned to it from an event. */
static void pass_interrupt_on(struct sanitizer *sanitizer)
{
    const struct interrupted *interrupted = interrupt_innermost(sanitizer);
    if (sanitizer->has_damage && interrupted && interrupted->has_run_program &&
        !interrupted->has_switched_stacks && sanitizer->step->pc >= OS_ROM_ADDRESS) {
        workspace_check(sanitizer, NEED_OS, IRQ1V, "the OS's interrupt handler");
    }
}

void os_call_enter(struct sanitizer *sanitizer)
{
    uint16_t entry = sanitizer->step->pc;
    if (sanitizer->is_z80) {
        if (entry == SAM_ENTRY_PRINT) {
            use_argument(sanitizer, BYTE_A);
        }
        workspace_check_sam_call(sanitizer, entry);
        return;
    }
    const struct vectored_call *call = find_call(entry);
    if (!call) {
        pass_interrupt_on(sanitizer);
        if (!sanitizer->state.depth && sanitizer->has_damage) {
            sanitizer->state.pending |= PENDING_LANGUAGE;
        }
        return;
    }
    use_arguments(sanitizer, entry);
    if (sanitizer->has_damage || entry == OSFILE || entry == OSCLI) {
        sanitizer->state.call_needs = call_needs(sanitizer, entry);
        workspace_check(sanitizer, sanitizer->state.call_needs, call->vector, call->name);
        if (sanitizer->state.call_needs & NEED_DISK) {
            workspace_check_hazel(sanitizer, call->name);
        }
    }
}

void os_call_follow_language(struct sanitizer *sanitizer)
{
    const struct vectored_call *call = find_call(sanitizer->step->pc);
    if (call && !sanitizer->state.depth && memory_word(sanitizer, call->vector) >= OS_ROM_ADDRESS) {
        workspace_check(sanitizer, call_needs(sanitizer, call->entry), call->vector, call->name);
    }
}

void os_call_leave(struct sanitizer *sanitizer)
{
    enum { SERVICE_ENTRY = 0x8003, PAGED_ROM = 0xF4 };
    if (sanitizer->state.depth) {
        return;
    }
    if (!sanitizer->is_z80 && sanitizer->step->pc == SERVICE_ENTRY) {
        sanitizer->state.service_slots |= 1 << memory_byte(sanitizer, PAGED_ROM) % SLOT_COUNT;
    }
    sanitizer->state.pending &= ~PENDING_LANGUAGE;
    if (sanitizer->state.call_needs) {
        workspace_lose_scratch(sanitizer, sanitizer->state.call_needs);
        sanitizer->state.call_needs = 0;
    }
}

void os_call_take_interrupt(struct sanitizer *sanitizer)
{
    if (sanitizer->has_damage) {
        bool is_for_os = memory_word(sanitizer, IRQ1V) >= OS_ROM_ADDRESS;
        workspace_check(sanitizer, is_for_os ? NEED_OS : 0, IRQ1V, "the OS's interrupt handler");
    }
}
