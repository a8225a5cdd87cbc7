#include "cli/run_options.h"

#include "base/text.h"
#include "verify/run/run.h"
#include "verify/source/argument.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Long enough for a keyboard scan to see the key, and too short for it to repeat. */
enum { DEFAULT_KEY_FRAMES = 5 };

static const char help[] =
    "usage: twin8 run SOURCE|IMAGE [options]\n"
    "Boots a disk image, or a source built to one, and runs it cycle for cycle. Time counts\n"
    "from the program's first instruction. What the program prints goes to standard output.\n"
    "An address A is an expression, such as table+2*3 or &2000, or else FILE:LINE.\n"
    "\n"
    "Examples:\n"
    "  twin8 run game.6502 --from draw --until drawn      # the cycles that a routine takes\n"
    "  twin8 run demo.z80s --frames 250 --gif demo.gif    # five seconds as an animation\n"
    "  twin8 run game.ssd --key SPACE@100 --frames 200 --png title.png\n"
    "  twin8 run game.6502 --until loop:50 --profile --raster raster.png\n"
    "  twin8 run game.6502 --from loop --for-frames 500 --budget loop\n"
    "\n"
    "When to count, and when to stop:\n"
    "  --from A[:N]          count, log and film from the Nth arrival at A\n"
    "  --until A[:N]         stop at the Nth arrival after that; it is an error to miss it\n"
    "  --frames N            stop after N frames (default 3000, unless --cycles is given)\n"
    "  --cycles N            stop after N cycles\n"
    "  --for-frames N        stop N frames after --from; the two above then limit only the wait\n"
    "  --for-cycles N        stop N cycles after --from, likewise\n"
    "Bugs:\n"
    "  --check               stop at the use of unset memory, a damaged stack and so on\n"
    "  --no-check[=NAME]     turn off every check, even for a crash, or those named\n"
    "Input:\n"
    "  --key KEY@WHEN[+N]    hold a key for N frames (default 5); may be repeated\n"
    "  --type TEXT@WHEN      type the text, in which \\n is RETURN; may be repeated\n"
    "                        WHEN is a frame, or LABEL[:N] for the Nth arrival there\n"
    "  --rom SLOT=F          use your own ROM image; may be repeated\n"
    "  --rom                 use those in $TWIN8_ROMS, such as bbc/os.rom\n"
    "  --symbols F           labels and lines for an image, from 'twin8 build --symbols F'\n"
    "Output:\n"
    "  --report F            cycles, registers and the reason for stopping, as JSON\n"
    "  --dump A:LEN:F        memory at the stop; may be repeated\n"
    "  --png F               the last whole frame\n"
    "  --gif F               every frame\n"
    "  --border              show the whole TV picture in those two\n"
    "  --wav F               the sound, as 16-bit PCM at 44,100 Hz\n"
    "  --vgm F               the sound chip's writes, for a VGM player\n"
    "  --trace F             every instruction; - for standard output\n"
    "  --watch A[:LEN]       print each write there; may be repeated\n"
    "  --watch video         print each write to a video register\n"
    "  --watch sound         print each write to the sound chip, with its note and level\n"
    "  --watch-read A[:LEN]  print each read from there; may be repeated\n"
    "  --watch-port P[:LEN]  print each read and write of a port or device; may be repeated\n"
    "  --profile[=F]         print where the time went, or write that in callgrind's format\n"
    "  --budget A            a profile that also times each turn of the main loop at A\n"
    "  --raster F            a PNG of the last frame, coloured by the routine that was running\n";

