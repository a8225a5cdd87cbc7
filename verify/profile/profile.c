#include "verify/profile/profile.h"

#include "sim/stand_in.h"

#include <stdlib.h>

static struct profile_site *site_in_progress(const struct profile *profile)
{
    return (struct profile_site *)profile->counters.current;
}

/* An interrupt's entry has no site, so its cost waits for the handler's first instruction. */
static void charge(struct profile_counters *counters, uint64_t cycle, uint64_t wait_cycles)
{
    if (counters->current) {
        counters_charge_cycles(counters, cycle);
        counters_charge_waits(counters, wait_cycles);
    }
}

/* A routine has one id in RAM and another in ROM, so that we see every crossing between them. */
static uint32_t routine_id_of(const struct routine *routine, int32_t physical)
{
    return NO_ROUTINE_ID + ROUTINE_ID_STEP * (1 + 2 * routine->number + (physical < 0));
}

/* Most instructions go on to the next, or branch: neither changes the routine. */
static struct instruction_counter make_counter(const struct profile_site *site)
{
    const struct instruction *instruction = &site->instruction;
    uint32_t routine_id = routine_id_of(site->routine, site->location.physical);
    struct instruction_counter counter = {
        .tag = routine_id + site->location.byte,
        .next_routine_id = NO_ROUTINE_ID,
        .next_pc = COUNTER_NEVER,
        .physical = site->location.physical,
    };
    if (instruction->flow == FLOW_NEXT || instruction->flow == FLOW_BRANCH) {
        uint16_t next_pc = site->location.address + instruction->length;
        counter.next_routine_id = routine_id;
        counter.next_pc = instruction->flow == FLOW_BRANCH ? COUNTER_ANY : next_pc;
    }
    return counter;
}

static bool is_at_main_loop(const struct profile *profile, uint16_t address)
{
    return profile->budget.name &&
           places_is_at(&profile->map->blocks, profile->budget.anchor, address);
}

static struct profile_site *add_site(struct profile *profile, struct location location)
{
    struct profile_site *site = ARENA_NEW(&profile->arena, struct profile_site);
    site->routine = profile->stack.running;
    site->location = location;
    site->instruction = code_decode(profile->machine, location.address);
    site->counter = make_counter(site);
    site->is_trap = stand_in_trap_at(profile->machine, location.address) != STAND_IN_NO_TRAP;
    site->begins_turn = is_at_main_loop(profile, location.address);
    waiting_add_site(profile, site);
    *VECTOR_ADD(profile->sites) = site;
    return site;
}

static bool is_site_of(const struct profile_site *site, const struct routine *routine,
                       struct location location)
{
    return site->routine == routine && site->location.byte == location.byte &&
           site->location.address == location.address &&
           site->location.basic_place == location.basic_place;
}

/*
 * Finds or makes the running routine's site, and moves it to the front of the list for next time.
 */
static struct profile_site *find_site(struct profile *profile, struct code_byte *code,
                                      struct location location)
{
    struct profile_site **link = &code->sites;
    while (*link && !is_site_of(*link, profile->stack.running, location)) {
        link = &(*link)->next_here;
    }
    struct profile_site *site = *link ? *link : add_site(profile, location);
    *link = site->next_here; /* NULL for a new one */
    site->next_here = code->sites;
    code->sites = site;
    if (!code->owner) {
        code->owner = site->routine;
    }
    return site;
}

static void mark_beam(struct profile *profile)
{
    struct raster_spans *spans = &profile->this_frame;
    if (!spans->all.count || VECTOR_LAST(spans->all)->routine != profile->stack.running) {
        *VECTOR_ADD(spans->all) = (struct raster_span){
            profile->machine->ops->beam(profile->machine), profile->stack.running};
    }
}

static inline void follow(struct profile *profile, const struct machine_step *step)
{
    struct profile_site *site = site_in_progress(profile);
    if (site && stack_growth(profile->counters.sp, step->sp) < 0 &&
        call_stack_return(&profile->stack, profile->counters.sp)) {
        return;
    }
    struct control_transfer transfer = {
        .from = site ? &site->location : &profile->interrupted,
        .to = location_of_step(profile->map, step),
        .sp_before = profile->counters.sp,
        .sp = step->sp,
        .flow = site ? site->instruction.flow : FLOW_NEXT,
        .arcs = site ? &site->arcs : NULL,
    };
    if (site) {
        call_stack_follow(&profile->stack, &transfer);
    } else if (profile->stack.running) {
        call_stack_interrupt(&profile->stack, &transfer);
    } else {
        call_stack_begin(&profile->stack, transfer.to);
    }
}

