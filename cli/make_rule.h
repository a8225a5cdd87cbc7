/* The rule that --deps writes. */
#ifndef TWIN8_CLI_MAKE_RULE_H
#define TWIN8_CLI_MAKE_RULE_H

#include "base/buffer.h"

/*
 * Each input after the first also gets an empty rule, so that removing one does not stop make.
 * Returns NULL, or a path that there is no way to write for make.
 */
const char *make_rule_write(const char *target, const char *const inputs[], size_t input_count,
                            struct buffer *rule);

#endif
