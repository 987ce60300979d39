/* Bare metal: the platform's RAM, ROM and devices, a debugger that serves semihosting, and on a
 * Cortex-M its exceptions. Firmware with a vector table is put where a programmer would flash it,
 * and boots from that table. Any other program is loaded as a debugger would load it. */
#include "common/array.h"
#include "runtime/accelerator.h"
#include "sim/metal/exceptions.h"
#include "sim/metal/semihosting.h"

#include <string.h>

typedef struct {
    Machine *machine;
    Semihosting semihosting;
    Exceptions exceptions;
} Board;

static bool is_cortex_m(const Board *board)
{
    return board->machine->architecture.profile == 'M';
}

static bool map_ranges(Memory *memory, const PlatformRanges *ranges, unsigned rights,
                       GError **error)
{
    for (unsigned i = 0; i < ranges->count; i++)
        if (!memory_map(memory, ranges->items[i].start, ranges->items[i].size, rights, error))
            return false;
    return true;
}

/* Without a scratchpad its registers read as 0, unless the platform has memory in their place. */
static bool has_controller(const Platform *platform)
{
    uint32_t base = platform->scratchpad.base;
    return base % SPM_REGISTER_BYTES == 0 &&
           !platform_ranges_hold(&platform->memory.ram, base, 1) &&
           !platform_ranges_hold(&platform->memory.rom, base, 1);
}

static bool map_platform(Memory *memory, const Platform *platform, GError **error)
{
    return map_ranges(memory, &platform->memory.ram, PAGE_ALL, error) &&
           map_ranges(memory, &platform->memory.rom, PAGE_READ | PAGE_EXECUTE, error) &&
           map_ranges(memory, &platform->memory.devices, PAGE_DEVICE, error) &&
           memory_map(memory, platform->accelerator.base, ACCELERATOR_WINDOW_BYTES, PAGE_DEVICE,
                      error) &&
           (!has_controller(platform) ||
            memory_map(memory, platform->scratchpad.base, SPM_REGISTER_BYTES, PAGE_DEVICE, error));
}

/* With no `bytes`, only checks that the memory is there. */
static bool place(Machine *machine, uint32_t address, const void *bytes, uint64_t size,
                  GError **error)
{
    if (!memory_allows(&machine->memory, address, size, PAGE_READ))
        return fail(error,
                    "the program needs %" G_GUINT64_FORMAT " bytes at 0x%08x, where the "
                    "platform %s has no memory; give its memory.ram and memory.rom with --platform "
                    "or --set",
                    size, address, machine->platform.name);
    if (bytes)
        memcpy(machine->memory.bytes + address, bytes, size);
    return true;
}

/* Initialised data goes to its run-time address only when no start-up code will copy it there. */
static bool place_segments(Machine *machine, bool boots, GError **error)
{
    FOR_EACH (ImageSegment, segment, image_segments(machine->image)) {
        const uint8_t *data = machine->options.flash ? NULL : segment->data;
        if (!place(machine, segment->address, NULL, segment->memory_bytes, error) ||
            !place(machine, segment->physical_address, data, segment->file_bytes, error) ||
            !place(machine, segment->address, boots ? NULL : segment->data, segment->file_bytes,
                   error))
            return false;
    }
    return true;
}

/* The end of the RAM that holds the program's data. */
static uint32_t top_of_ram(const Machine *machine)
{
    const PlatformRanges *ram = &machine->platform.memory.ram;
    const PlatformRange *chosen = ram->items;
    FOR_EACH (ImageSegment, segment, image_segments(machine->image))
        for (const PlatformRange *range = ram->items; range < ram->items + ram->count; range++)
            if (segment->writable && segment->address - range->start < range->size)
                chosen = range;
    return chosen->start + chosen->size;
}

static bool start(Machine *machine, GError **error)
{
    Board *board = g_new0(Board, 1);
    board->machine = board->semihosting.machine = board->exceptions.machine = machine;
    machine->system = board;

    GBytes *flash = machine->options.flash;
    uint32_t table = 0;
    bool has_table = is_cortex_m(board) && image_vector_table(machine->image, &table);
    if (flash && !has_table)
        return fail(error, "%s has no Cortex-M vector table to boot from; run it without --flash",
                    image_name(machine->image));
    if (!map_platform(&machine->memory, &machine->platform, error) ||
        !place_segments(machine, has_table && !machine->options.call, error) ||
        (flash &&
         !place(machine, table, g_bytes_get_data(flash, NULL), g_bytes_get_size(flash), error)))
        return false;

    uint32_t sp;
    CodeAddress entry;
    if (!has_table) {
        sp = top_of_ram(machine);
        entry = image_entry(machine->image);
    } else if (!machine_load(machine, table, 4, &sp) ||
               !machine_load(machine, table + 4, 4, &entry) || !address_is_thumb(entry)) {
        return fail(error,
                    "the firmware at 0x%08x does not start with a Cortex-M vector table; "
                    "make the image with objcopy -O binary",
                    table);
    }
    board->exceptions.vector_table = table;
    board->semihosting.stack_top = sp;
    cpu_set(machine->core->cpu, CPU_SP, sp);
    cpu_jump(machine->core->cpu, entry);
    return true;
}

static uint64_t resume(void *system, Stop stop)
{
    Board *board = system;
    Machine *machine = board->machine;
    bool served = stop.kind == STOP_PAUSE || semihosting_serve(&board->semihosting, stop) ||
                  (is_cortex_m(board) && exceptions_handle(&board->exceptions, stop));
    if (machine->files->reader_left)
        machine_kill(machine, SIGPIPE, "SIGPIPE: nothing reads its output");
    else if (stop.kind == STOP_SLEEP)
        machine_sleep(machine, exceptions_next(&board->exceptions));
    else if (!served && stop.kind == STOP_SYSTEM_CALL)
        machine_kill(machine, SIGSYS, "SIGSYS: a supervisor call that is not semihosting");
    else if (!served)
        machine_fault(machine, stop);
    return is_cortex_m(board) ? exceptions_deliver(&board->exceptions) : NEVER;
}

static bool is_in_window(const Board *board, uint32_t address)
{
    return address - board->machine->platform.accelerator.base < ACCELERATOR_WINDOW_BYTES;
}

static bool is_in_controller(const Board *board, uint32_t address)
{
    return board->machine->core->scratchpad &&
           address - board->machine->platform.scratchpad.base < SPM_REGISTER_BYTES;
}

/* A register that nothing models reads as the platform's constant for it, or as 0. */
static uint32_t read_device(void *system, uint32_t address, uint64_t *time)
{
    Board *board = system;
    const Platform *platform = &board->machine->platform;
    if (is_in_window(board, address))
        return machine_read_window(board->machine, address, time);
    if (is_in_controller(board, address))
        return machine_read_controller(board->machine, address);
    for (unsigned i = 0; i < platform->device.constant_count; i++)
        if (platform->device.constants[i].address == address)
            return platform->device.constants[i].value;
    return is_cortex_m(board) ? exceptions_read(&board->exceptions, address) : 0;
}

static void write_device(void *system, uint32_t address, uint64_t time, uint32_t value)
{
    Board *board = system;
    if (is_in_window(board, address))
        machine_write_window(board->machine, address, time, value);
    else if (is_in_controller(board, address))
        machine_write_controller(board->machine, address, value);
    else if (is_cortex_m(board))
        exceptions_write(&board->exceptions, address, value);
}

const SystemKind metal_system = {start, g_free, resume, read_device, write_device};
