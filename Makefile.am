# Every list of files is sorted by folder, then by name.

AM_CPPFLAGS = -I$(srcdir) $(DEPS_CFLAGS)
# With a sanitizer's checks in every opcode, the inlined Z80 takes many minutes to compile.
AM_CPPFLAGS += $(if $(findstring -fsanitize,$(CC) $(CFLAGS)),-DZ80_OUT_OF_LINE)
AM_CFLAGS = -std=gnu11 -Wall -Wextra
ARFLAGS = cr
AM_MAKEFLAGS = --no-print-directory

## The programs

bin_PROGRAMS = twin8
twin8_SOURCES = \
	cli/assembly.c cli/assembly.h \
	cli/assembly_arguments.c cli/assembly_arguments.h \
	cli/assembly_options.c cli/assembly_options.h \
	cli/beebasm.c \
	cli/build.c \
	cli/commands.h \
	cli/console.c cli/console.h \
	cli/disasm.c \
	cli/disk.c \
	cli/disk_actions.h \
	cli/disk_get.c \
	cli/disk_list.c \
	cli/disk_put.c \
	cli/disk_sidecar.c cli/disk_sidecar.h \
	cli/first_line.c cli/first_line.h \
	cli/main.c \
	cli/make_rule.c cli/make_rule.h \
	cli/messages.c cli/messages.h \
	cli/presets.c cli/presets.h \
	cli/pyz80.c \
	cli/run.c \
	cli/run_monitor.c cli/run_monitor.h \
	cli/run_options.c cli/run_options.h \
	cli/test.c
twin8_LDFLAGS = $(STATIC_LDFLAGS) $(STACK_LDFLAGS)
twin8_LDADD = libtwin8.a libassembler.a $(DEPS_LIBS)

# The stage-one assembler, which builds the firmware. So libassembler needs no firmware.
noinst_PROGRAMS = embed
embed_SOURCES = cli/embed.c cli/messages.c
embed_LDADD = libassembler.a $(DEPS_LIBS)

noinst_LIBRARIES = libassembler.a libtwin8.a

libassembler_a_SOURCES = \
	$(GENERATED_SOURCES) \
	asm/arithmetic.c \
	asm/assemble.c asm/assemble.h \
	asm/assign.c \
	asm/basic_listing.c asm/basic_listing.h \
	asm/beebasm_labels.c asm/beebasm_labels.h \
	asm/beebasm_listing.c \
	asm/blocks.c \
	asm/checks.h \
	asm/conditionals.c \
	asm/cycles.c \
	asm/data.c \
	asm/define.c \
	asm/dialect.c asm/dialect.h \
	asm/emit.c asm/emit.h \
	asm/engine.h \
	asm/evaluate.c asm/evaluate.h \
	asm/events.h \
	asm/excuses.c \
	asm/expect.c \
	asm/export.c \
	asm/file_search.c asm/file_search.h \
	asm/files.c asm/files.h \
	asm/fragments.c asm/fragments.h \
	asm/functions.c \
	asm/handlers.h \
	asm/hidden_calls.c \
	asm/include.c \
	asm/listener.h \
	asm/listing.c \
	asm/locals.c \
	asm/lookup.c \
	asm/loops.c \
	asm/m6502.c \
	asm/macro_pieces.c \
	asm/macros.c asm/macros.h \
	asm/output.c asm/output.h \
	asm/pictures.c \
	asm/placement.c \
	asm/predefined.c \
	asm/print.c \
	asm/pyz80_listing.c \
	asm/pyz80_symbols.c asm/pyz80_symbols.h \
	asm/regions.c \
	asm/report.c asm/report.h \
	asm/run.c \
	asm/save.c \
	asm/scopes.c \
	asm/strings.c \
	asm/structs.c \
	asm/suggest.c \
	asm/symbols.h \
	asm/tests.c \
	asm/text_macros.c \
	asm/value.h \
	asm/value_macros.c \
	asm/verdict.c \
	asm/z80.c \
	backends/instruction.c backends/instruction.h \
	backends/listing_row.c backends/listing_row.h \
	backends/m6502/decode.c \
	backends/m6502/encode.c \
	backends/m6502/forms.c backends/m6502/forms.h \
	backends/picture_layout.c backends/picture_layout.h \
	backends/picture_modes.c backends/picture_modes.h \
	backends/picture_palette.c \
	backends/picture_png.c backends/picture_png.h \
	backends/picture_sheet.c backends/picture_sheet.h \
	backends/z80/decode.c \
	backends/z80/encode.c \
	backends/z80/forms.c backends/z80/forms.h \
	base/arena.c base/arena.h \
	base/buffer.c base/buffer.h \
	base/diagnostics.c base/diagnostics.h \
	base/extremes.h \
	base/file.c base/file.h \
	base/host.h \
	base/host_posix.c \
	base/host_windows.c \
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
	basic/assembler.c \
	basic/basic.c basic/basic.h \
	basic/control.c \
	basic/expression.c \
	basic/functions.c \
	basic/interpreter.h \
	basic/listing.c \
	basic/memory.c \
	basic/os.c \
	basic/procedures.c \
	basic/real.c basic/real.h \
	basic/real_functions.c \
	basic/replay.c \
	basic/report.c \
	basic/results.c \
	basic/screen.c \
	basic/startup.c \
	basic/statements.c \
	basic/text.c basic/text.h \
	basic/variables.c \
	disk/basic_file.c disk/basic_file.h \
	disk/basic_tokens.h \
	lexer/acorn_tokens.c lexer/acorn_tokens.h \
	lexer/comet.c lexer/comet.h \
	lexer/flex_support.h \
	lexer/functions.c \
	lexer/keywords.c lexer/keywords.h \
	lexer/literals.h \
	lexer/numbers.c \
	lexer/scanner.c lexer/scanner.h \
	lexer/strings.c \
	lexer/vocabulary.h \
	lexer/zilog_names.c lexer/zilog_names.h \
	lexer/zilog_operands.c \
	lexer/zilog_operators.c lexer/zilog_operators.h \
	lexer/zilog_statements.c \
	lexer/zilog_text.c lexer/zilog_text.h \
	lexer/zilog_tokens.h \
	parser/actions.h \
	parser/blocks.c \
	parser/expressions.c \
	parser/operands.c \
	parser/parser.c parser/parser.h \
	parser/statements.c \
	parser/syntax_errors.c \
	parser/tree.h

