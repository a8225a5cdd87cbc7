#include "disk/uef.h"

#include "base/extremes.h"
#include "disk/bytes.h"
#include "disk/crc.h"

#include <ctype.h>

/* The name with its zero, then the format's version, minor first. */
static const uint8_t uef_header[] = {'U', 'E', 'F', ' ', 'F', 'i', 'l', 'e', '!', 0, 10, 0};
enum { UEF_NAME_SIZE = 10 };

enum uef_chunk {
    CHUNK_ORIGIN = 0x000,
    CHUNK_DATA = 0x100,
    CHUNK_FRAMED_DATA = 0x104,
    CHUNK_CARRIER = 0x110,
    CHUNK_CARRIER_WITH_BYTE = 0x111,
    CHUNK_GAP = 0x112,
    CHUNK_FLOAT_GAP = 0x116,
};
enum { CHUNK_LENGTH = 2, CHUNK_HEADER_SIZE = 6, FRAMING_SIZE = 3 };

/* A block is the sync byte, the name and a zero, these fields, and then the data and its CRC. */
enum {
    FIELD_LOAD = 0,
    FIELD_EXEC = 4,
    FIELD_NUMBER = 8,
    FIELD_LENGTH = 10,
    FIELD_FLAGS = 12,
    FIELD_CRC = 17,
    FIELDS_SIZE = 19,
};
enum { SYNC_BYTE = '*', CRC_SIZE = 2, BLOCK_SIZE = 256 };
enum { BLOCK_IS_LOCKED = 0x01, BLOCK_IS_EMPTY = 0x40, BLOCK_IS_LAST = 0x80 };

/* In cycles of the 2400 Hz tone. The OS itself leaves 0.6 s between blocks. */
enum { LEADER_CYCLES = 4800, BETWEEN_BLOCKS_CYCLES = 1440, TRAILER_CYCLES = 2400 };

/* Bytes that follow their own CRC, high byte first, give 0. */
static uint16_t crc_of(const uint8_t *bytes, size_t length)
{
    return crc_ccitt(0, bytes, length);
}

static uint32_t long_at(const uint8_t *bytes)
{
    return word_at(bytes) | word_at(bytes + 2) << 16;
}

struct uef_reader {
    struct buffer run; /* the bytes since the last carrier tone or gap */
    struct buffer contents;
    bool is_in_file;
    struct tape_file file;
    struct buffer data;
    uint32_t next_block;
};

static void note_fault(struct uef_reader *reader, enum tape_fault fault)
{
    if (reader->file.fault == TAPE_SOUND) {
        reader->file.fault = fault;
        reader->file.bad_block = reader->next_block;
    }
}

static void end_file(struct uef_reader *reader)
{
    reader->file.bytes = reader->data.bytes;
    reader->file.length = reader->data.length;
    tape_add_file(&reader->contents, &reader->file);
    reader->is_in_file = false;
}

static void abandon_file(struct uef_reader *reader)
{
    if (reader->is_in_file) {
        note_fault(reader, TAPE_MISSING_BLOCK);
        end_file(reader);
    }
}

static void begin_file(struct uef_reader *reader, const char *name)
{
    abandon_file(reader);
    reader->file = (struct tape_file){0};
    memcpy(reader->file.name, name, strlen(name));
    reader->is_in_file = true;
    reader->data.length = 0;
    reader->next_block = 0;
}

static bool is_reading(const struct uef_reader *reader, const char *name)
{
    return reader->is_in_file && strcmp(reader->file.name, name) == 0;
}

