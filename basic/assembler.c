/*
 * What lies between [ and ]. In its frames, `at` is where the statement starts, labels and all,
 * `token` is the mnemonic and `flags` the operand's shape.
 */
#include "basic/interpreter.h"
#include "basic/listing/recorder.h"

#include <string.h>
#include <strings.h>

enum { MNEMONIC_LENGTH = 3, BRANCH_LENGTH = 2 };

static uint16_t program_counter(const struct basic *basic)
{
    return basic_word_at(basic, resident_address('P'));
}

static void warn(struct basic *basic, uint16_t at, const char *text)
{
    if (basic->host->recorder) {
        recorder_warn(basic, at, "%s", text);
    }
}

static void list_bytes(struct basic *basic, uint16_t address, const uint8_t *bytes, int size)
{
    enum { ROW_BYTES = 3, ADDRESS_WIDTH = 5 };

    basic_print_text(basic, "%04X ", address);
    int column = 0;
    for (int i = 0; i < size; i++, column++) {
        if (column == ROW_BYTES) {
            basic_new_line(basic);
            basic_print_spaces(basic, ADDRESS_WIDTH);
            column = 0;
        }
        basic_print_text(basic, "%02X ", bytes[i]);
    }
    basic_print_spaces(basic, (ROW_BYTES - column) * (int)strlen("00 "));
}

static void list_tokens(struct basic *basic, uint16_t start, uint16_t end)
{
    for (uint16_t at = start; at < end; at++) {
        basic_print_token(basic, byte_at(basic, at));
    }
}

/* BASIC IV gives labels a column of their own. */
static void list_text(struct basic *basic, uint16_t start)
{
    enum { LABEL_WIDTH = 10 };

    uint16_t labels_end = basic->statement;
    if (basic->version == BASIC_IV) {
        while (labels_end > start && byte_at(basic, labels_end - 1) == ' ') {
            labels_end--;
        }
    }
    list_tokens(basic, start, labels_end);
    if (basic->version == BASIC_IV) {
        int width = labels_end - start;
        basic_print_spaces(basic, width < LABEL_WIDTH ? LABEL_WIDTH - width : 1);
    }
    list_tokens(basic, basic->statement, basic->at);
    basic_new_line(basic);
}

static void warn_of_ignored_text(struct basic *basic)
{
    bool is_joined = is_name_byte(this_byte(basic)) && byte_at(basic, basic->at - 1) != ' ';
    if (is_joined || next_byte(basic) == ',') {
        warn(basic, basic->at, "the statement ends here, and BASIC ignores the rest");
    }
}

static void warn_of_code_in_comment(struct basic *basic)
{
    uint8_t first = next_byte(basic);
    if (first != '\\' && first != ':' && first != CR && first != ']') {
        warn(basic, basic->at, "a colon ends a comment, so this is assembled");
    }
}

static void store_bytes(struct basic *basic, const uint8_t *bytes, int size, bool is_instruction)
{
    bool has_offset = basic->ram[AT_OPT] >= OPT_FIRST_OFFSET;
    uint16_t address = program_counter(basic);
    uint16_t offset = has_offset ? basic_word_at(basic, resident_address('O')) : address;
    if (basic->host->recorder) {
        recorder_note_code(basic, offset, bytes, size, is_instruction);
    }
    for (int i = 0; i < size; i++) {
        basic->host->write(basic->host->context, offset + i, bytes[i]);
    }
    set_word(basic, resident_address('P'), address + size);
    if (has_offset) {
        set_word(basic, resident_address('O'), offset + size);
    }
}

/* Whatever follows a whole statement is a comment, even without its backslash. */
static void end_statement(struct basic *basic, const struct basic_frame *frame,
                          const uint8_t *bytes, int size)
{
    uint16_t address = program_counter(basic);
    if (size > 0) {
        store_bytes(basic, bytes, size, frame->token != MNEMONIC_NONE);
    }
    warn_of_ignored_text(basic);
    bool is_comment = next_byte(basic) == '\\';
    basic_skip_to(basic, ':');
    bool has_colon = this_byte(basic) == ':';
    if (basic->ram[AT_OPT] & OPT_LISTS) {
        list_bytes(basic, address, bytes, size);
        list_text(basic, frame->at);
    }
    basic_next_statement(basic);
    if (is_comment && has_colon) {
        warn_of_code_in_comment(basic);
    }
}