libtwin8_a_SOURCES = \
	backends/disassembly.c backends/disassembly.h \
	backends/disassembly_flow.c \
	backends/disassembly_guess.c \
	backends/disassembly_names.c backends/disassembly_names.h \
	backends/disassembly_pointers.c \
	backends/disassembly_survey.h \
	backends/disassembly_text.c backends/disassembly_text.h \
	backends/bbc/bbc_disk.c backends/bbc/bbc_disk.h \
	backends/sam/sam_disk.c backends/sam/sam_disk.h \
	disk/bytes.h \
	disk/dfs.c disk/dfs.h \
	disk/file_system.h \
	disk/gzip.c disk/gzip.h \
	disk/image.c disk/image.h \
	disk/image_decode.c \
	disk/inf.c disk/inf.h \
	disk/mgt.c disk/mgt.h \
	disk/mgt_entry.c disk/mgt_entry.h \
	disk/sam_boot.c disk/sam_boot.h \
	disk/status.c disk/status.h \
	disk/volume.c disk/volume.h \
	disk/volume_dfs.c \
	disk/volume_mgt.c \
	sim/font.c sim/font.h \
	sim/machine.c sim/machine.h \
	sim/trail.h \
	sim/chips/crtc6845.c sim/chips/crtc6845.h \
	sim/chips/electron_ula.c sim/chips/electron_ula.h \
	sim/chips/mc146818.h \
	sim/chips/pixel_shifter.c sim/chips/pixel_shifter.h \
	sim/chips/saa5050.c sim/chips/saa5050.h \
	sim/chips/sam_canvas.c sim/chips/sam_canvas.h \
	sim/chips/sam_frame.h \
	sim/chips/sam_keyboard.c sim/chips/sam_keyboard.h \
	sim/chips/sam_video.c sim/chips/sam_video.h \
	sim/chips/via6522.c sim/chips/via6522.h \
	sim/chips/wd1772.c sim/chips/wd1772.h \
	sim/cpu/heading.h \
	sim/cpu/m6502.c sim/cpu/m6502.h \
	sim/cpu/m6502_arithmetic.h \
	sim/cpu/m6502_heading.h \
	sim/cpu/m6502_instructions.h \
	sim/cpu/m6502_opcodes.def \
	sim/cpu/m6502_sprint.c \
	sim/cpu/m6502_sprint_core.h \
	sim/cpu/z80.h \
	sim/cpu/z80_alu.h \
	sim/cpu/z80_bus.h \
	sim/cpu/z80_execute.h \
	sim/cpu/z80_heading.h \
	sim/cpu/z80_operations.h \
	sim/machines/acorn.c sim/machines/acorn.h \
	sim/machines/acorn_board.h \
	sim/machines/acorn_firmware.c \
	sim/machines/acorn_keys.c \
	sim/machines/acorn_memory.c sim/machines/acorn_memory.h \
	sim/machines/acorn_run.c \
	sim/machines/acorn_tv.c sim/machines/acorn_tv.h \
	sim/machines/bbc.c sim/machines/bbc.h \
	sim/machines/bbc_video.c sim/machines/bbc_video.h \
	sim/machines/electron.c \
	sim/machines/sam.c sim/machines/sam.h \
	sim/machines/sam_boot.c \
	sim/machines/sam_cpu.c \
	sim/machines/sam_memory.c \
	sim/machines/sam_ports.c \
	sim/machines/sam_private.h \
	sim/machines/sam_rom.c sim/machines/sam_rom.h \
	sim/machines/sam_rom_calculator.c \
	sim/machines/sam_rom_dos.c \
	sim/machines/sam_rom_keys.c \
	sim/machines/sam_rom_text.c \
	sim/os/acorn_boot.c sim/os/acorn_boot.h \
	sim/os/acorn_call.c sim/os/acorn_call.h \
	sim/os/acorn_channels.c sim/os/acorn_channels.h \
	sim/os/acorn_commands.c sim/os/acorn_commands.h \
	sim/os/acorn_files.c sim/os/acorn_files.h \
	sim/os/acorn_interrupts.c sim/os/acorn_interrupts.h \
	sim/os/acorn_keyboard.c sim/os/acorn_keyboard.h \
	sim/os/acorn_os.c sim/os/acorn_os.h \
	sim/os/acorn_osbyte.c sim/os/acorn_osbyte.h \
	sim/os/acorn_osword.c sim/os/acorn_osword.h \
	sim/os/acorn_plot.c sim/os/acorn_plot.h \
	sim/os/acorn_screen.c sim/os/acorn_screen.h \
	sim/os/acorn_sectors.c sim/os/acorn_sectors.h \
	sim/os/acorn_state.h \
	sim/os/acorn_vdu.c sim/os/acorn_vdu.h \
	sim/os/acorn_workspace.h \
	verify/animation.c verify/animation.h \
	verify/argument.c verify/argument.h \
	verify/boot_choice.c verify/boot_choice.h \
	verify/call_stack.c verify/call_stack.h \
	verify/code.c verify/code.h \
	verify/columns.c verify/columns.h \
	verify/expect.c verify/expect.h \
	verify/expect_clues.c verify/expect_clues.h \
	verify/expect_cpu.c verify/expect_cpu.h \
	verify/expect_screen.c verify/expect_screen.h \
	verify/expect_state.c verify/expect_state.h \
	verify/expect_triggers.c verify/expect_triggers.h \
	verify/film.c verify/film.h \
	verify/history.c verify/history.h \
	verify/json.c verify/json.h \
	verify/junit.c verify/junit.h \
	verify/lcov.c verify/lcov.h \
	verify/picture.c verify/picture.h \
	verify/profile.c verify/profile.h \
	verify/profile_callgrind.c \
	verify/profile_table.c \
	verify/profile_text.h \
	verify/raster.c verify/raster.h \
	verify/report.c verify/report.h \
	verify/run.c verify/run.h \
	verify/source_map.c verify/source_map.h \
	verify/symbol_file.c verify/symbol_file.h \
	verify/tally.c verify/tally.h \
	verify/test.c verify/test.h \
	verify/timeline.c verify/timeline.h \
	verify/trace.c verify/trace.h

