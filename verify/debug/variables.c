#include "verify/debug/variables.h"

#include "base/extremes.h"
#include "base/text.h"
#include "verify/debug/basic_variables.h"
#include "verify/debug/data_labels.h"
#include "verify/source/symbol_lookup.h"
#include "verify/tests/expect_cpu.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

enum { PREVIEW_LENGTH = 8 };

struct variable variable_root(enum variable_kind kind)
{
    static const char *const names[VARIABLE_ROOT_COUNT] = {"Registers", "Flags",  "Variables",
                                                           "BASIC",     "Paging", "Timing"};
    return (struct variable){kind, names[kind], .text = ""};
}

static bool has_basic(const struct debugger *debugger)
{
    const struct playhead *playhead = &debugger->playhead;
    return playhead->map.program->basic_lines.count || machine_basic_line(playhead->machine);
}

bool variable_root_applies(const struct debugger *debugger, enum variable_kind kind)
{
    return kind != VARIABLE_BASIC_ROOT || has_basic(debugger);
}

bool variable_has_children(const struct variable *variable)
{
    return variable->kind < VARIABLE_REGISTER || variable->kind == VARIABLE_BASIC_ARRAY ||
           (variable->kind == VARIABLE_MEMORY && (variable->length > 1 || variable->type));
}

static bool is_one_of(const char *name, const char *const *names)
{
    while (*names && strcmp(*names, name) != 0) {
        names++;
    }
    return *names != NULL;
}

static struct variable of_register(const struct machine_register *source)
{
    return (struct variable){VARIABLE_REGISTER, source->name, .length = source->bits / 8};
}

static void list_registers(const struct machine *machine, bool wants_paging, variable_list *list)
{
    static const char *const paging[] = {"ROMSEL", "ACCCON", "LMPR", "HMPR", "VMPR", NULL};
    struct machine_register registers[MACHINE_REGISTER_LIMIT];
    size_t count = machine->ops->registers(machine, registers);
    for (size_t i = 0; i < count; i++) {
        bool is_second_name_of_s =
            machine->instruction_set != SET_Z80 && strcmp(registers[i].name, "SP") == 0;
        if (is_one_of(registers[i].name, paging) == wants_paging && !is_second_name_of_s) {
            *VECTOR_ADD(*list) = of_register(&registers[i]);
        }
    }
}

static void list_flags(const struct machine *machine, variable_list *list)
{
    static const char *const z80_flags[] = {"S", "Z", "H", "PV", "N", "C", NULL};
    static const char *const m6502_flags[] = {"N", "V", "D", "I", "Z", "C", NULL};
    bool is_z80 = machine->instruction_set == SET_Z80;
    for (const char *const *name = is_z80 ? z80_flags : m6502_flags; *name; name++) {
        *VECTOR_ADD(*list) = (struct variable){VARIABLE_FLAG, .name = *name};
    }
}

static void add_text(variable_list *list, const char *name, const char *text)
{
    *VECTOR_ADD(*list) = (struct variable){VARIABLE_TEXT, name, .text = text};
}

static const char *describe_page(const struct machine *machine, uint32_t address,
                                 struct arena *arena)
{
    int32_t physical = machine->ops->physical(machine, address);
    struct buffer text = {0};
    buffer_add_text(&text, physical < 0 ? "ROM" : "RAM");
    places_add_area(machine, physical, &text);
    const char *copy = arena_copy(arena, text.bytes, text.length);
    buffer_free(&text);
    return copy;
}

/* Neighbouring pieces that show the same thing are one row. */
static void list_memory_map(const struct machine *machine, struct arena *arena, variable_list *list)
{
    uint32_t start = 0;
    for (uint32_t end = SMALLEST_PAGE; end <= ADDRESS_COUNT; end += SMALLEST_PAGE) {
        const char *text = describe_page(machine, start, arena);
        if (end == ADDRESS_COUNT || strcmp(text, describe_page(machine, end, arena)) != 0) {
            add_text(list, arena_printf(arena, "&%04" PRIX32 "-&%04" PRIX32, start, end - 1), text);
            start = end;
        }
    }
}