/* In BASIC II only OPT 0 and 1 let a far branch pass, though OPT 4 and 5 hide other errors. */
static uint16_t reachable_target(struct basic *basic, uint16_t target)
{
    uint16_t next = program_counter(basic) + BRANCH_LENGTH;
    int16_t distance = target - next;
    if (distance == (int8_t)distance) {
        return target;
    }
    uint8_t opt = basic->ram[AT_OPT];
    if (basic->version == BASIC_II ? opt > OPT_LISTS : opt & OPT_REPORTS_ERRORS) {
        basic_fail_at(basic, basic->statement, FAULT_OUT_OF_RANGE,
                      "a branch reaches from -128 to 127 bytes, not %d", distance);
    }
    if (basic->host->recorder) {
        recorder_note_flaw(basic, FLAW_FAR_BRANCH);
    }
    return next;
}

static void encode(struct basic *basic, const struct basic_frame *frame, enum m6502_shape shape,
                   uint16_t operand)
{
    bool is_byte = operand <= UINT8_MAX;
    enum m6502_mode mode = m6502_choose_mode(&basic->encoder, frame->token, shape, is_byte);
    if (mode == MODE_RELATIVE) {
        operand = reachable_target(basic, operand);
    } else if (m6502_spellings[mode].length == 2 && !is_byte) {
        basic_fail_at(basic, basic->statement, FAULT_BYTE,
                      "the operand is &%X, but must be from 0 to &FF%s", operand,
                      operand == program_counter(basic) ? "; a name that is not defined yet is P%"
                                                        : "");
    }
    uint8_t bytes[LONGEST_INSTRUCTION] = {0};
    int length =
        m6502_encode(&basic->encoder, frame->token, mode, operand, program_counter(basic), bytes);
    end_statement(basic, frame, bytes, length);
}

static bool allows(const struct basic *basic, enum m6502_mnemonic mnemonic, enum m6502_shape shape)
{
    return m6502_choose_mode(&basic->encoder, mnemonic, shape, false) != MODE_NONE;
}

/* BASIC II takes a register in lower case only after the loads and stores of X and Y. */
static bool take_register(struct basic *basic, enum m6502_mnemonic mnemonic, char letter)
{
    bool takes_any_case = basic->version == BASIC_IV || mnemonic == MNEMONIC_LDX ||
                          mnemonic == MNEMONIC_LDY || mnemonic == MNEMONIC_STX ||
                          mnemonic == MNEMONIC_STY;
    return take(basic, letter) || (takes_any_case && take(basic, tolower(letter)));
}

static enum m6502_shape read_pointer_end(struct basic *basic, enum m6502_mnemonic mnemonic)
{
    bool has_index = allows(basic, mnemonic, SHAPE_POINTER_X) && take(basic, ',');
    if ((!has_index || take_register(basic, mnemonic, 'X')) && take(basic, ')')) {
        if (has_index) {
            return SHAPE_POINTER_X;
        }
        if (!allows(basic, mnemonic, SHAPE_POINTER_Y) || !take(basic, ',')) {
            if (allows(basic, mnemonic, SHAPE_POINTER)) {
                return SHAPE_POINTER;
            }
        } else if (take_register(basic, mnemonic, 'Y')) {
            return SHAPE_POINTER_Y;
        }
    }
    basic_fail_at(basic, basic->at, FAULT_INDEX, "%s has no such way to use a pointer",
                  m6502_mnemonic_names[mnemonic]);
}

static enum m6502_shape read_index(struct basic *basic, enum m6502_mnemonic mnemonic)
{
    bool allows_x = allows(basic, mnemonic, SHAPE_PLAIN_X);
    bool allows_y = allows(basic, mnemonic, SHAPE_PLAIN_Y);
    if ((!allows_x && !allows_y) || !take(basic, ',')) {
        return SHAPE_PLAIN;
    }
    if (allows_x && take_register(basic, mnemonic, 'X')) {
        return SHAPE_PLAIN_X;
    }
    if (allows_y && take_register(basic, mnemonic, 'Y')) {
        return SHAPE_PLAIN_Y;
    }
    basic_fail_at(basic, basic->at, FAULT_INDEX, "%s takes %s%s%s here",
                  m6502_mnemonic_names[mnemonic], allows_x ? "X" : "",
                  allows_x && allows_y ? " or " : "", allows_y ? "Y" : "");
}

