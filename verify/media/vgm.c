#include "verify/media/vgm.h"

#include "base/extremes.h"
#include "disk/bytes.h"

#include <string.h>

enum {
    FIELD_END = 0x04, /* this and FIELD_DATA count from themselves */
    FIELD_VERSION = 0x08,
    FIELD_SN76489_CLOCK = 0x0C,
    FIELD_SAMPLE_COUNT = 0x18,
    FIELD_SN76489_TAPS = 0x28,
    FIELD_SN76489_BITS = 0x2A,
    FIELD_SN76489_FLAGS = 0x2B,
    FIELD_DATA = 0x34,
    FIELD_SAA1099_CLOCK = 0xC8,

    FORMAT_VERSION = 0x171,
    PERIOD_0_IS_1024 = 0x01,
    HAS_NO_STEREO = 0x04,
};

enum {
    COMMAND_SN76489 = 0x50,
    COMMAND_WAIT = 0x61,
    COMMAND_END = 0x66,
    COMMAND_SHORT_WAIT = 0x70,
    COMMAND_SAA1099 = 0xBD,
    LONGEST_SHORT_WAIT = 16,
};

void vgm_make_header(uint8_t header[VGM_HEADER_SIZE], enum sound_chip chip, uint32_t length,
                     uint32_t sample_count)
{
    static const uint8_t blank[VGM_HEADER_SIZE] = "Vgm ";
    memcpy(header, blank, sizeof blank);
    set_long_at(header + FIELD_END, length - FIELD_END);
    set_long_at(header + FIELD_VERSION, FORMAT_VERSION);
    set_long_at(header + FIELD_SAMPLE_COUNT, sample_count);
    set_long_at(header + FIELD_DATA, VGM_HEADER_SIZE - FIELD_DATA);
    if (chip == SOUND_SAA1099) {
        set_long_at(header + FIELD_SAA1099_CLOCK, SAA1099_CLOCK_HZ);
        return;
    }
    set_long_at(header + FIELD_SN76489_CLOCK, SN76489_CLOCK_HZ);
    set_word_at(header + FIELD_SN76489_TAPS, SN76489_NOISE_TAPS);
    header[FIELD_SN76489_BITS] = SN76489_NOISE_BITS;
    header[FIELD_SN76489_FLAGS] = PERIOD_0_IS_1024 | HAS_NO_STEREO;
}

static void add_sn76489(struct buffer *out, uint8_t byte)
{
    buffer_add(out, (uint8_t[]){COMMAND_SN76489, byte}, 2);
}

static void add_saa1099(struct buffer *out, const struct saa1099 *chip, uint8_t reg)
{
    buffer_add(out, (uint8_t[]){COMMAND_SAA1099, reg, chip->registers[reg]}, 3);
}

static void add_period(struct buffer *out, int channel, unsigned period)
{
    add_sn76489(out, sn76489_period_low_byte(channel, period));
    add_sn76489(out, sn76489_period_high_byte(period));
}

static void add_sn76489_register(struct buffer *out, const struct sn76489 *chip, int channel,
                                 bool is_attenuation)
{
    if (is_attenuation) {
        add_sn76489(out, sn76489_attenuation_byte(channel, chip->attenuations[channel]));
    } else if (channel == SN76489_NOISE) {
        add_sn76489(out, sn76489_period_low_byte(channel, chip->noise_control));
    } else {
        add_period(out, channel, chip->periods[channel]);
    }
}

/* The register that was named last comes last again, since the next byte may be for it. */
static void add_sn76489_state(struct buffer *out, const struct sn76489 *chip)
{
    for (int channel = 0; channel < SN76489_CHANNELS; channel++) {
        add_sn76489_register(out, chip, channel, false);
        add_sn76489_register(out, chip, channel, true);
    }
    add_sn76489_register(out, chip, chip->channel, chip->is_attenuation);
}

static void add_electron_pitch(struct buffer *out, const struct electron_tone *chip)
{
    enum { PERIOD_PER_COUNT = 4 };
    add_period(out, 0, (chip->counter + 1) * PERIOD_PER_COUNT);
}

static void add_electron_level(struct buffer *out, const struct electron_tone *chip)
{
    add_sn76489(out, sn76489_attenuation_byte(0, chip->is_on ? 0 : SN76489_SILENT));
}

void vgm_add_state(struct buffer *out, const struct sound *sound)
{
    switch (sound->chip) {
    case SOUND_SN76489:
        add_sn76489_state(out, &sound->sn76489);
        break;
    case SOUND_ELECTRON_TONE:
        for (int channel = 1; channel < SN76489_CHANNELS; channel++) {
            add_sn76489(out, sn76489_attenuation_byte(channel, SN76489_SILENT));
        }
        add_electron_pitch(out, &sound->electron);
        add_electron_level(out, &sound->electron);
        break;
    case SOUND_SAA1099:
        for (int reg = 0; reg <= SAA1099_CONTROL; reg++) {
            add_saa1099(out, &sound->saa1099, reg);
        }
        break;
    }
}

void vgm_add_write(struct buffer *out, const struct sound *sound, const struct sound_write *write)
{
    switch (write->port) {
    case SOUND_SN76489_BYTE:
        add_sn76489(out, write->value);
        break;
    case SOUND_ELECTRON_COUNTER:
        add_electron_pitch(out, &sound->electron);
        break;
    case SOUND_ELECTRON_SWITCH:
        add_electron_level(out, &sound->electron);
        break;
    case SOUND_SAA1099_DATA:
        add_saa1099(out, &sound->saa1099, sound->saa1099.address);
        break;
    case SOUND_SAA1099_ADDRESS:
    case SOUND_BEEPER:
        break;
    }
}

void vgm_add_wait(struct buffer *out, uint64_t sample_count)
{
    while (sample_count > LONGEST_SHORT_WAIT) {
        uint16_t part = earlier(sample_count, UINT16_MAX);
        buffer_add(out, (uint8_t[]){COMMAND_WAIT, part & 0xFF, part >> 8}, 3);
        sample_count -= part;
    }
    if (sample_count > 0) {
        buffer_add_byte(out, COMMAND_SHORT_WAIT + sample_count - 1);
    }
}

void vgm_add_end(struct buffer *out)
{
    buffer_add_byte(out, COMMAND_END);
}
