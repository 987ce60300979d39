/* The device keeps no copy of the registers. It converts between the two clocks, and follows the
 * bus just far enough to know which region to charge and to blame. */
#include "sim/accelerator/device.h"

typedef struct {
    CodeAddress entry;
    RegionCounters counters;
} DeviceRegion;

struct AcceleratorDevice {
    MachineDevice interface;
    Engine *engine;
    DeviceRegion *regions;
    unsigned region_count;
    uint32_t stall_seed, edges_off;

    Machine *machine; /* known from the first access on */
    uint64_t clock_divider;
    bool claimed;          /* and not started yet */
    DeviceRegion *current; /* the last one started */
};

static bool load(void *machine, uint32_t address, unsigned bytes, uint32_t *value)
{
    return machine_load(machine, address, bytes, value);
}

static bool store(void *machine, uint32_t address, unsigned bytes, uint32_t value)
{
    return machine_store(machine, address, bytes, value);
}

static bool may_store(void *machine, uint32_t address, unsigned bytes)
{
    return machine_may_store(machine, address, bytes);
}

static uint32_t cache_access(void *machine, uint32_t address, unsigned bytes, bool write)
{
    return machine_cache_access(machine, address, bytes, write);
}

/* A runtime that wants every edge on never writes the cells, so they are cleared beforehand. */
static void force_edges_off(AcceleratorDevice *device)
{
    Engine *engine = device->engine;
    uint32_t value = 0;
    engine->access(engine, false, ACCELERATOR_CLAIM, &value);
    value = ~device->edges_off;
    for (unsigned region = 0; region < device->region_count; region++)
        engine->access(engine, true, ACCELERATOR_EDGES + 4 * region, &value);
    engine->access(engine, true, ACCELERATOR_RELEASE, &value);
}

static void connect_machine(AcceleratorDevice *device, Machine *machine)
{
    const Platform *platform = machine_platform(machine);
    PortMemory memory = {load, store, cache_access, machine, may_store};
    device->machine = machine;
    device->clock_divider = platform->fabric.clock_divider;
    device->engine->ports = ports_new(&memory, platform, device->stall_seed);
    if (platform->accelerator.ports != PORT_COUNT)
        machine_fail(machine, "circuits have %d memory ports, so set accelerator.ports=%d",
                     PORT_COUNT, PORT_COUNT);
    if (device->edges_off)
        force_edges_off(device);
}

static void report_failure(const AcceleratorDevice *device)
{
    const char *why = device->engine->failure;
    if (device->current)
        machine_fail(device->machine, "the circuit of region 0x%x failed: %s",
                     address_of_bytes(device->current->entry), why);
    else
        machine_fail(device->machine, "the accelerator failed: %s", why);
}

static void charge(RegionCounters *counters, const Engine *before, const Engine *after,
                   uint64_t divider)
{
    uint64_t busy = after->busy_cycles - before->busy_cycles;
    counters->hardware_cycles += busy * divider;
    counters->stall_cycles += (busy - (after->steps - before->steps)) * divider;
    for (unsigned kind = 0; kind < CHARGE_KINDS; kind++)
        counters->loop_cycles[kind] += (after->charged[kind] - before->charged[kind]) * divider;
}

/* Returns the core's cycle in which the fabric's last one ends. */
static uint64_t access_at(AcceleratorDevice *device, Machine *machine, uint64_t time, bool write,
                          uint32_t offset, uint32_t *value)
{
    if (!device->machine)
        connect_machine(device, machine);
    Engine *engine = device->engine;
    uint64_t divider = device->clock_divider;
    const Engine before = *engine;

    if (engine->failure || !engine->run_until(engine, (time + divider - 1) / divider) ||
        !engine->access(engine, write, offset, value)) {
        report_failure(device);
        return time;
    }
    if (device->current)
        charge(&device->current->counters, &before, engine, divider);
    return engine->cycle * divider - 1;
}

static uint64_t read_register(void *data, Machine *machine, uint32_t offset, uint64_t time,
                              uint32_t *value)
{
    AcceleratorDevice *device = data;
    *value = 0;
    uint64_t ready = access_at(device, machine, time, false, offset, value);
    if (offset == ACCELERATOR_CLAIM && *value != 0)
        device->claimed = true;
    return ready;
}

static DeviceRegion *region_at(const AcceleratorDevice *device, uint32_t offset, uint32_t first)
{
    unsigned index = 0;
    bool found = engine_register_of_region(offset, first, &index) && index < device->region_count;
    return found && device->claimed ? &device->regions[index] : NULL;
}

static void write_register(void *data, Machine *machine, uint32_t offset, uint64_t time,
                           uint32_t value)
{
    AcceleratorDevice *device = data;
    DeviceRegion *configured = region_at(device, offset, ACCELERATOR_EDGES);
    DeviceRegion *started = region_at(device, offset, ACCELERATOR_START);
    if (configured) {
        configured->counters.reconfigurations++;
        value &= ~device->edges_off;
    }
    if (started) {
        started->counters.offloads++;
        device->current = started;
    }
    if (started || offset == ACCELERATOR_RELEASE)
        device->claimed = false;
    access_at(device, machine, time, true, offset, &value);
}

AcceleratorDevice *device_new(Engine *engine, const DeviceOptions *options)
{
    AcceleratorDevice *device = g_new0(AcceleratorDevice, 1);
    device->interface = (MachineDevice){read_register, write_register, device};
    device->engine = engine;
    device->regions = g_new0(DeviceRegion, options->region_count);
    device->region_count = options->region_count;
    device->stall_seed = options->stall_seed;
    device->edges_off = options->edges_off;
    for (unsigned i = 0; i < options->region_count; i++)
        device->regions[i].entry = options->entries[i];
    return device;
}

const MachineDevice *device_interface(const AcceleratorDevice *device)
{
    return &device->interface;
}

RegionCounters device_counters(const AcceleratorDevice *device, unsigned region)
{
    g_assert(region < device->region_count);
    return device->regions[region].counters;
}

void device_free(AcceleratorDevice *device)
{
    if (!device)
        return;
    ports_free(device->engine->ports);
    engine_free(device->engine);
    g_free(device->regions);
    g_free(device);
}
