#include "sim/scratchpad/controller.h"

#include "sim/scratchpad/mirror.h"
#include "sim/scratchpad/pager.h"

#include <string.h>

Scratchpad *scratchpad_new(Machine *machine, Memory *program, const MachineScratchpad *options,
                           GError **error)
{
    const Platform *platform = machine_platform(machine);
    Scratchpad *scratchpad = g_new0(Scratchpad, 1);
    scratchpad->machine = machine;
    scratchpad->platform = platform;
    scratchpad->program = scratchpad->system = program;
    bool has_minicache = options->fault_handler && !options->keeps_cache;
    scratchpad->minicache_shape =
        (PlatformCache){has_minicache ? platform->scratchpad.minicache : 0, 1, SPM_LINE_BYTES};
    cache_init(&scratchpad->minicache, &scratchpad->minicache_shape, platform);
    if ((!options->fault_handler ||
         (scratchpad->pager = pager_new(scratchpad, options->fault_handler, error))) &&
        (!options->design || (scratchpad->mirror = mirror_new(scratchpad, options->design, error))))
        return scratchpad;
    scratchpad_free(scratchpad);
    return NULL;
}

void scratchpad_free(Scratchpad *scratchpad)
{
    g_clear_pointer(&scratchpad->mirror, mirror_free);
    g_clear_pointer(&scratchpad->pager, pager_free);
    cache_clear(&scratchpad->minicache);
    g_free(scratchpad);
}

uint32_t scratchpad_start(Scratchpad *scratchpad, uint32_t sp)
{
    return scratchpad->pager
               ? pager_start(scratchpad->pager, machine_load_bias(scratchpad->machine), sp)
               : 0;
}

void scratchpad_finish(Scratchpad *scratchpad)
{
    if (scratchpad->mirror)
        mirror_finish(scratchpad->mirror);
}

/* ---- Accesses ---- */

static bool is_fixed_stack(const Scratchpad *scratchpad, uint32_t address)
{
    return !scratchpad->pager && scratchpad_in_range(scratchpad, SPM_RANGE_STACK, address);
}

static bool is_paged(const Scratchpad *scratchpad, uint32_t address)
{
    return scratchpad->pager && (scratchpad_in_range(scratchpad, SPM_RANGE_CODE, address) ||
                                 scratchpad_in_range(scratchpad, SPM_RANGE_STACK, address));
}

static bool tlb_holds(const Scratchpad *scratchpad, uint32_t address)
{
    for (unsigned i = 0; i < scratchpad->platform->scratchpad.tlb_entries; i++)
        if (scratchpad->tlb[i].page == address / SPM_PAGE_BYTES && scratchpad->tlb[i].frame)
            return true;
    return false;
}

static uint32_t table_index(const Scratchpad *scratchpad, uint32_t address)
{
    ScratchpadRange code = scratchpad->ranges[SPM_RANGE_CODE];
    if (scratchpad_in_range(scratchpad, SPM_RANGE_CODE, address))
        return (address - code.start) / SPM_PAGE_BYTES;
    return (code.end - code.start + address - scratchpad->ranges[SPM_RANGE_STACK].start) /
           SPM_PAGE_BYTES;
}

static void walk(Scratchpad *scratchpad, ScratchpadWord *word)
{
    uint32_t index = table_index(scratchpad, word->address);
    uint32_t table = scratchpad->ranges[SPM_RANGE_WINDOW].start + scratchpad->table;
    uint8_t frame = scratchpad->system->bytes[(uint32_t)(table + index)];
    scratchpad->counters.reads++;
    if (!frame) {
        scratchpad->fault = index;
        word->place = PLACE_MISSING;
        return;
    }
    scratchpad->tlb[scratchpad->tlb_next] = (TlbEntry){word->address / SPM_PAGE_BYTES, frame};
    scratchpad->tlb_next =
        (scratchpad->tlb_next + 1) % scratchpad->platform->scratchpad.tlb_entries;
    word->wait = SPM_WALK_CYCLES;
}

static bool is_cached(const Scratchpad *scratchpad, uint32_t address)
{
    if (!scratchpad->minicache_shape.size)
        return false;
    for (unsigned range = SPM_RANGE_UNCACHED; range < SPM_RANGE_COUNT; range++)
        if (scratchpad_in_range(scratchpad, range, address))
            return false;
    return true;
}

