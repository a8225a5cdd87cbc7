libassembler_a_SOURCES += \
	base/arena.c base/arena.h \
	base/buffer.c base/buffer.h \
	base/diagnostic_ids.c base/diagnostic_ids.h \
	base/diagnostics.c base/diagnostics.h \
	base/extremes.h \
	base/file.c base/file.h \
	base/file_cache.c base/file_cache.h \
	base/file_provider.c base/file_provider.h \
	base/host.h \
	base/host_posix.c \
	base/host_windows.c \
	base/layout.c base/layout.h \
	base/memory.c base/memory.h \
	base/name_table.c base/name_table.h \
	base/names.c base/names.h \
	base/outputs.c base/outputs.h \
	base/parallel.c base/parallel.h \
	base/printf_format.h \
	base/program.c base/program.h \
	base/sink.h \
	base/source.c base/source.h \
	base/state.c base/state.h \
	base/target.c base/target.h \
	base/text.c base/text.h \
	base/vector.h
