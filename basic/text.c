#include "basic/text.h"

#include "base/file.h"
#include "base/text.h"
#include "disk/basic_file.h"
#include "disk/basic_tokens.h"

#include <string.h>

size_t basic_program_length(const uint8_t *tokens)
{
    const uint8_t *line = tokens;
    while (!line_is_end(line)) {
        line += line_length(line);
    }
    return line + 2 - tokens;
}

/* Control codes, and teletext codes in strings, are shown as one harmless character each. */
static void list_line(const uint8_t *line, struct buffer *text)
{
    const uint8_t *end = line + line_length(line);
    bool is_quoted = false;
    bool is_remark = false;
    buffer_printf(text, isdigit(line[LINE_HEADER_SIZE]) ? "%5d\t" : "%5d", line_number(line));
    for (const uint8_t *at = line + LINE_HEADER_SIZE; at < end; at++) {
        bool is_token = *at >= FIRST_TOKEN && !is_quoted && !is_remark;
        if (is_token && *at == T_LINE_NUMBER && end - at >= LINE_REFERENCE_SIZE) {
            buffer_printf(text, "%d", line_reference(at));
            at += LINE_REFERENCE_SIZE - 1;
        } else if (is_token && token_keyword(*at)) {
            buffer_add_text(text, token_keyword(*at));
            is_remark = *at == T_REM || *at == T_DATA;
        } else {
            buffer_add_byte(text, isprint(*at) ? *at : '?');
            is_quoted ^= *at == '"';
        }
    }
    buffer_add_byte(text, '\n');
}

bool basic_is_listing(const char *path, const uint8_t *bytes, size_t length)
{
    return path_has_suffix(path, ".bas") || basic_is_tokenised(bytes, length);
}

/* What the BBC's keyboard gives for the same text: it has a pound sign, and types no tabs. */
static void type_in(struct buffer *text)
{
    static const char pound_sign[] = "\xC2\xA3";
    const char *from = buffer_text(text);
    const char *end = from + text->length;
    bool is_quoted = false;
    for (text->length = 0; from < end; from++) {
        char typed = *from == '\t' && !is_quoted ? ' ' : *from;
        if (strncmp(from, pound_sign, strlen(pound_sign)) == 0) {
            typed = '`';
            from++;
        }
        is_quoted = typed != '\n' && is_quoted != (typed == '"');
        text->bytes[text->length++] = typed;
    }
}

struct basic_listing basic_load(struct sources *sources, const char *path, const uint8_t *bytes,
                                size_t length)
{
    struct basic_listing listing = {0};
    struct buffer text = {0};
    if (basic_is_tokenised(bytes, length)) {
        listing.tokens = arena_copy(&sources->arena, bytes, basic_program_length(bytes));
        for (const uint8_t *line = bytes; !line_is_end(line); line += line_length(line)) {
            list_line(line, &text);
        }
    } else {
        buffer_add(&text, bytes, length);
        text_clean_lines(&text);
        type_in(&text);
    }
    buffer_text(&text);
    listing.source =
        sources_add(sources, path, arena_adopt(&sources->arena, text.bytes), text.length);
    return listing;
}

/* How much of the text a byte stands for: a keyword in full or abbreviated, or one character. */
static size_t spelling_length(uint8_t byte, const char *text)
{
    const char *keyword = token_keyword(byte);
    size_t length = 0;
    while (keyword && keyword[length] && keyword[length] == text[length]) {
        length++;
    }
    return length == 0 ? 1 : length + (keyword[length] != '\0');
}

/* Moves past a line's number, and past lines that have nothing else. */
static const char *skip_to_statements(const char *text, const char *end)
{
    for (; text < end; text++) {
        text += strspn(text, " ");
        text += strspn(text, "0123456789");
        if (*text != '\n') {
            break;
        }
    }
    return text < end ? text : end;
}

void basic_map_places(const struct source *source, const uint8_t *tokens, place_t *places)
{
    const char *end = source->text + source->length;
    const char *text = source->text;
    for (const uint8_t *line = tokens; !line_is_end(line); line += line_length(line)) {
        if (line_length(line) == LINE_HEADER_SIZE) {
            continue;
        }
        text = skip_to_statements(text, end);
        const char *line_end = memchr(text, '\n', end - text);
        line_end = line_end ? line_end : end;
        const uint8_t *last = line + line_length(line);
        for (const uint8_t *at = line + LINE_HEADER_SIZE; at <= last; at++) {
            text = text < line_end ? text : line_end;
            places[at - tokens] = source->start + (text - source->text);
            if (*at == T_LINE_NUMBER && isdigit((uint8_t)*text) &&
                last - at >= LINE_REFERENCE_SIZE) {
                text += strspn(text, "0123456789");
                at += LINE_REFERENCE_SIZE - 1;
            } else {
                text += spelling_length(*at, text);
            }
        }
        text = line_end;
    }
}
