/* Commands and calls. *SAVE is carried out; the rest are left to the start-up. */
#include "basic/interpreter.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { FILE_ADDRESS_MASK = 0xFFFFFF };

/* Moves past the command's name, in full or cut short by a dot. */
static bool take_command(const char **text, const char *name)
{
    size_t length = 0;
    while (name[length] && toupper((uint8_t)(*text)[length]) == name[length]) {
        length++;
    }
    bool is_abbreviated = length > 0 && name[length] && (*text)[length] == '.';
    bool is_next = is_abbreviated || (!name[length] && !isalpha((uint8_t)(*text)[length]));
    *text += is_next ? length + is_abbreviated : 0;
    return is_next;
}

static void take_file_name(const char **text, char name[STRING_LIMIT + 1])
{
    *text += strspn(*text, " ");
    bool is_quoted = **text == '"';
    *text += is_quoted;
    int length = strcspn(*text, is_quoted ? "\"" : " ");
    snprintf(name, STRING_LIMIT + 1, "%.*s", length, *text);
    *text += length + ((*text)[length] == '"');
}

static bool take_hex(const char **text, uint32_t *number)
{
    *text += strspn(*text, " ");
    if (!isxdigit((uint8_t) * *text)) {
        return false;
    }
    char *end;
    *number = strtoull(*text, &end, 16);
    *text = end + strspn(end, " ");
    return true;
}

static const char *without_defaults(const char *name)
{
    name += strncmp(name, ":0.", 3) == 0 ? 3 : 0;
    return name + (strncmp(name, "$.", 2) == 0 ? 2 : 0);
}

static struct program_file *find_file(struct basic *basic, const char *name)
{
    VECTOR_EACH (file, basic->program->files) {
        if (strcasecmp(without_defaults(file->name), without_defaults(name)) == 0) {
            return file;
        }
    }
    return NULL;
}

/* Bytes that nothing has set are saved as zeros, unless the machine may have set them. */
static void check_saved_bytes(struct basic *basic, uint32_t start, uint32_t end)
{
    bool has_any = false;
    for (uint32_t address = start; address < end; address++) {
        bool is_set = address < RAM_SIZE && basic->cells[address].flags & CELL_KNOWN;
        has_any |= is_set;
        if (is_set || address >= basic->screen_start || address >= basic->lowest_load) {
            basic_known(basic, basic_peek(basic, address, 1));
        }
    }
    if (!has_any && end > start) {
        basic_known(basic, basic_peek(basic, start, 1));
    }
}

/* *SAVE name start end|+length [exec [load]] */
static void save(struct basic *basic, const char *text)
{
    char name[STRING_LIMIT + 1];
    uint32_t start = 0;
    uint32_t end = 0;
    take_file_name(&text, name);
    bool is_whole = take_hex(&text, &start);
    bool has_length = *text == '+';
    text += has_length;
    is_whole = is_whole && take_hex(&text, &end);
    struct program_file file = {.length = has_length ? end : (uint16_t)(end - start),
                                .load = start,
                                .exec = start,
                                .is_saved = true,
                                .place = basic_place(basic, basic->statement)};
    if (take_hex(&text, &file.exec)) {
        take_hex(&text, &file.load);
    }
    if (!is_whole || !*name || *text) {
        basic_fail_at(basic, basic->statement,
                      "Bad address: *SAVE takes a name, then START END or START +LENGTH in hex");
    }
    if (++basic->save_count > SAVE_LIMIT) {
        basic_fail_at(basic, basic->statement, "there are more than %d *SAVEs", SAVE_LIMIT);
    }
    if (basic->options->makes_binary) {
        return;
    }
    start = (uint16_t)start;
    check_saved_bytes(basic, start, start + (file.length < RAM_SIZE ? file.length : RAM_SIZE + 1));
    start = file.length ? start : 0;
    basic_keep_lines(basic, start, start + file.length);
    file.name = arena_copy(&basic->program->arena, name, strlen(name));
    file.bytes = arena_copy(&basic->program->arena, basic->ram + start, file.length);
    file.load &= FILE_ADDRESS_MASK;
    file.exec &= FILE_ADDRESS_MASK;
    struct program_file *earlier = find_file(basic, name);
    *(earlier ? earlier : VECTOR_ADD(basic->program->files)) = file;
}

static void note_needed_file(struct basic *basic, const char *name)
{
    if (!basic->options->makes_binary && !find_file(basic, name)) {
        basic_warn(basic, basic->statement,
                   "the listing does not make '%s': add it with --template or 'twin8 disk put'",
                   name);
    }
}