/* `left` counts from the fields. Returns how many bytes the block has after them. */
static size_t read_block(struct uef_reader *reader, const char *name, const uint8_t *fields,
                         size_t left)
{
    uint32_t number = word_at(fields + FIELD_NUMBER);
    if (number == 0 || !is_reading(reader, name)) {
        begin_file(reader, name);
        reader->file.load = long_at(fields + FIELD_LOAD);
        reader->file.exec = long_at(fields + FIELD_EXEC);
    }
    if (number != reader->next_block) {
        note_fault(reader, TAPE_MISSING_BLOCK);
    }
    size_t length = fields[FIELD_FLAGS] & BLOCK_IS_EMPTY ? 0 : word_at(fields + FIELD_LENGTH);
    size_t stored = length ? length + CRC_SIZE : 0;
    size_t room = left - FIELDS_SIZE;
    if (stored > room) {
        note_fault(reader, TAPE_CUT_SHORT);
    } else if (crc_of(fields + FIELDS_SIZE, stored) != 0) {
        note_fault(reader, TAPE_BAD_DATA);
    }
    buffer_add(&reader->data, fields + FIELDS_SIZE, smaller(length, room));
    reader->next_block = number + 1;
    reader->file.is_locked |= fields[FIELD_FLAGS] & BLOCK_IS_LOCKED;
    if (fields[FIELD_FLAGS] & BLOCK_IS_LAST) {
        end_file(reader);
    }
    return smaller(stored, room);
}

static bool is_printable_name(const char *name)
{
    size_t length = 0;
    while (isprint((uint8_t)name[length])) {
        length++;
    }
    return length > 0 && !name[length];
}

/* The name may be what is damaged, so the block goes to any file that is waiting for one. */
static void note_bad_header(struct uef_reader *reader, const char *name, enum tape_fault fault)
{
    if (!reader->is_in_file) {
        begin_file(reader, name);
    }
    note_fault(reader, fault);
}

/* Returns how many bytes to move on. Only straight after a tone is a bad header taken for one. */
static size_t try_block(struct uef_reader *reader, const uint8_t *bytes, size_t left, bool is_first)
{
    const char *name = (const char *)bytes + 1;
    if (bytes[0] != SYNC_BYTE || !memchr(name, 0, smaller(left - 1, TAPE_NAME_LENGTH + 1))) {
        return 1;
    }
    size_t fields = 1 + strlen(name) + 1;
    bool is_whole = fields + FIELDS_SIZE <= left;
    /* Zeros have a good CRC, and are no header. */
    bool is_blank = is_whole && !*name && word_at(bytes + fields + FIELD_CRC) == 0;
    if (is_whole && !is_blank && crc_of(bytes + 1, fields - 1 + FIELDS_SIZE) == 0) {
        return fields + FIELDS_SIZE + read_block(reader, name, bytes + fields, left - fields);
    }
    if (is_first && is_printable_name(name)) {
        note_bad_header(reader, name, is_whole ? TAPE_BAD_HEADER : TAPE_CUT_SHORT);
    }
    return 1;
}

static void end_run(struct uef_reader *reader)
{
    for (size_t at = 0; at < reader->run.length;) {
        at += try_block(reader, reader->run.bytes + at, reader->run.length - at, at == 0);
    }
    reader->run.length = 0;
}

static void read_chunk(struct uef_reader *reader, uint32_t kind, const uint8_t *bytes,
                       size_t length)
{
    if (kind == CHUNK_DATA) {
        buffer_add(&reader->run, bytes, length);
    } else if (kind == CHUNK_FRAMED_DATA && length > FRAMING_SIZE) {
        buffer_add(&reader->run, bytes + FRAMING_SIZE, length - FRAMING_SIZE);
    } else if (kind == CHUNK_CARRIER || kind == CHUNK_CARRIER_WITH_BYTE || kind == CHUNK_GAP ||
               kind == CHUNK_FLOAT_GAP) {
        end_run(reader);
    }
}

