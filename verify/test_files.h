/* Test results for other tools: JUnit's XML, and lcov's tracefile. */
#ifndef TWIN8_VERIFY_TEST_FILES_H
#define TWIN8_VERIFY_TEST_FILES_H

#include "verify/junit.h"
#include "verify/lcov.h"

#endif
