/* A call lasts from an entry point until control is back at its lr with its sp. What the allocator
 * calls meanwhile, its own entry points included, is part of that call.
 *
 * The heap's extent runs from the lowest block to the highest byte that was handed out or stored
 * to. A block in a mapping of its own counts while it lives. */
#include "sim/heap_meter.h"

#include "common/array.h"
#include "sim/linux/process.h"

enum { LINE_BYTES = 32, STACK_REACH = 4096, VALLOC_ALIGNMENT = 4096 };

typedef struct {
    HeapMeter *meter;
    HeapEntry entry;
} Door;

typedef struct {
    const HeapEntry *entry; /* NULL outside the allocator */
    uint32_t arguments[3], sp, lr;
    HeapUsage start;
} Call;

typedef struct {
    uint32_t number, size;
} LiveBlock;

struct HeapMeter {
    Machine *machine;
    Door *doors;
    GHashTable *returns; /* the addresses that are watched for one */
    Call call;
    HeapUsage usage;

    uint32_t low, high;
    uint64_t mapped_bytes;
    PlatformRange tables;
    GHashTable *table_lines;

    bool traces;
    HeapTrace trace;
    GHashTable *live; /* address -> LiveBlock: all if it traces, else the mapped ones */
    GArray *spare_numbers;
    uint64_t live_bytes;
};

static HeapUsage read_counters(const Machine *machine)
{
    const Core *core = machine->core;
    uint64_t accesses = core->dcache.reads + core->dcache.writes;
    const ScratchpadCounters *local = core->scratchpad ? &core->scratchpad->counters : NULL;
    return (HeapUsage){.cycles = machine_cycles(machine),
                       .accesses = accesses + (local ? local->reads + local->writes : 0),
                       .energy_nj = machine_energy_nj(machine)};
}

/* ---- Memory ---- */

static bool is_mapped(const HeapMeter *meter, uint32_t address)
{
    return image_is_linux(meter->machine->image) && address >= MAPPINGS_START;
}

static bool is_static(const HeapMeter *meter, uint32_t address)
{
    FOR_EACH (ImageSegment, segment, image_segments(meter->machine->image))
        if (address - meter->machine->bias - segment->address < segment->memory_bytes)
            return true;
    return false;
}

static void on_store(void *data, const MachineStore *store)
{
    HeapMeter *meter = data;
    uint32_t address = store->address;
    if (meter->call.sp - address <= STACK_REACH &&
        address + 64 >= cpu_get(meter->machine->core->cpu, CPU_SP))
        return;
    bool is_result =
        meter->call.entry->call == HEAP_POSIX_MEMALIGN && address == meter->call.arguments[0];
    if (is_result || is_mapped(meter, address) ||
        (address >= meter->low && address < meter->high) ||
        address - meter->tables.start < meter->tables.size)
        return;
    if (address < meter->low || is_static(meter, address))
        g_hash_table_add(meter->table_lines, GUINT_TO_POINTER(address / LINE_BYTES));
    else if (address < meter->call.sp || meter->high > meter->call.sp)
        meter->high = address + store->bytes;
}

static void hand_out(HeapMeter *meter, uint32_t address, uint32_t size)
{
    if (is_mapped(meter, address)) {
        meter->mapped_bytes += size;
    } else {
        meter->low = MIN(meter->low, address);
        meter->high = MAX(meter->high, address + size);
    }
}

/* ---- Blocks ---- */

static void note(HeapMeter *meter, HeapCall call, LiveBlock block, uint32_t alignment)
{
    HeapTrace *trace = &meter->trace;
    trace->is_cut_short |= trace->operations->len == HEAP_MAX_OPERATIONS;
    if (meter->traces && !trace->is_cut_short)
        APPEND(trace->operations, HeapOperation,
               {block.number, block.size, call, g_bit_storage(MAX(alignment, 1) - 1)});
}

