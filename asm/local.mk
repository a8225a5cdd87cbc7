libassembler_a_SOURCES += \
	asm/core/assemble.c asm/core/assemble.h \
	asm/core/cache.c asm/core/cache.h \
	asm/core/cursor.h \
	asm/core/cycle_sums.c asm/core/cycle_sums.h \
	asm/core/cycles.c asm/core/cycles.h \
	asm/core/dialect.c asm/core/dialect.h \
	asm/core/emit.c asm/core/emit.h \
	asm/core/engine.h \
	asm/core/evaluation.c asm/core/evaluation.h \
	asm/core/events.h \
	asm/core/file_search.c asm/core/file_search.h \
	asm/core/files.c asm/core/files.h \
	asm/core/handlers.h \
	asm/core/library.c asm/core/library.h \
	asm/core/limits.c asm/core/limits.h \
	asm/core/output.c asm/core/output.h \
	asm/core/packings.c asm/core/packings.h \
	asm/core/passes.c asm/core/passes.h \
	asm/core/predefined.c asm/core/predefined.h \
	asm/core/pyz80_trial.c asm/core/pyz80_trial.h \
	asm/core/report.c asm/core/report.h \
	asm/core/run.c asm/core/run.h \
	asm/core/suggest.c asm/core/suggest.h \
	asm/directives/assign.c \
	asm/directives/basic_listing.c asm/directives/basic_listing.h \
	asm/directives/blocks.c asm/directives/blocks.h \
	asm/directives/compress.c asm/directives/compress.h \
	asm/directives/conditionals.c asm/directives/conditionals.h \
	asm/directives/data.c asm/directives/data.h \
	asm/directives/include.c asm/directives/include.h \
	asm/directives/loops.c \
	asm/directives/m6502.c asm/directives/m6502.h \
	asm/directives/pictures.c asm/directives/pictures.h \
	asm/directives/placement.c \
	asm/directives/print.c \
	asm/directives/regions.c \
	asm/directives/rept.c asm/directives/rept.h \
	asm/directives/save.c \
	asm/directives/structs.c asm/directives/structs.h \
	asm/directives/z80.c \
	asm/expr/arithmetic.c \
	asm/expr/evaluate.c asm/expr/evaluate.h \
	asm/expr/excerpts.c asm/expr/excerpts.h \
	asm/expr/explain.c asm/expr/explain.h \
	asm/expr/functions.c \
	asm/expr/operations.h \
	asm/expr/strings.c \
	asm/expr/value.h \
	asm/listings/beebasm_labels.c asm/listings/beebasm_labels.h \
	asm/listings/beebasm_listing.c \
	asm/listings/emissions.c asm/listings/emissions.h \
	asm/listings/listener.h \
	asm/listings/listing.c \
	asm/listings/pyz80_listing.c \
	asm/listings/pyz80_symbols.c asm/listings/pyz80_symbols.h \
	asm/macros/colon_arguments.c asm/macros/colon_arguments.h \
	asm/macros/hidden_calls.c asm/macros/hidden_calls.h \
	asm/macros/macro_pieces.c \
	asm/macros/macro_table.h \
	asm/macros/macros.c asm/macros/macros.h \
	asm/macros/text_macros.c \
	asm/macros/unused_labels.c asm/macros/unused_labels.h \
	asm/macros/value_macros.c \
	asm/symbols/define.c \
	asm/symbols/dot_labels.c asm/symbols/dot_labels.h \
	asm/symbols/export.c asm/symbols/export.h \
	asm/symbols/locals.c asm/symbols/locals.h \
	asm/symbols/lookup.c \
	asm/symbols/scopes.c asm/symbols/scopes.h \
	asm/symbols/suppress.c \
	asm/symbols/symbols.c asm/symbols/symbols.h \
	asm/symbols/xref.h \
	asm/symbols/xref_recorder.c asm/symbols/xref_recorder.h \
	asm/testing/actions.c asm/testing/actions.h \
	asm/testing/addresses.c asm/testing/addresses.h \
	asm/testing/checks.c asm/testing/checks.h \
	asm/testing/conditions.c asm/testing/conditions.h \
	asm/testing/expect.c \
	asm/testing/freeze.c asm/testing/freeze.h \
	asm/testing/machine_state.c \
	asm/testing/playing.c \
	asm/testing/points.c asm/testing/points.h \
	asm/testing/tests.c asm/testing/tests.h
