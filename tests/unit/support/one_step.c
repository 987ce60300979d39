#include "tests/unit/support/one_step.h"

#include "sim/cpu.h"
#include "translator/ir/float_op.h"

#include <sys/mman.h>

#define MEMORY_BYTES ((uint64_t)1 << 32)

enum { STEPS_PER_ENGINE = 4000, MAX_STORES = 32 };

typedef struct {
    uint32_t address, bytes, data;
} Store;

typedef struct {
    StepState state;
    uint32_t last_load;
    FloatResult last_float;
    unsigned store_count;
    Store stores[MAX_STORES];
} Effect;

struct Stepper {
    uc_engine *engine;
    uint8_t *memory;
    GRand *generator;
    unsigned steps;
    Effect *observed;
};

static const struct {
    Location flag;
    unsigned bit;
} cpsr_flags[] = {{LOC_N, 31},       {LOC_Z, 30},       {LOC_C, 29},
                  {LOC_V, 28},       {LOC_Q, 27},       {LOC_GE0, 16},
                  {LOC_GE0 + 1, 17}, {LOC_GE0 + 2, 18}, {LOC_GE0 + 3, 19}};

static void must(uc_err status)
{
    g_assert_cmpstr(uc_strerror(status), ==, uc_strerror(UC_ERR_OK));
}

static void note_store(Effect *effect, uint32_t address, uint32_t bytes, uint32_t data)
{
    g_assert(effect->store_count < MAX_STORES);
    effect->stores[effect->store_count++] =
        (Store){address, bytes, data & UINT32_MAX >> (32 - 8 * bytes)};
}

static void on_write(G_GNUC_UNUSED uc_engine *engine, G_GNUC_UNUSED uc_mem_type type,
                     uint64_t address, int bytes, int64_t data, void *context)
{
    for (int done = 0; done < bytes; done += 4)
        note_store(((Stepper *)context)->observed, address + done, MIN(bytes, 4), data >> 8 * done);
}

static void map(Stepper *stepper, uint64_t start, uint64_t end, uint32_t access)
{
    must(uc_mem_map_ptr(stepper->engine, start, end - start, access, stepper->memory + start));
}

