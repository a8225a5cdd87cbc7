#include "verify/report.h"

#include "verify/expect_clues.h"
#include "verify/history.h"
#include "verify/json.h"

#include <inttypes.h>
#include <string.h>

static const char *const end_names[] = {
    [RUN_ARRIVED] = "until",        [RUN_RETURNED] = "returned", [RUN_OUT_OF_FRAMES] = "frames",
    [RUN_OUT_OF_CYCLES] = "cycles", [RUN_FAULTED] = "fault",     [RUN_INTERRUPTED] = "interrupted",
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
                  arrival->address);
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
    if (run->machine->ops->ram_offset(run->machine, arrival->address) < 0) {
        buffer_add_text(out, "; only code in RAM counts, and that address is not RAM now");
    }
}

static struct log_origin origin_of(struct run *run)
{
    return (struct log_origin){NULL, &run->map, run->entry.cycle, run->entry.frame};
}

/* `place` may be NO_PLACE, and `details` empty or whole lines. */
static void explain(struct run *run, place_t place, const char *cause, const char *details,
                    struct diagnostics *diagnostics)
{
    const struct machine *machine = run->machine;
    struct buffer trace = {0};
    place_t last_place = history_write(&run->timeline, origin_of(run), &trace);
    diag_error(diagnostics, place == NO_PLACE ? last_place : place, "%s", cause);
    if (*details) {
        diag_note(diagnostics, NO_PLACE, "%.*s", (int)strlen(details) - 1, details);
    }

    struct buffer state = {0};
    source_map_add_address(&run->map, location_now(machine, machine->pc), &state);
    buffer_printf(&state, ", %" PRIu64 " cycles after entry, with ",
                  run_since(run, run->entry).cycle);
    trace_add_registers(machine, &state);
    diag_note(diagnostics, NO_PLACE, "stopped at %s", buffer_text(&state));
    if (trace.length) {
        trace.length--;
        diag_note(diagnostics, NO_PLACE, "the last instructions in RAM:\n%s", buffer_text(&trace));
    }
    buffer_free(&state);
    buffer_free(&trace);
}

static place_t place_at(struct run *run, uint16_t address)
{
    return source_map_place(&run->map, location_now(run->machine, address));
}

static void explain_expectation(struct run *run, struct diagnostics *diagnostics)
{
    struct failure *failure = checker_failure(run->checker);
    clues_add(failure, &run->timeline, origin_of(run));
    explain(run, failure->place, buffer_text(&failure->cause),
            buffer_text(&failure->explanation.text), diagnostics);
}

static bool report_failed_boot(const struct run *run, struct diagnostics *diagnostics)
{
    const char *name = run->timeline.config->disk_name;
    const char *fault = run->machine->fault;
    if (run->end == RUN_FAULTED) {
        return strstr(fault, name)
                   ? diag_error(diagnostics, NO_PLACE, "%s", fault)
                   : diag_error(diagnostics, NO_PLACE, "'%s' did not boot: %s", name, fault);
    }
    return diag_error(diagnostics, NO_PLACE, "'%s' started no program in %" PRIu64 " frames", name,
                      run->machine->frame);
}

bool report_check(struct run *run, struct diagnostics *diagnostics)
{
    if (run->phase == RUN_BOOTING) {
        return report_failed_boot(run, diagnostics);
    }
    if (run->machine->warning) {
        diag_warning(diagnostics, place_at(run, run->machine->warning_pc), "%s",
                     run->machine->warning);
    }
    if (run->end == RUN_FAULTED) {
        explain(run, place_at(run, run->machine->fault_pc), run->machine->fault, "", diagnostics);
        return false;
    }
    if (run->end == RUN_FAILED_EXPECT) {
        explain_expectation(run, diagnostics);
        return false;
    }
    bool has_missed_until =
        run->plan.until.name && run->end != RUN_ARRIVED && run->end != RUN_INTERRUPTED;
    if (run->phase == RUN_COUNTING && !has_missed_until) {
        return true;
    }
    struct buffer cause = {0};
    add_missed_arrival(run, &cause);
    explain(run, place_at(run, run->machine->pc), buffer_text(&cause), "", diagnostics);
    buffer_free(&cause);
    return false;
}

void report_write_summary(struct run *run, struct buffer *out)
{
    struct run_mark counted = run_since(run, run->start);
    if (run->end == RUN_RETURNED) {
        buffer_add_text(out, "returned");
    } else {
        buffer_add_text(out, run->end == RUN_INTERRUPTED ? "interrupted at " : "stopped at ");
        source_map_add_address(&run->map, location_now(run->machine, run->machine->pc), out);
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
    bool is_known = add(&run->map, location_now(run->machine, run->machine->pc), &text);
    json_t *value = is_known ? json_from_text(buffer_text(&text)) : json_null();
    buffer_free(&text);
    return value;
}

void report_write_json(struct run *run, struct buffer *out)
{
    struct machine *machine = run->machine;
    struct run_mark counted = run_since(run, run->start);
    struct machine_beam beam = machine->ops->beam(machine);
    const struct {
        const char *key;
        json_t *value;
    } members[] = {
        {"machine", json_string(target_name(machine->target))},
        {"stop", json_string(end_names[run->end])},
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
