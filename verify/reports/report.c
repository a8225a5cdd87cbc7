#include "verify/reports/report.h"

#include "verify/checks/explain.h"
#include "verify/reports/json.h"
#include "verify/reports/postmortem.h"

#include <inttypes.h>
#include <string.h>

static const char *const end_names[] = {
    [RUN_ARRIVED] = "until",        [RUN_RETURNED] = "returned",  [RUN_OUT_OF_FRAMES] = "frames",
    [RUN_OUT_OF_CYCLES] = "cycles", [RUN_FAULTED] = "fault",      [RUN_INTERRUPTED] = "interrupted",
    [RUN_FAILED_EXPECT] = "expect", [RUN_FAILED_CHECK] = "check",
};

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

static void add_missed_arrival(const struct run *run, struct buffer *out)
{
    bool is_from = run->phase == RUN_WAITING;
    const struct arrival *arrival = is_from ? &run->plan.from : &run->plan.until;
    buffer_printf(out, "%s %s (&%04X) was ", is_from ? "--from" : "--until", arrival->name,
                  anchor_address(arrival->anchor));
    if (run->arrivals) {
        buffer_printf(out, "reached only %" PRIu64 " of %" PRIu64 " times", run->arrivals,
                      arrival->count);
    } else {
        buffer_add_text(out, "not reached");
    }
    if (run->end == RUN_RETURNED) {
        buffer_add_text(out, " before the program returned");
    } else {
        bool is_frames = run->end == RUN_OUT_OF_FRAMES;
        uint64_t limit = is_frames ? run->plan.frame_limit : run->plan.cycle_limit;
        buffer_printf(out, " in %" PRIu64 " %s%s", limit, is_frames ? "frame" : "cycle",
                      plural(limit));
    }
    int32_t physical;
    if (!places_find(&run->map.blocks, arrival->anchor, &physical)) {
        buffer_add_text(out, "; it " PLACE_IS_NOWHERE);
    } else if (physical < 0) {
        buffer_add_text(out, "; only code in RAM counts, and that address is not RAM now");
    } else if (physical !=
               run->machine->ops->physical(run->machine, anchor_address(arrival->anchor))) {
        size_t length = out->length;
        buffer_add_text(out, "; it is");
        places_add_area(run->machine, physical, out);
        out->length = out->length == length + strlen("; it is") ? length : out->length;
    }
}

static void add_note(struct diagnostics *diagnostics, const char *heading, struct buffer *lines)
{
    if (lines->length) {
        diag_note(diagnostics, NO_PLACE, "%s%.*s", heading, (int)lines->length - 1,
                  buffer_text(lines));
    }
}

/* They say nothing of a line of BASIC. */
static void add_cpu_notes(const struct run *run, struct postmortem *postmortem,
                          struct diagnostics *diagnostics)
{
    diag_note(diagnostics, NO_PLACE, "stopped at %s, %" PRIu64 " cycles after entry, with %s",
              buffer_text(&postmortem->stop), postmortem->end.cycle - run->entry.cycle,
              buffer_text(&postmortem->registers));
    add_note(diagnostics, "the call stack:\n", &postmortem->call_stack);
    add_note(diagnostics, "the last instructions in RAM:\n", &postmortem->history);
}

static void explain_failure(struct run *run, struct diagnostics *diagnostics)
{
    struct failure *failure = &run->failure;
    struct postmortem postmortem = {
        .timeline = &run->timeline,
        .program = run->map.program,
        .origin = run->entry,
        .end = run_mark_now(run->machine),
    };
    struct replay_source source = {&run->timeline, run->map.program, .checks = run->checks};
    if (run_alarm(run)) {
        postmortem.end = alarm_explain(run_alarm(run), &source, run->entry, failure);
    } else if (run_may_have_crashed(run)) {
        fault_explain(&source, run->entry, postmortem.end, failure);
    }
    sanitizer_add_clues(run->sanitizer, failure);
    postmortem_examine(&postmortem, failure);
    diag_error(diagnostics, failure->place, "%s", buffer_text(&failure->cause));
    VECTOR_EACH (note, failure->notes) {
        diag_note(diagnostics, note->place, "%s", buffer_text(&note->text));
        if (note == failure->notes.items) {
            add_note(diagnostics, "the call stack then:\n", &postmortem.calls_at_damage);
        }
    }
    add_note(diagnostics, "", &failure->details);
    if (run->end != RUN_FAULTED || !machine_basic_line(run->machine)) {
        add_cpu_notes(run, &postmortem, diagnostics);
    }
    postmortem_free(&postmortem);
}

static void add_failed_boot(const struct run *run, struct buffer *out)
{
    const char *name = run->timeline.config->disk_name;
    const char *fault = run->machine->fault;
    if (run->end != RUN_FAULTED) {
        buffer_printf(out, "'%s' started no program in %" PRIu64 " frames", name,
                      run->machine->frame);
    } else if (strstr(fault, name)) {
        buffer_add_text(out, fault);
    } else {
        buffer_printf(out, "'%s' did not boot: %s", name, fault);
    }
}

