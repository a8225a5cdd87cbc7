/* What the Acorn stand-in OS remembers outside the machine's RAM. Private to sim/os. */
#ifndef TWIN8_SIM_OS_ACORN_STATE_H
#define TWIN8_SIM_OS_ACORN_STATE_H

#include "base/target.h"

struct acorn_os {
    enum target target;
};

#endif