static void look_up(Scratchpad *scratchpad, ScratchpadWord *word)
{
    uint32_t address = word->address;
    word->place = PLACE_SCRATCHPAD;
    word->wait = 0;
    if (scratchpad_in_range(scratchpad, SPM_RANGE_WINDOW, address)) {
        scratchpad->has_run[(address - scratchpad->ranges[SPM_RANGE_WINDOW].start) / 4] |=
            word->is_fetch;
    } else if (is_paged(scratchpad, address)) {
        if (!tlb_holds(scratchpad, address))
            walk(scratchpad, word);
    } else if (word->is_fetch && is_cached(scratchpad, address)) {
        word->place = PLACE_MINICACHE;
        word->wait = cache_search(&scratchpad->minicache, address, 4, false);
    } else if (!is_fixed_stack(scratchpad, address)) {
        word->place = PLACE_EXTERNAL;
    }
    if (G_UNLIKELY(scratchpad->mirror))
        mirror_word(scratchpad->mirror, word);
}

/* An access that faults is made again when the handler has returned. */
static uint32_t serve(Scratchpad *scratchpad, ScratchpadWord *word)
{
    look_up(scratchpad, word);
    if (G_LIKELY(word->place != PLACE_MISSING))
        return word->wait;
    scratchpad->counters.page_faults++;
    uint32_t cycles = pager_fault(scratchpad->pager);
    look_up(scratchpad, word);
    if (word->place == PLACE_MISSING)
        machine_fail(scratchpad->machine, "no handler loaded the page at 0x%08x", word->address);
    return cycles + word->wait;
}

uint32_t scratchpad_fetch(Scratchpad *scratchpad, Cache *beyond, uint32_t address, unsigned bytes)
{
    ScratchpadWord word = {address & ~3U, .is_fetch = true, .is_wide = address % 4 + bytes > 4};
    uint32_t wait = serve(scratchpad, &word);
    if (word.place == PLACE_EXTERNAL)
        return cache_access(beyond, address, bytes, false);
    scratchpad->counters.fetches += word.place == PLACE_SCRATCHPAD;
    scratchpad->minicache.reads += word.place == PLACE_MINICACHE;
    if (!word.is_wide)
        return wait;
    word = (ScratchpadWord){word.address + 4, .is_fetch = true};
    wait += serve(scratchpad, &word);
    return wait + (word.place == PLACE_EXTERNAL ? cache_access(beyond, word.address, 2, false) : 0);
}

uint32_t scratchpad_access(Scratchpad *scratchpad, Cache *beyond, uint32_t address, unsigned bytes,
                           bool write)
{
    uint32_t wait = 0;
    bool is_external = false;
    uint32_t at = address & ~3U;
    for (unsigned lanes = ((1U << bytes) - 1) << address % 4; lanes; lanes >>= 4, at += 4) {
        ScratchpadWord word = {at, .written = write ? lanes & 15 : 0};
        wait += serve(scratchpad, &word);
        if (word.place == PLACE_EXTERNAL)
            is_external = true;
        else
            ++*(write ? &scratchpad->counters.writes : &scratchpad->counters.reads);
    }
    return wait + (is_external ? cache_access(beyond, address, bytes, write) : 0);
}

bool scratchpad_serves(const Scratchpad *scratchpad, uint32_t address)
{
    return scratchpad_in_range(scratchpad, SPM_RANGE_WINDOW, address) ||
           is_fixed_stack(scratchpad, address) || is_paged(scratchpad, address);
}

bool scratchpad_note_change(Scratchpad *scratchpad, uint32_t address, uint32_t size)
{
    uint32_t last = address + size - 1;
    if (size <= 4 && scratchpad_in_range(scratchpad, SPM_RANGE_WINDOW, address) &&
        scratchpad_in_range(scratchpad, SPM_RANGE_WINDOW, last)) {
        uint32_t start = scratchpad->ranges[SPM_RANGE_WINDOW].start;
        return scratchpad->has_run[(address - start) / 4] ||
               scratchpad->has_run[(last - start) / 4];
    }
    /* A system that changes code empties the minicache. */
    for (uint32_t line = address / SPM_LINE_BYTES; line <= last / SPM_LINE_BYTES; line++)
        if (cache_holds(&scratchpad->minicache, line * SPM_LINE_BYTES, 1))
            scratchpad_write(scratchpad, SPM_FLUSH, 0);
    return true;
}