static LiveBlock forget(HeapMeter *meter, uint32_t address)
{
    const LiveBlock *known = g_hash_table_lookup(meter->live, GUINT_TO_POINTER(address));
    LiveBlock block = known ? *known : (LiveBlock){0};
    if (!known && meter->traces)
        machine_fail(meter->machine,
                     "the program frees 0x%x, which is not in use: it frees a block twice, or its "
                     "allocator has an entry point that is not known",
                     address);
    g_hash_table_remove(meter->live, GUINT_TO_POINTER(address));
    meter->live_bytes -= block.size;
    meter->mapped_bytes -= is_mapped(meter, address) ? block.size : 0;
    return block;
}

static void remember(HeapMeter *meter, uint32_t address, LiveBlock block)
{
    hand_out(meter, address, block.size);
    if (!meter->traces && !is_mapped(meter, address))
        return;
    g_hash_table_insert(meter->live, GUINT_TO_POINTER(address), g_memdup2(&block, sizeof block));
    meter->live_bytes += block.size;
    meter->trace.peak_live_bytes = MAX(meter->trace.peak_live_bytes, meter->live_bytes);
}

static void allocated(HeapMeter *meter, HeapCall call, uint32_t address, uint32_t size,
                      uint32_t alignment)
{
    if (!address)
        return;
    GArray *spare = meter->spare_numbers;
    LiveBlock block = {spare->len ? *AT(spare, uint32_t, spare->len - 1) : meter->trace.blocks++,
                       size};
    g_array_set_size(spare, spare->len ? spare->len - 1 : 0);
    remember(meter, address, block);
    note(meter, call, block, alignment);
}

static void freed(HeapMeter *meter, uint32_t address)
{
    if (!address)
        return;
    LiveBlock block = forget(meter, address);
    g_array_append_val(meter->spare_numbers, block.number);
    note(meter, HEAP_FREE, block, 0);
}

static void resized(HeapMeter *meter, uint32_t old, uint32_t address, uint32_t size)
{
    meter->trace.realloc_frees |= old && !size && !address;
    meter->trace.realloc_keeps |= old && !size && address;
    if (!old) {
        allocated(meter, HEAP_MALLOC, address, size, 0);
    } else if (address) {
        LiveBlock block = {forget(meter, old).number, size};
        remember(meter, address, block);
        note(meter, HEAP_REALLOC, block, 0);
    } else if (!size) {
        freed(meter, old);
    }
}

static void interpret(HeapMeter *meter, uint32_t result)
{
    const uint32_t *argument = meter->call.arguments;
    uint32_t address = 0;
    switch (meter->call.entry->call) {
    case HEAP_MALLOC: allocated(meter, HEAP_MALLOC, result, argument[0], 0); break;
    case HEAP_FREE: freed(meter, argument[0]); break;
    case HEAP_CALLOC: allocated(meter, HEAP_CALLOC, result, argument[0] * argument[1], 0); break;
    case HEAP_REALLOC: resized(meter, argument[0], result, argument[1]); break;
    case HEAP_MEMALIGN: allocated(meter, HEAP_MEMALIGN, result, argument[1], argument[0]); break;
    case HEAP_POSIX_MEMALIGN:
        if (result == 0 && machine_load(meter->machine, argument[0], 4, &address))
            allocated(meter, HEAP_MEMALIGN, address, argument[2], argument[1]);
        break;
    case HEAP_VALLOC: allocated(meter, HEAP_MEMALIGN, result, argument[0], VALLOC_ALIGNMENT); break;
    case HEAP_PVALLOC:
        allocated(meter, HEAP_MEMALIGN, result, page_ceiling(argument[0]), VALLOC_ALIGNMENT);
        break;
    case HEAP_USABLE_SIZE: break;
    }
}

/* ---- Calls ---- */

static void stop_observing(HeapMeter *meter)
{
    if (meter->machine->core->on_store == on_store)
        machine_observe_stores(meter->machine, NULL, NULL);
}

