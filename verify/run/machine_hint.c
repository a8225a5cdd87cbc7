#include "verify/run/machine_hint.h"

#include "verify/source/code.h"

/* How much longer the Master must run than the Model B did. */
enum { FURTHER_FRAMES = 50 };

static bool has_halted_at_65c02_opcode(const struct machine *machine)
{
    const uint8_t bytes[LONGEST_INSTRUCTION] = {machine->ops->peek(machine, machine->pc)};
    return machine->ops->physical(machine, machine->pc) >= 0 &&
           !code_decode(machine, machine->pc).is_known &&
           instruction_decode(SET_65C02, bytes, machine->pc).is_known;
}

static bool runs_on_master(const struct run *run)
{
    static const struct program no_program = {0};
    struct machine_config config = *run->timeline.config;
    config.target = TARGET_MASTER;
    struct diagnostics diagnostics = {0};
    struct run master = {0};
    bool is_running = run_start(&master, &config, &no_program, &diagnostics);
    master.plan.frame_limit = run_since(run, run->entry).frame + FURTHER_FRAMES;
    master.plan.cycle_limit = NEVER;
    VECTOR_EACH (input, run->plan.inputs) {
        /* It is run with no labels. */
        struct planned_input *copy = VECTOR_ADD(master.plan.inputs);
        *copy = *input;
        copy->arrival.anchor = (struct anchor){.address = anchor_address(input->arrival.anchor)};
        copy->arrival_count = 0;
    }
    while (is_running) {
        is_running = run_advance(&master);
    }
    bool does_run = master.phase == RUN_COUNTING && master.end != RUN_FAULTED;
    run_free(&master);
    diag_free(&diagnostics);
    return does_run;
}

bool machine_hint_is_for_master(const struct run *run)
{
    if (run->machine->target != TARGET_BBC || run->end != RUN_FAULTED) {
        return false;
    }
    /* A source says which CPU it is for, so there such an opcode is only data that was run. */
    bool has_source = run->map.program->lines.count > 0;
    return (!has_source && has_halted_at_65c02_opcode(run->machine)) ||
           (run->timeline.config->rom_count == 0 && runs_on_master(run));
}