/* `address` is where the operand starts. */
static void take_operand(struct basic *basic, const struct basic_frame *frame)
{
    uint16_t operand = basic_to_integer(basic, basic->value);
    enum m6502_shape shape = frame->flags;
    if (shape == SHAPE_POINTER) {
        shape = read_pointer_end(basic, frame->token);
    } else if (shape == SHAPE_PLAIN) {
        shape = read_index(basic, frame->token);
    }
    if (basic->host->recorder && byte_at(basic, frame->address) == T_ASC && shape == SHAPE_PLAIN &&
        allows(basic, frame->token, SHAPE_IMMEDIATE)) {
        recorder_warn_as(basic, DIAG_MISSING_HASH, frame->address,
                         "this reads memory; for the value itself, write # before it");
    }
    encode(basic, frame, shape, operand);
}

/* To BASIC II, any name that starts with A is the accumulator. */
static bool take_accumulator(struct basic *basic, enum m6502_mnemonic mnemonic)
{
    next_byte(basic);
    bool starts_name = is_name_byte(byte_at(basic, basic->at + 1));
    if ((starts_name && basic->version == BASIC_IV) || !take_register(basic, mnemonic, 'A')) {
        return false;
    }
    if (starts_name && basic->host->recorder) {
        recorder_warn(basic, basic->at,
                      "BASIC reads this as %s A, and ignores the rest of the name",
                      m6502_mnemonic_names[mnemonic]);
    }
    return true;
}

/* BASIC looks only for the shapes that the mnemonic has: to any other, a bracket is arithmetic. */
static void read_operand(struct basic *basic, const struct basic_frame *frame)
{
    enum m6502_mnemonic mnemonic = frame->token;
    bool allows_accumulator = allows(basic, mnemonic, SHAPE_ACCUMULATOR);
    if (allows(basic, mnemonic, SHAPE_EMPTY) && !allows_accumulator) {
        encode(basic, frame, SHAPE_EMPTY, 0);
        return;
    }
    if (allows_accumulator && take_accumulator(basic, mnemonic)) {
        encode(basic, frame, SHAPE_ACCUMULATOR, 0);
        return;
    }
    struct basic_frame *next = then_with(basic, take_operand, frame);
    if (allows(basic, mnemonic, SHAPE_IMMEDIATE) && take(basic, '#')) {
        next->flags = SHAPE_IMMEDIATE;
    } else if ((mnemonic == MNEMONIC_JMP || allows(basic, mnemonic, SHAPE_POINTER_Y)) &&
               take(basic, '(')) {
        next->flags = SHAPE_POINTER;
    }
    next_byte(basic);
    next->address = basic->at;
    basic_expression(basic);
}

static void copy_word(const struct basic *basic, char word[MNEMONIC_LENGTH])
{
    for (int i = 0; i < MNEMONIC_LENGTH; i++) {
        word[i] = (char)byte_at(basic, basic->at + i);
    }
}

/* The tokeniser has made keywords of AND, EOR and the OR in ORA. */
static enum m6502_mnemonic read_mnemonic(struct basic *basic)
{
    char word[MNEMONIC_LENGTH];
    copy_word(basic, word);
    if (take(basic, T_AND)) {
        return MNEMONIC_AND;
    }
    if (take(basic, T_EOR)) {
        return MNEMONIC_EOR;
    }
    if (word[1] == 'A' && take(basic, T_OR)) {
        basic->at++;
        return MNEMONIC_ORA;
    }
    enum m6502_mnemonic mnemonic = m6502_find_mnemonic(word, MNEMONIC_LENGTH);
    if (mnemonic == MNEMONIC_NONE || mnemonic >= FIRST_UNDOCUMENTED_MNEMONIC) {
        bool is_comment = this_byte(basic) == ';' || this_byte(basic) == T_REM;
        basic_fail_at(basic, basic->at, FAULT_SYNTAX, "%s",
                      is_comment ? "in the assembler, a comment starts with \\"
                                 : "expected a mnemonic, a label or ]");
    }
    if (mnemonic >= FIRST_65C02_MNEMONIC && basic->version == BASIC_II) {
        basic_fail_at(basic, basic->at, FAULT_SYNTAX, "only the Master's BASIC knows %s",
                      m6502_mnemonic_names[mnemonic]);
    }
    basic->at += MNEMONIC_LENGTH;
    return mnemonic;
}

