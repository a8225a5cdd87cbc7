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
EXTRA_DIST =

# What is generated ships in the tarball, which so needs no flex or bison, and can be cross-built.
EXTRA_DIST += $(BUILT_SOURCES)
MAINTAINERCLEANFILES = $(BUILT_SOURCES) $(GENERATED) $(dist_man_MANS)

libassembler_a_SOURCES = \
	asm/arithmetic.c \
	asm/assemble.c asm/assemble.h \
	asm/beebasm_labels.c asm/beebasm_labels.h \
	asm/beebasm_listing.c \
	asm/blocks.c \
	asm/checks.h \
	asm/cycles.c \
	asm/data.c \
	asm/define.c \
	asm/dialect.c asm/dialect.h \
	asm/emit.h \
	asm/engine.h \
	asm/evaluate.c asm/evaluate.h \
	asm/events.h \
	asm/excuses.c \
	asm/expect.c \
	asm/export.c \
	asm/files.c asm/files.h \
	asm/flow.c \
	asm/functions.c \
	asm/handlers.h \
	asm/include.c \
	asm/instructions.c \
	asm/listener.h \
	asm/listing.c \
	asm/locals.c \
	asm/lookup.c \
	asm/macros.c asm/macros.h \
	asm/output.c asm/output.h \
	asm/placement.c \
	asm/predefined.c \
	asm/print.c \
	asm/pyz80_listing.c \
	asm/pyz80_symbols.c asm/pyz80_symbols.h \
	asm/report.c asm/report.h \
	asm/run.c \
	asm/save.c \
	asm/scopes.c \
	asm/strings.c \
	asm/structs.c \
	asm/symbols.h \
	asm/tests.c \
	asm/text_macros.c \
	asm/value.h \
	asm/value_macros.c \
	backends/instruction.c backends/instruction.h \
	backends/m6502/decode.c backends/m6502/encode.c backends/m6502/forms.c backends/m6502/forms.h \
	backends/z80/decode.c backends/z80/encode.c backends/z80/forms.c backends/z80/forms.h \
	base/arena.c base/arena.h \
	base/buffer.c base/buffer.h \
	base/diagnostics.c base/diagnostics.h \
	base/file.c base/file.h \
	base/host.h base/host_posix.c base/host_windows.c \
	base/memory.c base/memory.h \
	base/names.c base/names.h \
	base/outputs.c base/outputs.h \
	base/printf_format.h \
	base/program.c base/program.h \
	base/sink.h \
	base/source.c base/source.h \
	base/target.c base/target.h \
	base/text.c base/text.h \
	base/vector.h \
	lexer/acorn_tokens.c lexer/acorn_tokens.h \
	lexer/comet.c lexer/comet.h \
	lexer/flex_support.h \
	lexer/keywords.c lexer/keywords.h \
	lexer/literals.c lexer/literals.h \
	lexer/scanner.c lexer/scanner.h \
	lexer/vocabulary.h \
	lexer/zilog_operators.c lexer/zilog_operators.h \
	lexer/zilog_text.c lexer/zilog_text.h \
	lexer/zilog_tokens.c lexer/zilog_tokens.h \
	parser/actions.h \
	parser/blocks.c \
	parser/expressions.c \
	parser/operands.c \
	parser/parser.c parser/parser.h \
	parser/statements.c \
	parser/syntax_errors.c \
	parser/tree.h

GENERATED = lexer/acorn.c lexer/zilog.c lexer/tokens.h parser/grammar.c
libassembler_a_SOURCES += $(GENERATED)
BUILT_SOURCES += lexer/tokens.h
EXTRA_DIST += lexer/acorn.l lexer/zilog.l parser/grammar.y

lexer/%.c: lexer/%.l
	$(AM_V_GEN)$(MKDIR_P) lexer && $(FLEX) -o $@ $<

lexer/tokens.h: parser/grammar.c
	@:

parser/grammar.c: parser/grammar.y
	$(AM_V_GEN)$(MKDIR_P) lexer parser && $(BISON) -Wall --defines=lexer/tokens.h -o $@ $<
	@touch lexer/tokens.h

$(libassembler_a_OBJECTS): | lexer/tokens.h
$(libtwin8_a_OBJECTS): | $(BUILT_SOURCES)

libtwin8_a_SOURCES = sim/machine.h sim/trail.h