/* Returns NULL, or why the file is no tape. */
static const char *read_chunks(struct uef_reader *reader, const uint8_t *bytes, size_t length)
{
    if (length < sizeof uef_header || memcmp(bytes, uef_header, UEF_NAME_SIZE) != 0) {
        return "it does not start with \"UEF File!\"";
    }
    for (size_t at = sizeof uef_header; at < length;) {
        size_t left = length - at;
        if (left < CHUNK_HEADER_SIZE ||
            long_at(bytes + at + CHUNK_LENGTH) > left - CHUNK_HEADER_SIZE) {
            return "it is cut short in the middle of a chunk";
        }
        size_t size = long_at(bytes + at + CHUNK_LENGTH);
        read_chunk(reader, word_at(bytes + at), bytes + at + CHUNK_HEADER_SIZE, size);
        at += CHUNK_HEADER_SIZE + size;
    }
    end_run(reader);
    abandon_file(reader);
    return reader->contents.length ? NULL : "it holds no file in the OS's format";
}

bool uef_decode(struct disk_image *tape, const char *name, const uint8_t *bytes, size_t length,
                struct diagnostics *diagnostics)
{
    struct uef_reader reader = {0};
    const char *fault = read_chunks(&reader, bytes, length);
    if (!fault) {
        tape_create(tape, &reader.contents);
    }
    buffer_free(&reader.run);
    buffer_free(&reader.contents);
    buffer_free(&reader.data);
    return !fault ||
           diag_error(diagnostics, NO_PLACE, "cannot use '%s' as a tape: %s", name, fault);
}

static void add_chunk(struct buffer *out, enum uef_chunk kind, const uint8_t *bytes, size_t length)
{
    uint8_t header[CHUNK_HEADER_SIZE];
    set_word_at(header, kind);
    set_long_at(header + CHUNK_LENGTH, length);
    buffer_add(out, header, sizeof header);
    buffer_add(out, bytes, length);
}

static void add_carrier(struct buffer *out, uint16_t cycles)
{
    uint8_t word[2];
    set_word_at(word, cycles);
    add_chunk(out, CHUNK_CARRIER, word, sizeof word);
}

static void add_crc(struct buffer *block, size_t start)
{
    uint16_t crc = crc_of(block->bytes + start, block->length - start);
    buffer_add_byte(block, crc >> 8);
    buffer_add_byte(block, crc & 0xFF);
}

static void add_block(struct buffer *out, const struct tape_file *file, uint32_t offset)
{
    uint32_t length = smaller(file->length - offset, BLOCK_SIZE);
    uint8_t fields[FIELD_CRC] = {0};
    set_long_at(fields + FIELD_LOAD, file->load);
    set_long_at(fields + FIELD_EXEC, file->exec);
    set_word_at(fields + FIELD_NUMBER, offset / BLOCK_SIZE);
    set_word_at(fields + FIELD_LENGTH, length);
    fields[FIELD_FLAGS] = (offset + length == file->length ? BLOCK_IS_LAST : 0) |
                          (length == 0 ? BLOCK_IS_EMPTY : 0) |
                          (file->is_locked ? BLOCK_IS_LOCKED : 0);
    struct buffer block = {0};
    buffer_add_byte(&block, SYNC_BYTE);
    buffer_add(&block, file->name, strlen(file->name) + 1);
    buffer_add(&block, fields, sizeof fields);
    add_crc(&block, 1);
    if (length > 0) {
        buffer_add(&block, file->bytes + offset, length);
        add_crc(&block, block.length - length);
    }
    add_chunk(out, CHUNK_DATA, block.bytes, block.length);
    buffer_free(&block);
}

void uef_encode(const struct disk_image *tape, struct buffer *file)
{
    static const uint8_t origin[] = "twin8";
    buffer_add(file, uef_header, sizeof uef_header);
    /* jsbeeb passes over the first chunk, whatever it is. */
    add_chunk(file, CHUNK_ORIGIN, origin, sizeof origin);
    struct tape_file each;
    for (size_t position = 0; tape_next_file(tape, &position, &each);) {
        for (uint32_t offset = 0; offset == 0 || offset < each.length; offset += BLOCK_SIZE) {
            add_carrier(file, offset ? BETWEEN_BLOCKS_CYCLES : LEADER_CYCLES);
            add_block(file, &each, offset);
        }
        add_carrier(file, TRAILER_CYCLES);
    }
}
