libassembler_a_SOURCES += \
	basic/assembler.c \
	basic/basic.c basic/basic.h \
	basic/control.c \
	basic/errors.c basic/errors.h \
	basic/expression.c \
	basic/files.c \
	basic/input.c \
	basic/interpreter.h \
	basic/listing/calls.c \
	basic/listing/listing.c basic/listing/listing.h \
	basic/listing/output.c \
	basic/listing/recorder.c basic/listing/recorder.h \
	basic/listing/recording.h \
	basic/listing/results.c \
	basic/listing/rows.c \
	basic/listing/text.c basic/listing/text.h \
	basic/listing/unknowns.c \
	basic/memory.c \
	basic/number_functions.c \
	basic/operators.c \
	basic/os_calls.c \
	basic/position.c \
	basic/print.c \
	basic/procedures.c \
	basic/program.c \
	basic/prompt.c \
	basic/real.c basic/real.h \
	basic/real_functions.c \
	basic/statements.c \
	basic/string_functions.c \
	basic/timing.c basic/timing.h \
	basic/variables.c \
	basic/workspace.h
