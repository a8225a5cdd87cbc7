/* The function that runs each kind of statement, by the file that holds it. run.c has the table. */
#ifndef TWIN8_ASM_CORE_HANDLERS_H
#define TWIN8_ASM_CORE_HANDLERS_H

struct engine;
struct statement;

/* One that jumps sets engine->cursor.next. */
typedef void statement_handler(struct engine *engine, const struct statement *statement);

/* m6502.c, z80.c */
statement_handler run_m6502, run_z80, run_bad_z80, run_cpu, run_asm;

/* assign.c */
statement_handler run_label, run_maybe_label, run_assign, run_equ, run_let;

/* conditionals.c */
statement_handler run_if, run_later_arm, run_unclosed;

/* loops.c */
statement_handler run_for_range, run_for_count, run_next, run_repeat;

/* rept.c */
statement_handler run_rept, run_end_rept;

/* blocks.c */
statement_handler run_open_brace, run_close_brace, run_scope, run_end_scope, run_end_test;

/* compress.c */
statement_handler run_compress, run_end_compress;

/* tests.c */
statement_handler run_test;

/* expect.c */
statement_handler run_expect, run_expect_picture, run_capture, run_show;

/* playing.c */
statement_handler run_boot, run_run_to, run_run_frames, run_type, run_key, run_mouse, run_poke,
    run_page_in;

/* structs.c */
statement_handler run_struct, run_field, run_end_struct;

/* value_macros.c, text_macros.c */
statement_handler run_value_macro, run_value_call, run_text_macro, run_text_call;

/* data.c */
statement_handler run_bytes, run_words, run_incbin, run_mapchar, run_skip, run_fill, run_space;

/* pictures.c */
statement_handler run_picture;

/* placement.c, regions.c */
statement_handler run_org, run_dump, run_autoexec, run_end, run_guard, run_clear, run_copyblock;

/* include.c */
statement_handler run_include, run_sourceline;

/* save.c */
statement_handler run_save, run_put;

/* print.c */
statement_handler run_assert, run_error, run_print, run_print_list, run_randomize;

#endif
