/* Commands and calls. *SAVE is carried out; the start-up repeats the rest. */
#include "basic/interpreter.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { FILE_ADDRESS_MASK = 0xFFFFFF, NAME_SIZE = sizeof ":0.$." + STRING_LIMIT };

/* Moves past the command's name, in full or cut short by a dot after at least `least` letters. */
static bool take_command(const char **text, const char *name, size_t least)
{
    size_t length = 0;
    while (name[length] && toupper((uint8_t)(*text)[length]) == name[length]) {
        length++;
    }
    bool is_abbreviated = length >= least && name[length] && (*text)[length] == '.';
    bool is_next = is_abbreviated || (!name[length] && !isalpha((uint8_t)(*text)[length]));
    if (is_next) {
        *text += length + is_abbreviated;
    }
    return is_next;
}

static void take_word(const char **text, char word[STRING_LIMIT + 1])
{
    *text += strspn(*text, " ");
    bool is_quoted = **text == '"';
    *text += is_quoted;
    int length = strcspn(*text, is_quoted ? "\"" : " ");
    snprintf(word, STRING_LIMIT + 1, "%.*s", length, *text);
    *text += length + ((*text)[length] == '"');
}

static bool take_hex(const char **text, uint32_t *number)
{
    *text += strspn(*text, " ");
    if (!isxdigit((uint8_t)(*text)[0])) {
        return false;
    }
    char *end;
    *number = strtoull(*text, &end, 16);
    *text = end + strspn(end, " ");
    return true;
}

/* Moves past a leading drive, such as ":2.", and returns it; or else returns `drive`. */
static char take_drive(const char **name, char drive)
{
    if ((*name)[0] == ':' && (*name)[1]) {
        drive = (*name)[1];
        *name += (*name)[2] == '.' ? 3 : 2;
    }
    return drive;
}

/* Gives the name as it would be written after BREAK, whatever *DRIVE and *DIR have done since. */
static void take_file_name(const struct basic *basic, const char **text, char name[NAME_SIZE])
{
    char word[STRING_LIMIT + 1];
    take_word(text, word);
    const char *rest = word;
    char drive = take_drive(&rest, basic->drive);
    char directory = basic->directory;
    if (rest[0] && rest[1] == '.') {
        directory = rest[0];
        rest += 2;
    }
    int length = 0;
    if (drive != FIRST_DRIVE) {
        length += snprintf(name, NAME_SIZE, ":%c.", drive);
    }
    if (directory != FIRST_DIRECTORY) {
        length += snprintf(name + length, NAME_SIZE - length, "%c.", directory);
    }
    snprintf(name + length, NAME_SIZE - length, "%s", rest);
}

static void note_directory(struct basic *basic, const char *text)
{
    char word[STRING_LIMIT + 1];
    take_word(&text, word);
    const char *rest = word;
    basic->drive = take_drive(&rest, basic->drive);
    basic->directory = strlen(rest) == 1 ? *rest : basic->directory;
}

static void note_drive(struct basic *basic, const char *text)
{
    text += strspn(text, " :");
    basic->drive = *text ? *text : basic->drive;
}

static struct program_file *find_file(struct basic *basic, const char *name)
{
    VECTOR_EACH (file, basic->program->files) {
        if (strcasecmp(file->name, name) == 0) {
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
    char name[NAME_SIZE];
    uint32_t start = 0;
    uint32_t end = 0;
    take_file_name(basic, &text, name);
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
    basic->save_count++;
    if (basic->save_count > SAVE_LIMIT) {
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

static void load_saved_file(struct basic *basic, const struct program_file *file, uint16_t address)
{
    spend(basic, file->length);
    basic_set_bytes(basic, address, (struct value){.type = TYPE_STRING, .text = file->bytes},
                    file->length);
}

/* A file from elsewhere has no known length, nor any address but the one in the command. */
static void load(struct basic *basic, const char *text)
{
    char name[NAME_SIZE];
    uint32_t given = 0;
    take_file_name(basic, &text, name);
    bool has_address = take_hex(&text, &given);
    const struct program_file *file = find_file(basic, name);
    uint16_t address = file && !has_address ? file->load : given;
    note_needed_file(basic, name);
    if (address < basic->lowest_load) {
        basic->lowest_load = address;
    }
    if (file) {
        load_saved_file(basic, file, address);
    } else if (has_address && address < RAM_SIZE) {
        basic->cells[address].doubt =
            basic_doubt(basic, basic->statement, false, "the file '%s'", name);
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

static void replay_command(struct basic *basic, const char *command)
{
    char line[STRING_LIMIT + sizeof "\r"];
    int length = snprintf(line, sizeof line, "%s\r", command);
    replay_call_with_block(basic, OSCLI, 0, (const uint8_t *)line, length);
}

/* *RUN name, its short form with a slash, or the bare name of a file that the listing has saved. */
static bool runs_file(struct basic *basic, const char *text, char name[NAME_SIZE])
{
    bool is_run = *text == '/' || take_command(&text, "RUN", 1);
    text += *text == '/';
    take_file_name(basic, &text, name);
    return is_run || find_file(basic, name);
}

void basic_command(struct basic *basic, struct value command)
{
    char line[STRING_LIMIT + 1] = {0};
    memcpy(line, basic_known(basic, command).text, command.length);
    line[strcspn(line, "\r")] = '\0';
    const char *text = line + strspn(line, " *");
    char name[NAME_SIZE];
    if (!*text || *text == '|') {
        return;
    }
    if (take_command(&text, "SAVE", 1)) {
        save(basic, text);
        return;
    }
    if (runs_file(basic, text, name)) {
        note_needed_file(basic, name);
        replay_residents(basic);
        replay_command(basic, text);
        hand_over(basic, "*RUN");
    }
    replay_command(basic, text);
    if (take_command(&text, "LOAD", 1)) {
        load(basic, text);
    } else if (take_command(&text, "DIR", 2)) {
        note_directory(basic, text);
    } else if (take_command(&text, "DRIVE", 2)) {
        note_drive(basic, text);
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
        [1] = {0, 5},  /* the clock */
        [3] = {0, 5},  /* the interval timer */
        [5] = {4, 5},  /* a byte of I/O memory */
        [9] = {4, 5},  /* a pixel */
        [10] = {1, 9}, /* a character's shape */
        [11] = {1, 5}, /* a colour of the palette */
        [13] = {0, 8}, /* the graphics cursor */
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

static void check_code_is_there(struct basic *basic, uint16_t address)
{
    bool may_be_there = basic->cells[address].flags & CELL_OUTPUT || address >= basic->lowest_load;
    if (!may_be_there && !basic->options->makes_binary) {
        basic_warn(basic, basic->statement, "this calls &%04X, where the listing has put no code",
                   address);
    }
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
        check_code_is_there(basic, address);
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
