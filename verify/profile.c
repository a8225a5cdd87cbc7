#include "verify/profile.h"

#include <stdlib.h>

struct profile *profile_create(struct machine *machine, struct source_map *map, bool follows_beam)
{
    struct profile *profile = memory_alloc(sizeof *profile);
    profile->machine = machine;
    profile->map = map;
    profile->stack.machine = machine;
    profile->stack.map = map;
    profile->stack.arena = &profile->arena;
    profile->stack.meter = &profile->trail.meter;
    profile->follows_beam = follows_beam;
    return profile;
}

static struct site *site_in_progress(const struct profile *profile)
{
    return (struct site *)profile->trail.at;
}

/* An interrupt's entry has no site, so its cost waits for the handler's first instruction. */
static inline void charge(struct trail *trail, uint64_t cycle, uint64_t wait_cycles)
{
    if (trail->at) {
        trail_charge(trail, cycle);
        if (wait_cycles != trail->meter.waits) {
            trail->at->cost.waits += wait_cycles - trail->meter.waits;
            trail->meter.waits = wait_cycles;
        }
    }
}

static struct site *add_site(struct profile *profile, struct location location)
{
    struct site *site = ARENA_NEW(&profile->arena, struct site);
    site->footprint.key = footprint_key(location.address, location.byte);
    site->routine = profile->stack.running;
    site->location = location;
    site->instruction = code_decode(profile->machine, location.address);
    bool has_target = site->instruction.flow == FLOW_CALL || site->instruction.flow == FLOW_JUMP;
    site->next_pc = has_target ? -1 : (uint16_t)(location.address + site->instruction.length);
    *VECTOR_ADD(profile->sites) = site;
    return site;
}

static bool is_site_of(const struct site *site, const struct routine *routine,
                       struct location location)
{
    return site->routine == routine && site->location.byte == location.byte &&
           site->location.address == location.address;
}

/* Moves the site to the front of the spot's list, where the next visit will find it at once. */
static struct site *find_site(struct profile *profile, struct spot *spot, struct location location)
{
    struct site **link = &spot->sites;
    while (*link && !is_site_of(*link, profile->stack.running, location)) {
        link = &(*link)->next_here;
    }
    struct site *site = *link ? *link : add_site(profile, location);
    *link = site->next_here;
    site->next_here = spot->sites;
    spot->sites = site;
    spot->owner = spot->owner ? spot->owner : site->routine;
    return site;
}

static void mark_beam(struct profile *profile)
{
    struct stints *stints = &profile->this_frame;
    if (!stints->all.count || VECTOR_LAST(stints->all)->routine != profile->stack.running) {
        *VECTOR_ADD(stints->all) =
            (struct stint){profile->machine->ops->beam(profile->machine), profile->stack.running};
    }
}

static void follow(struct profile *profile, const struct machine_step *step)
{
    struct site *site = site_in_progress(profile);
    struct transfer transfer = {
        .to = location_of_step(step),
        .sp_before = profile->trail.sp,
        .sp = step->sp,
    };
    if (site) {
        transfer.from = site->location;
        transfer.flow = site->instruction.flow;
        transfer.arcs = &site->arcs;
        call_stack_follow(&profile->stack, &transfer);
    } else if (profile->stack.running) {
        call_stack_interrupt(&profile->stack, &transfer);
    } else {
        call_stack_begin(&profile->stack, transfer.to);
    }
}

/* Most instructions go on to the next, or branch: neither changes the routine. */
static bool needs_following(const struct site *site, const struct machine_step *step)
{
    return !site || (step->pc != site->next_pc && site->instruction.flow != FLOW_BRANCH);
}

static bool are_in_one_stretch(struct location a, struct location b)
{
    bool are_in_rom = a.ram_offset < 0 && b.ram_offset < 0;
    bool are_in_ram = a.ram_offset >= 0 && b.ram_offset >= 0;
    return are_in_rom || (are_in_ram && a.ram_offset - a.address == b.ram_offset - b.address);
}

/* In code that another routine ran first, the stack pointer tells whether that is running again. */
static void lay_trail(struct site *from, struct site *to, const struct spot *spot, uint16_t sp)
{
    if (to->routine != from->routine || !are_in_one_stretch(from->location, to->location)) {
        return;
    }
    struct footprint **next = from->footprint.next;
    if (next[0] != &to->footprint) {
        next[1] = next[0];
        next[0] = &to->footprint;
    }
    to->footprint.sp = spot->owner == to->routine ? FOOTPRINT_ANY_SP : sp;
}

