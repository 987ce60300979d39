#include "sim/call.h"

#include "translator/elf/suggest.h"

enum { MAX_ARGUMENTS = 4 };

/* No memory can be here on any profile, so returning to it stops the core. */
#define RETURN_ADDRESS 0xfffff000

struct Call {
    Machine *machine;
    CodeAddress function;
    uint32_t arguments[MAX_ARGUMENTS];
    enum { CALL_WAITING, CALL_DUE, CALL_RUNNING } state;
};

static bool find_symbol(const Machine *machine, const char *name, uint32_t *address)
{
    const ImageSymbol *symbol = image_symbol_named(machine->image, name);
    if (symbol)
        *address = symbol->address + machine->bias;
    return symbol;
}

static bool parse_integer(const char *text, uint32_t *value)
{
    bool negative = *text == '-';
    uint64_t magnitude;
    if (!platform_parse_size(text + negative, &magnitude) || magnitude > UINT32_MAX)
        return false;
    *value = negative ? -magnitude : magnitude;
    return true;
}

static bool refuse_name(const Image *image, const char *name, GError **error)
{
    g_autofree char *nearest = suggest_function(image, name);
    if (nearest)
        return fail(error, "--call: the program has no symbol %s; did you mean `%s`?", name,
                    nearest);
    return fail(error, "--call: the program has no symbol %s; give a function or its address",
                name);
}

static bool parse_call(Call *call, const Machine *machine, GError **error)
{
    const char *name = machine->options.call;
    if (parse_integer(name, &call->function))
        call->function = (call->function + machine->bias) | (machine->architecture.profile == 'M');
    else if (!find_symbol(machine, name, &call->function))
        return refuse_name(machine->image, name, error);

    char *const *arguments = machine->options.arguments;
    for (unsigned i = 0; arguments && arguments[i]; i++) {
        if (i == MAX_ARGUMENTS)
            return fail(error, "--call passes at most %d arguments; call a wrapper", MAX_ARGUMENTS);
        if (!parse_integer(arguments[i], &call->arguments[i]) &&
            !find_symbol(machine, arguments[i], &call->arguments[i]))
            return fail(error, "--call: the argument '%s' must be an integer or a symbol",
                        arguments[i]);
    }
    return true;
}

static void enter(Call *call)
{
    uc_engine *cpu = call->machine->core->cpu;
    for (unsigned i = 0; i < MAX_ARGUMENTS; i++)
        cpu_set(cpu, i, call->arguments[i]);
    cpu_set(cpu, CPU_LR, RETURN_ADDRESS | address_is_thumb(call->function));
    cpu_jump(cpu, call->function);
    call->state = CALL_RUNNING;
}

static void on_main(void *data, Machine *machine, uint32_t address G_GNUC_UNUSED)
{
    Call *call = data;
    if (call->state == CALL_WAITING) {
        call->state = CALL_DUE;
        core_pause_here(machine->core);
    }
}

Call *call_new(Machine *machine, GError **error)
{
    g_autofree Call *call = g_new0(Call, 1);
    call->machine = machine;
    if (!parse_call(call, machine, error))
        return NULL;
    uint32_t main_address;
    if (machine->kind == &linux_system && find_symbol(machine, "main", &main_address))
        machine_watch(machine, main_address, on_main, call);
    else
        enter(call);
    return g_steal_pointer(&call);
}

bool call_resume(Call *call, Stop stop)
{
    if (call->state == CALL_DUE)
        enter(call);
    else if (stop.kind == STOP_BAD_FETCH && stop.pc == RETURN_ADDRESS)
        machine_exit(call->machine, (int)cpu_get(call->machine->core->cpu, 0));
    else
        return false;
    return true;
}