/* A file's length is not known, nor its address unless the command gives one. */
static void note_load(struct basic *basic, const char *text)
{
    char name[STRING_LIMIT + 1];
    uint32_t address = 0;
    take_file_name(&text, name);
    take_hex(&text, &address);
    note_needed_file(basic, name);
    if ((uint16_t)address < basic->lowest_load) {
        basic->lowest_load = address;
    }
}

static _Noreturn void hand_over(struct basic *basic, const char *what)
{
    basic->startup.hands_over = true;
    basic_stop(basic, what);
}

/* Machine code can find A% to Z% at their fixed addresses. */
static void replay_residents(struct basic *basic)
{
    for (int address = AT_RESIDENTS; basic->code_reads_residents && address < RESIDENTS_END;
         address++) {
        replay_note_store(basic, address);
    }
}

void basic_command(struct basic *basic, struct value command)
{
    char line[STRING_LIMIT + 2] = {0};
    memcpy(line, basic_known(basic, command).text, command.length);
    line[strcspn(line, "\r")] = '\0';
    const char *start = line + strspn(line, " *");
    const char *text = start;
    if (!*text || *text == '|') {
        return;
    }
    if (take_command(&text, "SAVE")) {
        save(basic, text);
        return;
    }
    if (take_command(&text, "LOAD")) {
        note_load(basic, text);
    }
    bool is_run = text == start && (*text == '/' || take_command(&text, "RUN"));
    bool is_load = !is_run && text != start;
    char name[STRING_LIMIT + 1];
    text += *text == '/';
    take_file_name(&text, name);
    is_run |= !is_load && find_file(basic, name);
    if (is_run) {
        note_needed_file(basic, name);
        replay_residents(basic);
    }
    size_t length = strlen(start);
    line[start - line + length] = CR;
    replay_call_with_block(basic, OSCLI, 0, (const uint8_t *)start, length + 1);
    if (is_run) {
        hand_over(basic, "*RUN");
    }
}

/* The part of its control block in which a call leaves results. */
static void doubt_results(struct basic *basic, uint16_t routine, struct registers registers)
{
    enum { LONGEST_BLOCK = 18, ARGS_BLOCK = 4 };
    static const struct span {
        uint8_t start;
        uint8_t end;
    } osword_results[] = {
        [1] = {0, 5},  [3] = {0, 5},  [5] = {4, 5},  [9] = {4, 5},
        [10] = {1, 9}, [11] = {1, 5}, [13] = {0, 8},
    };
    uint16_t block = routine == OSARGS ? registers.x : registers.y << 8 | registers.x;
    struct span span = {0};
    if (routine == OSARGS) {
        span.end = ARGS_BLOCK;
    } else if (routine == OSWORD && registers.a < COUNT_OF(osword_results)) {
        span = osword_results[registers.a];
    } else if (routine == OSWORD || routine == OSFILE || routine == OSGBPB) {
        span.end = LONGEST_BLOCK;
        basic->lowest_load = 0;
    }
    for (int i = span.start; i < span.end && block + i < RAM_SIZE; i++) {
        struct cell *cell = &basic->cells[block + i];
        bool is_data = !(cell->flags & CELL_BASIC) && !basic->emissions[block + i].is_instruction;
        if (is_data) {
            cell->doubt = basic_doubt(basic, basic->statement, false, "the result of an OS call");
        }
    }
}

static uint8_t register_value(struct basic *basic, char letter)
{
    return replay_known(basic, basic_peek(basic, resident_address(letter), 1)).integer;
}

/* CALL and USR. Returns only from a call to the OS. */
void basic_call_code(struct basic *basic, uint16_t address, const char *keyword)
{
    if (address == OSCLI) {
        struct value x = basic_known(basic, basic_peek(basic, resident_address('X'), 1));
        struct value y = basic_known(basic, basic_peek(basic, resident_address('Y'), 1));
        struct variable text = {.kind = KIND_TEXT, .address = y.integer << 8 | x.integer};
        basic_command(basic, basic_read(basic, text));
        return;
    }
    struct registers registers = {
        register_value(basic, 'A'),
        register_value(basic, 'X'),
        register_value(basic, 'Y'),
        register_value(basic, 'C') & 1,
    };
    if (address == OSRDCH || (address == OSWORD && registers.a == 0)) {
        basic_wait_for_key(basic, basic->statement, keyword);
    }
    if (address < RAM_SIZE) {
        basic->program->entry = address;
        basic->program->has_own_entry = true;
        replay_residents(basic);
        replay_call(basic, address, registers);
        hand_over(basic, keyword);
    }
    if (address < OS_PAGE) {
        basic_refuse(basic, basic->statement, "a call into a ROM, other than to the OS at &FFxx,");
    }
    replay_call(basic, address, registers);
    doubt_results(basic, address, registers);
}
