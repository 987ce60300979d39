/* Between a stub's entry and its exit, the journal notes every store. Then the reference core runs
 * the original instructions from the entry's registers, on memory as it was at the entry.
 *
 * The reference knows nothing of the circuit, not even how many iterations it ran. An offload is
 * right if the original program passes through its final state: at some arrival at the exit's
 * address, the live registers and all of memory match. It is wrong if the reference leaves the
 * region without such an arrival, and the arrival that came closest then shows the difference. */
#include "flow/run/check.h"

#include "common/array.h"
#include "flow/run/journal.h"
#include "sim/cpu.h"
#include "sim/reference.h"
#include "translator/ir/context.h"

#include <inttypes.h>

enum {
    STUB_STACK_BYTES = 1024, /* below the region's own frames */
    VEAL_STACK_BYTES = 2560, /* the same with a block of arguments, and the mapper */
    SLOT_BYTES = 1 << 16,    /* how far above sp a promoted stack slot may be */
    /* The reference is given up as endless after this many instructions... */
    LEAST_STEP_LIMIT = 20 * 1000 * 1000,
    /* ...and this many more for each cycle of the offload, which no circuit comes near. */
    STEPS_PER_CYCLE = 1024,
};

/* One run of the reference, in search of the state that the machine is in. */
typedef struct {
    uint32_t goal; /* the exit's run-time address */
    LocationSet live;
    uint64_t steps, steps_left;
    uint64_t arrivals, last_arrival; /* the search ends at the latter, if it is not 0 */
    uint64_t closest_arrival, closest_distance;
    MachineRegisters closest;
    uint32_t last_access;
    const ManifestRange *range; /* that holds the last instruction */
} Search;

struct Check {
    Machine *machine;
    uint32_t bias;
    const PlatformRanges *devices;
    Reference *reference;
    Journal *journal;
    GArray *runtime_data; /* ManifestRange, at run-time addresses */
    uint32_t stub_stack_bytes;

    const ManifestRegion *region; /* of the entry under way */
    uint64_t number, entry_cycle;
    bool in_handler;
    MachineRegisters entry, actual;
    Search search;
};

static uint32_t value_of(const MachineRegisters *registers, Location location)
{
    if (location < LOC_PC)
        return registers->r[location];
    if (location >= LOC_S0)
        return (uint32_t)(registers->d[(location - LOC_S0) / 2] >> (location - LOC_S0) % 2 * 32);
    ContextField field = context_field(location);
    uint32_t word = field.word == LOC_N ? registers->cpsr : registers->fpscr;
    /* The flags at the top of FPSCR may be dead. */
    return location == LOC_FPSCR ? word << 4 >> 4 : word >> field.shift & field.mask;
}

static LocationSet differing_locations(const MachineRegisters *a, const MachineRegisters *b,
                                       LocationSet live)
{
    LocationSet differing = 0;
    live = (live | LOCATION_BIT(LOC_SP)) & LOCATIONS_WRITABLE;
    if (a->fpscr == b->fpscr && memcmp(a->d, b->d, sizeof a->d) == 0)
        live &= LOCATIONS_CORE;
    for (; live; live &= live - 1) {
        Location location = locations_first(live);
        if (value_of(a, location) != value_of(b, location))
            differing |= LOCATION_BIT(location);
    }
    return differing;
}

/* Returns whether the search goes on. */
static bool arrive(Check *check)
{
    Search *search = &check->search;
    MachineRegisters registers = {0};
    reference_registers(check->reference, &registers);
    uint64_t distance =
        journal_difference_count(check->journal) +
        locations_count(differing_locations(&registers, &check->actual, search->live));
    search->arrivals++;
    if (distance <= search->closest_distance) {
        search->closest_arrival = search->arrivals;
        search->closest_distance = distance;
        search->closest = registers;
    }
    return distance > 0 && search->arrivals != search->last_arrival;
}

