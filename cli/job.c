#include "cli/job.h"

#include "base/file.h"
#include "cli/messages.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct tm job_date(time_t real)
{
    const char *epoch = getenv("SOURCE_DATE_EPOCH");
    time_t pinned = epoch ? strtoll(epoch, NULL, 10) : 0;
    const struct tm *date = epoch ? gmtime(&pinned) : localtime(&real);
    return date ? *date : (struct tm){0};
}

void job_start_options(struct asm_options *options, enum dialect dialect, bool is_exact)
{
    dialect_select(dialect, is_exact, &options->syntax, &options->rules);
    options->instruction_set = dialect == DIALECT_BEEBASM ? SET_6502 : SET_Z80;
    options->now = job_date(time(NULL));
    options->printed = messages_stream_sink(stdout);

    /* The originals' random numbers differ from run to run. */
    const char *epoch = getenv("SOURCE_DATE_EPOCH");
    options->random_seed = !is_exact ? 1 : epoch ? strtoll(epoch, NULL, 10) : time(NULL);
}

bool job_define(struct asm_options *options, struct arena *arena, const char *setting,
                bool is_string)
{
    size_t length = strcspn(setting, "=");
    struct asm_definition definition = {
        .name = arena_copy(arena, setting, length),
        .kind = is_string ? DEFINE_STRING : DEFINE_EXPRESSION,
        .text = setting + length + (setting[length] == '='),
    };
    if (!is_string && !setting[length]) {
        definition.text = options->syntax.family == SYNTAX_ACORN ? "TRUE" : "1";
    }
    *VECTOR_ADD(options->definitions) = definition;
    return length > 0;
}

bool job_read_disk_file(const char *path, struct sam_disk_file *file, struct arena *arena,
                        struct outputs *outputs, struct diagnostics *diagnostics)
{
    struct buffer contents = {0};
    bool is_read = file_read(path, &contents, diagnostics, NO_PLACE);
    *file = (struct sam_disk_file){
        .path = path,
        .bytes = arena_adopt(arena, contents.bytes),
        .length = contents.length,
    };
    outputs_protect(outputs, path);
    return is_read;
}

const char *job_rename(struct arena *arena, const char *path, const char *suffix)
{
    return arena_printf(arena, "%.*s%s", (int)(path_suffix(path) - path), path, suffix);
}