static void open_engine(Stepper *stepper)
{
    stepper->memory = mmap(NULL, MEMORY_BYTES, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    g_assert(stepper->memory != MAP_FAILED);
    must(uc_open(UC_ARCH_ARM, UC_MODE_ARM, &stepper->engine));
    map(stepper, 0, STEP_CODE_PAGE, UC_PROT_READ | UC_PROT_WRITE);
    map(stepper, STEP_CODE_PAGE, STEP_CODE_PAGE + STEP_PAGE_BYTES, UC_PROT_ALL);
    map(stepper, STEP_CODE_PAGE + STEP_PAGE_BYTES, MEMORY_BYTES, UC_PROT_READ | UC_PROT_WRITE);
    cpu_enable_floats(stepper->engine);
    uc_hook hook;
    must(uc_hook_add(stepper->engine, &hook, UC_HOOK_MEM_WRITE, on_write, stepper, 1, 0));
}

static void close_engine(Stepper *stepper)
{
    uc_close(stepper->engine);
    munmap(stepper->memory, MEMORY_BYTES);
}

Stepper *stepper_new(void)
{
    Stepper *stepper = g_new0(Stepper, 1);
    open_engine(stepper);
    return stepper;
}

void stepper_free(Stepper *stepper)
{
    close_engine(stepper);
    g_free(stepper);
}

void stepper_poke(Stepper *stepper, uint32_t address, uint32_t word)
{
    memcpy(stepper->memory + address, &word, sizeof word);
}

void stepper_randomise_memory(Stepper *stepper, GRand *generator)
{
    stepper->generator = generator;
}

static uint32_t random_edge(GRand *generator, unsigned width)
{
    uint32_t edge = g_rand_boolean(generator) ? 0 : 1U << (width - 1);
    return (edge + g_rand_int_range(generator, -1, 2)) & UINT32_MAX >> (32 - width);
}

uint32_t step_random_word(GRand *generator)
{
    unsigned kind = g_rand_int_range(generator, 0, 8);
    if (kind < 3) {
        uint32_t word = 0;
        for (unsigned width = 8U << kind, lowest = 0; lowest < 32; lowest += width)
            word |= random_edge(generator, width) << lowest;
        return word;
    }
    if (kind == 3) /* around the shift amounts that matter */
        return g_rand_int_range(generator, 0, 10) * 32 + g_rand_int_range(generator, -1, 2);
    uint32_t word = g_rand_int(generator);
    return kind == 4 ? (uint32_t)((int32_t)word >> g_rand_int_range(generator, 0, 32)) : word;
}

static bool is_comparable(const Instruction *instruction, uint32_t address, unsigned bytes)
{
    uint32_t start = address_of_bytes(instruction->address);
    return address + bytes > address && (address + bytes <= start - 2 || address >= start + 4);
}

static uint32_t value_of(const uint32_t *values, Operand operand)
{
    return operand.kind == OPERAND_LOCATION ? values[operand.value] : operand.value;
}

static bool run_transfer(Stepper *stepper, const Instruction *instruction, const Transfer *transfer,
                         uint32_t *values, Effect *effect)
{
    uint32_t a = value_of(values, transfer->in[0]);
    uint32_t b = value_of(values, transfer->in[1]);
    if (op_has(transfer->op, OPF_PURE)) {
        values[transfer->result] =
            op_evaluate(transfer->op, a, b, value_of(values, transfer->in[2]));
    } else if (op_has(transfer->op, OPF_COMPUTES)) {
        uint32_t words[MAX_OPERANDS];
        for (unsigned i = 0; i < MAX_OPERANDS; i++)
            words[i] = value_of(values, transfer->in[i]);
        if (op_has(transfer->op, OPF_FLOAT))
            effect->last_float = float_op_evaluate(
                float_op_operation(transfer->op, transfer->bytes, transfer->number), words);
        values[transfer->result] = float_op_word(transfer->op, effect->last_float);
    } else if (!is_comparable(instruction, a, transfer->bytes)) {
        return false;
    } else if (transfer->op == OP_STORE) {
        note_store(effect, a, transfer->bytes, b);
    } else {
        if (stepper->generator) {
            uint32_t word = step_random_word(stepper->generator);
            memcpy(stepper->memory + a, &word, transfer->bytes);
        }
        effect->last_load = a;
        values[transfer->result] = 0;
        memcpy(&values[transfer->result], stepper->memory + a, transfer->bytes);
    }
    return true;
}

/* Only what the list admits to reading goes in, and only what it admits to writing comes out. */
static bool run_transfers(Stepper *stepper, const Instruction *instruction, Effect *effect)
{
    const TransferList *list = &instruction->transfers;
    uint32_t values[LOCATION_LIMIT];
    memset(values, 0xa5, sizeof values);
    for (unsigned i = 0; i < LOC_TEMPORARY; i++) {
        if (list->reads & LOCATION_BIT(i))
            values[i] = effect->state.values[i];
    }
    effect->state.values[LOC_PC] = instruction->address + instruction->size;
    for (unsigned i = 0; i < list->count; i++) {
        if (i == list->guard_count && !value_of(values, list->guard))
            return true;
        if (!run_transfer(stepper, instruction, &list->items[i], values, effect))
            return false;
    }
    if (value_of(values, list->doubt))
        return false;
    for (unsigned i = 0; i < LOC_TEMPORARY; i++) {
        if (list->writes & LOCATION_BIT(i))
            effect->state.values[i] = values[i];
    }
    return true;
}

static void write_state(uc_engine *engine, const StepState *state)
{
    uint32_t cpsr = CPSR_USER_MODE;
    for (size_t i = 0; i < G_N_ELEMENTS(cpsr_flags); i++)
        cpsr |= state->values[cpsr_flags[i].flag] << cpsr_flags[i].bit;
    must(uc_reg_write(engine, UC_ARM_REG_CPSR, &cpsr));
    must(uc_reg_write(engine, UC_ARM_REG_C13_C0_3, &state->values[LOC_TLS]));
    for (unsigned i = 0; i < LOC_PC; i++)
        cpu_set(engine, i, state->values[i]);
    MachineRegisters floats = {.fpscr = state->values[LOC_FLOAT_FLAGS] << 28 |
                                        state->values[LOC_EXCEPTIONS]};
    memcpy(floats.d, &state->values[LOC_S0], sizeof floats.d);
    cpu_restore_floats(engine, &floats);
}

static void read_state(uc_engine *engine, StepState *state)
{
    uint32_t cpsr;
    must(uc_reg_read(engine, UC_ARM_REG_CPSR, &cpsr));
    for (size_t i = 0; i < G_N_ELEMENTS(cpsr_flags); i++)
        state->values[cpsr_flags[i].flag] = cpsr >> cpsr_flags[i].bit & 1;
    for (unsigned i = 0; i <= LOC_PC; i++)
        state->values[i] = cpu_get(engine, i);
    MachineRegisters floats;
    cpu_save_floats(engine, &floats);
    memcpy(&state->values[LOC_S0], floats.d, sizeof floats.d);
    state->values[LOC_FLOAT_FLAGS] = floats.fpscr >> 28;
    state->values[LOC_EXCEPTIONS] = floats.fpscr & ~(0xfU << 28);
    state->values[LOC_PC] |= (cpsr & CPSR_THUMB) != 0;
}

/* An instruction of an IT block runs as the only one of a block of its own. */
static uc_err run_unicorn(Stepper *stepper, const Instruction *instruction, Effect *effect)
{
    uint32_t start = address_of_bytes(instruction->address);
    uint32_t encoding = instruction->encoding;
    bool halves_swapped = address_is_thumb(instruction->address) && instruction->size == 4;
    stepper_poke(stepper, start - 2, 0xbf08 | instruction->condition << 4);
    stepper_poke(stepper, start, halves_swapped ? encoding >> 16 | encoding << 16 : encoding);
    must(uc_ctl_remove_cache(stepper->engine, (uint64_t)STEP_CODE_PAGE,
                             (uint64_t)STEP_CODE_PAGE + STEP_PAGE_BYTES));
    write_state(stepper->engine, &effect->state);
    stepper->observed = effect;
    uc_err status =
        uc_emu_start(stepper->engine, instruction->address - 2 * instruction->in_it_block,
                     start + instruction->size, 0, 1 + instruction->in_it_block);
    read_state(stepper->engine, &effect->state);
    return status == UC_ERR_FETCH_PROT ? UC_ERR_OK : status;
}

static void compare_effects(const Effect *lifted, const Effect *real, GString *difference)
{
    for (unsigned i = 0; i < LOC_TEMPORARY; i++) {
        if (lifted->state.values[i] != real->state.values[i])
            g_string_append_printf(difference, "%s is 0x%x, but 0x%x on Unicorn\n",
                                   location_name(i), lifted->state.values[i],
                                   real->state.values[i]);
    }
    if (lifted->store_count != real->store_count ||
        memcmp(lifted->stores, real->stores, real->store_count * sizeof(Store)) != 0)
        g_string_append(difference, "the stores differ\n");
}

StepOutcome stepper_compare(Stepper *stepper, const Instruction *instruction, StepState *state,
                            GString *difference)
{
    /* Touched pages and translated code would otherwise pile up over a long run. */
    if (++stepper->steps % STEPS_PER_ENGINE == 0) {
        close_engine(stepper);
        open_engine(stepper);
    }
    Effect lifted = {.state = *state};
    Effect real = lifted;
    if (!run_transfers(stepper, instruction, &lifted))
        return STEP_NOT_COMPARABLE;
    /* A jump within the code page is stopped by a word that is undefined in either set. */
    uint32_t target = address_of_bytes(lifted.state.values[LOC_PC]);
    bool stays_near = lifted.state.values[LOC_PC] != instruction->address + instruction->size &&
                      target - STEP_CODE_PAGE < STEP_PAGE_BYTES;
    if (stays_near) {
        if (!is_comparable(instruction, target, 4) || lifted.last_load + 3 - target < 7)
            return STEP_NOT_COMPARABLE;
        stepper_poke(stepper, target, 0xe7f0def0);
    }
    g_string_truncate(difference, 0);
    uc_err status = run_unicorn(stepper, instruction, &real);
    if (status != UC_ERR_OK && !(stays_near && status == UC_ERR_INSN_INVALID))
        g_string_append_printf(difference, "Unicorn says: %s\n", uc_strerror(status));
    compare_effects(&lifted, &real, difference);
    *state = lifted.state;
    return difference->len ? STEP_DIFFERENT : STEP_SAME;
}
