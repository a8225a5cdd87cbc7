#include "disk/inf.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { SIX_DIGITS = 0xFFFFFF, NO_EXEC = 0xFFFFFF, FIELD_SIZE = 64 };

static const char blanks[] = " \t";
static const char hex_digits[] = "0123456789ABCDEFabcdef";

static bool needs_quotes(const char *name)
{
    const char *next = name;
    while (isgraph((uint8_t)*next) && *next != '"') {
        next++;
    }
    return *next || next == name;
}

/* Between quotes, %XX stands for a byte. */
static void write_name(const char *name, struct buffer *text)
{
    if (!needs_quotes(name)) {
        buffer_add_text(text, name);
        return;
    }
    buffer_add_byte(text, '"');
    for (; *name; name++) {
        bool is_plain = isprint((uint8_t)*name) && !strchr("\"%", *name);
        buffer_printf(text, is_plain ? "%c" : "%%%02X", (uint8_t)*name);
    }
    buffer_add_byte(text, '"');
}

void inf_write(const struct volume_file *file, struct buffer *text)
{
    write_name(file->name, text);
    buffer_printf(text, " %06X %06X %06X", file->load & SIX_DIGITS,
                  file->has_exec ? file->exec & SIX_DIGITS : NO_EXEC, file->length);
    buffer_add_text(text, file->is_locked ? " L" : "");
    buffer_add_text(text, file->side ? " DRIVE=2" : "");
    buffer_add_text(text, file->is_hidden ? " HIDDEN" : "");
    if (file->type) {
        buffer_printf(text, " TYPE=%02X FLAGS=%02X INFO=", file->type, file->flags);
        for (size_t i = 0; i < sizeof file->type_info; i++) {
            buffer_printf(text, "%02X", file->type_info[i]);
        }
    }
    buffer_add_byte(text, '\n');
}

/* -1 unless two hex digits come next. */
static int hex_byte(const char *text)
{
    if (!isxdigit((uint8_t)text[0]) || !isxdigit((uint8_t)text[1])) {
        return -1;
    }
    return (int)strtol((char[]){text[0], text[1], 0}, NULL, 16);
}

/* Copies the next field, cut to fit, and moves past it. False at the end of the line. */
static bool take_field(const char **text, char *field, size_t size)
{
    const char *next = *text + strspn(*text, blanks);
    bool is_quoted = *next == '"';
    next += is_quoted;
    const char *end = next + strcspn(next, is_quoted ? "\"\r\n" : " \t\r\n");
    size_t length = 0;
    while (next < end && length + 1 < size) {
        int escaped = is_quoted && *next == '%' ? hex_byte(next + 1) : -1;
        field[length++] = (char)(escaped < 0 ? *next : escaped);
        next += escaped < 0 ? 1 : strlen("%XX");
    }
    field[length] = 0;
    *text = end + (*end == '"');
    return is_quoted || length > 0;
}

static bool take_hex(const char **text, uint32_t *value)
{
    char field[FIELD_SIZE];
    if (!take_field(text, field, sizeof field) || strspn(field, hex_digits) != strlen(field) ||
        strlen(field) > 2 * sizeof *value) {
        return false;
    }
    *value = strtoul(field, NULL, 16);
    return true;
}

/* KEY=XXXX... gives bytes in hex. */
static void read_bytes(const char *field, const char *key, uint8_t *bytes, size_t count)
{
    if (strncmp(field, key, strlen(key)) != 0) {
        return;
    }
    const char *digits = field + strlen(key);
    for (size_t i = 0; i < count && hex_byte(digits + 2 * i) >= 0; i++) {
        bytes[i] = hex_byte(digits + 2 * i);
    }
}

bool inf_read(const char *text, struct volume_file *file)
{
    if (!take_field(&text, file->name, sizeof file->name) || !take_hex(&text, &file->load) ||
        !take_hex(&text, &file->exec)) {
        return false;
    }
    char field[FIELD_SIZE] = "";
    uint8_t type = 0;
    while (take_field(&text, field, sizeof field)) {
        file->is_locked |= strcasecmp(field, "L") == 0 || strcasecmp(field, "Locked") == 0;
        file->is_hidden |= strcmp(field, "HIDDEN") == 0;
        file->side |= strcmp(field, "DRIVE=2") == 0;
        read_bytes(field, "TYPE=", &type, 1);
        read_bytes(field, "FLAGS=", &file->flags, 1);
        read_bytes(field, "INFO=", file->type_info, sizeof file->type_info);
    }
    file->type = type;
    file->has_load = true;
    file->has_exec = !type || file->exec != NO_EXEC;
    return true;
}