twin8_SOURCES = \
	cli/assembly.c cli/assembly.h \
	cli/assembly_options.c cli/assembly_options.h \
	cli/beebasm.c \
	cli/build.c \
	cli/commands.h \
	cli/console.c cli/console.h \
	cli/heap.c cli/heap.h \
	cli/job.c cli/job.h \
	cli/main.c \
	cli/messages.c cli/messages.h \
	cli/pyz80.c
twin8_LDFLAGS = $(STATIC_LDFLAGS) $(STACK_LDFLAGS)
twin8_LDADD = libtwin8.a libassembler.a $(DEPS_LIBS)

# Firmware: firmware/NAME.z80s or .6502 becomes the header firmware/NAME.h.
noinst_PROGRAMS += embed
embed_SOURCES = cli/embed.c cli/messages.c
embed_LDADD = libassembler.a $(DEPS_LIBS)

firmware/%.h: firmware/%.z80s | embed$(EXEEXT)
	$(AM_V_GEN)$(MKDIR_P) firmware && ./embed$(EXEEXT) $< $@

firmware/%.h: firmware/%.6502 | embed$(EXEEXT)
	$(AM_V_GEN)$(MKDIR_P) firmware && ./embed$(EXEEXT) $< $@

# Each test program is one Check suite; see tests/suite.h.
libtests_a_SOURCES = tests/assembler_rig.c tests/assembler_rig.h tests/suite.c tests/suite.h
check_PROGRAMS += tests/build_test tests/errors_test tests/language_test tests/sources_test
EXTRA_PROGRAMS += tests/peer_assemblers
LDADD = libtests.a libtwin8.a libassembler.a $(DEPS_LIBS) $(CHECK_LIBS)
dist_check_SCRIPTS = tests/manual_test.sh
TESTS = $(check_PROGRAMS) $(dist_check_SCRIPTS)
TEST_EXTENSIONS = .sh
AM_TESTS_ENVIRONMENT = export TWIN8=$(abs_builddir)/twin8$(EXEEXT) TWIN8_ROOT=$(abs_srcdir);

dist_man_MANS = docs/twin8.1
EXTRA_DIST += docs/make-man-page

docs/twin8.1: docs/make-man-page configure.ac $(twin8_SOURCES) | twin8$(EXEEXT)
	$(AM_V_GEN)$(MKDIR_P) docs && $(SHELL) $< ./twin8$(EXEEXT) >$@.new && mv $@.new $@

nobase_dist_doc_DATA = \
	CHANGELOG.md LICENSE README.md \
	docs/acorn-os.md \
	docs/acorn.md \
	docs/architecture.md \
	docs/basic.md \
	docs/build.md \
	docs/disasm.md \
	docs/disks.md \
	docs/from-beebasm.md \
	docs/from-pyz80.md \
	docs/install.md \
	docs/language.md \
	docs/pictures.md \
	docs/profiling.md \
	docs/raster.png \
	docs/run.md \
	docs/sam.md \
	docs/testing.md \
	docs/tutorial.md \
	examples/demo5/README.md \
	examples/demo5/demo5.6502 \
	examples/demo5/demo5.bas \
	examples/demo5/demo5.png \
	examples/demo5/demo5_test.6502 \
	examples/demo5/demo5b.6502 \
	examples/demo5/fast.6502 \
	examples/demo5/fast_test.6502 \
	examples/demo5/picture_test.6502 \
	examples/demo5/screen.6502 \
	examples/spin/README.md \
	examples/spin/fast.z80s \
	examples/spin/fast_test.z80s \
	examples/spin/logo.bin \
	examples/spin/logo.png \
	examples/spin/overturned.png \
	examples/spin/pictures_test.z80s \
	examples/spin/spin.gif \
	examples/spin/spin.z80s \
	examples/spin/spin_test.z80s \
	examples/spin/upright.png \
	examples/starter-bbc/Makefile \
	examples/starter-bbc/game.6502 \
	examples/starter-sam/Makefile \
	examples/starter-sam/game.z80s

installcheck-local:
	"$(bindir)/twin8" build "$(docdir)/examples/spin/spin.z80s" -o installed.dsk
	"$(bindir)/twin8" run installed.dsk --frames 50
	"$(bindir)/twin8" build "$(docdir)/examples/demo5/demo5.6502" -o installed.ssd
	"$(bindir)/twin8" run installed.ssd --frames 50
	rm installed.dsk installed.ssd

include backends/tools.am
include basic/basic.am
include bench/bench.am
include disk/disk.am
include sim/acorn.am
include sim/os.am
include sim/sam.am
include tests/fuzz.am
include tests/tests.am
include verify/test.am
include verify/verify.am
