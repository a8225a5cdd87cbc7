/* Has the compiler check a function's arguments as it does printf's. Both numbers count from 1. */
#ifndef TWIN8_BASE_PRINTF_FORMAT_H
#define TWIN8_BASE_PRINTF_FORMAT_H

/* To mingw-w64's gcc, plain "printf" is Microsoft's, which lacks %zu; we link the standard one. */
#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_FORMAT(text, first) __attribute__((format(gnu_printf, text, first)))
#else
#define PRINTF_FORMAT(text, first) __attribute__((format(printf, text, first)))
#endif

#endif
