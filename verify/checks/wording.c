#include "verify/checks/wording.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

void wording_add_address(const struct wording *wording, uint16_t address, struct buffer *out)
{
    wording_add_location(wording, location_now(wording->map, address), out);
}

void wording_add_location(const struct wording *wording, struct location location,
                          struct buffer *out)
{
    struct source_map *map = wording->map;
    uint16_t address = location.address;
    const struct program_symbol *symbol = source_map_symbol(map, address);
    uint32_t distance = 0;
    if (!symbol && !location.line && !source_map_label(map, location, &distance)) {
        symbol = source_map_symbol(map, address - 1);
        distance = 1;
    }
    if (!symbol) {
        source_map_add_address(map, location, out);
        return;
    }
    buffer_printf(out, "&%04X", address);
    places_add_area(map->machine, location.physical, out);
    buffer_add_text(out, " (");
    program_add_symbol_name(symbol, out);
    buffer_add_text(out, distance ? "+1)" : ")");
}

void wording_add_area(const struct wording *wording, int32_t physical, struct buffer *out)
{
    struct buffer area = {0};
    places_add_area(wording->map->machine, physical, &area);
    const char *text = buffer_text(&area);
    const char *plain = physical < 0 ? "ROM" : "main RAM";
    buffer_add_text(out, *text ? text + sizeof " in" : plain);
    buffer_free(&area);
}

void wording_start_without_line(const struct wording *wording, const struct replayed_step *step,
                                struct buffer *out)
{
    if (!step->location.line && step->location.physical >= 0) {
        buffer_add_text(out, "at ");
        source_map_add_address(wording->map, step->location, out);
        buffer_add_text(out, ": ");
    }
}

static struct buffer *blame(struct wording *wording, const struct replayed_step *step,
                            const char *text)
{
    bool is_before_program = step->is_in_firmware && step->location.physical < 0;
    if (!step->has_happened || is_before_program) {
        return &wording->scratch;
    }
    struct failure *failure = wording->failure;
    if (!failure->notes.count) {
        failure->damaged_at = step->mark.cycle;
        wording->cause = *step;
    }
    wording->last_blamed_cycle = step->mark.cycle;
    struct buffer *note = failure_add_note(failure, location_place(step->location));
    wording_start_without_line(wording, step, note);
    buffer_add_text(note, text);
    uint64_t origin = wording->origin.frame;
    buffer_printf(note, "%s, in frame %" PRIu64, step->is_in_firmware ? " by the firmware" : "",
                  step->mark.frame > origin ? step->mark.frame - origin : 0);
    return note;
}

struct buffer *wording_blame(struct wording *wording, const struct replayed_step *step,
                             const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vprintf(&wording->texts, format, arguments);
    va_end(arguments);
    return blame(wording, step, text);
}

struct buffer *wording_blame_anew(struct wording *wording, const struct replayed_step *step,
                                  const char *format, ...)
{
    if (step->has_happened && step->mark.cycle == wording->last_blamed_cycle) {
        return &wording->scratch;
    }
    VECTOR_EACH (note, wording->failure->notes) {
        if (step->location.line && note->place == step->location.line->place) {
            return &wording->scratch;
        }
    }
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vprintf(&wording->texts, format, arguments);
    va_end(arguments);
    return blame(wording, step, text);
}

void wording_put_first(struct wording *wording, size_t index, const struct replayed_step *step)
{
    struct failure *failure = wording->failure;
    struct failure_note *notes = failure->notes.items;
    for (size_t i = index; i < failure->notes.count; i++) {
        struct failure_note note = notes[i];
        memmove(&notes[i - index + 1], &notes[i - index], index * sizeof note);
        notes[i - index] = note;
        failure->damaged_at = step->mark.cycle;
    }
}
