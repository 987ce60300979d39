/* Unicorn executes only from RAM, so the pages that hold code are RAM and all the rest is one kind
 * of device that calls the hooks. Code pages hold literals and sometimes variables too: there, a
 * load is preceded by putting the right bytes in its place. */
#include "sim/reference.h"

#include "common/array.h"
#include "sim/cpu.h"
#include "sim/memory.h"

enum { CPSR_SUPERVISOR = 0x13 };

typedef struct {
    Reference *reference;
    uint32_t address;
    uint8_t bytes[PAGE_BYTES];
    bool is_instruction[PAGE_BYTES];
} CodePage;

typedef struct {
    Reference *reference;
    uint32_t address;
} Gap;

struct Reference {
    uc_engine *core;
    ReferenceHooks hooks;
    GTree *pages;    /* address -> CodePage */
    GPtrArray *gaps; /* Gap, one for each stretch between code pages */
    bool stopped, faulted;
};

/* Unicorn finishes an IT block after it is told to stop, so each hook looks at `stopped`. */
static uint32_t load(Reference *reference, uint32_t address, unsigned bytes)
{
    uint32_t value = 0;
    if (!reference->stopped &&
        !reference->hooks.load(reference->hooks.data, address, bytes, &value))
        reference->stopped = reference->faulted = true;
    return value;
}

static void store(Reference *reference, uint32_t address, unsigned bytes, uint32_t value)
{
    if (!reference->stopped &&
        !reference->hooks.store(reference->hooks.data, address, bytes, value))
        reference->stopped = reference->faulted = true;
}

static uint64_t read_gap(G_GNUC_UNUSED uc_engine *core, uint64_t offset, unsigned bytes, void *data)
{
    Gap *gap = data;
    return load(gap->reference, gap->address + offset, bytes);
}

static void write_gap(G_GNUC_UNUSED uc_engine *core, uint64_t offset, unsigned bytes,
                      uint64_t value, void *data)
{
    Gap *gap = data;
    store(gap->reference, gap->address + offset, bytes, value);
}

static void access_page(G_GNUC_UNUSED uc_engine *core, uc_mem_type type, uint64_t address,
                        int bytes, int64_t value, void *data)
{
    CodePage *page = data;
    for (int i = 0; i < bytes && address + i - page->address < PAGE_BYTES; i++) {
        uint32_t offset = address + i - page->address;
        if (type == UC_MEM_WRITE)
            store(page->reference, address + i, 1, (uint8_t)(value >> 8 * i));
        else if (!page->is_instruction[offset])
            page->bytes[offset] = load(page->reference, address + i, 1);
    }
}

static void step(uc_engine *core, uint64_t address, G_GNUC_UNUSED uint32_t size, void *data)
{
    Reference *reference = data;
    if (reference->stopped || !reference->hooks.step(reference->hooks.data, address)) {
        reference->stopped = true;
        uc_emu_stop(core);
    }
}

static int compare_addresses(const void *a, const void *b, G_GNUC_UNUSED void *data)
{
    return (GPOINTER_TO_UINT(a) > GPOINTER_TO_UINT(b)) -
           (GPOINTER_TO_UINT(a) < GPOINTER_TO_UINT(b));
}

static CodePage *page_around(Reference *reference, uint32_t address)
{
    uint32_t start = address - address % PAGE_BYTES;
    CodePage *page = g_tree_lookup(reference->pages, GUINT_TO_POINTER(start));
    if (!page) {
        page = g_new0(CodePage, 1);
        page->reference = reference;
        page->address = start;
        g_tree_insert(reference->pages, GUINT_TO_POINTER(start), page);
    }
    return page;
}

static void place_code(Reference *reference, const ReferenceCode *code)
{
    for (uint32_t i = 0; i < code->size; i++) {
        CodePage *page = page_around(reference, code->address + i);
        uint32_t offset = (code->address + i) % PAGE_BYTES;
        if (code->bytes) {
            page->bytes[offset] = code->bytes[i];
            page->is_instruction[offset] = true;
        }
    }
}

