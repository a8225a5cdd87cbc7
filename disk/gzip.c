/* The formats are those of RFC 1952 (gzip) and RFC 1951 (deflate). */
#include "disk/gzip.h"

#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

/* The signature, deflate, no flags, no time, no hint, an unknown system. */
static const uint8_t header[] = {0x1F, 0x8B, 8, 0, 0, 0, 0, 0, 0, 0xFF};
enum { SIGNATURE_SIZE = 3, GZIP_WINDOW_BITS = 16 + MAX_WBITS };

enum { CHUNK_SIZE = 256, STORED_LIMIT = 0xFF00, LONGEST_MATCH = 258 };

/* Block headers and fixed Huffman codes, with their bits in the order of writing. */
struct code {
    uint32_t bits;
    int width;
};

static const struct code stored_block = {0, 3};
static const struct code fixed_block = {2, 3};
static const struct code last_fixed_block = {3, 3};
static const struct code literal_zero = {0x0C, 8};
static const struct code longest_repeat = {0xA3, 13}; /* length 258, distance 1 */
static const struct code end_of_block = {0, 7};

struct packer {
    struct buffer *file;
    uint64_t pending_bits;
    int pending_count;
    uint32_t crc;
};

bool gzip_is_packed(const uint8_t *bytes, size_t length)
{
    return length >= SIGNATURE_SIZE && memcmp(bytes, header, SIGNATURE_SIZE) == 0;
}

bool gzip_unpack(const uint8_t *bytes, size_t length, size_t limit, struct buffer *contents)
{
    z_stream stream = {
        .next_in = bytes,
        .avail_in = length,
        .next_out = buffer_reserve(contents, limit),
        .avail_out = limit,
    };
    if (inflateInit2(&stream, GZIP_WINDOW_BITS) != Z_OK) {
        return false;
    }
    bool ok = inflate(&stream, Z_FINISH) == Z_STREAM_END || stream.avail_out == 0;
    contents->length += stream.total_out;
    inflateEnd(&stream);
    return ok;
}

static void put(struct packer *packer, struct code code)
{
    packer->pending_bits |= (uint64_t)code.bits << packer->pending_count;
    packer->pending_count += code.width;
    for (; packer->pending_count >= 8; packer->pending_count -= 8) {
        buffer_add_byte(packer->file, packer->pending_bits & 0xFF);
        packer->pending_bits >>= 8;
    }
}

static void align_to_byte(struct packer *packer)
{
    put(packer, (struct code){0, -packer->pending_count & 7});
}

static void pack_stored(struct packer *packer, const uint8_t *bytes, size_t length)
{
    put(packer, stored_block);
    align_to_byte(packer);
    put(packer, (struct code){length, 16});
    put(packer, (struct code){length ^ 0xFFFF, 16});
    buffer_add(packer->file, bytes, length);
    packer->crc = crc32(packer->crc, bytes, length);
}

static void pack_zeros(struct packer *packer, size_t count, struct code block)
{
    put(packer, block);
    for (size_t done = 0; done < count;) {
        bool can_repeat = done > 0 && count - done >= LONGEST_MATCH;
        put(packer, can_repeat ? longest_repeat : literal_zero);
        done += can_repeat ? LONGEST_MATCH : 1;
    }
    put(packer, end_of_block);
    /* Zeros only shift the CRC's register, which is the complement of its value. */
    packer->crc = ~crc32_combine(~packer->crc, 0, (z_off_t)count);
}

static bool chunk_is_empty(const uint8_t *bytes, size_t length)
{
    static const uint8_t zeros[CHUNK_SIZE];
    return length >= CHUNK_SIZE && memcmp(bytes, zeros, CHUNK_SIZE) == 0;
}

/* How far the chunks go on being empty, or not empty. */
static size_t run_length(const uint8_t *bytes, size_t length, bool is_empty)
{
    size_t run = CHUNK_SIZE;
    while (run < length && chunk_is_empty(bytes + run, length - run) == is_empty &&
           (is_empty || run < STORED_LIMIT)) {
        run += CHUNK_SIZE;
    }
    return run < length ? run : length;
}

void gzip_pack_sparse(const uint8_t *bytes, size_t length, size_t padding, struct buffer *file)
{
    struct packer packer = {.file = file};
    buffer_add(file, header, sizeof header);
    for (size_t done = 0; done < length;) {
        bool is_empty = chunk_is_empty(bytes + done, length - done);
        size_t run = run_length(bytes + done, length - done, is_empty);
        if (is_empty) {
            pack_zeros(&packer, run, fixed_block);
        } else {
            pack_stored(&packer, bytes + done, run);
        }
        done += run;
    }
    pack_zeros(&packer, padding, last_fixed_block);
    align_to_byte(&packer);
    put(&packer, (struct code){packer.crc, 32});
    put(&packer, (struct code){length + padding, 32});
}