/* The machine must not count a site by itself while each arrival there is wanted. */
static void note_arrival(struct profile *profile, struct profile_site *site)
{
    if (site->begins_turn) {
        budget_arrive(profile, site_in_progress(profile));
        site->counter.sp = COUNTER_NEVER;
    }
    if (site->loop && site->loop->patience) {
        waiting_examine(profile, site->loop);
        site->counter.sp = COUNTER_NEVER;
    }
}

/*
 * Puts the step's counter where the machine will find it. If another routine ran this code first,
 * that routine may be running again, its callee having dropped the return address. The stack
 * pointer tells which, so such a counter is valid only for this value of it.
 */
static __attribute__((noinline)) struct instruction_counter *
install_counter(struct profile *profile, const struct machine_step *step)
{
    struct location location = location_of_step(profile->map, step);
    struct code_byte *code = call_stack_byte(&profile->stack, location);
    if (code->owner != profile->stack.running) {
        call_stack_check(&profile->stack, location, step->sp);
    }
    struct profile_site *site = find_site(profile, code, location);
    if (source_map_follows_basic(profile->map, step->physical)) {
        site->counter.sp = COUNTER_NEVER; /* the next visit may be for another line */
    } else if (code->owner == site->routine) {
        site->counter.sp = COUNTER_ANY;
    } else {
        bool may_have_returned = call_stack_has_call_from(&profile->stack, step->sp);
        site->counter.sp = may_have_returned ? COUNTER_NEVER : step->sp;
    }
    note_arrival(profile, site);
    profile->counters.by_address[step->pc] = &site->counter;
    return &site->counter;
}

/* The running routine's counter for the step. */
static struct instruction_counter *find_counter(struct profile *profile,
                                                const struct machine_step *step)
{
    struct instruction_counter *latest = profile->counters.by_address[step->pc];
    uint32_t tag = routine_id_of(profile->stack.running, step->physical) + step->opcode;
    bool is_right = latest && latest->sp == COUNTER_ANY && latest->tag == tag &&
                    latest->physical == step->physical;
    return is_right ? latest : install_counter(profile, step);
}

/* Code has been loaded, and may have the old code's opcodes. */
static void forget_counters(struct profile *profile)
{
    profile->counters_clock = profile->map->blocks.clock;
    VECTOR_EACH (site, profile->sites) {
        profile->counters.by_address[(*site)->location.address] = NULL;
    }
}

/*
 * For a step that the machine could not count: follows any call or return, and finds its counter.
 */
static __attribute__((noinline)) void follow_uncounted_step(struct profile *profile,
                                                            const struct machine_step *step)
{
    struct profile_counters *counters = &profile->counters;
    if (!counters->current || !counter_goes_on_to(counters->current, step->pc)) {
        follow(profile, step);
    }
    counters->sp = step->sp;
    if (step->is_interrupt) {
        profile->interrupted = location_of_step(profile->map, step);
        counters->current = NULL;
        return;
    }
    if (profile->counters_clock != profile->map->blocks.clock) {
        forget_counters(profile);
    }
    bool starts_handler = !counters->current;
    counters_move_to(counters, find_counter(profile, step));
    if (starts_handler) {
        site_in_progress(profile)->entry_cycles +=
            step->cycle - counters->totals.cycles - (step->wait_cycles - counters->totals.waits);
        charge(counters, step->cycle, step->wait_cycles);
    }
    if (profile->follows_beam) {
        mark_beam(profile);
    }
}

static void observe_step(void *context, const struct machine_step *step)
{
    struct profile *profile = context;
    if (!machine_count_step(&profile->counters, step)) {
        follow_uncounted_step(profile, step);
    }
}

struct profile *profile_create(struct source_map *map, enum profile_detail detail)
{
    struct profile *profile = memory_alloc(sizeof *profile);
    profile->machine = map->machine;
    profile->map = map;
    profile->stack.machine = map->machine;
    profile->stack.map = map;
    profile->stack.arena = &profile->arena;
    profile->stack.totals = &profile->counters.totals;
    profile->counters_clock = map->blocks.clock;
    profile->follows_beam = detail == PROFILE_BEAM;
    observers_add(map->blocks.observers,
                  (struct observer){.context = profile,
                                    .step = observe_step,
                                    .counters = &profile->counters,
                                    .ignores_polling = detail == PROFILE_CALLS});
    return profile;
}