static const struct option long_options[] = {
    {"border", no_argument, NULL, OPTION_BORDER},
    {"budget", required_argument, NULL, OPTION_BUDGET},
    {"check", no_argument, NULL, OPTION_CHECK},
    {"cycles", required_argument, NULL, OPTION_CYCLES},
    {"dump", required_argument, NULL, OPTION_DUMP},
    {"for-cycles", required_argument, NULL, OPTION_FOR_CYCLES},
    {"for-frames", required_argument, NULL, OPTION_FOR_FRAMES},
    {"frames", required_argument, NULL, OPTION_FRAMES},
    {"from", required_argument, NULL, OPTION_FROM},
    {"gif", required_argument, NULL, OPTION_GIF},
    {"key", required_argument, NULL, OPTION_KEY},
    {"no-check", optional_argument, NULL, OPTION_NO_CHECK},
    {"png", required_argument, NULL, OPTION_PNG},
    {"profile", optional_argument, NULL, OPTION_PROFILE},
    {"raster", required_argument, NULL, OPTION_RASTER},
    {"report", required_argument, NULL, OPTION_REPORT},
    {"trace", required_argument, NULL, OPTION_TRACE},
    {"type", required_argument, NULL, OPTION_TYPE},
    {"until", required_argument, NULL, OPTION_UNTIL},
    {"vgm", required_argument, NULL, OPTION_VGM},
    {"watch", required_argument, NULL, OPTION_WATCH},
    {"wav", required_argument, NULL, OPTION_WAV},
    {"watch-port", required_argument, NULL, OPTION_WATCH_PORT},
    {"watch-read", required_argument, NULL, OPTION_WATCH_READ},
    {0},
};

/* Ends a text at a separator that was found in it. Returns the rest, or NULL if none was. */
static char *split_at(char *separator)
{
    if (!separator) {
        return NULL;
    }
    *separator = '\0';
    return separator + 1;
}

static bool read_count(const char *text, uint64_t *count)
{
    return !text || (argument_number(text, count) && *count > 0);
}

/* Only the program can tell LABEL:N from FILE:LINE. */
static bool read_arrival(struct run_options *options, struct arrival_option *arrival, char *text)
{
    const char *whole = arena_copy(&options->arena, text, strlen(text));
    const char *count = split_at(strrchr(text, ':'));
    *arrival = (struct arrival_option){text, 1, count ? whole : NULL};
    return *text && read_count(count, &arrival->count);
}

static bool read_dump(struct run_options *options, char *text)
{
    char *length = split_at(strchr(text, ':'));
    char *path = length ? split_at(strchr(length, ':')) : NULL;
    *VECTOR_ADD(options->dumps) =
        (struct range_option){.address = text, .length = length, .path = path};
    return path && *text && *length && *path;
}

static bool read_watch(struct run_options *options, enum watch_kind kind, char *text)
{
    if (kind == WATCH_WRITES && strcmp(text, "video") == 0) {
        options->watches_video = true;
        return true;
    }
    if (strcmp(text, "sound") == 0) {
        options->watches_sound = true;
        return true;
    }
    const char *length = split_at(strchr(text, ':'));
    *VECTOR_ADD(options->watches) = (struct range_option){kind, text, length ? length : "1", NULL};
    return *text && (!length || *length);
}

/* The key's name, or the text, may itself hold an @. Returns what follows the last; or NULL. */
static char *add_input(struct run_options *options, char *text)
{
    *VECTOR_ADD(options->inputs) = (struct input_option){
        .written = arena_copy(&options->arena, text, strlen(text)),
        .frame_count = DEFAULT_KEY_FRAMES,
    };
    char *when = split_at(strrchr(text, '@'));
    return *text ? when : NULL;
}

static bool read_when(struct run_options *options, char *text)
{
    struct input_option *input = VECTOR_LAST(options->inputs);
    bool is_label = isalpha((uint8_t)*text) || *text == '_' || *text == '.';
    return is_label ? read_arrival(options, &input->arrival, text)
                    : argument_number(text, &input->frame);
}

static bool read_key(struct run_options *options, char *text)
{
    char *when = add_input(options, text);
    if (!when) {
        return false;
    }
    struct input_option *input = VECTOR_LAST(options->inputs);
    input->key = text;
    return read_count(split_at(strchr(when, '+')), &input->frame_count) && read_when(options, when);
}

static bool read_typing(struct run_options *options, char *text)
{
    char *when = add_input(options, text);
    VECTOR_LAST(options->inputs)->text = text;
    return when && text_read_typed_escapes(text) && read_when(options, when);
}

static const char *read_path(const char **path, const char *text)
{
    *path = text;
    return *text ? NULL : "a file's name";
}

