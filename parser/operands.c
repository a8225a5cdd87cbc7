/* The operands of both CPUs. A Z80 instruction's form is settled here, once. */
#include "parser/actions.h"

#include "base/text.h"
#include "lexer/tokens.h"
#include "lexer/zilog_names.h"

#include <ctype.h>

static bool is_letter(const struct name *name, char lower_case)
{
    return name->length == 1 && (name->text[0] | 0x20) == lower_case;
}

/* A is still a symbol if the instruction turns out to have no such mode. */
static enum m6502_shape shape_of(enum m6502_shape written, const struct expr *value)
{
    bool is_a = written == SHAPE_PLAIN && value->op == OP_SYMBOL && is_letter(value->name, 'a') &&
                !value->is_bracketed;
    return is_a ? SHAPE_ACCUMULATOR : written;
}

void set_m6502_operand(struct parse *parse, enum m6502_shape shape, const struct expr *value)
{
    parse->m6502_operand = (struct m6502_operand){value, shape_of(shape, value)};
}

void set_m6502_indexed(struct parse *parse, enum m6502_shape shape, const struct expr *value,
                       const struct token *index)
{
    if (is_letter(index->name, 'x') && shape != SHAPE_POINTER_Y) {
        set_m6502_operand(parse, shape == SHAPE_PLAIN ? SHAPE_PLAIN_X : shape, value);
    } else if (is_letter(index->name, 'y') && shape != SHAPE_POINTER_X) {
        set_m6502_operand(parse, shape == SHAPE_PLAIN ? SHAPE_PLAIN_Y : shape, value);
    } else {
        const char *complaint = shape == SHAPE_PLAIN ? "expected X or Y after the comma"
                                                     : "a pointer is indexed as (zp,X) or (zp),Y";
        set_m6502_operand(parse, SHAPE_PLAIN, expr_bad(parse, index->place, "%s", complaint));
    }
}

struct expr *expr_shaped(struct parse *parse, place_t place, enum m6502_shape shape,
                         const struct expr *value)
{
    struct expr *expr = expr_apply(parse, OP_OPERAND, place, value);
    expr->detail = shape;
    return expr;
}

struct expr *expr_operand(struct parse *parse, place_t place)
{
    struct m6502_operand operand = parse->m6502_operand;
    if (operand.shape == SHAPE_EMPTY || operand.shape == SHAPE_ACCUMULATOR) {
        operand.value = expr_leaf(parse, &(struct token){.place = place, .code = OP_INTEGER});
    }
    return expr_shaped(parse, place, operand.shape, operand.value);
}

/* Not <zp, which other assemblers' sources use to ask for zero page. */
static bool is_byte_value(const struct parse *parse, const struct expr *value)
{
    uint8_t first = parse->scanner.text[value->place - parse->scanner.start];
    bool is_call = value->op == OP_LOW || value->op == OP_HIGH || value->op == OP_ASC;
    return (value->op == OP_REAL ? first == '\'' : is_call && first != '<' && first != '>') &&
           !value->is_bracketed;
}

void add_m6502(struct parse *parse, const struct token *mnemonic)
{
    struct m6502_operand operand = parse->m6502_operand;
    enum operand_hint hint = mnemonic->detail ? HINT_WIDE : HINT_NONE;
    if (operand.value && operand.value->op != OP_SYMBOL) {
        if (operand.value->op == OP_BAD) {
            add_bad(parse, mnemonic->place, operand.value);
            return;
        }
        if (operand.shape == SHAPE_PLAIN && !hint && is_byte_value(parse, operand.value)) {
            hint = HINT_IMMEDIATE;
        }
    }
    struct statement *statement = add_statement(parse, STMT_M6502, mnemonic->place);
    statement->m6502.mnemonic = mnemonic->code;
    statement->m6502.shape = operand.shape;
    statement->m6502.hint = hint;
    statement->operands[0] = operand.value;
}

void add_whole_m6502(struct parse *parse, const struct token *instruction)
{
    struct statement *statement = add_statement(parse, STMT_M6502, instruction->place);
    statement->m6502.mnemonic = instruction->code;
    statement->m6502.shape = instruction->detail;
    if (instruction->detail != SHAPE_EMPTY) {
        struct expr *value = ARENA_NEW(parse->scanner.arena, struct expr);
        value->op = instruction->operand_op;
        value->place = instruction->place + instruction->operand_offset;
        value->integer = instruction->integer;
        statement->m6502.shape = shape_of(instruction->detail, value);
        statement->operands[0] = value;
    }
}

