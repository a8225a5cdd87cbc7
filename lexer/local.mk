libassembler_a_SOURCES += \
	lexer/acorn_operands.c lexer/acorn_operands.h \
	lexer/acorn_tokens.c lexer/acorn_tokens.h \
	lexer/comet.c lexer/comet.h \
	lexer/flex_support.h \
	lexer/functions.c \
	lexer/keywords.c lexer/keywords.h \
	lexer/literals.h \
	lexer/numbers.c \
	lexer/scanner.c lexer/scanner.h \
	lexer/strings.c \
	lexer/typeset.c lexer/typeset.h \
	lexer/vocabulary.h \
	lexer/zilog_labels.c lexer/zilog_labels.h \
	lexer/zilog_names.c lexer/zilog_names.h \
	lexer/zilog_operands.c \
	lexer/zilog_operators.c lexer/zilog_operators.h \
	lexer/zilog_statements.c \
	lexer/zilog_text.c lexer/zilog_text.h \
	lexer/zilog_tokens.h