static bool is_in_region(Check *check, uint32_t address)
{
    const ManifestRange *last = check->search.range;
    if (last && address >= last->start && address < last->end)
        return true;
    FOR_EACH (ManifestRange, range, check->region->code) {
        if (address >= range->start && address < range->end) {
            check->search.range = range;
            return true;
        }
    }
    return false;
}

static bool on_step(void *data, uint32_t address)
{
    Check *check = data;
    if (address == check->search.goal && !arrive(check))
        return false;
    check->search.steps++;
    return is_in_region(check, address - check->bias) && check->search.steps_left-- > 0;
}

static bool on_load(void *data, uint32_t address, unsigned bytes, uint32_t *value)
{
    Check *check = data;
    check->search.last_access = address;
    return journal_load(check->journal, address, bytes, value);
}

static bool on_store(void *data, uint32_t address, unsigned bytes, uint32_t value)
{
    Check *check = data;
    check->search.last_access = address;
    return journal_store(check->journal, address, bytes, value);
}

static void rewind_memory(Check *check, int32_t sp_offset)
{
    uint32_t sp = check->entry.r[LOC_SP];
    uint32_t frames = sp - check->region->frame_bytes;
    JournalLeeway leeway = {
        .dead = {frames, sp + MAX((int64_t)sp_offset, -(int64_t)check->region->frame_bytes)},
        .scratch = {frames - check->stub_stack_bytes, sp},
        .runtime = check->runtime_data,
        .slots = {sp, sp + SLOT_BYTES},
    };
    journal_rewind(check->journal, &leeway);
}

/* Returns false if the reference faulted. */
static bool search_for(Check *check, const ManifestExit *exit, uint64_t last_arrival)
{
    uint64_t cycles = machine_cycles(check->machine) - check->entry_cycle;
    check->search = (Search){
        .goal = address_of_bytes(exit->address) + check->bias,
        .live = exit->live,
        .steps_left = LEAST_STEP_LIMIT + STEPS_PER_CYCLE * cycles,
        .last_arrival = last_arrival,
        .closest_distance = UINT64_MAX,
    };
    rewind_memory(check, exit->sp_offset);
    return reference_run(check->reference, &check->entry);
}

/* These return the first difference in words, or NULL if there is none. */

static char *compare_state(const Check *check, const MachineRegisters *expected, LocationSet live)
{
    LocationSet differing = differing_locations(expected, &check->actual, live);
    if (differing) {
        Location location = locations_first(differing);
        return g_strdup_printf("%s is 0x%x, but the original gives 0x%x", location_name(location),
                               value_of(&check->actual, location), value_of(expected, location));
    }
    uint64_t count = journal_difference_count(check->journal);
    if (count == 0)
        return NULL;
    JournalDifference byte = journal_lowest_difference(check->journal);
    return g_strdup_printf("the byte at 0x%x %s 0x%02x, but the original %s 0x%02x "
                           "(bytes that differ: %" PRIu64 ")",
                           byte.address, byte.stored_by_reference ? "is" : "was written with",
                           byte.actual, byte.stored_by_reference ? "gives" : "leaves it alone at",
                           byte.expected, count);
}

static char *compare_offload(Check *check, const ManifestExit *exit)
{
    bool faulted = !search_for(check, exit, 0);
    if (check->search.closest_distance == 0)
        return NULL;
    if (check->search.arrivals == 0)
        return g_strdup(faulted ? "the original faults before it gets there"
                                : "the original does not get there");
    search_for(check, exit, check->search.closest_arrival);
    return compare_state(check, &check->search.closest, exit->live);
}

static char *compare_declined(Check *check)
{
    rewind_memory(check, 0);
    return compare_state(check, &check->entry, check->region->live);
}

static void note_store(void *data, const MachineStore *store)
{
    Check *check = data;
    /* What a handler stores while it interrupts the stub is no part of the offload. */
    if (store->by_accelerator || machine_in_handler(check->machine) == check->in_handler)
        journal_note(check->journal, store);
}

