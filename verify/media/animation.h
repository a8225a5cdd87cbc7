/*
 * Frames as a looping GIF. Each image holds only what changed, and a frame that changes nothing
 * only lengthens the image before it. The picture is the box round all that was ever displayed.
 * Images are compressed on the host's other cores.
 */
#ifndef TWIN8_VERIFY_MEDIA_ANIMATION_H
#define TWIN8_VERIFY_MEDIA_ANIMATION_H

#include "base/buffer.h"
#include "sim/machine.h"

struct animation *animation_create(uint32_t cycles_per_second, bool has_border);

/* Every frame must be of the same size. */
void animation_add_frame(struct animation *animation, const struct machine_frame *frame);

/* The latest frame stays for so much longer. */
void animation_wait(struct animation *animation, uint64_t cycles);

bool animation_is_empty(const struct animation *animation);

/* It is all held in memory, so the caller gives up once this is true. */
enum { ANIMATION_SIZE_LIMIT = 200 * 1024 * 1024 };
bool animation_is_too_large(const struct animation *animation);

/* Once only, and not if it is empty. */
void animation_write(struct animation *animation, struct buffer *out);

void animation_free(struct animation *animation);

#endif
