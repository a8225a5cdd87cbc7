#include "verify/debug/hits.h"

/* An error is printed. */
static bool evaluate_aloud(struct debugger *debugger, const char *text, double *number)
{
    struct diagnostics diagnostics = {0};
    struct expression_result result;
    bool is_known = debugger_evaluate(debugger, "breakpoint", text, &result, &diagnostics);
    if (!is_known && diagnostics.all.count) {
        buffer_printf(&debugger->printed, "%s\n", diagnostics.all.items->message);
    }
    diag_free(&diagnostics);
    *number = result.number;
    return is_known;
}

/* Each {expression} in it is replaced by its value. */
static void print_message(struct debugger *debugger, const char *message)
{
    struct buffer expression = {0};
    for (const char *next = message; *next; next++) {
        const char *end = *next == '{' ? strchr(next, '}') : NULL;
        double number;
        if (!end) {
            buffer_add_byte(&debugger->printed, *next);
            continue;
        }
        expression.length = 0;
        buffer_add(&expression, next + 1, end - next - 1);
        if (evaluate_aloud(debugger, buffer_text(&expression), &number)) {
            buffer_printf(&debugger->printed, "%.10g", number);
        }
        next = end;
    }
    buffer_add_byte(&debugger->printed, '\n');
    buffer_free(&expression);
}

bool hits_catch_up_recording(struct debugger *debugger)
{
    struct debug_run *recording = &debugger->recording;
    uint64_t cycle = debugger_cycle(debugger);
    debug_run_reach(recording, cycle);
    bool is_recorded = cycle < recording->end_cycle || debugger->mark.is_at_last;
    if (!recording->test || !is_recorded) {
        buffer_add_text(&debugger->printed, buffer_text(&recording->printed));
        recording->printed.length = 0;
    }
    return is_recorded;
}

bool hits_should_stop(struct debugger *debugger, struct stop_point *point)
{
    double truth = 1;
    if (point->condition && !evaluate_aloud(debugger, point->condition, &truth)) {
        return true;
    }
    if (truth == 0 || debugger_is_going_back(debugger)) {
        return truth != 0 && !point->message;
    }
    if (!hits_catch_up_recording(debugger) || !stop_point_count_hit(point)) {
        return false;
    }
    if (point->message) {
        print_message(debugger, point->message);
    }
    return !point->message;
}