void profile_follow_turns(struct profile *profile, const char *name, struct anchor anchor)
{
    profile->budget = (struct budget){.name = name, .anchor = anchor};
}

void profile_catch_up(struct profile *profile)
{
    struct machine_step step = machine_next_step(profile->machine);
    const struct profile_site *site = site_in_progress(profile);
    if (!site || site->location.address != step.pc) {
        observe_step(profile, &step);
    }
}

void profile_visit_calls(void *object, struct state_visitor *visitor)
{
    struct profile *profile = object;
    struct call_stack *stack = &profile->stack;
    STATE_VISIT(visitor, profile->counters.current);
    STATE_VISIT(visitor, profile->counters.totals.cycles);
    STATE_VISIT(visitor, profile->counters.sp);
    STATE_VISIT(visitor, profile->interrupted);
    STATE_VISIT(visitor, stack->running);
    STATE_VISIT(visitor, stack->depth);
    state_visit(visitor, stack->activations, stack->depth * sizeof *stack->activations);
}

void profile_start_counting(struct profile *profile, uint64_t entry_frame)
{
    profile->entry_frame = entry_frame;
    profile->frame = profile->machine->frame;
    profile->counters.totals =
        (struct cost){profile->machine->cycle, profile->machine->wait_cycles, 0};
    call_stack_settle(&profile->stack);
    VECTOR_EACH (site, profile->sites) {
        (*site)->counter.cost = (struct cost){0};
        (*site)->counter.accesses = 0;
        (*site)->entry_cycles = 0;
        for (struct arc *arc = (*site)->arcs; arc; arc = arc->next) {
            arc->calls = 0;
            arc->cost = (struct cost){0};
        }
    }
    VECTOR_EACH (routine, profile->stack.routines) {
        (*routine)->account = (struct account){0};
    }
    waiting_restart(&profile->waiting);
    profile->budget.is_counting = true;
}

static void close_frame(struct profile *profile)
{
    charge(&profile->counters, profile->machine->cycle, profile->machine->wait_cycles);
    call_stack_settle(&profile->stack);
    VECTOR_EACH (routine, profile->stack.routines) {
        struct account *account = &(*routine)->account;
        if (account->frame_cycles > account->worst_frame_cycles) {
            account->worst_frame_cycles = account->frame_cycles;
            account->worst_frame = profile->frame - profile->entry_frame;
        }
        account->frame_cycles = 0;
    }
    profile->frame = profile->machine->frame;
}

void profile_end_frame(struct profile *profile)
{
    close_frame(profile);
    call_stack_forget_abandoned(&profile->stack, profile->counters.sp);
    waiting_end_frame(&profile->waiting);
    if (profile->follows_beam && profile->stack.running) {
        struct raster_spans spare = profile->last_frame;
        profile->last_frame = profile->this_frame;
        profile->this_frame = spare;
        profile->this_frame.all.count = 0;
        *VECTOR_ADD(profile->this_frame.all) = (struct raster_span){{0, 0}, profile->stack.running};
    }
}

void profile_finish(struct profile *profile)
{
    const struct machine *machine = profile->machine;
    if (!profile->counters.current && profile->counters.totals.cycles < machine->cycle) {
        /* The run ended as an interrupt was taken, so its handler pays for that alone. */
        struct machine_step step = machine_next_step(machine);
        struct location next = location_of_step(profile->map, &step);
        follow(profile, &step);
        profile->counters.current =
            &find_site(profile, call_stack_byte(&profile->stack, next), next)->counter;
    }
    close_frame(profile);
    if (is_at_main_loop(profile, machine->pc)) {
        budget_arrive(profile, site_in_progress(profile));
    }
    waiting_settle(profile);
    VECTOR_EACH (site, profile->sites) {
        counters_settle(&profile->counters, &(*site)->counter);
        cost_add(&(*site)->routine->account.own, (*site)->counter.cost);
        cost_add(&profile->total, (*site)->counter.cost);
    }
}

void profile_free(struct profile *profile)
{
    if (profile) {
        call_stack_free(&profile->stack);
        waiting_free(&profile->waiting);
        budget_free(&profile->budget);
        arena_free(&profile->arena);
        free(profile->sites.items);
        free(profile->this_frame.all.items);
        free(profile->last_frame.all.items);
        free(profile);
    }
}
