/* The accelerator as a device on the core's bus. It is clocked only when the core touches one of
 * its registers, and then up to the core's time. */
#pragma once

#include "common/address.h"
#include "sim/accelerator/engine.h"
#include "sim/machine.h"

typedef struct AcceleratorDevice AcceleratorDevice;

/* All cycles are the core's. */
typedef struct {
    uint64_t offloads;
    uint64_t hardware_cycles;           /* from each doorbell until the last access is complete */
    uint64_t stall_cycles;              /* those of them spent waiting for memory or the divider */
    uint64_t loop_cycles[CHARGE_KINDS]; /* those of them in loops; only Verilator tells */
    uint64_t reconfigurations;          /* writes to the region's configuration cells */
} RegionCounters;

typedef struct {
    const CodeAddress *entries; /* of the regions, in the order of their registers */
    unsigned region_count;
    uint32_t stall_seed; /* if not 0, memory adds random back-pressure and delays */
    uint32_t edges_off;  /* for tests: these edges of every region are off, whatever is written */
} DeviceOptions;

/* The device owns the engine, and serves one machine. If the engine fails or a region is stuck,
 * that machine's run fails with a message that names the region. */
AcceleratorDevice *device_new(Engine *engine, const DeviceOptions *options);

/* For MachineOptions.accelerator. */
const MachineDevice *device_interface(const AcceleratorDevice *device);

RegionCounters device_counters(const AcceleratorDevice *device, unsigned region);

void device_free(AcceleratorDevice *device);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AcceleratorDevice, device_free)
