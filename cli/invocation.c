#include "cli/invocation.h"

#include "cli/clock.h"
#include "cli/commands.h"
#include "cli/usage.h"

#include <stdlib.h>
#include <string.h>

static const char assembly_help[] =
    "\n"
    "Assembly options, which a first line such as '; twin8: --machine bbc' can also give:\n"
    "  --machine M       sam, bbc, master or electron; by default, from a file's suffix\n"
    "  -D NAME[=VALUE]   define a symbol; true if no value is given\n"
    "  -S NAME=TEXT      define a string\n"
    "  -I FOLDER         also look for files there\n"
    "  --importfile F    define the symbols that --exportfile wrote\n"
    "  -Wno-NAME         turn off the warning that ends with [NAME]; -W NAME turns it on\n"
    "  -Werror[=NAME]    make every warning, or that one, an error\n"
    "  -w                6502: a mnemonic must be a whole word\n"
    "  --syntax S        Z80: pyz80 (the default), comet or classic; 6502: beebasm,\n"
    "                    or basic (the default for .bas and tokenised files)\n"
    "  --case            Z80: symbols are case-sensitive\n"
    "  --nobodmas        Z80: operators work from left to right\n"
    "  --intdiv          Z80: / gives an integer\n"
    "  --boot NAME       Acorn disk: the file to run; by default, the last SAVE\n"
    "  --banks A,B       BBC or Master disk: load these files into sideways RAM first\n"
    "  --title T         Acorn disk: its title\n"
    "  --template F      Acorn disk: start from a copy of this one\n"
    "  --dos F           SAM disk: boot through this DOS, not twin8's loader\n"
    "  --add F[,NAME[,ADDRESS]]\n"
    "                    SAM disk: put this file on it too\n";

static void send_text_to(struct invocation *invocation, FILE *stream)
{
    invocation->text_stream = stream;
    invocation->context.printed = messages_stream_sink(stream);
}

void invocation_start(struct invocation *invocation, const char *command)
{
    invocation->command = command;
    invocation->context = (struct project_context){
        .options = &invocation->options,
        .files = file_cache_create(),
        .rom_folder = getenv("TWIN8_ROMS"),
        .now = {clock_now(), clock_date},
    };
    invocation->project.context = &invocation->context;
    send_text_to(invocation, stdout);
}

bool invocation_read_arguments(struct invocation *invocation, const char *help,
                               const struct extra_options *extra, void *context, int argc,
                               char **argv)
{
    struct project_options *options = &invocation->options;
    invocation->outputs.must_differ = true;
    if (!project_options_read(options, extra, context, argc - 1, (const char *const *)argv + 1)) {
        return project_refuse(&invocation->project, "%s", options->usage_error);
    }
    if (options->wants_help) {
        printf("%s%s", help, assembly_help);
    }
    return !options->wants_help;
}

void invocation_note_output(struct invocation *invocation, const char *path)
{
    if (path && strcmp(path, "-") == 0) {
        send_text_to(invocation, stderr);
    }
}

static void print_diagnostics(const struct invocation *invocation, struct project *project,
                              const struct program *program)
{
    project_review_warnings(project);
    messages_print(&project->diagnostics, &program->sources, invocation->place_style);
    diag_truncate(&project->diagnostics, 0);
}

void invocation_print_diagnostics(const struct invocation *invocation, struct project *project)
{
    bool has_source = project->programs.count > 0;
    print_diagnostics(invocation, project,
                      has_source ? VECTOR_LAST(project->programs)->program : &project->program);
}

bool invocation_commit(struct invocation *invocation)
{
    struct diagnostics *diagnostics = &invocation->project.diagnostics;
    VECTOR_EACH (input, invocation->project.inputs) {
        outputs_protect(&invocation->outputs, *input);
    }
    return messages_flush_output(diagnostics) && outputs_commit(&invocation->outputs, diagnostics);
}

int invocation_end_project(const struct invocation *invocation, struct project *project,
                           bool has_succeeded)
{
    int status = project_review_warnings(project) && has_succeeded ? EXIT_OK : EXIT_FAILED;
    if (project->usage_error) {
        status = usage_error(invocation->command, "%s", project->usage_error);
    }
    print_diagnostics(invocation, project, &project->program);
    project_free(project);
    return status;
}

int invocation_finish(struct invocation *invocation, bool has_succeeded)
{
    int status = invocation_end_project(invocation, &invocation->project,
                                        has_succeeded || invocation->options.wants_help);
    outputs_free(&invocation->outputs);
    file_cache_free(invocation->context.files);
    project_options_free(&invocation->options);
    return status;
}
