#include "sim/acorn/standin/commands.h"

#include "disk/star_command.h"
#include "firmware/acorn_os.h"
#include "sim/acorn/standin/channels.h"
#include "sim/acorn/standin/clock.h"
#include "sim/acorn/standin/costs.h"
#include "sim/acorn/standin/files.h"
#include "sim/acorn/standin/osbyte.h"
#include "sim/acorn/standin/soft_keys.h"
#include "sim/acorn/standin/utilities.h"
#include "sim/acorn/standin/vdu.h"

#include <ctype.h>
#include <string.h>

enum { ERROR_BAD_KEY = 0xFB, ERROR_BAD_ADDRESS = 0xFC, ERROR_BAD_COMMAND = 0xFE };

/* A command line, and how far it has been read. */
struct command_line {
    struct os_call *call;
    uint16_t address;
    char text[OS_LINE_SIZE];
    const char *next;
    uint8_t osbyte; /* the call that the command stands for, if it does */
};

static uint16_t address_of_rest(const struct command_line *line)
{
    return line->address + (line->next - line->text);
}

/* The name runs on into the rest of the line, which the filing system ignores. */
static const char *take_name(struct command_line *line)
{
    const char *name = line->next;
    char string[STAR_LINE_SIZE];
    if (star_take_string(&line->next, string) < 0) {
        line->next += strlen(line->next);
    }
    return name;
}

/* Decimal, though the Master's OS also takes hex after &. */
static bool take_osbyte_number(struct command_line *line, uint32_t *value)
{
    bool is_hex = *line->next == '&' && os_is_master(line->call);
    line->next += is_hex;
    return (is_hex ? star_take_hex : star_take_decimal)(&line->next, value) && *value <= UINT8_MAX;
}

static bool reject(struct command_line *line)
{
    commands_reject(line->call);
    return false;
}

static bool take_address(struct command_line *line, uint32_t *address)
{
    return star_take_hex(&line->next, address) || reject(line);
}

static bool take_end(struct command_line *line)
{
    return !*line->next || reject(line);
}

static bool take_range(struct command_line *line, uint32_t *start, uint32_t *length)
{
    return star_take_range(&line->next, start, length) || reject(line);
}

void commands_reject(struct os_call *call)
{
    os_error(call, ERROR_BAD_COMMAND, "Bad command");
}

/* Goes on through BYTEV, with up to two numbers from the line. */
static void call_osbyte(struct command_line *line)
{
    uint32_t x_and_y[2] = {0, 0};
    for (int i = 0; i < 2 && *line->next; i++) {
        line->next += strspn(line->next, ", ");
        if (!take_osbyte_number(line, &x_and_y[i])) {
            commands_reject(line->call);
            return;
        }
    }
    struct acorn_os_registers *cpu = line->call->cpu;
    cpu->a = line->osbyte;
    cpu->x = x_and_y[0];
    cpu->y = x_and_y[1];
    cpu->pc = ACORN_OS_OSBYTE;
}

static void fx(struct command_line *line)
{
    uint32_t number;
    if (take_osbyte_number(line, &number)) {
        line->osbyte = number;
        call_osbyte(line);
    } else {
        commands_reject(line->call);
    }
}

static void basic(struct command_line *line)
{
    line->call->cpu->pc = ACORN_OS_ENTER_BASIC;
}

static void run(struct command_line *line)
{
    os_set_word(line->call, VAR_COMMAND_POINTER, address_of_rest(line));
    const char *name = take_name(line);
    line->call->os->command_tail = address_of_rest(line);
    if (!files_run(line->call, name)) {
        commands_reject(line->call);
    }
}

static void load(struct command_line *line)
{
    const char *name = take_name(line);
    bool has_address = *line->next;
    uint32_t address = 0;
    if (has_address && !star_take_hex(&line->next, &address)) {
        os_error(line->call, ERROR_BAD_ADDRESS, "Bad address");
    } else if (take_end(line)) {
        files_load_named(line->call, name, has_address ? (uint16_t)address : FILES_OWN_ADDRESS);
    }
}

