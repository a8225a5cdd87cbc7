# `make bench` prints every table of docs/performance.md; TABLES='growth' chooses among them.
bench_tools = bench/draw$(EXEEXT) bench/generate$(EXEEXT) bench/reload$(EXEEXT) \
	bench/stepping$(EXEEXT) bench/stopwatch$(EXEEXT)
EXTRA_PROGRAMS += bench/draw bench/generate bench/reload bench/stepping bench/stopwatch
bench_draw_LDADD = libtwin8.a libassembler.a $(DEPS_LIBS)
bench_generate_LDADD =
bench_reload_LDADD = libtwin8.a libassembler.a $(DEPS_LIBS)
bench_stepping_LDADD = libtwin8.a libassembler.a $(DEPS_LIBS)
bench_stopwatch_LDADD =

.PHONY: bench
bench: all
	@$(MAKE) -s $(bench_tools)
	@CC='$(CC)' $(srcdir)/bench/run $(abs_builddir) $(TABLES)

EXTRA_DIST += \
	bench/assemblers.sh \
	bench/compression.sh \
	bench/corpus.sh \
	bench/debugging.sh \
	bench/disks.sh \
	bench/editing.sh \
	bench/growth.sh \
	bench/playing.sh \
	bench/raster.6502 \
	bench/run \
	bench/samples.6502 \
	bench/simulators.sh \
	bench/thousand_tests.6502 \
	bench/thousand_tests.z80s \
	bench/tune.6502 \
	bench/tune.z80s \
	bench/z80ex_loop.c
