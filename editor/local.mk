libtwin8_a_SOURCES += \
	editor/dap/execution.c \
	editor/dap/launch.c \
	editor/dap/memory_views.c \
	editor/dap/messages.c \
	editor/dap/scopes.c \
	editor/dap/screen.c \
	editor/dap/server.c editor/dap/server.h \
	editor/dap/session.h \
	editor/dap/set_breakpoints.c \
	editor/message_stream.c editor/message_stream.h

include editor/lsp/local.mk
include editor/vscode/local.mk