static uc_err map_gap(Reference *reference, uint64_t start, uint64_t end)
{
    if (start == end)
        return UC_ERR_OK;
    Gap *gap = g_memdup2(&(Gap){reference, start}, sizeof(Gap));
    g_ptr_array_add(reference->gaps, gap);
    return uc_mmio_map(reference->core, start, end - start, read_gap, gap, write_gap, gap);
}

static uc_err map_page(CodePage *page)
{
    uc_engine *core = page->reference->core;
    uc_hook hook;
    uc_err status = uc_mem_map_ptr(core, page->address, PAGE_BYTES, UC_PROT_ALL, page->bytes);
    if (status != UC_ERR_OK)
        return status;
    return uc_hook_add(core, &hook, UC_HOOK_MEM_READ | UC_HOOK_MEM_WRITE, access_page, page,
                       page->address, page->address + PAGE_BYTES - 1);
}

static uc_err open_core(Reference *reference)
{
    uc_hook hook;
    uc_err status = uc_open(UC_ARCH_ARM, UC_MODE_ARM, &reference->core);
    if (status == UC_ERR_OK)
        status = uc_ctl_exits_enable(reference->core); /* None is set: only hooks end a run. */
    if (status == UC_ERR_OK)
        status = uc_hook_add(reference->core, &hook, UC_HOOK_CODE, step, reference, 1, 0);

    uint64_t mapped = 0;
    for (GTreeNode *node = g_tree_node_first(reference->pages); node && status == UC_ERR_OK;
         node = g_tree_node_next(node)) {
        CodePage *page = g_tree_node_value(node);
        status = map_gap(reference, mapped, page->address);
        if (status == UC_ERR_OK)
            status = map_page(page);
        mapped = (uint64_t)page->address + PAGE_BYTES;
    }
    return status == UC_ERR_OK ? map_gap(reference, mapped, MEMORY_BYTES) : status;
}

Reference *reference_new(const GArray *code, const ReferenceHooks *hooks, GError **error)
{
    Reference *reference = g_new0(Reference, 1);
    reference->hooks = *hooks;
    reference->pages = g_tree_new_full(compare_addresses, NULL, NULL, g_free);
    reference->gaps = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH (ReferenceCode, stretch, code)
        place_code(reference, stretch);
    uc_err status = open_core(reference);
    if (status == UC_ERR_OK)
        return reference;
    fail(error, "cannot start the reference core: %s", uc_strerror(status));
    reference_free(reference);
    return NULL;
}

void reference_free(Reference *reference)
{
    if (reference->core)
        uc_close(reference->core);
    g_tree_unref(reference->pages);
    g_ptr_array_unref(reference->gaps);
    g_free(reference);
}

bool reference_run(Reference *reference, const MachineRegisters *start)
{
    cpu_write(reference->core, UC_ARM_REG_CPSR, (start->cpsr & CPSR_FLAGS) | CPSR_SUPERVISOR);
    cpu_write(reference->core, UC_ARM_REG_C13_C0_3, start->tls);
    for (unsigned i = 0; i < CPU_PC; i++)
        cpu_set(reference->core, i, start->r[i]);
    cpu_enable_floats(reference->core);
    cpu_restore_floats(reference->core, start);
    reference->stopped = reference->faulted = false;
    /* An error here means that control left the code, which ends a run like any other way out. */
    uc_emu_start(reference->core, start->r[CPU_PC] | !!(start->cpsr & CPSR_THUMB), 0, 0, 0);
    return !reference->faulted;
}

void reference_registers(const Reference *reference, MachineRegisters *registers)
{
    for (unsigned i = 0; i < CPU_PC; i++)
        registers->r[i] = cpu_get(reference->core, i);
    registers->cpsr = cpu_read(reference->core, UC_ARM_REG_CPSR);
    cpu_save_floats(reference->core, registers);
}