## Generated files. They ship in the tarball, which so needs no flex or bison and can be cross-built.

GENERATED_SOURCES = lexer/acorn.c lexer/zilog.c lexer/tokens.h parser/grammar.c
BUILT_SOURCES = firmware/acorn_os.h firmware/sam_loader.h firmware/sam_rom.h lexer/tokens.h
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

firmware/%.h: firmware/%.z80s | embed$(EXEEXT)
	$(AM_V_GEN)$(MKDIR_P) firmware && ./embed$(EXEEXT) $< $@

firmware/%.h: firmware/%.6502 | embed$(EXEEXT)
	$(AM_V_GEN)$(MKDIR_P) firmware && ./embed$(EXEEXT) $< $@

docs/twin8.1: docs/make-man-page configure.ac $(twin8_SOURCES) | twin8$(EXEEXT)
	$(AM_V_GEN)$(MKDIR_P) docs && $(SHELL) $< ./twin8$(EXEEXT) >$@.new && mv $@.new $@

## Tests. Each program is one Check suite; see tests/suite.h.

check_LIBRARIES = libtests.a
libtests_a_SOURCES = \
	tests/assembler_rig.c tests/assembler_rig.h \
	tests/registers.h \
	tests/suite.c tests/suite.h \
	tests/support.c tests/support.h

