/* The analogue converter of the Model B and the Master, and the joystick that it reads. */
#include "sim/acorn/board.h"

enum adc_register { ADC_CONTROL, ADC_HIGH_BYTE, ADC_LOW_BYTE };

enum {
    ADC_REGISTER_COUNT = 4,
    ADC_SETTINGS = 0x0F,
    ADC_IS_PRECISE = 0x08,
    ADC_TOP_BITS = 0x30, /* of the result, as the Advanced User Guide and beebjit have it */
    ADC_TOP_BITS_SHIFT = 2,
    ADC_IDLE = 0x40,
    ADC_CONVERTING = 0x80,
    ADC_CHANNEL = 0x03,
    ADC_CENTRE = 0x8000,
    ADC_QUICK_CYCLES = 8000,
    ADC_PRECISE_CYCLES = 20000,
};

enum { PORT_B_FIRE_1 = 0x10 };

void bbc_reset_adc(struct bbc_adc *adc)
{
    *adc = (struct bbc_adc){.finish_cycle = UINT64_MAX, .status = ADC_IDLE};
}

void bbc_write_adc(struct acorn *acorn, uint16_t address, uint8_t value)
{
    struct bbc_adc *adc = &acorn->bbc.adc;
    if (address % ADC_REGISTER_COUNT != ADC_CONTROL) {
        return;
    }
    adc->status = ADC_CONVERTING | (value & ADC_SETTINGS);
    adc->finish_cycle =
        acorn->cpu.cycle + (value & ADC_IS_PRECISE ? ADC_PRECISE_CYCLES : ADC_QUICK_CYCLES);
    via_set_control1(&acorn->bbc.system_via, VIA_B, true);
    bbc_settle(acorn);
}

static bool is_pushed(const struct bbc_adc *adc, int key)
{
    return adc->joystick >> (key - ACORN_JOY_UP) & 1;
}

/* Channels 0 and 1 are the first stick, which reads highest at the left and at the top. */
static uint16_t read_channel(const struct bbc_adc *adc, unsigned channel)
{
    bool is_high = is_pushed(adc, channel == 0 ? ACORN_JOY_LEFT : ACORN_JOY_UP);
    bool is_low = is_pushed(adc, channel == 0 ? ACORN_JOY_RIGHT : ACORN_JOY_DOWN);
    if (channel > 1 || is_high == is_low) {
        return ADC_CENTRE;
    }
    return is_high ? UINT16_MAX : 0;
}

void bbc_set_joystick(struct acorn *acorn, int key, bool is_down)
{
    struct bbc *bbc = &acorn->bbc;
    uint8_t bit = 1 << (key - ACORN_JOY_UP);
    bbc->adc.joystick = is_down ? bbc->adc.joystick | bit : bbc->adc.joystick & ~bit;
    bbc->system_via.ports[VIA_B].pulled_low =
        is_pushed(&bbc->adc, ACORN_JOY_FIRE) ? PORT_B_FIRE_1 : 0;
}

void bbc_finish_conversion(struct bbc *bbc)
{
    bbc->adc.status = ADC_IDLE | (bbc->adc.status & ADC_SETTINGS);
    bbc->adc.result = read_channel(&bbc->adc, bbc->adc.status & ADC_CHANNEL);
    bbc->adc.finish_cycle = UINT64_MAX;
    via_set_control1(&bbc->system_via, VIA_B, false);
}

uint8_t bbc_read_adc(struct acorn *acorn, uint16_t address)
{
    const struct bbc_adc *adc = &acorn->bbc.adc;
    enum adc_register reg = address % ADC_REGISTER_COUNT;
    if (reg == ADC_CONTROL) {
        return adc->status | (adc->result >> 8 >> ADC_TOP_BITS_SHIFT & ADC_TOP_BITS);
    }
    if (reg == ADC_LOW_BYTE) {
        return adc->result & UINT8_MAX;
    }
    return reg == ADC_HIGH_BYTE ? adc->result >> 8 : 0;
}