__attribute__((noinline)) static void take_new_path(struct profile *profile,
                                                    const struct machine_step *step)
{
    struct site *previous = site_in_progress(profile);
    bool is_followed = needs_following(previous, step);
    if (is_followed) {
        follow(profile, step);
    }
    if (step->is_interrupt) {
        profile->trail.at = NULL;
        profile->trail.sp = step->sp;
        return;
    }
    struct location location = location_of_step(step);
    struct spot *spot = call_stack_spot(&profile->stack, location);
    if (spot->owner != profile->stack.running) {
        call_stack_check(&profile->stack, location, step->sp);
    }
    struct site *site = find_site(profile, spot, location);
    if (!is_followed) {
        lay_trail(previous, site, spot, step->sp);
    }
    trail_begin_instruction(&profile->trail, &site->footprint, step->sp);
    if (profile->follows_beam) {
        mark_beam(profile);
    }
}

void profile_step(struct profile *profile, const struct machine_step *step)
{
    struct trail *trail = &profile->trail;
    charge(trail, step->cycle, step->wait_cycles);
    struct footprint *next = trail_next(trail, footprint_key(step->pc, step->opcode), step->sp);
    if (next && ((struct site *)next)->location.ram_offset == step->ram_offset &&
        !step->is_interrupt) {
        trail_begin_instruction(trail, next, step->sp);
    } else {
        take_new_path(profile, step);
    }
}

static void settle(struct profile *profile)
{
    charge(&profile->trail, profile->machine->cycle, profile->machine->wait_cycles);
    call_stack_settle(&profile->stack);
}

void profile_start_counting(struct profile *profile, uint64_t entry_frame)
{
    settle(profile);
    profile->entry_frame = entry_frame;
    profile->frame = profile->machine->frame;
    profile->trail.meter = (struct cost){profile->machine->cycle, profile->machine->wait_cycles, 0};
    profile->stack.charged = profile->trail.meter;
    VECTOR_EACH (site, profile->sites) {
        (*site)->footprint.cost = (struct cost){0};
        for (struct arc *arc = (*site)->arcs; arc; arc = arc->next) {
            arc->calls = 0;
            arc->cost = (struct cost){0};
        }
    }
    VECTOR_EACH (routine, profile->stack.routines) {
        (*routine)->tally = (struct tally){0};
    }
}

static void close_frame(struct profile *profile)
{
    settle(profile);
    VECTOR_EACH (routine, profile->stack.routines) {
        struct tally *tally = &(*routine)->tally;
        if (tally->frame_cycles > tally->worst_frame_cycles) {
            tally->worst_frame_cycles = tally->frame_cycles;
            tally->worst_frame = profile->frame - profile->entry_frame;
        }
        tally->frame_cycles = 0;
    }
    profile->frame = profile->machine->frame;
}

void profile_end_frame(struct profile *profile)
{
    close_frame(profile);
    if (profile->follows_beam && profile->stack.running) {
        struct stints spare = profile->last_frame;
        profile->last_frame = profile->this_frame;
        profile->this_frame = spare;
        profile->this_frame.all.count = 0;
        *VECTOR_ADD(profile->this_frame.all) = (struct stint){{0, 0}, profile->stack.running};
    }
}

void profile_finish(struct profile *profile)
{
    const struct machine *machine = profile->machine;
    if (!profile->trail.at && profile->trail.meter.cycles < machine->cycle) {
        /* The run ended as an interrupt was taken, so its handler pays for that alone. */
        struct location next = location_now(machine, machine->pc);
        follow(profile, &(struct machine_step){.pc = next.address,
                                               .ram_offset = next.ram_offset,
                                               .opcode = next.byte});
        profile->trail.at =
            &find_site(profile, call_stack_spot(&profile->stack, next), next)->footprint;
    }
    close_frame(profile);
    VECTOR_EACH (site, profile->sites) {
        cost_add(&profile->total, (*site)->footprint.cost);
    }
}

void profile_free(struct profile *profile)
{
    if (profile) {
        call_stack_free(&profile->stack);
        arena_free(&profile->arena);
        free(profile->sites.items);
        free(profile->this_frame.all.items);
        free(profile->last_frame.all.items);
        free(profile);
    }
}
