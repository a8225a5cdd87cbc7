/* The requests of the memory view and the disassembly view. */
#include "editor/dap/session.h"

#include "base/extremes.h"
#include "verify/source/argument.h"

#include <inttypes.h>
#include <stdlib.h>

static const char base64_digits[] =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

static void add_base64(const uint8_t *bytes, size_t length, struct buffer *out)
{
    for (size_t i = 0; i < length; i += 3) {
        size_t count = earlier(3, length - i);
        uint32_t bits = 0;
        for (size_t j = 0; j < count; j++) {
            bits |= bytes[i + j] << (16 - 8 * j);
        }
        for (size_t j = 0; j < 4; j++) {
            buffer_add_byte(out, j <= count ? base64_digits[bits >> (18 - 6 * j) & 63] : '=');
        }
    }
}

static bool read_base64(const char *text, struct buffer *out)
{
    size_t length = strspn(text, base64_digits);
    uint32_t bits = 0;
    for (size_t i = 0; i < length; i++) {
        bits = (bits & UINT8_MAX) << 6 | (uint32_t)(strchr(base64_digits, text[i]) - base64_digits);
        if (i % 4) {
            buffer_add_byte(out, bits >> (6 - 2 * (i % 4)));
        }
    }
    return length % 4 != 1 && strspn(text + length, "=") == strlen(text + length);
}

json_t *dap_reference_to(struct anchor anchor)
{
    if (anchor.section == NO_SECTION) {
        return json_sprintf("0x%04X", anchor_address(anchor));
    }
    return json_sprintf("0x%04X/%" PRIu32 "/%" PRIu32 "%+" PRId32, anchor.address, anchor.section,
                        anchor.offset, anchor.distance);
}

static bool read_label_reference(const struct program *program, const char *text,
                                 struct anchor *anchor)
{
    char *rest;
    anchor->address = strtoul(text, &rest, 16);
    if (strncmp(text, "0x", 2) != 0 || *rest != '/') {
        return false;
    }
    anchor->section = strtoul(rest + 1, &rest, 10);
    if (*rest != '/') {
        return false;
    }
    anchor->offset = strtoul(rest + 1, &rest, 10);
    long distance = strtol(rest, &rest, 10);
    anchor->distance = (int32_t)distance;
    return !*rest && anchor->section <= program->sections.count && distance > -ADDRESS_COUNT &&
           distance < ADDRESS_COUNT && anchor->offset < INT32_MAX / 2;
}

/* A user may also type one, as any address expression. */
bool dap_read_reference(const struct dap_session *session, const char *text, struct anchor *anchor,
                        struct diagnostics *errors)
{
    const struct program *program = session->target->debugger.playhead.map.program;
    if (!text) {
        return diag_error(errors, NO_PLACE, "the memory reference is missing");
    }
    return read_label_reference(program, text, anchor) ||
           argument_address(program, "memory reference", text, anchor, errors);
}

/* The address may lie outside the CPU's range. */
static bool read_start(const struct dap_session *session, struct dap_request *request,
                       struct anchor *anchor, int32_t *address)
{
    const char *reference = dap_text(request->arguments, "memoryReference");
    if (!dap_read_reference(session, reference, anchor, &request->errors)) {
        return false;
    }
    int32_t offset = dap_number(request->arguments, "offset");
    *address = anchor_address(*anchor) + offset;
    *anchor = anchor_plus(*anchor, offset);
    return true;
}

static json_t *address_text(int32_t address)
{
    return json_sprintf("%s0x%04X", address < 0 ? "-" : "", (unsigned)abs(address));
}

static bool is_address(int64_t address)
{
    return address >= 0 && address < ADDRESS_COUNT;
}

bool dap_read_memory(struct dap_session *session, struct dap_request *request)
{
    struct anchor anchor;
    int32_t address;
    if (!read_start(session, request, &anchor, &address)) {
        return false;
    }
    const struct block_tracker *blocks = &session->target->debugger.playhead.map.blocks;
    int32_t wanted = (int32_t)larger(0, dap_number(request->arguments, "count"));
    struct buffer bytes = {0};
    int32_t count = 0;
    uint8_t byte;
    while (count < wanted && is_address(address + count) &&
           places_read(blocks, anchor_plus(anchor, count), 1, &byte)) {
        buffer_add_byte(&bytes, byte);
        count++;
    }
    struct buffer text = {0};
    add_base64(bytes.bytes, bytes.length, &text);
    request->body = json_pack("{s:o, s:s, s:i}", "address", address_text(address), "data",
                              buffer_text(&text), "unreadableBytes", wanted - count);
    if (session->wants_memory_events) {
        json_object_set_new(session->viewed_memory, dap_text(request->arguments, "memoryReference"),
                            json_true());
    }
    buffer_free(&text);
    buffer_free(&bytes);
    return true;
}

