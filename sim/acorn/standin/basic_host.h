/* BASIC as the stand-in's language: the traps that run it, and make the calls that it asks for. */
#ifndef TWIN8_SIM_ACORN_STANDIN_BASIC_HOST_H
#define TWIN8_SIM_ACORN_STANDIN_BASIC_HOST_H

#include "sim/acorn/standin/call.h"

void basic_host_enter(struct os_call *call);
void basic_host_resume(struct os_call *call);
void basic_host_jump(struct os_call *call);

/* For a trap in a paged ROM. False unless that is BASIC's, and the address is one of its entries.
 */
bool basic_host_take_entry(struct os_call *call, uint16_t address);

/* Call it when the OS is about to wait for a key. Returns true if it is not to wait. */
bool basic_host_ends_wait(struct os_call *call);

/* Call it with each character of a line. Returns whether the OS is to show it. */
bool basic_host_shows_typing(struct os_call *call, uint8_t character);

/* Stops the run, for the BRK at (&FD). */
void basic_host_report_break(struct os_call *call);

/* Where BASIC's ROM has its copy of the OS's `call_for_basic`. */
uint16_t basic_host_call_address(enum target target);

#endif
