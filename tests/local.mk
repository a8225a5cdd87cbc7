# Each test program is one Check suite; see tests/support/suite.h.

check_LIBRARIES = libtests.a
libtests_a_SOURCES = \
	tests/support/assembler_rig.c tests/support/assembler_rig.h \
	tests/support/random.h \
	tests/support/registers.h \
	tests/support/spectrum.c tests/support/spectrum.h \
	tests/support/suite.c tests/support/suite.h \
	tests/support/support.c tests/support/support.h

check_PROGRAMS =
dist_check_SCRIPTS = tests/docs/manual_test.sh

LDADD = libtests.a libtwin8.a libassembler.a $(DEPS_LIBS) $(CHECK_LIBS)
TESTS = $(check_PROGRAMS) $(dist_check_SCRIPTS)
TEST_EXTENSIONS = .sh
AM_TESTS_ENVIRONMENT = export TWIN8=$(abs_builddir)/twin8$(EXEEXT) TWIN8_ROOT=$(abs_srcdir);

# As `check`, but it builds only the suites in TESTS, and prints the log of any that fails.
.PHONY: check-only
check-only:
	$(MAKE) $(AM_MAKEFLAGS) check VERBOSE=1 check_PROGRAMS='$(filter $(TESTS),$(check_PROGRAMS))'

include tests/asm/local.mk
include tests/backends/local.mk
include tests/basic/local.mk
include tests/cli/local.mk
include tests/disasm/local.mk
include tests/disk/local.mk
include tests/dap/local.mk
include tests/editor/local.mk
include tests/examples/local.mk
include tests/fuzz/local.mk
include tests/jsbeeb/local.mk
include tests/library/local.mk
include tests/pack/local.mk
include tests/peers/local.mk
include tests/picture/local.mk
include tests/play/local.mk
include tests/project/local.mk
include tests/sim/local.mk
include tests/verify/local.mk