void push_z80_operand(struct parse *parse, const struct token *register_name,
                      const struct expr *value)
{
    struct written_operand *operand = &parse->z80_operands[parse->z80_operand_count++];
    operand->value = value;
    if (register_name) {
        operand->form = register_name->z80_operand;
        operand->place = register_name->place;
    } else {
        operand->form = (struct z80_operand){.kind = value->is_bracketed ? ARG_AT_WORD : ARG_WORD};
    }
}

enum { SUMMARY_BITS = 9 };

static uint32_t summary_of(struct z80_operand operand)
{
    return operand.kind << 3 | (operand.index == PREFIX_IY) << 2 |
           (operand.index == PREFIX_IX) << 1 | operand.has_displacement;
}

/* A source uses few forms, many times each, so the table is searched once for each. */
static const struct z80_match *find_match(struct parser *parser, int row,
                                          const struct written_operand written[2])
{
    uint32_t key = row + 1;
    key = key << SUMMARY_BITS | summary_of(written[0].form);
    key = key << SUMMARY_BITS | summary_of(written[1].form);
    uint32_t hash = key * 0x9E3779B1U;
    struct z80_match *match = &parser->z80_matches[hash >> (32 - Z80_MATCH_BITS)];
    if (match->key != key) {
        struct z80_operand forms[2] = {written[0].form, written[1].form};
        match->key = key;
        match->is_swapped = z80_settle_accumulator(row, forms);
        match->is_found = z80_match(row, forms, &match->encoding);
    }
    return match;
}

static bool add_if_it_fits(struct parse *parse, const struct token *mnemonic,
                           const struct written_operand written[2])
{
    const struct z80_match *match = find_match(parse->parser, mnemonic->code, written);
    if (match->is_found) {
        struct statement *statement = add_statement(parse, STMT_Z80, mnemonic->place);
        statement->z80 = match->encoding;
        statement->operands[0] = written[match->is_swapped].value;
        statement->operands[1] = written[!match->is_swapped].value;
    }
    return match->is_found;
}

/* No name is reserved: in `cp i` or `jp m`, the word is a symbol. */
static bool read_as_symbol(struct parse *parse, struct written_operand *operand)
{
    if (operand->form.kind == ARG_NONE || operand->value || operand->form.kind == ARG_OTHER_AF) {
        return false;
    }
    const char *text = parse->scanner.text + (operand->place - parse->scanner.start);
    bool is_bracketed = *text == '(';
    struct token token = {.place = operand->place};
    text = text_skip_blanks(text + is_bracketed);
    size_t length = 0;
    while (isalpha((uint8_t)text[length])) {
        length++;
    }
    zilog_name_token(&parse->scanner.lexicon->names, &token, text, length);
    struct expr *symbol = expr_name(parse, &token);
    symbol->is_register_name = true;
    operand->value = symbol;
    operand->form = (struct z80_operand){.kind = is_bracketed ? ARG_AT_WORD : ARG_WORD};
    return true;
}

static bool add_with_symbols(struct parse *parse, const struct token *mnemonic)
{
    for (int position = 1; position >= 0; position--) {
        struct written_operand written[2] = {parse->z80_operands[0], parse->z80_operands[1]};
        if (read_as_symbol(parse, &written[position]) && add_if_it_fits(parse, mnemonic, written)) {
            return true;
        }
    }
    return false;
}

void add_z80(struct parse *parse, const struct token *mnemonic)
{
    int count = parse->z80_operand_count;
    parse->z80_operand_count = 0;
    for (int position = count; position < 2; position++) {
        parse->z80_operands[position] = (struct written_operand){0};
    }
    if (add_if_it_fits(parse, mnemonic, parse->z80_operands) || add_with_symbols(parse, mnemonic)) {
        return;
    }
    struct statement *statement = add_statement(parse, STMT_BAD_Z80, mnemonic->place);
    statement->z80.row = mnemonic->code;
    statement->argument_count = count;
}

void add_whole_z80(struct parse *parse, const struct token *instruction)
{
    for (int i = 0; i < 2 && instruction->z80_operands[i].form.kind != ARG_NONE; i++) {
        struct whole_z80_operand operand = instruction->z80_operands[i];
        parse->z80_operands[parse->z80_operand_count++] =
            (struct written_operand){operand.form, instruction->place + operand.offset, NULL};
    }
    add_z80(parse, instruction);
}
