#include "disk/gzip.h"

#include "base/extremes.h"
#include "base/memory.h"
#include "disk/bytes.h"

#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

/* The signature, deflate, no flags, no time, no hint, an unknown system (RFC 1952). */
static const uint8_t header[] = {0x1F, 0x8B, 8, 0, 0, 0, 0, 0, 0, 0xFF};

enum { SIGNATURE_SIZE = 3, TRAILER_SIZE = 8, TRACK_SIZE = 5120 };

/* The empty block with which Z_SYNC_FLUSH ends, and which deflateBound() leaves out. */
enum { FLUSH_SIZE = 6 };

/* zlib takes the kind of wrapper as part of the window's size. */
enum { GZIP_WINDOW = 16 + MAX_WBITS, SMALLEST_BARE_WINDOW = -9 };

struct method {
    int level;
    int window;
    int memory_level;
};

/* For a track, zlib's usual tables would take longer to set up than to use. */
static const struct method whole_file = {Z_BEST_COMPRESSION, GZIP_WINDOW, 8};
static const struct method empty_track = {Z_BEST_SPEED, SMALLEST_BARE_WINDOW, 1};
static const struct method stored_track = {Z_NO_COMPRESSION, SMALLEST_BARE_WINDOW, 1};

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
    if (inflateInit2(&stream, GZIP_WINDOW) != Z_OK) {
        memory_exhausted();
    }
    int status = inflate(&stream, Z_FINISH);
    while (status == Z_STREAM_END && gzip_is_packed(stream.next_in, stream.avail_in)) {
        inflateReset(&stream);
        status = inflate(&stream, Z_FINISH);
    }
    if (status == Z_MEM_ERROR) {
        memory_exhausted();
    }
    contents->length += limit - stream.avail_out;
    inflateEnd(&stream);
    return status == Z_STREAM_END || (status == Z_BUF_ERROR && stream.avail_out == 0);
}

static void add_deflated(struct buffer *file, const uint8_t *bytes, size_t length,
                         struct method method, int flush)
{
    z_stream stream = {.next_in = bytes, .avail_in = length};
    if (deflateInit2(&stream, method.level, Z_DEFLATED, method.window, method.memory_level,
                     Z_DEFAULT_STRATEGY) != Z_OK) {
        memory_exhausted();
    }
    /* The bound is promised only for Z_FINISH. zlib has done when it leaves some room. */
    do {
        size_t room = deflateBound(&stream, length) + FLUSH_SIZE;
        stream.next_out = buffer_reserve(file, room);
        stream.avail_out = room;
        deflate(&stream, flush);
        file->length += room - stream.avail_out;
    } while (stream.avail_out == 0);
    deflateEnd(&stream);
}

void gzip_pack(const uint8_t *bytes, size_t length, struct buffer *file)
{
    add_deflated(file, bytes, length, whole_file, Z_FINISH);
}

static void add_trailer(struct buffer *file, uint32_t crc, uint32_t length)
{
    uint8_t trailer[TRAILER_SIZE];
    set_long_at(trailer, crc);
    set_long_at(trailer + sizeof crc, length);
    buffer_add(file, trailer, sizeof trailer);
}

/* Zeros only shift the sum's register, which holds its inverse; crc32_combine() does the shift. */
static uint32_t crc_after_zeros(uint32_t crc, size_t count)
{
    return ~crc32_combine((uint32_t)~crc, 0, (z_off_t)count);
}

/* Flushed pieces of deflate can be joined, so an empty track is compressed only once. */
void gzip_pack_sparse(const uint8_t *bytes, size_t length, size_t used, struct buffer *file)
{
    static const uint8_t zeros[TRACK_SIZE];
    struct buffer empty = {0};
    add_deflated(&empty, zeros, TRACK_SIZE, empty_track, Z_SYNC_FLUSH);

    uint32_t crc = 0;
    size_t summed = 0; /* the CRC covers this much; only empty tracks lie between there and `at` */
    buffer_reserve(file, used + length / TRACK_SIZE * empty.length + TRACK_SIZE);
    buffer_add(file, header, sizeof header);
    for (size_t at = 0; at < length; at += TRACK_SIZE) {
        size_t size = smaller(length - at, TRACK_SIZE);
        if (size == TRACK_SIZE && (at >= used || memcmp(bytes + at, zeros, size) == 0)) {
            buffer_add(file, empty.bytes, empty.length);
        } else {
            add_deflated(file, bytes + at, size, stored_track, Z_SYNC_FLUSH);
            crc = crc32(crc_after_zeros(crc, at - summed), bytes + at, size);
            summed = at + size;
        }
    }
    add_deflated(file, zeros, 0, stored_track, Z_FINISH);
    add_trailer(file, crc_after_zeros(crc, length - summed), length);
    buffer_free(&empty);
}