static bool has_missed_arrival(const struct run *run)
{
    bool is_waiting = run->phase == RUN_WAITING || run->plan.until.name;
    return is_waiting && run->end != RUN_ARRIVED && run->end != RUN_INTERRUPTED;
}

bool report_check(struct run *run, struct diagnostics *diagnostics)
{
    struct failure *failure = &run->failure;
    const struct machine *machine = run->machine;
    if (run->phase == RUN_BOOTING) {
        add_failed_boot(run, &failure->cause);
        return diag_error(diagnostics, NO_PLACE, "%s", buffer_text(&failure->cause));
    }
    if (machine->warning) {
        diag_warn(diagnostics, DIAG_NEEDS_DOS,
                  location_place(location_now(&run->map, machine->warning_pc)), "%s",
                  machine->warning);
    }
    if (run->checker) {
        near_misses_warn(checker_near_misses(run->checker), diagnostics);
    }
    if (run->end == RUN_FAULTED) {
        failure->address = machine->fault_pc;
        buffer_add_text(&failure->cause, machine->fault);
    } else if (run->end != RUN_FAILED_EXPECT && run->end != RUN_FAILED_CHECK &&
               has_missed_arrival(run)) {
        failure->address = machine->pc;
        add_missed_arrival(run, &failure->cause);
    }
    if (failure->cause.length || run->end == RUN_FAILED_CHECK) {
        explain_failure(run, diagnostics);
    } else if (run->sanitizer) {
        sanitizer_warn(run->sanitizer, diagnostics);
    }
    return failure->cause.length == 0;
}

void report_write_summary(struct run *run, struct buffer *out)
{
    struct run_mark counted = run_since(run, run->start);
    if (run->end == RUN_RETURNED) {
        buffer_add_text(out, "returned");
    } else {
        buffer_add_text(out, run->end == RUN_INTERRUPTED ? "interrupted at " : "stopped at ");
        source_map_add_address(&run->map, location_now(&run->map, run->machine->pc), out);
    }
    buffer_printf(out, " after %" PRIu64 " cycle%s (%.2f frames)", counted.cycle,
                  plural(counted.cycle), (double)counted.cycle / run->machine->cycles_per_frame);
    if (run->plan.from.name && counted.cycle) {
        buffer_printf(out, " from %s", run->plan.from.name);
    }
    if (counted.stand_in_cycles) {
        buffer_printf(out, ", %" PRIu64 " of them in stand-in firmware", counted.stand_in_cycles);
    }
    buffer_add_byte(out, '\n');
}

static json_t *json_registers(const struct machine *machine)
{
    struct machine_register registers[MACHINE_REGISTER_LIMIT];
    size_t count = machine->ops->registers(machine, registers);
    json_t *object = json_object();
    for (size_t i = 0; i < count; i++) {
        json_object_set_new(object, registers[i].name, json_integer(registers[i].value));
    }
    return object;
}

static json_t *json_description(struct run *run,
                                bool (*add)(struct source_map *, struct location, struct buffer *))
{
    struct buffer text = {0};
    bool is_known = add(&run->map, location_now(&run->map, run->machine->pc), &text);
    json_t *value = is_known ? json_from_text(buffer_text(&text)) : json_null();
    buffer_free(&text);
    return value;
}

void report_write_json(struct run *run, struct buffer *out)
{
    struct machine *machine = run->machine;
    struct run_mark counted = run_since(run, run->start);
    struct machine_beam beam = machine->ops->beam(machine);
    struct buffer *cause = &run->failure.cause;
    const struct {
        const char *key;
        json_t *value;
    } members[] = {
        {"machine", json_string(target_name(machine->target))},
        {"stop", json_string(end_names[run->end])},
        {"error", cause->length ? json_from_text(buffer_text(cause)) : json_null()},
        {"cycles", json_integer(counted.cycle)},
        {"stand_in_cycles", json_integer(counted.stand_in_cycles)},
        {"frames", json_integer(counted.frame)},
        {"cycles_since_entry", json_integer(run_since(run, run->entry).cycle)},
        {"cycles_per_frame", json_integer(machine->cycles_per_frame)},
        {"cycles_per_second", json_integer(machine->cycles_per_second)},
        {"pc", json_integer(machine->pc)},
        {"label", json_description(run, source_map_add_label)},
        {"source", json_description(run, source_map_add_position)},
        {"beam", json_pack("{s:i, s:i}", "line", beam.line, "cycle", beam.cycle)},
        {"registers", json_registers(machine)},
    };
    json_t *report = json_object();
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        json_object_set_new(report, members[i].key, members[i].value);
    }
    json_write(out, report, JSON_INDENT(2));
    buffer_add_byte(out, '\n');
}
