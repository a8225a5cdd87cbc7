#include "sim/acorn/standin/basic_host.h"

#include "basic/basic.h"
#include "basic/workspace.h"
#include "disk/basic_tokens.h"
#include "firmware/acorn_os.h"
#include "sim/acorn/standin/channels.h"

#include <stdio.h>
#include <string.h>

/* Addresses in the real ROMs that programs spell out, and that of the JSR which CALL makes. */
static const struct basic_entries {
    uint16_t language;
    uint16_t error;
    uint16_t call;
} entries[BASIC_VERSION_COUNT] = {
    [BASIC_II] = {0x8023, 0xB402, 0x8F14}, [BASIC_IV] = {0x802B, 0xB278, 0x92FA}};

uint16_t basic_host_call_address(enum target target)
{
    return entries[acorn_os_basic_version(target)].call;
}

static const struct basic_entries *entries_of(const struct os_call *call)
{
    return &entries[acorn_os_basic_version(call->os->target)];
}

static void page_in_basic(struct os_call *call)
{
    call->ram[VAR_PAGED_ROM] = call->ram[VAR_BASIC_ROM];
    os_page_in(call, call->ram[VAR_PAGED_ROM]);
}

static void empty_stack(struct os_call *call)
{
    call->cpu->s = os_is_master(call) ? OS_MASTER_STACK : OS_BBC_STACK;
}

static void enter(struct os_call *call)
{
    if (!call->os->has_entered) {
        call->os->has_entered = true;
        call->outcome = ACORN_OS_ENTRY;
    }
}

/* Keys that were pressed for the program, and not read, are no line until RETURN ends them. */
static bool has_typed_line(const struct os_call *call)
{
    const struct acorn_os *os = call->os;
    bool has_line = call->ram[VAR_SOFT_KEY_LENGTH] > 0;
    for (int i = 0; i < os->key_count; i++) {
        has_line |= os->keys[i] == OS_RETURN || os->keys[i] > OS_DELETE;
    }
    return has_line;
}

static bool has_command(const struct os_call *call)
{
    bool has_own_reader = os_word(call, VAR_READ_VECTOR) < RAM_END;
    return has_typed_line(call) || channels_exec_has_bytes(call) || has_own_reader;
}

/*
 * Some programs type a command and then raise an error, to reach the prompt. And a published disk's
 * !BOOT may have a line that fails on some machines. Such an error ends the run only if no program
 * is started after it.
 */
static bool may_outlive_error(const struct os_call *call)
{
    return has_typed_line(call) || (channels_exec_has_bytes(call) && !call->os->is_from_source);
}

/* BASIC has nothing left to do. */
static void finish(struct os_call *call)
{
    struct acorn_os *os = call->os;
    if (*os->basic.failure) {
        os_fault(call, "%s", os->basic.failure);
        call->host->fault_pc = os->basic.failure_pc;
    } else if (os->has_entered) {
        call->outcome = ACORN_OS_RETURNED;
    } else if (os->is_from_source || !os->basic.has_read_command) {
        os_fault(call, "its !BOOT runs no program; --boot NAME starts one");
    } else {
        enter(call);
        call->cpu->pc = ACORN_OS_ENTER_BASIC;
    }
}

void basic_host_enter(struct os_call *call)
{
    call->os->basic.is_in_code = false;
    if (!has_command(call)) {
        finish(call);
        return;
    }
    page_in_basic(call);
    os_set_word(call, VAR_BREAK_VECTOR, entries_of(call)->error);
    os_set_flag(call, M6502_FLAG_I, false);
    basic_start(call->host->basic);
    call->cpu->pc = ACORN_OS_RESUME_BASIC;
}

static int current_line_number(const struct os_call *call)
{
    uint16_t line = basic_current_line(call->host->basic, call->ram);
    return line && basic_is_in_program(call->host->basic) ? line_number(call->ram + line) : -1;
}

/* Returns the BRK's address. */
static uint16_t describe_break(struct os_call *call, char *text, size_t size)
{
    uint16_t error = os_word(call, VAR_ERROR_POINTER);
    uint16_t address = error - 1;
    if (address == STACK_PAGE && call->os->error_caller) {
        address = call->os->error_caller;
    }
    char message[80] = "";
    for (size_t i = 0; i < sizeof message - 1; i++) {
        message[i] = (char)os_read(call, error + 1 + i);
        if (message[i] == '\0') {
            break;
        }
    }
    char line[sizeof ", at line -2147483648"] = "";
    if (current_line_number(call) >= 0) {
        snprintf(line, sizeof line, ", at line %d", current_line_number(call));
    }
    if (call->os->has_entered) {
        snprintf(text, size, "unhandled BRK from &%04X: error %d, \"%s\"%s", address,
                 os_read(call, error), message, line);
    } else {
        snprintf(text, size, "%s gives \"%s\"", call->os->basic.command, message);
    }
    return address;
}