static void list_timing(const struct debugger *debugger, struct arena *arena, variable_list *list)
{
    struct machine *machine = debugger->playhead.machine;
    struct run_mark entry = debugger->playhead.entry;
    struct machine_beam beam = machine->ops->beam(machine);
    const struct {
        const char *name;
        int64_t value;
    } rows[] = {
        {"cycles since the last stop", (int64_t)(machine->cycle - debugger->left_cycle)},
        {"cycles since entry", (int64_t)(machine->cycle - entry.cycle)},
        {"frame", (int64_t)(machine->frame - entry.frame)},
        {"beam line", beam.line},
        {"beam cycle", beam.cycle},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        add_text(list, rows[i].name, arena_printf(arena, "%" PRId64, rows[i].value));
    }
}

variable_list variable_children(struct debugger *debugger, const struct variable *parent,
                                struct arena *arena)
{
    const struct machine *machine = debugger->playhead.machine;
    const struct program *program = debugger->playhead.map.program;
    variable_list list = {0};
    switch (parent->kind) {
    case VARIABLE_REGISTERS:
        list_registers(machine, false, &list);
        break;
    case VARIABLE_FLAGS:
        list_flags(machine, &list);
        break;
    case VARIABLE_LABELS:
        data_labels_list(program, arena, &list);
        break;
    case VARIABLE_BASIC_ROOT:
        basic_variables_list(machine, arena, &list);
        break;
    case VARIABLE_BASIC_ARRAY:
        basic_variables_list_elements(machine, parent, arena, &list);
        break;
    case VARIABLE_PAGING:
        list_registers(machine, true, &list);
        list_memory_map(machine, arena, &list);
        break;
    case VARIABLE_TIMING:
        list_timing(debugger, arena, &list);
        break;
    default:
        data_labels_list_parts(program, parent, arena, &list);
    }
    return list;
}

static const char *number_text(double number, struct arena *arena)
{
    if (number != trunc(number) || number < 0 || number > UINT32_MAX) {
        return arena_printf(arena, "%.10g", number);
    }
    int digits = number > UINT8_MAX ? 4 : 2;
    return arena_printf(arena, "&%0*" PRIX32 " (%.0f)", digits, (uint32_t)number, number);
}

static bool find_register(const struct machine *machine, const char *name,
                          struct variable *variable)
{
    struct machine_register registers[MACHINE_REGISTER_LIMIT];
    size_t count = machine->ops->registers(machine, registers);
    for (size_t i = 0; i < count; i++) {
        if (strcasecmp(registers[i].name, name) == 0) {
            *variable = of_register(&registers[i]);
            return true;
        }
    }
    return false;
}

static bool find_data(const struct program *program, struct anchor anchor, struct arena *arena,
                      struct variable *variable)
{
    variable_list labels = {0};
    bool is_found = false;
    data_labels_list(program, arena, &labels);
    VECTOR_EACH (label, labels) {
        if (label->anchor.section == anchor.section &&
            anchor_offset(label->anchor) == anchor_offset(anchor)) {
            *variable = *label;
            is_found = true;
        }
    }
    free(labels.items);
    return is_found;
}

static bool evaluate_in_range(struct debugger *debugger, const char *text, int64_t least,
                              int64_t most, struct expression_result *result,
                              struct diagnostics *diagnostics)
{
    if (!debugger_evaluate(debugger, "expression", text, result, diagnostics)) {
        return false;
    }
    double number = result->number;
    return (number >= (double)least && number <= (double)most && number == trunc(number)) ||
           diag_error(diagnostics, NO_PLACE,
                      "'%s' is %.10g, and not a whole number from %" PRId64 " to %" PRId64, text,
                      number, least, most);
}