static void save(struct command_line *line)
{
    struct os_call *call = line->call;
    struct os_file file;
    struct star_save addresses;
    if (!files_parse_name(call, take_name(line), call->os->directory, &file)) {
        return;
    }
    if (!star_take_save(&line->next, &addresses)) {
        commands_reject(call);
        return;
    }
    file.entry.length = addresses.length;
    file.entry.exec = addresses.exec;
    file.entry.load = addresses.load;
    files_save(call, &file, addresses.start);
}

static void erase(struct command_line *line)
{
    struct os_file file;
    if (files_find(line->call, take_name(line), &file)) {
        files_delete(line->call, &file);
    }
}

static void exec(struct command_line *line)
{
    channels_exec(line->call, take_name(line));
}

static void close_all(struct command_line *line)
{
    channels_close(line->call, 0);
}

static void key(struct command_line *line)
{
    uint32_t number;
    if (!star_take_decimal(&line->next, &number) || number >= SOFT_KEY_COUNT) {
        os_error(line->call, ERROR_BAD_KEY, "Bad key");
        return;
    }
    char string[STAR_LINE_SIZE];
    line->next += *line->next == ',';
    int length = star_take_rest(&line->next, string);
    if (length < 0) {
        os_error(line->call, ERROR_BAD_STRING, "Bad string");
    } else if (!soft_keys_define(line->call, (int)number, string, length)) {
        os_error(line->call, ERROR_BAD_KEY, "Bad key");
    }
}

static void spool(struct command_line *line)
{
    channels_spool(line->call, take_name(line));
}

static void remove_if_there(struct command_line *line)
{
    struct os_call *call = line->call;
    struct os_file file;
    if (files_parse_name(call, take_name(line), call->os->directory, &file)) {
        files_delete(call, &file);
    }
}

static void examine(struct command_line *line)
{
    const char pattern[] = {(char)(*line->next ? *line->next : line->call->os->directory.letter),
                            '.', '*', '\0'};
    utilities_info(line->call, pattern);
}

static void help(struct command_line *line)
{
    vdu_print(line->call, "\ntwin8 stand-in OS\n");
}

static void print_time(struct command_line *line)
{
    clock_print(line->call);
}

/* *LINE gives the rest of the line to USERV. */
static void call_user(struct command_line *line)
{
    struct os_call *call = line->call;
    os_set_yx(call, address_of_rest(line));
    call->cpu->a = 1;
    call->cpu->pc = os_word(call, VAR_VECTORS);
}

static void go(struct command_line *line)
{
    uint32_t address = 0;
    if (take_address(line, &address)) {
        line->call->cpu->pc = address;
    }
}

static void ignore(struct command_line *line)
{
    (void)line;
}

/* ":2.D", ":2" or "D". */
static void take_directory(struct command_line *line, struct os_directory *directory)
{
    const char *text = line->next;
    if (text[0] == ':' && text[1] >= '0' && text[1] <= '3') {
        directory->drive = text[1] - '0';
        text += text[2] == '.' ? 3 : 2;
    }
    if (*text > ' ') {
        directory->letter = *text;
    }
}

static void directory(struct command_line *line)
{
    take_directory(line, &line->call->os->directory);
}

static void library(struct command_line *line)
{
    take_directory(line, &line->call->os->library);
}

static void drive(struct command_line *line)
{
    uint32_t number;
    line->next += *line->next == ':';
    if (star_take_decimal(&line->next, &number) && number <= 3) {
        line->call->os->directory.drive = number;
    } else {
        os_error(line->call, ERROR_BAD_DRIVE, "Bad drive");
    }
}

/* A slot is a number, or W to Z for 4 to 7. */
static bool take_slot(struct command_line *line, uint32_t *slot)
{
    enum { SLOT_W = 4 };

    int letter = toupper((uint8_t)*line->next);
    if (letter >= 'W' && letter <= 'Z') {
        *slot = SLOT_W + letter - 'W';
        return true;
    }
    if (letter == '&') {
        return reject(line);
    }
    return star_take_decimal(&line->next, slot) || star_take_hex(&line->next, slot) ||
           os_lacks(line->call, "sideways RAM commands without a slot");
}

static void load_sideways(struct command_line *line)
{
    struct os_call *call = line->call;
    struct os_file file;
    uint32_t address = 0;
    uint32_t slot = 0;
    if (files_find(call, take_name(line), &file) && take_address(line, &address) &&
        take_slot(line, &slot)) {
        os_page_in(call, slot & 0x0F);
        files_load(call, &file, (uint16_t)address);
    }
}

