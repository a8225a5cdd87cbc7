#include "verify/media/wav.h"

#include "disk/bytes.h"

#include <string.h>

enum { SAMPLE_SIZE = 2, FORMAT_PCM = 1, FORMAT_SIZE = 16, CHUNK_HEADER_SIZE = 8 };

void wav_make_header(uint8_t header[WAV_HEADER_SIZE], int side_count, uint32_t length)
{
    static const uint8_t names[WAV_HEADER_SIZE] = "RIFF....WAVEfmt ....................data";
    memcpy(header, names, sizeof names);
    set_long_at(header + 4, length + WAV_HEADER_SIZE - CHUNK_HEADER_SIZE);
    set_long_at(header + 16, FORMAT_SIZE);
    set_word_at(header + 20, FORMAT_PCM);
    set_word_at(header + 22, side_count);
    set_long_at(header + 24, SAMPLES_PER_SECOND);
    set_long_at(header + 28, SAMPLES_PER_SECOND * side_count * SAMPLE_SIZE);
    set_word_at(header + 32, side_count * SAMPLE_SIZE);
    set_word_at(header + 34, SAMPLE_SIZE * 8);
    set_long_at(header + 40, length);
}

void wav_add_samples(struct buffer *out, struct samples samples)
{
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__) {
        buffer_add(out, samples.values, samples.count * SAMPLE_SIZE);
        return;
    }
    for (size_t i = 0; i < samples.count; i++) {
        set_word_at(buffer_reserve(out, SAMPLE_SIZE), samples.values[i]);
        out->length += SAMPLE_SIZE;
    }
}
