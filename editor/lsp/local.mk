libtwin8_a_SOURCES += \
	editor/lsp/analysis.c editor/lsp/analysis.h \
	editor/lsp/basic_names.c editor/lsp/basic_names.h \
	editor/lsp/completion.c \
	editor/lsp/hover.c \
	editor/lsp/index.c editor/lsp/index.h \
	editor/lsp/launching.c \
	editor/lsp/macro_names.c editor/lsp/macro_names.h \
	editor/lsp/main_files.c editor/lsp/main_files.h \
	editor/lsp/navigation.c \
	editor/lsp/outline.c \
	editor/lsp/positions.c editor/lsp/positions.h \
	editor/lsp/publish.c editor/lsp/publish.h \
	editor/lsp/qualifiers.c editor/lsp/qualifiers.h \
	editor/lsp/relatives.c editor/lsp/relatives.h \
	editor/lsp/rename.c \
	editor/lsp/renaming.h \
	editor/lsp/requests.h \
	editor/lsp/same_program.c editor/lsp/same_program.h \
	editor/lsp/server.c editor/lsp/server.h \
	editor/lsp/unrun_text.c \
	editor/lsp/uri.c editor/lsp/uri.h \
	editor/lsp/words.c editor/lsp/words.h \
	editor/lsp/workspace.c editor/lsp/workspace.h
