libassembler_a_SOURCES += \
	parser/actions.h \
	parser/blocks.c \
	parser/colons.c parser/colons.h \
	parser/expressions.c \
	parser/operands.c \
	parser/parser.c parser/parser.h \
	parser/statements.c \
	parser/syntax_errors.c \
	parser/tree.h
