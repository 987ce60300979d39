#include "flow/synth/refusal.h"

#include "common/array.h"

#include <inttypes.h>
#include <math.h>

typedef struct {
    const Shortage *shortage;
    const Board *board;
} Scales;

/* Flip-flops and RAMs are not estimated, and tend to go with the LUTs. An iCE40's multipliers are
 * built from LUTs. */
static uint64_t weight_of(const ManifestRegion *region, const Scales *scales)
{
    enum { LUTS_IN_A_MULTIPLIER = 450 };
    if (g_str_equal(scales->shortage->resource, "multipliers"))
        return region->multipliers;
    uint64_t built = scales->board->family == FAMILY_ICE40 ? region->multipliers : 0;
    return region->luts + built * LUTS_IN_A_MULTIPLIER;
}

static int heaviest_first(const void *a, const void *b, void *scales)
{
    return COMPARE(weight_of(b, scales), weight_of(a, scales));
}

/* The fewest regions whose estimates make up for the shortage, or NULL if that leaves none. */
static char *regions_to_drop(const Manifest *manifest, const Shortage *shortage, const Board *board)
{
    Scales scales = {shortage, board};
    g_autoptr(GArray) regions = ARRAY_OF(ManifestRegion);
    g_array_append_vals(regions, manifest->regions->data, manifest->regions->len);
    g_array_sort_with_data(regions, heaviest_first, &scales);

    g_autoptr(GString) names = g_string_new(NULL);
    uint64_t freed = 0;
    for (unsigned i = 0; i + 1 < regions->len; i++) {
        const ManifestRegion *region = AT(regions, ManifestRegion, i);
        g_string_append_printf(names, "%s0x%x", i ? ", " : "", address_of_bytes(region->entry));
        if (region->name)
            g_string_append_printf(names, " (%s)", region->name);
        freed += weight_of(region, &scales);
        if (freed >= shortage->needed - shortage->available)
            return g_strdup(names->str);
    }
    return NULL;
}

static bool refuse_size(const Shortage *shortage, const Manifest *manifest, const Board *board,
                        GError **error)
{
    g_autofree char *regions = regions_to_drop(manifest, shortage, board);
    int noun_length = (int)strlen(shortage->resource) - (shortage->needed == 1); /* drops the s */
    return fail(error, "the design needs %" PRIu64 " %.*s, and board %s has %" PRIu64 "; %s%s",
                shortage->needed, noun_length, shortage->resource, board->name, shortage->available,
                regions ? "translate it again without "
                        : "choose smaller regions or a larger board",
                regions ? regions : "");
}

/* How much too much there is cannot be told, so the advice is to drop a third. */
static bool refuse_crowding(const Routing *routing, const Manifest *manifest, const Board *board,
                            GError **error)
{
    Shortage shortage = {"LUTs", routing->area.luts, routing->area.luts * 2 / 3};
    g_autofree char *regions = regions_to_drop(manifest, &shortage, board);
    return fail(error, "the design fits board %s, but the router finds no room for its wires; %s%s",
                board->name, regions ? "translate it again without " : "choose smaller regions",
                regions ? regions : "");
}

static bool refuse_speed(const Routing *routing, const Board *board, GError **error)
{
    const PathPoint *inside = NULL;
    g_autoptr(GString) addresses = g_string_new(NULL);
    const PathPoint *last = NULL;
    FOR_EACH (PathPoint, point, routing->critical_path) {
        if (point->is_in_region)
            inside = point;
        if (point->instruction && (!last || last->address != point->address)) {
            g_string_append_printf(addresses, "%s0x%x", last ? ", " : " through ", point->address);
            last = point;
        }
    }
    g_autofree char *advice =
        inside ? g_strdup_printf("runs%s in region 0x%x; drop that region, translate it with a "
                                 "higher --clock",
                                 addresses->str, inside->region)
               : g_strdup("lies outside the regions; drop the largest region");
    return fail(error,
                "the design reaches %.1f MHz, and board %s runs at %g. Its slowest path %s, try "
                "another --seed, or lower clock.hz in a board file. The log is %s",
                floor(routing->fmax_mhz * 10) / 10, board->name, (double)board->clock_hz / 1e6,
                advice, routing->log_path);
}

bool synth_accepts(const Routing *routing, const Manifest *manifest, const Board *board,
                   GError **error)
{
    if (routing->shortage.resource)
        return refuse_size(&routing->shortage, manifest, board, error);
    if (routing->is_crowded)
        return refuse_crowding(routing, manifest, board, error);
    return routing->fmax_mhz * 1e6 >= (double)board->clock_hz ||
           refuse_speed(routing, board, error);
}