/* Returns NULL, or the form that the value should have had. */
static const char *read_value(struct run_options *options, enum run_option_code code, char *text)
{
    static const char arrival_form[] = "ADDRESS or FILE:LINE, with an optional :N from 1";
    switch (code) {
    case OPTION_NO_CHECK:
        return checks_take_option(&options->unwanted_checks, text);
    case OPTION_CYCLES:
        return argument_number(text, &options->cycle_limit) ? NULL : "a number";
    case OPTION_FRAMES:
        return argument_number(text, &options->frame_limit) ? NULL : "a number";
    case OPTION_FOR_CYCLES:
        return read_count(text, &options->counted_cycles) ? NULL : "a number from 1";
    case OPTION_FOR_FRAMES:
        return read_count(text, &options->counted_frames) ? NULL : "a number from 1";
    case OPTION_BUDGET:
        options->prints_profile = true;
        options->main_loop = text;
        return *text ? NULL : "the main loop's label";
    case OPTION_FROM:
        return read_arrival(options, &options->from, text) ? NULL : arrival_form;
    case OPTION_UNTIL:
        return read_arrival(options, &options->until, text) ? NULL : arrival_form;
    case OPTION_DUMP:
        return read_dump(options, text) ? NULL : "ADDRESS:LENGTH:FILE";
    case OPTION_WATCH:
        return read_watch(options, WATCH_WRITES, text) ? NULL
                                                       : "ADDRESS, ADDRESS:LENGTH, video or sound";
    case OPTION_WATCH_READ:
        return read_watch(options, WATCH_READS, text) ? NULL : "ADDRESS or ADDRESS:LENGTH";
    case OPTION_WATCH_PORT:
        return read_watch(options, WATCH_PORTS, text) ? NULL : "PORT or PORT:LENGTH";
    case OPTION_KEY:
        return read_key(options, text)
                   ? NULL
                   : "KEY@FRAME or KEY@FRAME+FRAMES, with a label for FRAME if you like";
    case OPTION_TYPE:
        return read_typing(options, text)
                   ? NULL
                   : "TEXT@FRAME or TEXT@LABEL, with no escapes but \\n and \\\\";
    case OPTION_GIF:
        return read_path(&options->gif, text);
    case OPTION_PNG:
        return read_path(&options->png, text);
    case OPTION_PROFILE:
        return read_path(&options->callgrind, text);
    case OPTION_RASTER:
        return read_path(&options->raster, text);
    case OPTION_REPORT:
        return read_path(&options->report, text);
    case OPTION_TRACE:
        return read_path(&options->trace, text);
    case OPTION_VGM:
        return read_path(&options->vgm, text);
    case OPTION_WAV:
        return read_path(&options->wav, text);
    case OPTION_BORDER:
    case OPTION_CHECK:
    case FIRST_TEST_OPTION:
        break;
    }
    return NULL;
}

const char *run_options_take(void *context, int code, const char *value)
{
    struct run_options *options = context;
    if (!value) {
        options->unwanted_checks |= code == OPTION_NO_CHECK ? ALL_CHECKS : 0;
        options->wants_checks |= code == OPTION_CHECK;
        options->has_border |= code == OPTION_BORDER;
        options->prints_profile |= code == OPTION_PROFILE;
        return NULL;
    }
    return read_value(options, code, arena_copy(&options->arena, value, strlen(value)));
}

bool run_options_read(struct run_options *options, struct invocation *invocation, int argc,
                      char **argv)
{
    static const struct extra_options extra = {
        .has_run_options = true, .long_options = long_options, .take = run_options_take};
    options->frame_limit = NEVER;
    options->cycle_limit = NEVER;
    if (!invocation_read_arguments(invocation, help, &extra, options, argc, argv)) {
        return false;
    }
    size_t count = invocation->options.operand_count;
    if (count != 1) {
        return project_refuse(&invocation->project, "give one source or disk image%s",
                              count > 1 && options->prints_profile
                                  ? "; a profile's file is written --profile=F"
                                  : "");
    }
    options->input = invocation->options.operands[0];
    if (options->frame_limit == NEVER && options->cycle_limit == NEVER) {
        options->frame_limit = RUN_DEFAULT_FRAMES;
    }
    return true;
}

void run_options_free(struct run_options *options)
{
    free(options->inputs.items);
    free(options->dumps.items);
    free(options->watches.items);
    arena_free(&options->arena);
}
