#include "common/platform_check.h"

#include "runtime/accelerator.h"
#include "runtime/spm/controller.h"
#include "runtime/veal/control.h"

static bool is_power_of_two(uint32_t number)
{
    return number && !(number & (number - 1));
}

static bool check_cache(const PlatformCache *cache, const char *name, GError **error)
{
    uint32_t set = cache->ways * cache->line;
    if (!is_power_of_two(cache->line))
        return fail(error, "%s.line must be a power of two", name);
    if (cache->size && (cache->size % set || !is_power_of_two(cache->size / set)))
        return fail(error, "%s.size must be 0, or ways * line (%u) times a power of two", name,
                    set);
    return true;
}

static bool check_streams(uint32_t streams, uint32_t generators, const char *kind, GError **error)
{
    return streams <= generators * VEAL_MAX_SLOTS ||
           fail(error,
                "a generator serves at most %d streams; raise veal.%s_generators or lower "
                "veal.%s_streams",
                VEAL_MAX_SLOTS, kind, kind);
}

static const PlatformRange *find_overlap(const PlatformRanges *ranges, const PlatformRange *range)
{
    for (const PlatformRange *other = ranges->items; other < ranges->items + ranges->count; other++)
        if (other != range && (other->start - range->start < range->size ||
                               range->start - other->start < other->size))
            return other;
    return NULL;
}

static bool overlaps_memory(const Platform *platform, const PlatformRange *range)
{
    return find_overlap(&platform->memory.ram, range) || find_overlap(&platform->memory.rom, range);
}

static bool check_map(const Platform *platform, GError **error)
{
    const PlatformRanges *map[] = {&platform->memory.ram, &platform->memory.rom,
                                   &platform->memory.devices};
    static const char *const names[] = {"ram", "rom", "devices"};
    for (unsigned a = 0; a < G_N_ELEMENTS(map); a++)
        for (unsigned b = a; b < G_N_ELEMENTS(map); b++)
            for (unsigned i = 0; i < map[b]->count; i++)
                if (find_overlap(map[a], &map[b]->items[i]))
                    return fail(error,
                                "memory.%s at 0x%08x overlaps memory.%s; set both, since a key "
                                "that is left out keeps its default",
                                names[b], map[b]->items[i].start, names[a]);

    PlatformRange window = {platform->accelerator.base, ACCELERATOR_WINDOW_BYTES};
    if (window.start % window.size || overlaps_memory(platform, &window))
        return fail(error, "accelerator.base must be a multiple of 4K outside RAM and ROM");

    for (unsigned i = 0; i < platform->device.constant_count; i++) {
        uint32_t address = platform->device.constants[i].address;
        if (!platform_ranges_hold(&platform->memory.devices, address, 4))
            return fail(error, "the constant at 0x%08x is not in memory.devices; add its range",
                        address);
    }
    return true;
}

static bool check_scratchpad(const Platform *platform, GError **error)
{
    uint32_t minicache = platform->scratchpad.minicache;
    PlatformRange registers = {platform->scratchpad.base, SPM_REGISTER_BYTES};
    if (platform->scratchpad.size % SPM_GRANULE_BYTES)
        return fail(error, "scratchpad.size must be a multiple of %d", SPM_GRANULE_BYTES);
    if (minicache && (!is_power_of_two(minicache) || minicache < 2 * SPM_LINE_BYTES))
        return fail(error, "scratchpad.minicache must be 0, or a power of two from %d up",
                    2 * SPM_LINE_BYTES);
    if (platform->scratchpad.size &&
        (registers.start % registers.size || registers.start == platform->accelerator.base ||
         overlaps_memory(platform, &registers)))
        return fail(
            error, "scratchpad.base must be a multiple of 4K outside RAM, ROM and the accelerator");
    return true;
}

bool platform_check(const Platform *platform, GError **error)
{
    return check_cache(&platform->icache, "icache", error) &&
           check_cache(&platform->dcache, "dcache", error) && check_map(platform, error) &&
           check_scratchpad(platform, error) &&
           check_streams(platform->veal.load_streams, platform->veal.load_generators, "load",
                         error) &&
           check_streams(platform->veal.store_streams, platform->veal.store_generators, "store",
                         error);
}
