#include "disk/gzip.h"

#include "base/memory.h"
#include "disk/bytes.h"

#include <stdlib.h>
#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

/* The signature, deflate, no flags, no time, no hint, an unknown system (RFC 1952). */
static const uint8_t header[] = {0x1F, 0x8B, 8, 0, 0, 0, 0, 0, 0, 0xFF};

enum { SIGNATURE_SIZE = 3, TRAILER_SIZE = 8, FLUSH_SIZE = 6, TRACK_SIZE = 5120 };
enum { GZIP_WINDOW_BITS = 16 + MAX_WBITS, RAW_WINDOW_BITS = -MAX_WBITS, MEMORY_LEVEL = 8 };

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
    int status = inflate(&stream, Z_FINISH);
    /* A gzip file may be several, joined end to end. */
    while (status == Z_STREAM_END && gzip_is_packed(stream.next_in, stream.avail_in)) {
        inflateReset(&stream);
        status = inflate(&stream, Z_FINISH);
    }
    contents->length += limit - stream.avail_out;
    inflateEnd(&stream);
    return status == Z_STREAM_END || stream.avail_out == 0;
}

static void add_deflated(struct buffer *file, const uint8_t *bytes, size_t length, int level,
                         int window_bits, int flush)
{
    z_stream stream = {.next_in = bytes, .avail_in = length};
    if (deflateInit2(&stream, level, Z_DEFLATED, window_bits, MEMORY_LEVEL, Z_DEFAULT_STRATEGY)) {
        memory_exhausted();
    }
    stream.avail_out = deflateBound(&stream, length) + FLUSH_SIZE;
    stream.next_out = buffer_reserve(file, stream.avail_out);
    deflate(&stream, flush);
    file->length += stream.total_out;
    deflateEnd(&stream);
}

void gzip_pack(const uint8_t *bytes, size_t length, struct buffer *file)
{
    add_deflated(file, bytes, length, Z_BEST_COMPRESSION, GZIP_WINDOW_BITS, Z_FINISH);
}

/* Flushed pieces of deflate can be joined, so an empty track is compressed only once. */
void gzip_pack_sparse(const uint8_t *bytes, size_t length, size_t used, struct buffer *file)
{
    static const uint8_t zeros[TRACK_SIZE];
    struct buffer empty = {0};
    add_deflated(&empty, zeros, TRACK_SIZE, Z_BEST_SPEED, RAW_WINDOW_BITS, Z_SYNC_FLUSH);
    uint32_t empty_crc = crc32(0, zeros, TRACK_SIZE);

    uint32_t crc = 0;
    buffer_add(file, header, sizeof header);
    for (size_t at = 0; at < length; at += TRACK_SIZE) {
        size_t size = length - at < TRACK_SIZE ? length - at : TRACK_SIZE;
        if (size == TRACK_SIZE && (at >= used || memcmp(bytes + at, zeros, size) == 0)) {
            buffer_add(file, empty.bytes, empty.length);
            crc = crc32_combine(crc, empty_crc, TRACK_SIZE);
        } else {
            add_deflated(file, bytes + at, size, Z_NO_COMPRESSION, RAW_WINDOW_BITS, Z_SYNC_FLUSH);
            crc = crc32(crc, bytes + at, size);
        }
    }
    add_deflated(file, zeros, 0, Z_NO_COMPRESSION, RAW_WINDOW_BITS, Z_FINISH);

    uint8_t trailer[TRAILER_SIZE];
    set_long_at(trailer, crc);
    set_long_at(trailer + sizeof crc, length);
    buffer_add(file, trailer, sizeof trailer);
    buffer_free(&empty);
}
