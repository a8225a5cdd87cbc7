/* The gzip wrapper of a disk image. Every length must be under 4 GB, as zlib counts in 32 bits. */
#ifndef TWIN8_DISK_GZIP_H
#define TWIN8_DISK_GZIP_H

#include "base/buffer.h"

#include <stdbool.h>

bool gzip_is_packed(const uint8_t *bytes, size_t length);

/*
 * Appends the contents, stopping after `limit` bytes. False if the data is damaged. As gzip does,
 * it joins the members of a file that has several, and passes over anything else after the last.
 */
bool gzip_unpack(const uint8_t *bytes, size_t length, size_t limit, struct buffer *contents);

/* Appends a gzip file of the bytes. */
void gzip_pack(const uint8_t *bytes, size_t length, struct buffer *file);

/*
 * The same, but compressing only empty tracks, for zlib takes longer over a whole disk than the
 * assembler does in all. The bytes from `used` on must be zeros.
 */
void gzip_pack_sparse(const uint8_t *bytes, size_t length, size_t used, struct buffer *file);

#endif