static void copy_sideways(struct command_line *line, bool is_write)
{
    struct os_call *call = line->call;
    uint32_t main = 0;
    uint32_t length = 0;
    uint32_t sideways = 0;
    uint32_t slot = 0;
    if (take_range(line, &main, &length) && take_address(line, &sideways) &&
        take_slot(line, &slot)) {
        os_page_in(call, slot & 0x0F);
        for (uint32_t i = 0; i < (length & 0xFFFF); i++) {
            uint8_t byte = os_read(call, (is_write ? main : sideways) + i);
            os_write(call, (is_write ? sideways : main) + i, byte);
        }
        os_page_in(call, call->ram[VAR_PAGED_ROM]);
    }
}

static void read_sideways(struct command_line *line)
{
    copy_sideways(line, false);
}

static void write_sideways(struct command_line *line)
{
    copy_sideways(line, true);
}

/* The stand-in lacks the commands that are not here. */
static const struct command_action {
    void (*obey)(struct command_line *line);
    void (*utility)(struct os_call *call, const char *arguments); /* in place of `obey` */
    uint8_t osbyte;
    enum os_cost cost; /* those that use the disk take no time */
} actions[STAR_COMMAND_COUNT] = {
    [STAR_NOTHING] = {.obey = ignore, .cost = COST_BLANK_COMMAND},
    [STAR_FILE] = {.obey = run},
    [STAR_ACCESS] = {.utility = utilities_access},
    [STAR_BASIC] = {.obey = basic},
    [STAR_CAT] = {.utility = utilities_cat},
    [STAR_CLOSE] = {.obey = close_all},
    [STAR_CODE] = {.obey = call_osbyte, .osbyte = OSBYTE_CODE, .cost = COST_OS_COMMAND},
    [STAR_DELETE] = {.obey = erase},
    [STAR_DIR] = {.obey = directory, .cost = COST_DFS_COMMAND},
    [STAR_DISC] = {.obey = ignore},
    [STAR_DISK] = {.obey = ignore},
    [STAR_DRIVE] = {.obey = drive, .cost = COST_DFS_COMMAND},
    [STAR_DUMP] = {.utility = utilities_dump},
    [STAR_ENABLE] = {.obey = ignore, .cost = COST_DFS_COMMAND},
    [STAR_EX] = {.obey = examine},
    [STAR_EXEC] = {.obey = exec},
    [STAR_FX] = {.obey = fx, .cost = COST_FX_COMMAND},
    [STAR_GO] = {.obey = go},
    [STAR_HELP] = {.obey = help},
    [STAR_INFO] = {.utility = utilities_info},
    [STAR_KEY] = {.obey = key, .cost = COST_KEY_COMMAND},
    [STAR_LIB] = {.obey = library, .cost = COST_DFS_COMMAND},
    [STAR_LINE] = {.obey = call_user, .cost = COST_OS_COMMAND},
    [STAR_LIST] = {.utility = utilities_list},
    [STAR_LOAD] = {.obey = load},
    [STAR_MOTOR] = {.obey = call_osbyte, .osbyte = OSBYTE_MOTOR, .cost = COST_OS_COMMAND},
    [STAR_OPT] = {.obey = call_osbyte, .osbyte = OSBYTE_OPT, .cost = COST_OS_COMMAND},
    [STAR_PRINT] = {.utility = utilities_print},
    [STAR_REMOVE] = {.obey = remove_if_there},
    [STAR_RENAME] = {.utility = utilities_rename},
    [STAR_ROM] = {.obey = call_osbyte, .osbyte = OSBYTE_ROM, .cost = COST_OS_COMMAND},
    [STAR_RUN] = {.obey = run},
    [STAR_SAVE] = {.obey = save},
    [STAR_SHADOW] = {.obey = call_osbyte, .osbyte = OSBYTE_SHADOW, .cost = COST_OS_COMMAND},
    [STAR_SHUT] = {.obey = close_all},
    [STAR_SPOOL] = {.obey = spool},
    [STAR_SRLOAD] = {.obey = load_sideways},
    [STAR_SRREAD] = {.obey = read_sideways},
    [STAR_SRWRITE] = {.obey = write_sideways},
    [STAR_TAPE] = {.obey = call_osbyte, .osbyte = OSBYTE_TAPE, .cost = COST_OS_COMMAND},
    [STAR_TIME] = {.obey = print_time},
    [STAR_TITLE] = {.utility = utilities_title},
    [STAR_TV] = {.obey = call_osbyte, .osbyte = OSBYTE_TV, .cost = COST_OS_COMMAND},
    [STAR_TYPE] = {.utility = utilities_type},
};