void dap_refresh_memory_views(struct dap_session *session)
{
    const char *reference;
    json_t *unused;
    json_object_foreach (session->viewed_memory, reference, unused) {
        dap_add_event(session, "memory",
                      json_pack("{s:s, s:i, s:i}", "memoryReference", reference, "offset", 0,
                                "count", ADDRESS_COUNT));
    }
}

static bool write_bytes(struct dap_session *session, struct dap_request *request,
                        const struct buffer *bytes)
{
    struct anchor anchor;
    int32_t address;
    if (!read_start(session, request, &anchor, &address)) {
        return false;
    }
    if (address < 0 || address + bytes->length > ADDRESS_COUNT) {
        return dap_refuse(request, "those bytes do not all lie from &0000 to &FFFF");
    }
    return variable_write_bytes(&session->target->debugger, anchor, bytes->bytes, bytes->length,
                                &request->errors);
}

bool dap_write_memory(struct dap_session *session, struct dap_request *request)
{
    const char *data = json_string_value(json_object_get(request->arguments, "data"));
    struct buffer bytes = {0};
    bool is_written = data && read_base64(data, &bytes)
                          ? write_bytes(session, request, &bytes)
                          : dap_refuse(request, "'data' must be bytes in base64");
    if (is_written) {
        request->body = json_pack("{s:i}", "bytesWritten", (int)bytes.length);
        dap_add_event(session, "invalidated", json_pack("{s:[s]}", "areas", "variables"));
    }
    buffer_free(&bytes);
    return is_written;
}

/* Data is shown a byte at a time, so that the instruction after it is found. */
static bool is_data(struct location location)
{
    return location.line && !location.line->is_instruction;
}

static int length_at(struct source_map *map, int32_t address)
{
    if (!is_address(address) || is_data(location_now(map, address))) {
        return 1;
    }
    return code_decode(map->machine, address).length;
}

/* With no source to go by, it is the longest instruction that ends there. */
static int length_before(struct source_map *map, int32_t address)
{
    const struct program_line *line =
        is_address(address - 1) ? location_now(map, address - 1).line : NULL;
    if (line && !line->is_instruction) {
        return 1;
    }
    int length = line ? (int)line->length : LONGEST_INSTRUCTION;
    while (length > 1 && length_at(map, address - length) != length) {
        length--;
    }
    return length;
}

static json_t *describe_instruction(struct dap_session *session, uint16_t address, int length)
{
    struct source_map *map = &session->target->debugger.playhead.map;
    struct location location = location_now(map, address);
    struct instruction instruction = code_decode(map->machine, address);
    struct buffer bytes = {0};
    struct buffer text = {0};
    for (int i = 0; i < length; i++) {
        buffer_printf(&bytes, "%s%02X", i ? " " : "",
                      map->machine->ops->peek(map->machine, address + i));
    }
    if (instruction.length == length && !is_data(location)) {
        code_add_text(map, &instruction, &text);
    } else {
        buffer_printf(&text, "%s &%02X", map->program->has_pages ? "DB" : "EQUB", location.byte);
    }
    json_t *object =
        json_pack("{s:o, s:s, s:o}", "address", address_text(address), "instructionBytes",
                  buffer_text(&bytes), "instruction", json_from_text(buffer_text(&text)));
    uint32_t distance = 0;
    const struct program_symbol *label = source_map_label(map, location, &distance);
    if (label && distance == 0) {
        json_object_set_new(object, "symbol", json_from_text(label->name));
    }
    dap_set_place(session, object, "location", location.line ? location.line->place : NO_PLACE);
    buffer_free(&bytes);
    buffer_free(&text);
    return object;
}

static json_t *describe_row(struct dap_session *session, int32_t address, int length)
{
    if (is_address(address)) {
        return describe_instruction(session, address, length);
    }
    return json_pack("{s:o, s:s, s:s}", "address", address_text(address), "instruction", "",
                     "presentationHint", "invalid");
}

/* Rows before the reference are found backwards, so that one of them ends exactly at it. */
bool dap_disassemble(struct dap_session *session, struct dap_request *request)
{
    struct source_map *map = &session->target->debugger.playhead.map;
    int32_t first = dap_number(request->arguments, "instructionOffset");
    int32_t count = dap_number(request->arguments, "instructionCount");
    struct anchor anchor;
    int32_t start;
    if (!read_start(session, request, &anchor, &start)) {
        return false;
    }
    if (abs(first) > ADDRESS_COUNT || count < 0 || count > ADDRESS_COUNT) {
        return dap_refuse(request, "there are no more than %d instructions", ADDRESS_COUNT);
    }
    json_t *rows = json_array();
    for (int32_t row = -1, address = start; row >= first; row--) {
        int length = length_before(map, address);
        address -= length;
        if (row < first + count) {
            json_array_insert_new(rows, 0, describe_row(session, address, length));
        }
    }
    for (int32_t row = 0, address = start; row < first + count; row++) {
        int length = length_at(map, address);
        if (row >= first) {
            json_array_append_new(rows, describe_row(session, address, length));
        }
        address += length;
    }
    request->body = json_pack("{s:o}", "instructions", rows);
    return true;
}