static bool read_shape(struct debugger *debugger, const char *address, const char *shape,
                       struct variable *variable, struct diagnostics *diagnostics)
{
    struct expression_result result;
    if (!evaluate_in_range(debugger, address, 0, UINT16_MAX, &result, diagnostics)) {
        return false;
    }
    uint32_t size = data_labels_struct_size(debugger->playhead.map.program, shape);
    *variable = (struct variable){VARIABLE_MEMORY, .anchor = result.anchor, .length = size,
                                  .type = size ? shape : NULL};
    if (size) {
        return true;
    }
    bool is_read = evaluate_in_range(debugger, shape, 1, ADDRESS_COUNT, &result, diagnostics);
    variable->length = is_read ? (uint32_t)result.number : 0;
    return is_read;
}

bool variable_of_expression(struct debugger *debugger, const char *text, struct arena *arena,
                            struct variable *variable, struct diagnostics *diagnostics)
{
    const struct program *program = debugger->playhead.map.program;
    const struct machine *machine = debugger->playhead.machine;
    bool may_be_basic = machine_basic_line(machine) || (has_basic(debugger) && strpbrk(text, "%$"));
    if (may_be_basic && basic_variables_find(machine, text, arena, variable)) {
        return true;
    }
    const char *comma = strrchr(text, ',');
    if (comma && !strpbrk(comma, ")\"'")) {
        return read_shape(debugger, arena_copy(arena, text, comma - text),
                          arena_printf(arena, "%s", text_skip_blanks(comma + 1)), variable,
                          diagnostics);
    }
    bool is_symbol = symbol_lookup_has(program, text);
    if (!is_symbol && find_register(machine, text, variable)) {
        return true;
    }
    struct expression_result result;
    if (!debugger_evaluate(debugger, "expression", text, &result, diagnostics)) {
        return false;
    }
    if (!is_symbol || !find_data(program, result.anchor, arena, variable)) {
        bool is_address = result.number >= 0 && result.number <= UINT16_MAX;
        *variable = (struct variable){VARIABLE_TEXT, .text = number_text(result.number, arena),
                                      .anchor = result.anchor, .length = is_address};
    }
    return true;
}

static void add_number(uint32_t value, uint32_t length, struct buffer *out)
{
    buffer_printf(out, "&%0*" PRIX32 " (%" PRIu32 ")", 2 * (int)length, value, value);
}

static void add_memory(const struct block_tracker *blocks, const struct variable *variable,
                       struct buffer *out)
{
    uint8_t bytes[PREVIEW_LENGTH] = {0};
    uint32_t length = earlier(variable->length, PREVIEW_LENGTH);
    if (!places_read(blocks, variable->anchor, length, bytes)) {
        buffer_add_text(out, "(not loaded)");
        return;
    }
    if (length <= 2 && !variable->type) {
        add_number(bytes[0] | bytes[1] << 8, length, out);
        return;
    }
    buffer_printf(out, "%s%s[", variable->type ? variable->type : "", variable->type ? " " : "");
    for (uint32_t i = 0; i < length; i++) {
        buffer_printf(out, "%s%02X", i ? " " : "", bytes[i]);
    }
    if (variable->length > length) {
        buffer_printf(out, " ... %" PRIu32 " bytes", variable->length);
    }
    buffer_add_byte(out, ']');
}

void variable_add_value(struct debugger *debugger, const struct variable *variable,
                        struct buffer *out)
{
    const struct machine *machine = debugger->playhead.machine;
    switch (variable->kind) {
    case VARIABLE_REGISTER:
        add_number(machine_register(machine, variable->name), variable->length, out);
        break;
    case VARIABLE_FLAG:
        buffer_printf(out, "%d", cpu_flag(machine, variable->name));
        break;
    case VARIABLE_MEMORY:
        add_memory(&debugger->playhead.map.blocks, variable, out);
        break;
    case VARIABLE_BASIC:
    case VARIABLE_BASIC_ARRAY:
        basic_variable_add_value(machine, variable, out);
        break;
    default:
        buffer_add_text(out, variable->text);
    }
}

