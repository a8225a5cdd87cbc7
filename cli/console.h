/* Makes the standard streams behave alike on every host. */
#ifndef TWIN8_CLI_CONSOLE_H
#define TWIN8_CLI_CONSOLE_H

void console_prepare(void);

#endif
