AM_CPPFLAGS = -I$(srcdir) $(DEPS_CFLAGS)
AM_CFLAGS = -std=gnu11 -Wall -Wextra
ARFLAGS = cr
AM_MAKEFLAGS = --no-print-directory

# libassembler needs no firmware, so the stage-one assembler that builds the firmware links it.
noinst_LIBRARIES = libassembler.a libtwin8.a
bin_PROGRAMS = twin8
noinst_PROGRAMS =
EXTRA_PROGRAMS =
check_LIBRARIES = libtests.a
check_PROGRAMS =
BUILT_SOURCES =
EXTRA_DIST = LICENSE
CLEANFILES = $(BUILT_SOURCES)

libassembler_a_SOURCES = \
	backends/instruction.c backends/instruction.h \
	backends/m6502/decode.c backends/m6502/encode.c backends/m6502/forms.c backends/m6502/forms.h \
	backends/z80/decode.c backends/z80/encode.c backends/z80/forms.c backends/z80/forms.h \
	base/arena.c base/arena.h \
	base/buffer.c base/buffer.h \
	base/diagnostics.c base/diagnostics.h \
	base/file.c base/file.h \
	base/memory.c base/memory.h \
	base/names.c base/names.h \
	base/outputs.c base/outputs.h \
	base/program.c base/program.h \
	base/sink.h \
	base/source.c base/source.h \
	base/target.c base/target.h \
	base/text.c base/text.h \
	base/vector.h

libtwin8_a_SOURCES = sim/machine.h

twin8_SOURCES = \
	cli/assembly.h \
	cli/commands.h \
	cli/main.c \
	cli/messages.c cli/messages.h
twin8_LDADD = libtwin8.a libassembler.a $(DEPS_LIBS)

# Firmware: firmware/NAME.z80s or .6502 becomes the header firmware/NAME.h.
EMBED = ./firmware/embed$(EXEEXT)

firmware/%.h: firmware/%.z80s
	$(AM_V_GEN)$(MKDIR_P) firmware && $(EMBED) $< $@

firmware/%.h: firmware/%.6502
	$(AM_V_GEN)$(MKDIR_P) firmware && $(EMBED) $< $@

# Each test program is one Check suite; see tests/suite.h.
libtests_a_SOURCES = tests/suite.c tests/suite.h
LDADD = libtests.a libtwin8.a libassembler.a $(DEPS_LIBS) $(CHECK_LIBS)
TESTS = $(check_PROGRAMS)
AM_TESTS_ENVIRONMENT = export TWIN8=$(abs_builddir)/twin8$(EXEEXT) TWIN8_ROOT=$(abs_srcdir);

include disk/disk.am
include sim/acorn.am
include sim/os.am
include sim/sam.am
include tests/tests.am
include verify/verify.am