void basic_host_report_break(struct os_call *call)
{
    char text[sizeof call->os->basic.failure];
    uint16_t address = describe_break(call, text, sizeof text);
    os_fault(call, "%s", text);
    call->host->fault_pc = address;
}

static bool is_in_star_command(const struct os_call *call)
{
    return !basic_is_in_program(call->host->basic) && call->os->basic.command[0] == '*';
}

/* Machine code may have taken BASIC's pointer to its ON ERROR for a variable. */
static bool has_error_handler(struct os_call *call)
{
    uint16_t handler = os_word(call, AT_HANDLER);
    return handler >= LINE_BUFFER && handler < RAM_END && !is_in_star_command(call);
}

/* A BRK in the program's own code is reported at once, while the machine still shows its cause. */
static void take_break(struct os_call *call)
{
    bool has_handler = has_error_handler(call);
    bool is_in_ram = os_word(call, VAR_ERROR_POINTER) < RAM_END;
    bool is_from_os = os_word(call, VAR_ERROR_POINTER) == STACK_PAGE + 1;
    bool is_from_code = call->os->basic.is_in_code || (is_in_ram && !is_from_os);
    uint16_t address = os_word(call, VAR_ERROR_POINTER) - 1;
    if (call->os->basic.is_in_code && call->ram[VAR_BREAK_ROM] == call->ram[VAR_BASIC_ROM] &&
        address >= PAGED_START && address < OS_ROM_START) {
        os_report_stray_jump(call, address);
        return;
    }
    if (is_from_code && !has_handler && !may_outlive_error(call)) {
        basic_host_report_break(call);
        return;
    }
    struct os_basic *state = &call->os->basic;
    if (is_in_ram && !is_from_os && !has_handler && !*state->failure) {
        state->failure_pc = describe_break(call, state->failure, sizeof state->failure);
    }
    basic_break(call->host->basic);
    call->cpu->pc = ACORN_OS_RESUME_BASIC;
}

bool basic_host_take_entry(struct os_call *call, uint16_t address)
{
    if (call->ram[VAR_PAGED_ROM] != call->ram[VAR_BASIC_ROM]) {
        return false;
    }
    if (address == entries_of(call)->error) {
        take_break(call);
    } else if (address == PAGED_START || address == entries_of(call)->language) {
        basic_host_enter(call);
    } else {
        return false;
    }
    return true;
}

static void describe_failure(struct os_call *call)
{
    struct os_basic *state = &call->os->basic;
    const struct basic_error *error = basic_last_error(call->host->basic);
    state->failure_pc = ACORN_OS_RESUME_BASIC;
    if (error->line_number < 0) {
        snprintf(state->failure, sizeof state->failure, "%s gives \"%s\"", state->command,
                 error->message);
    } else {
        snprintf(state->failure, sizeof state->failure, "%.60s at line %d%s%.110s", error->message,
                 error->line_number, *error->detail ? ": " : "", error->detail);
    }
}

static void take_failure(struct os_call *call)
{
    if (!*call->os->basic.failure) {
        describe_failure(call);
    }
    if (!may_outlive_error(call)) {
        finish(call);
    }
}

static bool is_key_request(const struct basic_request *request)
{
    uint8_t a = request->registers.a;
    return request->address == OSRDCH ||
           (request->address == OSWORD && a == BASIC_OSWORD_READ_LINE) ||
           (request->address == OSBYTE && a == BYTE_INKEY && request->registers.x != 0);
}

/* The stand-ins keep their error messages and fonts where the real ROMs have code. */
static bool is_data_in_rom(struct os_call *call, uint16_t address)
{
    uint16_t end = os_is_master(call) ? OS_ROM_START : ACORN_OS_START;
    return address >= PAGED_START && address < end && os_read(call, address) != ACORN_OS_TRAP;
}

