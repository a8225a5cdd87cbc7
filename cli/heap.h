/* Tunes the C library's heap for a program that lives for milliseconds. */
#ifndef TWIN8_CLI_HEAP_H
#define TWIN8_CLI_HEAP_H

/* Call before anything is allocated. It does nothing where the system has no huge pages. */
void heap_prepare(void);

#endif