static void on_return(void *data, Machine *machine, uint32_t address)
{
    HeapMeter *meter = data;
    Call *call = &meter->call;
    if (!call->entry || address != call->lr || cpu_get(machine->core->cpu, CPU_SP) != call->sp)
        return;
    stop_observing(meter);
    interpret(meter, cpu_get(machine->core->cpu, 0));
    call->entry = NULL;
    HeapUsage now = read_counters(machine);
    HeapUsage *usage = &meter->usage;
    usage->calls++;
    usage->cycles += now.cycles - call->start.cycles;
    usage->accesses += now.accesses - call->start.accesses;
    usage->energy_nj += now.energy_nj - call->start.energy_nj;
    uint32_t extent = meter->high > meter->low ? meter->high - meter->low : 0;
    usage->peak_bytes = MAX(usage->peak_bytes, extent + meter->mapped_bytes);
}

static void on_entry(void *data, Machine *machine, G_GNUC_UNUSED uint32_t address)
{
    const Door *door = data;
    HeapMeter *meter = door->meter;
    uc_engine *cpu = machine->core->cpu;
    uint32_t sp = cpu_get(cpu, CPU_SP);
    uint32_t lr = address_of_bytes(cpu_get(cpu, CPU_LR));
    /* Unless its return went unseen, a call is still under way. */
    if (meter->call.entry &&
        (sp < meter->call.sp || (sp == meter->call.sp && lr == meter->call.lr)))
        return;
    meter->call =
        (Call){.entry = &door->entry, .sp = sp, .lr = lr, .start = read_counters(machine)};
    for (unsigned i = 0; i < G_N_ELEMENTS(meter->call.arguments); i++)
        meter->call.arguments[i] = cpu_get(cpu, i + door->entry.has_context);
    if (g_hash_table_add(meter->returns, GUINT_TO_POINTER(lr)))
        machine_watch(machine, lr, on_return, meter);
    /* There is only one observer, and `run --check` has more need of it. */
    if (!machine->core->on_store)
        machine_observe_stores(machine, on_store, meter);
}

HeapMeter *heap_meter_new(Machine *machine, const GArray *entries, PlatformRange tables,
                          bool traces)
{
    HeapMeter *meter = g_new(HeapMeter, 1);
    *meter = (HeapMeter){.machine = machine,
                         .doors = g_new(Door, entries->len),
                         .returns = g_hash_table_new(NULL, NULL),
                         .low = UINT32_MAX,
                         .tables = {tables.start + machine->bias, tables.size},
                         .table_lines = g_hash_table_new(NULL, NULL),
                         .traces = traces,
                         .trace.operations = ARRAY_OF(HeapOperation),
                         .live = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                         .spare_numbers = ARRAY_OF(uint32_t)};
    for (unsigned i = 0; i < entries->len; i++) {
        meter->doors[i] = (Door){meter, *AT(entries, HeapEntry, i)};
        machine_watch(machine, meter->doors[i].entry.address + machine->bias, on_entry,
                      &meter->doors[i]);
    }
    return meter;
}

void heap_meter_free(HeapMeter *meter)
{
    g_free(meter->doors);
    g_hash_table_unref(meter->returns);
    g_hash_table_unref(meter->table_lines);
    g_hash_table_unref(meter->live);
    g_array_unref(meter->trace.operations);
    g_array_unref(meter->spare_numbers);
    g_free(meter);
}

HeapUsage heap_meter_usage(const HeapMeter *meter)
{
    HeapUsage usage = meter->usage;
    usage.peak_bytes += meter->tables.size;
    GHashTableIter lines;
    g_hash_table_iter_init(&lines, meter->table_lines);
    for (void *key; g_hash_table_iter_next(&lines, &key, NULL);) {
        uint32_t address = GPOINTER_TO_UINT(key) * LINE_BYTES;
        usage.peak_bytes += address < meter->low || address >= meter->high ? LINE_BYTES : 0;
    }
    return usage;
}

const HeapTrace *heap_meter_trace(const HeapMeter *meter)
{
    return &meter->trace;
}