bool variable_write_bytes(struct debugger *debugger, struct anchor anchor, const uint8_t *bytes,
                          size_t length, struct diagnostics *diagnostics)
{
    struct user_edit *edits = memory_alloc((length + 1) * sizeof *edits);
    bool is_ram = true;
    for (size_t i = 0; i < length && is_ram; i++) {
        struct anchor byte = anchor_plus(anchor, (int32_t)i);
        edits[i] = (struct user_edit){.edit.kind = EDIT_RAM, .byte = bytes[i]};
        if (!places_find(&debugger->playhead.map.blocks, byte, &edits[i].edit.at)) {
            is_ram = diag_error(diagnostics, NO_PLACE, "the label " PLACE_IS_NOWHERE);
        } else if (edits[i].edit.at < 0) {
            is_ram = diag_error(diagnostics, NO_PLACE, "&%04X is not RAM", anchor_address(byte));
        }
    }
    if (is_ram && length) {
        debugger_edit(debugger, edits, length);
    }
    free(edits);
    return is_ram;
}

static void set_register(struct debugger *debugger, const char *name, uint16_t value)
{
    struct user_edit edit = {.edit = {.kind = EDIT_REGISTER, .name = name, .at = value}};
    debugger_edit(debugger, &edit, 1);
}

static void set_flag(struct debugger *debugger, const char *name, bool is_set)
{
    const struct machine *machine = debugger->playhead.machine;
    const char *flags = cpu_flags_register(machine);
    int32_t mask = cpu_flag_mask(machine, name);
    set_register(debugger, flags, (machine_register(machine, flags) & ~mask) | (is_set ? mask : 0));
}

/* An editor offers the value as it was shown, so the decimal in `&0A (10)` is dropped. */
static bool read_new_value(struct debugger *debugger, const struct variable *variable,
                           const char *text, int32_t *value, struct diagnostics *diagnostics)
{
    int digits_end = 0;
    int end = 0;
    sscanf(text, "&%*[0-9A-Fa-f]%n (%*[0-9])%n", &digits_end, &end);
    struct buffer expression = {0};
    buffer_add(&expression, text, end && !text[end] ? (size_t)digits_end : strlen(text));
    int64_t limit = variable->kind == VARIABLE_FLAG ? 2 : 1 << 8 * variable->length;
    struct expression_result result;
    bool is_read = evaluate_in_range(debugger, buffer_text(&expression), -limit / 2, limit - 1,
                                     &result, diagnostics);
    *value = is_read ? (int32_t)result.number : 0;
    buffer_free(&expression);
    return is_read;
}

static bool set_in_basic(struct debugger *debugger, const struct variable *variable,
                         const char *text, struct diagnostics *diagnostics)
{
    struct expression_result result;
    uint8_t bytes[BASIC_NUMBER_SIZE];
    return debugger_evaluate(debugger, "expression", text, &result, diagnostics) &&
           basic_variable_encode(variable, result.number, bytes, diagnostics) &&
           variable_write_bytes(debugger, variable->anchor, bytes, variable->length, diagnostics);
}

bool variable_set(struct debugger *debugger, const struct variable *variable, const char *text,
                  struct diagnostics *diagnostics)
{
    if (variable->kind == VARIABLE_BASIC || variable->kind == VARIABLE_BASIC_ARRAY) {
        return set_in_basic(debugger, variable, text, diagnostics);
    }
    if (variable->kind == VARIABLE_TEXT || variable->length > 2) {
        return diag_error(diagnostics, NO_PLACE,
                          "only a register, a flag, a byte or a word can be set");
    }
    int32_t value;
    if (!read_new_value(debugger, variable, text, &value, diagnostics)) {
        return false;
    }
    if (variable->kind == VARIABLE_MEMORY) {
        uint8_t bytes[] = {value, (uint32_t)value >> 8};
        return variable_write_bytes(debugger, variable->anchor, bytes, variable->length,
                                    diagnostics);
    }
    if (variable->kind == VARIABLE_FLAG) {
        set_flag(debugger, variable->name, value != 0);
    } else {
        set_register(debugger, variable->name, value);
    }
    return true;
}