/* `count` is the size, or 0 for EQUS. That puts OPT back, so that a FN can be a macro. */
static void take_data(struct basic *basic, const struct basic_frame *frame)
{
    uint8_t bytes[BASIC_STRING_LIMIT] = {0};
    int size = frame->count;
    if (size == 0) {
        size = basic_to_string(basic, basic->value).length;
        memcpy(bytes, text_of(basic, basic->value), size);
        basic->ram[AT_OPT] = frame->flags;
    } else {
        uint32_t number = basic_to_integer(basic, basic->value);
        for (int i = 0; i < size; i++) {
            bytes[i] = number >> 8 * i;
        }
    }
    end_statement(basic, frame, bytes, size);
}

static void read_data(struct basic *basic, const struct basic_frame *frame)
{
    static const uint8_t sizes[UINT8_MAX + 1] = {['B'] = 1, ['W'] = 2, ['D'] = 4};

    uint8_t letter = basic->version == BASIC_IV ? toupper(this_byte(basic)) : this_byte(basic);
    if (letter != 'S' && !sizes[letter]) {
        basic_fail_at(basic, basic->at, FAULT_SYNTAX, "EQU ends in a capital B, W, D or S");
    }
    basic->at++;
    struct basic_frame *next = then_with(basic, take_data, frame);
    next->count = sizes[letter];
    next->flags = basic->ram[AT_OPT];
    basic_expression(basic);
}

static void take_option(struct basic *basic, const struct basic_frame *frame)
{
    basic->ram[AT_OPT] = basic_to_integer(basic, basic->value);
    end_statement(basic, frame, NULL, 0);
}

static bool take_word(struct basic *basic, const char *wanted)
{
    char word[MNEMONIC_LENGTH];
    copy_word(basic, word);
    bool is_next = strncasecmp(word, wanted, MNEMONIC_LENGTH) == 0;
    basic->at += is_next ? MNEMONIC_LENGTH : 0;
    return is_next;
}

static basic_step read_statement;

/* `address` is where the label's name starts. */
static void set_label(struct basic *basic, const struct basic_frame *frame)
{
    if (holds_string(basic->variable)) {
        basic_fail_at(basic, frame->address, FAULT_SYNTAX, "a label cannot be a string");
    }
    basic_assign(basic, basic->variable, basic_integer(program_counter(basic)));
    if (basic->host->recorder) {
        recorder_note_label(basic, basic->variable, frame->address);
    }
    then(basic, read_statement)->at = frame->at;
}

static void read_statement(struct basic *basic, const struct basic_frame *frame)
{
    uint8_t first = next_byte(basic);
    basic->statement = basic->at;
    if (take(basic, '.')) {
        next_byte(basic);
        then_with(basic, set_label, frame)->address = basic->at;
        basic_make_variable(basic);
    } else if (first == '\\' || first == ':' || first == CR) {
        end_statement(basic, frame, NULL, 0);
    } else if (take_word(basic, "OPT")) {
        charge(basic, COST_PSEUDO_OPERATION, 1);
        then_with(basic, take_option, frame);
        basic_expression(basic);
    } else if (take_word(basic, "EQU")) {
        charge(basic, COST_PSEUDO_OPERATION, 1);
        read_data(basic, frame);
    } else {
        charge(basic, COST_MNEMONIC, 1);
        struct basic_frame instruction = *frame;
        instruction.token = read_mnemonic(basic);
        read_operand(basic, &instruction);
    }
}

void basic_assemble_statement(struct basic *basic)
{
    if (take(basic, ']')) {
        basic->frames[basic->depth - 1].flags = 0;
        basic->ram[AT_OPT] = OPT_OUTSIDE;
    } else {
        then(basic, read_statement)->at = basic->at;
    }
}

void basic_run_assembler(struct basic *basic, const struct basic_arguments *arguments)
{
    (void)arguments;
    basic->frames[basic->depth - 1].flags = IS_ASSEMBLING;
    basic->ram[AT_OPT] = OPT_LISTS | OPT_REPORTS_ERRORS;
}