void check_enter(Check *check, const ManifestRegion *region, uint64_t number)
{
    check->region = region;
    check->number = number;
    check->entry_cycle = machine_cycles(check->machine);
    check->in_handler = machine_in_handler(check->machine);
    machine_registers(check->machine, &check->entry);
    check->entry.r[LOC_PC] = address_of_bytes(region->entry) + check->bias;
    check->entry.cpsr &= ~CPSR_THUMB;
    check->entry.cpsr |= address_is_thumb(region->entry) ? CPSR_THUMB : 0;
    journal_reset(check->journal);
    machine_observe_stores(check->machine, note_store, check);
}

static char *describe_failure(const Check *check, const char *way, const char *difference)
{
    const ManifestRegion *region = check->region;
    g_autofree char *name = region->name ? g_strdup_printf(" <%s>", region->name) : g_strdup("");
    return g_strdup_printf("check failed in region 0x%x%s, entry %" PRIu64 ", %s: %s",
                           address_of_bytes(region->entry), name, check->number, way, difference);
}

void check_leave(Check *check, const ManifestExit *exit)
{
    machine_observe_stores(check->machine, NULL, NULL);
    machine_registers(check->machine, &check->actual);
    g_autofree char *difference = exit ? compare_offload(check, exit) : compare_declined(check);
    if (!difference)
        return;
    g_autofree char *way = exit ? g_strdup_printf("exit to 0x%x", address_of_bytes(exit->address))
                                : g_strdup("kept in software");
    g_autofree char *message = describe_failure(check, way, difference);
    machine_fail(check->machine, "%s", message);
}

uint64_t check_instructions(const Check *check)
{
    return check->search.steps;
}

bool check_fault(Check *check, GError **error)
{
    machine_observe_stores(check->machine, NULL, NULL);
    const ManifestExit nowhere = {.address = -2U - check->bias};
    bool faulted = !search_for(check, &nowhere, 0);
    if (faulted && !platform_ranges_hold(check->devices, check->search.last_access, 1))
        return true;
    g_autofree char *message = describe_failure(
        check, "fault", faulted ? "the original reaches a device there" : "the original has none");
    return fail(error, "%s", message);
}

static bool collect_code(const ManifestRegion *region, const Image *original, uint32_t bias,
                         GArray *code, GError **error)
{
    FOR_EACH (ManifestRange, range, region->code) {
        uint32_t size = range->end - range->start;
        const uint8_t *bytes = image_data_at(original, range->start, size);
        if (!bytes)
            return fail(error, "region 0x%x lies outside the program; translate it again",
                        address_of_bytes(region->entry));
        APPEND(code, ReferenceCode, {range->start + bias, size, bytes});
    }
    FOR_EACH (ManifestExit, exit, region->exits)
        APPEND(code, ReferenceCode, {address_of_bytes(exit->address) + bias, 4, NULL});
    return true;
}

Check *check_new(Machine *machine, const Image *original, const Manifest *manifest, GError **error)
{
    uint32_t bias = machine_load_bias(machine);
    g_autoptr(GArray) code = ARRAY_OF(ReferenceCode);
    FOR_EACH (ManifestRegion, region, manifest->regions)
        if (!collect_code(region, original, bias, code, error))
            return NULL;

    g_autofree Check *check = g_new0(Check, 1);
    check->reference =
        reference_new(code, &(ReferenceHooks){on_load, on_store, on_step, check}, error);
    if (!check->reference)
        return NULL;
    check->machine = machine;
    check->bias = bias;
    static const PlatformRanges none;
    check->devices = image_is_linux(original) ? &none : &machine_platform(machine)->memory.devices;
    check->journal = journal_new(machine);
    check->runtime_data = ARRAY_OF(ManifestRange);
    check->stub_stack_bytes = manifest_is_veal(manifest) ? VEAL_STACK_BYTES : STUB_STACK_BYTES;
    FOR_EACH (ManifestRange, range, manifest->runtime_data)
        APPEND(check->runtime_data, ManifestRange, {range->start + bias, range->end + bias});
    return g_steal_pointer(&check);
}

void check_free(Check *check)
{
    reference_free(check->reference);
    journal_free(check->journal);
    g_array_unref(check->runtime_data);
    g_free(check);
}