static void prepare_call(struct os_call *call, const struct basic_request *request)
{
    struct acorn_os_registers *cpu = call->cpu;
    struct os_basic *state = &call->os->basic;
    state->target = request->address;
    state->is_at_prompt = request->need == BASIC_NEEDS_COMMAND;
    cpu->a = request->registers.a;
    cpu->x = request->registers.x;
    cpu->y = request->registers.y;
    cpu->p = request->registers.p | (cpu->p & M6502_FLAG_I);
    cpu->pc = ACORN_OS_CALL_FOR_BASIC;
    if (request->address < RAM_END) {
        cpu->pc = entries_of(call)->call; /* so that it must return with BASIC paged in */
        cpu->s = UINT8_MAX;               /* code may count on that, to return from any depth */
    }
    if (!request->is_error && is_data_in_rom(call, request->address)) {
        os_report_stray_jump(call, request->address);
    } else if (state->is_at_prompt && !has_command(call)) {
        finish(call);
    } else if (!state->is_at_prompt && is_key_request(request) && !has_command(call)) {
        enter(call);
    }
}

/* What has just been typed, for messages. */
static void note_command(struct os_call *call)
{
    struct os_basic *state = &call->os->basic;
    char line[OS_LINE_SIZE];
    os_read_line(call, LINE_BUFFER, line);
    snprintf(state->command, sizeof state->command, "%.*s", (int)sizeof state->command - 1,
             line + strspn(line, " "));
    state->is_at_prompt = false;
    state->has_read_command = true;
}

static struct basic_request resume(struct os_call *call)
{
    const struct acorn_os_host *host = call->host;
    const struct acorn_os_registers *cpu = call->cpu;
    struct basic_host basic_host = {
        .ram = call->ram,
        .read = host->read,
        .write = host->write,
        .context = host->context,
        .watches_variables = host->watches_writes,
        .recorder = host->recorder,
    };
    return basic_resume(host->basic, &basic_host,
                        (struct basic_registers){cpu->a, cpu->x, cpu->y, cpu->p});
}

/* A typed star command takes none of BASIC's time, so a program that returns ends its run at once.
 */
static bool takes_time(const struct os_call *call)
{
    return !is_in_star_command(call);
}

/* Lines that are typed at the prompt are a program too, if they go on for long enough. */
static void look_for_entry(struct os_call *call, uint32_t cycles)
{
    enum { TYPED_CYCLE_LIMIT = 6 * 1000 * 1000 };

    struct os_basic *state = &call->os->basic;
    if (basic_is_in_program(call->host->basic)) {
        *state->failure = '\0';
        enter(call);
    } else if (!call->os->has_entered) {
        state->typed_cycles += cycles;
        if (state->typed_cycles > TYPED_CYCLE_LIMIT) {
            enter(call);
        }
    }
}

void basic_host_resume(struct os_call *call)
{
    struct os_basic *state = &call->os->basic;
    if (state->has_stopped) {
        call->outcome = ACORN_OS_RETURNED;
        return;
    }
    if (state->is_at_prompt) {
        note_command(call);
    }
    if (state->is_in_code || call->ram[VAR_PAGED_ROM] != call->ram[VAR_BASIC_ROM]) {
        state->is_in_code = false;
        page_in_basic(call);
    }
    struct basic_request request;
    do {
        request = resume(call);
    } while (request.need == BASIC_NEEDS_TIME && !takes_time(call));
    empty_stack(call);
    os_charge(call, takes_time(call) ? request.cycles : 0);
    call->cpu->pc = ACORN_OS_RESUME_BASIC;
    if (request.need == BASIC_HAS_STOPPED) {
        state->has_stopped = true;
    } else if (request.need == BASIC_HAS_FAILED) {
        take_failure(call);
    } else if (request.need == BASIC_NEEDS_TIME) {
        look_for_entry(call, request.cycles);
    } else {
        prepare_call(call, &request);
    }
}

void basic_host_jump(struct os_call *call)
{
    struct os_basic *state = &call->os->basic;
    call->cpu->pc = state->target;
    call->host->trap_cycles = 0;
    if (state->target < RAM_END) {
        state->is_in_code = true;
        *state->failure = '\0';
        enter(call);
    }
}

bool basic_host_ends_wait(struct os_call *call)
{
    if (call->os->basic.is_at_prompt) {
        finish(call);
    }
    return call->os->basic.is_at_prompt;
}

/*
 * The prompt is silent, so that the screen and standard output hold only what programs write. But
 * a !BOOT with control codes in it is drawing a picture with its echo.
 */
bool basic_host_shows_typing(struct os_call *call, uint8_t character)
{
    struct os_basic *state = &call->os->basic;
    bool is_plain = isprint(character) || character == OS_RETURN || character == '\n';
    state->shows_commands |= state->is_at_prompt && !is_plain;
    return !state->is_at_prompt || state->shows_commands;
}
