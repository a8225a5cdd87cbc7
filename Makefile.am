# Each folder lists its own files, sorted by name, in its local.mk.

AM_CPPFLAGS = -I$(srcdir) $(DEPS_CFLAGS)
# With a sanitizer's checks in every opcode, the inlined Z80 takes many minutes to compile.
AM_CPPFLAGS += $(if $(findstring -fsanitize,$(CC) $(CFLAGS)),-DZ80_OUT_OF_LINE)
AM_CFLAGS = -std=gnu11 -Wall -Wextra
ARFLAGS = cr
AM_MAKEFLAGS = --no-print-directory

## The programs

bin_PROGRAMS = twin8
twin8_SOURCES =
twin8_LDFLAGS = $(STATIC_LDFLAGS) $(STACK_LDFLAGS)
twin8_LDADD = libtwin8.a libassembler.a $(DEPS_LIBS)

# The stage-one assembler, which builds the firmware. So libassembler needs no firmware.
noinst_PROGRAMS = embed
embed_SOURCES = cli/embed.c cli/messages.c
embed_LDADD = libassembler.a $(DEPS_LIBS)

noinst_LIBRARIES = libassembler.a libtwin8.a

libassembler_a_SOURCES = $(GENERATED_SOURCES)

libtwin8_a_SOURCES =

BUILT_SOURCES =
EXTRA_PROGRAMS =
CLEANFILES = $(EXTRA_PROGRAMS)
EXTRA_DIST =
nobase_dist_doc_DATA =

include asm/local.mk
include backends/local.mk
include base/local.mk
include basic/local.mk
include bench/local.mk
include cli/local.mk
include disasm/local.mk
include disk/local.mk
include docs/local.mk
include editor/local.mk
include examples/local.mk
include lexer/local.mk
include library/local.mk
include pack/local.mk
include parser/local.mk
include picture/local.mk
include play/local.mk
include project/local.mk
include sim/local.mk
include tests/local.mk
include verify/local.mk

## Generated files. They ship in the tarball, which so needs no flex or bison and can be cross-built.

GENERATED_SOURCES = lexer/acorn.c lexer/zilog.c lexer/tokens.h parser/grammar.c
BUILT_SOURCES += firmware/acorn_os.h firmware/sam_loader.h firmware/sam_rom.h lexer/tokens.h
dist_man_MANS = docs/twin8.1
MAINTAINERCLEANFILES = $(BUILT_SOURCES) $(GENERATED_SOURCES) $(dist_man_MANS)

lexer/%.c: lexer/%.l
	$(AM_V_GEN)$(MKDIR_P) lexer && $(FLEX) -o $@ $<

lexer/tokens.h: parser/grammar.c
	@:

parser/grammar.c: parser/grammar.y
	$(AM_V_GEN)$(MKDIR_P) lexer parser && $(BISON) -Wall --defines=lexer/tokens.h -o $@ $<
	@touch lexer/tokens.h

$(libassembler_a_OBJECTS): | lexer/tokens.h
$(libtwin8_a_OBJECTS): | $(BUILT_SOURCES)

firmware/sam_rom.h: firmware/sam_variables.z80s

firmware/%.h: firmware/%.z80s | embed$(EXEEXT)
	$(AM_V_GEN)$(MKDIR_P) firmware && ./embed$(EXEEXT) $< $@

firmware/%.h: firmware/%.6502 | embed$(EXEEXT)
	$(AM_V_GEN)$(MKDIR_P) firmware && ./embed$(EXEEXT) $< $@

docs/twin8.1: docs/make-man-page configure.ac $(twin8_SOURCES) | twin8$(EXEEXT)
	$(AM_V_GEN)$(MKDIR_P) docs && $(SHELL) $< ./twin8$(EXEEXT) >$@.new && mv $@.new $@

# Compiles all that is built only when asked for, so that CI sees its warnings.
.PHONY: extras
extras: $(filter-out fuzzer$(EXEEXT),$(EXTRA_PROGRAMS)) $(fuzzer_OBJECTS)

## What else is installed or shipped. `.ci/run tarball` names any file that is left out.

nobase_dist_doc_DATA += CHANGELOG.md LICENSE README.md

EXTRA_DIST += \
	$(BUILT_SOURCES) \
	CONTRIBUTING.md \
	bootstrap \
	docs/make-man-page \
	firmware/acorn_os.6502 \
	firmware/sam_loader.z80s \
	firmware/sam_rom.z80s \
	firmware/sam_variables.z80s \
	lexer/acorn.l \
	lexer/zilog.l \
	parser/grammar.y \
	tests/cases

installcheck-local:
	"$(bindir)/twin8" build "$(docdir)/examples/spin/spin.z80s" -o installed.dsk
	"$(bindir)/twin8" run installed.dsk --frames 50
	"$(bindir)/twin8" build "$(docdir)/examples/demo5/demo5.6502" -o installed.ssd
	"$(bindir)/twin8" run installed.ssd --frames 50
	rm installed.dsk installed.ssd