FUZZ_TARGET_FILES = \
	tests/fuzz/disks.c \
	tests/fuzz/machines.c \
	tests/fuzz/pictures.c \
	tests/fuzz/seeding.c \
	tests/fuzz/sources.c \
	tests/fuzz/targets.c tests/fuzz/targets.h

check_PROGRAMS = \
	tests/acorn_chips_test \
	tests/acorn_os_test \
	tests/acorn_test \
	tests/bad_files_test \
	tests/basic_test \
	tests/build_test \
	tests/cases_test \
	tests/demo5_test \
	tests/disasm_test \
	tests/disk_build_test \
	tests/disk_command_test \
	tests/disk_format_test \
	tests/errors_test \
	tests/examples_test \
	tests/expect_test \
	tests/film_test \
	tests/language_test \
	tests/m6502_test \
	tests/mutation_test \
	tests/pictures_test \
	tests/profile_test \
	tests/run_test \
	tests/sam_loader_test \
	tests/sam_rom_test \
	tests/sam_test \
	tests/sources_test \
	tests/spin_test \
	tests/static_cycles_test \
	tests/symbol_file_test \
	tests/test_command_test \
	tests/wd1772_test \
	tests/z80_test
tests_m6502_test_SOURCES = tests/m6502_rig.c tests/m6502_rig.h tests/m6502_test.c
tests_mutation_test_SOURCES = $(FUZZ_TARGET_FILES) tests/mutation_test.c
tests_static_cycles_test_SOURCES = tests/m6502_rig.c tests/static_cycles_test.c tests/z80_rig.c
tests_z80_test_SOURCES = tests/z80_rig.c tests/z80_rig.h tests/z80_test.c

dist_check_SCRIPTS = tests/manual_test.sh

LDADD = libtests.a libtwin8.a libassembler.a $(DEPS_LIBS) $(CHECK_LIBS)
TESTS = $(check_PROGRAMS) $(dist_check_SCRIPTS)
TEST_EXTENSIONS = .sh
AM_TESTS_ENVIRONMENT = export TWIN8=$(abs_builddir)/twin8$(EXEEXT) TWIN8_ROOT=$(abs_srcdir);

# These need another tool or the public test vectors, so they are built only when asked for.
EXTRA_PROGRAMS = \
	tests/callgrind_peer \
	tests/m6502_vectors \
	tests/peer_assemblers \
	tests/test_files_peer \
	tests/z80_vectors
CLEANFILES = $(EXTRA_PROGRAMS)
tests_m6502_vectors_SOURCES = tests/m6502_rig.c tests/m6502_rig.h tests/m6502_vectors.c \
	tests/vector_file.c tests/vector_file.h
tests_z80_vectors_SOURCES = tests/vector_file.c tests/vector_file.h \
	tests/z80_rig.c tests/z80_rig.h tests/z80_vectors.c
tests_m6502_vectors_LDADD = libtwin8.a libassembler.a $(DEPS_LIBS)
tests_z80_vectors_LDADD = $(DEPS_LIBS)

## Fuzzing

