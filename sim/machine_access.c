/* What passes between the machine and its two devices: their registers, and the accelerator's view
 * of memory. */
#include "runtime/accelerator.h"
#include "sim/system.h"

uint32_t machine_read_window(Machine *machine, uint32_t address, uint64_t *time)
{
    const MachineDevice *device = machine->options.accelerator;
    uint32_t value = 0;
    if (device)
        *time =
            device->read(device->data, machine, address % ACCELERATOR_WINDOW_BYTES, *time, &value);
    return value;
}

void machine_write_window(Machine *machine, uint32_t address, uint64_t time, uint32_t value)
{
    const MachineDevice *device = machine->options.accelerator;
    if (device)
        device->write(device->data, machine, address % ACCELERATOR_WINDOW_BYTES, time, value);
}

uint32_t machine_read_controller(Machine *machine, uint32_t address)
{
    Scratchpad *scratchpad = machine->core->scratchpad;
    return scratchpad ? scratchpad_read(scratchpad, address % SPM_REGISTER_BYTES) : 0;
}

void machine_write_controller(Machine *machine, uint32_t address, uint32_t value)
{
    Core *core = machine->core;
    if (core->scratchpad)
        pipeline_stall(&core->pipeline,
                       scratchpad_write(core->scratchpad, address % SPM_REGISTER_BYTES, value));
}

bool machine_load(const Machine *machine, uint32_t address, unsigned bytes, uint32_t *value)
{
    *value = 0;
    return memory_get(&machine->memory, address, value, bytes);
}

bool machine_store(Machine *machine, uint32_t address, unsigned bytes, uint32_t value)
{
    return core_store(machine->core, address, bytes, value, true);
}

bool machine_may_store(const Machine *machine, uint32_t address, unsigned bytes)
{
    return memory_allows(&machine->memory, address, bytes, PAGE_WRITE);
}

bool machine_read(const Machine *machine, uint32_t address, void *buffer, size_t size)
{
    return memory_get(&machine->memory, address, buffer, size);
}

uint32_t machine_cache_access(Machine *machine, uint32_t address, unsigned bytes, bool write)
{
    Core *core = machine->core;
    return core->scratchpad && scratchpad_serves(core->scratchpad, address)
               ? scratchpad_access(core->scratchpad, &core->dcache, address, bytes, false)
               : cache_access(&core->dcache, address, bytes, write);
}