/* ---- Registers ---- */

uint32_t scratchpad_read(Scratchpad *scratchpad, uint32_t offset)
{
    uint32_t value = offset == SPM_SIZE    ? scratchpad->platform->scratchpad.size
                     : offset == SPM_FAULT ? scratchpad->fault
                                           : 0;
    if (scratchpad->mirror)
        mirror_read(scratchpad->mirror, offset, value);
    return value;
}

/* The pages of the stack have never left flat memory, so nothing has to go back there. */
static uint32_t copy(Scratchpad *scratchpad, uint32_t bytes, bool inward)
{
    ScratchpadRange window = scratchpad->ranges[SPM_RANGE_WINDOW];
    uint32_t address = scratchpad->copy_address;
    uint32_t place = window.start + scratchpad->copy_offset;
    const void *source = memory_readable(scratchpad_memory_at(scratchpad, address), address, bytes);
    if (!source || !bytes || (bytes | address | place) % 4 ||
        (uint64_t)scratchpad->copy_offset + bytes > window.end - window.start ||
        (!inward && !scratchpad_in_range(scratchpad, SPM_RANGE_STACK, address))) {
        machine_fail(scratchpad->machine, "the scratchpad's copier cannot move %u bytes at 0x%08x",
                     bytes, address);
        return 0;
    }
    void *target = inward ? memory_writable(scratchpad->system, place, bytes) : NULL;
    if (target) {
        memmove(target, source, bytes);
        memset(scratchpad->has_run + scratchpad->copy_offset / 4, 0, bytes / 4);
    }
    ScratchpadCounters *counters = &scratchpad->counters;
    counters->copies++;
    counters->copied_words += bytes / 4;
    *(inward ? &counters->writes : &counters->reads) += bytes / 4;
    return platform_burst_cycles(scratchpad->platform, bytes / 4);
}

/* The window can be written and run, whatever lies beneath it. */
static void open_window(Scratchpad *scratchpad)
{
    ScratchpadRange *window = &scratchpad->ranges[SPM_RANGE_WINDOW];
    uint32_t bytes = window->end - window->start;
    if (window->start % PAGE_BYTES || bytes > scratchpad->platform->scratchpad.size) {
        machine_fail(scratchpad->machine, "the scratchpad cannot show %u bytes at 0x%08x", bytes,
                     window->start);
        window->end = 0;
        return;
    }
    memory_map(scratchpad->system, window->start, (bytes + PAGE_BYTES - 1) & -PAGE_BYTES, PAGE_ALL,
               NULL);
}

static void set_bound(Scratchpad *scratchpad, unsigned number, uint32_t address)
{
    ScratchpadRange *range = &scratchpad->ranges[number / 2];
    *(number % 2 ? &range->end : &range->start) = address & -SPM_GRANULE_BYTES;
    if (number / 2 == SPM_RANGE_WINDOW && range->end)
        open_window(scratchpad);
}

uint32_t scratchpad_write(Scratchpad *scratchpad, uint32_t offset, uint32_t value)
{
    uint32_t wait = 0;
    switch (offset) {
    case SPM_COPY_ADDRESS: scratchpad->copy_address = value; break;
    case SPM_COPY_OFFSET: scratchpad->copy_offset = value; break;
    case SPM_COPY_IN:
    case SPM_COPY_OUT: wait = copy(scratchpad, value, offset == SPM_COPY_IN); break;
    case SPM_TABLE: scratchpad->table = value; break;
    case SPM_FORGET:
        for (unsigned i = 0; i < scratchpad->platform->scratchpad.tlb_entries; i++)
            if (scratchpad->tlb[i].frame == value)
                scratchpad->tlb[i].frame = 0;
        break;
    case SPM_FLUSH: cache_empty(&scratchpad->minicache); break;
    default:
        if (offset - SPM_RANGES < sizeof scratchpad->ranges)
            set_bound(scratchpad, (offset - SPM_RANGES) / 4, value);
    }
    if (scratchpad->mirror)
        mirror_write(scratchpad->mirror, offset, value, wait);
    /* The copy starts when the write arrives. */
    return wait ? wait + scratchpad->platform->device.write_latency : 0;
}