static void start_line(struct os_call *call, struct command_line *line)
{
    line->call = call;
    line->address = os_yx(call);
    os_read_line(call, line->address, line->text);
    line->next = line->text + strspn(line->text, " *");
}

void commands_oscli(struct os_call *call)
{
    struct command_line line;
    start_line(call, &line);
    os_set_word(call, VAR_COMMAND_POINTER, line.address);
    enum star_command command = star_take_command(&line.next, os_is_master(call));
    const struct command_action *action = &actions[command];
    line.osbyte = action->osbyte;
    cost_charge(call, action->cost, 1);
    if (action->obey) {
        action->obey(&line);
    } else if (action->utility) {
        action->utility(call, line.next);
    } else {
        os_lacks(call, "*%s", star_command_name(command));
    }
}

void commands_filing_control(struct os_call *call)
{
    enum { OPTIONS, END_OF_FILE, SLASH, UNKNOWN_COMMAND, RUN, CATALOGUE, SHUT_DOWN };

    uint8_t request = call->cpu->a;
    if (request == END_OF_FILE) {
        channels_test_end(call);
    } else if (request >= SLASH && request <= RUN) {
        struct command_line line;
        start_line(call, &line);
        run(&line);
    } else if (request == CATALOGUE) {
        struct command_line line;
        start_line(call, &line);
        utilities_cat(call, line.next);
    } else if (request == OPTIONS) {
        files_set_option(call);
    } else if (request != SHUT_DOWN) {
        os_lacks(call, "FSCV call %d", request);
    }
}

enum { STRING_IS_QUOTED = 0x80, STRING_KEEPS_SPACES = 0x40 };

/* GSINIT and GSREAD read from Y bytes after the command pointer, and move Y on. */
static void start_at_y(struct os_call *call, struct command_line *line)
{
    line->address = os_word(call, VAR_COMMAND_POINTER) + call->cpu->y;
    os_read_line(call, line->address, line->text);
    line->next = line->text;
}

void commands_gsinit(struct os_call *call)
{
    struct command_line line;
    start_at_y(call, &line);
    struct star_string string = star_start_string(&line.next, call->cpu->p & M6502_FLAG_C);
    call->ram[VAR_STRING_FLAGS] =
        (string.is_quoted ? STRING_IS_QUOTED : 0) | (string.keeps_spaces ? STRING_KEEPS_SPACES : 0);
    call->cpu->y += line.next - line.text;
    call->cpu->a = string.is_quoted ? '"' : os_read(call, address_of_rest(&line));
    os_set_sign_and_zero(call, call->cpu->a - OS_RETURN);
    os_set_flag(call, M6502_FLAG_C, call->cpu->a >= OS_RETURN);
    cost_charge(call, COST_STRING_CHARACTER, 1);
}

void commands_gsread(struct os_call *call)
{
    struct command_line line;
    start_at_y(call, &line);
    uint8_t flags = call->ram[VAR_STRING_FLAGS];
    int character = star_read_string(
        &line.next, (struct star_string){flags & STRING_IS_QUOTED, flags & STRING_KEEPS_SPACES});
    if (character == STAR_STRING_BAD) {
        os_error(call, ERROR_BAD_STRING, "Bad string");
        return;
    }
    bool has_ended = character == STAR_STRING_END;
    call->cpu->y += line.next - line.text;
    call->cpu->a = has_ended ? os_read(call, address_of_rest(&line)) : character;
    os_set_sign_and_zero(call, has_ended ? call->cpu->a - OS_RETURN : character);
    os_set_flag(call, M6502_FLAG_C, has_ended);
    os_set_flag(call, M6502_FLAG_V, !has_ended && (character & 0x7F) < ' ');
    cost_charge(call, COST_STRING_CHARACTER, 1);
}
