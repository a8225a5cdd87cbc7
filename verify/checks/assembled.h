/* What the source shows of how a byte in the machine is meant to be used. */
#ifndef TWIN8_VERIFY_CHECKS_ASSEMBLED_H
#define TWIN8_VERIFY_CHECKS_ASSEMBLED_H

#include "verify/source/source_map.h"

/* As location_now(), for a byte that need not be paged in. One of ROM is given as 0. */
static inline struct location location_at(struct source_map *map, uint16_t address,
                                          int32_t physical)
{
    const struct machine *machine = map->machine;
    uint8_t byte = physical < 0 ? 0 : machine->ops->ram(machine)[physical];
    return location_of_step(
        map, &(struct machine_step){.pc = address, .physical = physical, .opcode = byte});
}

static inline bool assembled_is_code(struct location location)
{
    return location.line && location.line->is_instruction;
}

static inline bool assembled_is_data(struct location location)
{
    return location.line && !location.line->is_instruction;
}

static inline bool assembled_starts_instruction(struct location location)
{
    return assembled_is_code(location) && location.line->offset == location.offset;
}

/* Whether so many bytes from there on are still the assembler's. */
static inline bool assembled_is_intact(const struct source_map *map, struct location location,
                                       uint32_t length)
{
    return source_map_find_change(map, location, length) == NO_ADDRESS;
}

/* Whether a label names the byte, or one of the `slack` before it. */
bool assembled_has_label(struct source_map *map, struct location location, uint32_t slack);

/* The symbol in the statement's text that has this value, or one less; or NULL. */
const struct program_symbol *assembled_named_symbol(const struct source_map *map,
                                                    const struct program_line *line,
                                                    uint16_t value);

/*
 * Whether only the instruction before it can lead to the one there: it has no global label, and
 * nothing nearby gives its address.
 */
bool assembled_only_follows_on(struct source_map *map, uint16_t address);

/* The word that a Z80 loads into a pair of registers, or NO_ADDRESS. */
int32_t assembled_loaded_word(const struct machine *machine, const struct program_line *line);

/* Whether some instruction of the program calls that address. */
bool assembled_is_called(const struct source_map *map, uint16_t address);

/*
 * The label of `next`, if that seems to start another routine than the one that `last` is in, and
 * no comment says that the first is to run on into it; otherwise NULL.
 */
const struct program_symbol *assembled_next_routine(struct source_map *map, struct location last,
                                                    struct location next);

/* Whether the byte has a name, and some instruction that is in the machine reads it. */
bool assembled_is_read(struct source_map *map, uint16_t address);

/* Whether variables or a table start there, and not code that is written as bytes. */
bool assembled_starts_variables(struct source_map *map, struct location location);

/* The label of the data that was aimed at, if the address lies past its end; otherwise NULL. */
const struct program_symbol *assembled_overrun_table(struct source_map *map, uint16_t aim,
                                                     uint16_t address);

#endif