# Only clang links this: tests/fuzz/run makes a build for it.
EXTRA_PROGRAMS += fuzzer
fuzzer_SOURCES = tests/fuzz/fuzzer.c $(FUZZ_TARGET_FILES)
fuzzer_LDFLAGS = -fsanitize=fuzzer
fuzzer_LDADD = libtwin8.a libassembler.a $(DEPS_LIBS)

FUZZ_SECONDS = 600
FUZZ_TARGETS =

.PHONY: fuzz
fuzz:
	$(srcdir)/tests/fuzz/run $(FUZZ_SECONDS) $(FUZZ_TARGETS)

## Benchmarks

# `make bench` prints every table of docs/performance.md; TABLES='growth' chooses among them.
bench_tools = bench/draw$(EXEEXT) bench/generate$(EXEEXT) bench/stopwatch$(EXEEXT)
EXTRA_PROGRAMS += bench/draw bench/generate bench/stopwatch
bench_draw_LDADD = libtwin8.a libassembler.a $(DEPS_LIBS)
bench_generate_LDADD =
bench_stopwatch_LDADD =

.PHONY: bench
bench: all
	@$(MAKE) -s $(bench_tools)
	@CC='$(CC)' $(srcdir)/bench/run $(abs_builddir) $(TABLES)

# Compiles all that is built only when asked for, so that CI sees its warnings.
.PHONY: extras
extras: $(filter-out fuzzer$(EXEEXT),$(EXTRA_PROGRAMS)) $(fuzzer_OBJECTS)

## What else is installed or shipped. `.ci/run tarball` names any file that is left out.

nobase_dist_doc_DATA = \
	CHANGELOG.md \
	LICENSE \
	README.md \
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
	docs/performance.md \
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
	examples/demo5/picture_check.6502 \
	examples/demo5/screen.6502 \
	examples/spin/README.md \
	examples/spin/fast.z80s \
	examples/spin/fast_test.z80s \
	examples/spin/logo.bin \
	examples/spin/logo.png \
	examples/spin/overturned.png \
	examples/spin/picture_checks.z80s \
	examples/spin/spin.gif \
	examples/spin/spin.z80s \
	examples/spin/spin_test.z80s \
	examples/spin/upright.png \
	examples/starter-bbc/Makefile \
	examples/starter-bbc/game.6502 \
	examples/starter-sam/Makefile \
	examples/starter-sam/game.z80s

EXTRA_DIST = \
	$(BUILT_SOURCES) \
	bootstrap \
	bench/assemblers.sh \
	bench/corpus.sh \
	bench/growth.sh \
	bench/raster.6502 \
	bench/run \
	bench/simulators.sh \
	bench/thousand_tests.6502 \
	bench/thousand_tests.z80s \
	bench/z80ex_loop.c \
	docs/make-man-page \
	firmware/acorn_os.6502 \
	firmware/sam_loader.z80s \
	firmware/sam_rom.z80s \
	lexer/acorn.l \
	lexer/zilog.l \
	parser/grammar.y \
	tests/cases \
	tests/fuzz/README.md \
	tests/fuzz/run \
	tests/fuzz/seeds \
	tests/jsbeeb/.npmrc \
	tests/jsbeeb/basic.6502 \
	tests/jsbeeb/basic.bas \
	tests/jsbeeb/beeb.js \
	tests/jsbeeb/boot.test.js \
	tests/jsbeeb/eslint.config.js \
	tests/jsbeeb/idle.6502 \
	tests/jsbeeb/listings.test.js \
	tests/jsbeeb/package-lock.json \
	tests/jsbeeb/package.json \
	tests/jsbeeb/random-frame.6502 \
	tests/jsbeeb/random-program.js \
	tests/jsbeeb/random.test.js \
	tests/jsbeeb/real-basic.js \
	tests/jsbeeb/run \
	tests/jsbeeb/twin8.js \
	tests/jsbeeb/listings/corners.bas \
	tests/jsbeeb/listings/heap.bas \
	tests/jsbeeb/listings/reals.bas

installcheck-local:
	"$(bindir)/twin8" build "$(docdir)/examples/spin/spin.z80s" -o installed.dsk
	"$(bindir)/twin8" run installed.dsk --frames 50
	"$(bindir)/twin8" build "$(docdir)/examples/demo5/demo5.6502" -o installed.ssd
	"$(bindir)/twin8" run installed.ssd --frames 50
	rm installed.dsk installed.ssd
