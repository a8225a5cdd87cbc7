#include "verify/trace.h"

#include "verify/code.h"
#include "verify/columns.h"

#include <stdlib.h>

enum {
    CYCLE_WIDTH = 10,
    FRAME_WIDTH = 5,
    BEAM_WIDTH = 4,
    LABEL_WIDTH = 16,
    INSTRUCTION_WIDTH = 20,
    TARGET_WIDTH = 22,
};

static void add_time_heading(struct buffer *out)
{
    buffer_printf(out, "%*s %*s %*s %*s %-4s %-*s ", CYCLE_WIDTH, "cycle", FRAME_WIDTH, "frame",
                  BEAM_WIDTH, "line", BEAM_WIDTH, "x", "pc", LABEL_WIDTH, "label");
}

/* The columns that both logs begin with. */
static void add_time(const struct log_origin *origin, uint64_t cycle, struct machine_beam beam,
                     struct location location, struct buffer *out)
{
    column_decimal(out, cycle - origin->cycle, CYCLE_WIDTH);
    column_decimal(out, origin->machine->frame - origin->frame, FRAME_WIDTH);
    column_decimal(out, beam.line, BEAM_WIDTH);
    column_decimal(out, beam.cycle, BEAM_WIDTH);
    column_hex(out, location.address, 4);
    buffer_add_byte(out, ' ');
    size_t start = out->length;
    source_map_add_label(origin->map, location, out);
    column_end(out, start, LABEL_WIDTH);
}

void trace_add_registers(const struct machine *machine, struct buffer *out)
{
    struct machine_register registers[MACHINE_REGISTER_LIMIT];
    size_t count = machine_main_registers(machine, registers);
    for (size_t i = 0; i < count; i++) {
        if (i > 0) {
            buffer_add_byte(out, ' ');
        }
        buffer_add_text(out, registers[i].name);
        buffer_add_byte(out, '=');
        column_hex(out, registers[i].value, (registers[i].bits + 3) / 4);
    }
}

void trace_start(struct trace *trace, struct log_origin origin)
{
    trace->origin = origin;
    add_time_heading(trace->out);
    buffer_printf(trace->out, "%-*s registers before it, and source\n", INSTRUCTION_WIDTH,
                  "instruction");
}

void trace_step(struct trace *trace, const struct machine_step *step)
{
    struct machine *machine = trace->origin.machine;
    struct buffer *out = trace->out;
    add_time(&trace->origin, step->cycle, machine->ops->beam(machine), location_of_step(step), out);
    size_t start = out->length;
    if (step->is_interrupt) {
        buffer_add_text(out, "(interrupt)");
    } else {
        struct instruction instruction = code_decode(machine, step->pc);
        code_add_text(trace->origin.map, &instruction, out);
    }
    column_end(out, start, INSTRUCTION_WIDTH);
    trace_add_registers(machine, out);
    buffer_add_text(out, "  ");
    source_map_add_position(trace->origin.map, location_of_step(step), out);
    column_end_line(out);
}

void watch_start(struct watch *watch, struct log_origin origin)
{
    watch->origin = origin;
    watch->watched = memory_alloc(ADDRESS_COUNT);
    VECTOR_EACH (range, watch->ranges) {
        for (uint32_t i = 0; i < range->length; i++) {
            watch->watched[(uint16_t)(range->first + i)] = true;
        }
    }
    add_time_heading(watch->out);
    buffer_printf(watch->out, "%-*s value source\n", TARGET_WIDTH, "writes to");
}

static const struct address_range *find_range(const struct watch *watch, uint16_t address)
{
    VECTOR_EACH (range, watch->ranges) {
        if ((uint16_t)(address - range->first) < range->length) {
            return range;
        }
    }
    return NULL;
}

static void add_target(const struct watch *watch, const struct machine_write *write,
                       const struct address_range *range)
{
    struct buffer *out = watch->out;
    size_t start = out->length;
    column_hex(out, write->address, 4);
    buffer_add_byte(out, ' ');
    if (write->video_register) {
        buffer_add_text(out, write->video_register);
    } else if (range->name) {
        buffer_add_text(out, range->name);
        if (write->address != range->first) {
            buffer_printf(out, "+%u", (uint16_t)(write->address - range->first));
        }
    }
    column_end(out, start, TARGET_WIDTH);
}

void watch_write(struct watch *watch, const struct machine_write *write)
{
    /* The SAM's video registers are ports, which have no place among addresses. */
    bool is_port = write->video_register && watch->origin.machine->target == TARGET_SAM;
    const struct address_range *range = is_port ? NULL : find_range(watch, write->address);
    if (!range && !(write->video_register && watch->has_video)) {
        return;
    }
    struct location writer = location_now(watch->origin.machine, write->pc);
    add_time(&watch->origin, write->cycle, write->beam, writer, watch->out);
    add_target(watch, write, range);
    column_hex(watch->out, write->value, 2);
    buffer_add_text(watch->out, "    ");
    source_map_add_position(watch->origin.map, writer, watch->out);
    column_end_line(watch->out);
}

void watch_free(struct watch *watch)
{
    free(watch->ranges.items);
    free(watch->watched);
}
