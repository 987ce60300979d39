#include "netlists/switches.h"

#include "common/array.h"

unsigned switches_count(const Manifest *manifest)
{
    unsigned count = 0;
    FOR_EACH (ManifestRegion, region, manifest->regions)
        count += region->edges->len;
    return count;
}

GStrv switches_names(const Manifest *manifest)
{
    GStrv names = g_new0(char *, switches_count(manifest) + 1);
    char **next = names;
    FOR_EACH (ManifestRegion, region, manifest->regions)
        FOR_EACH (ManifestEdge, edge, region->edges)
            *next++ = g_strdup_printf("0x%x/%s", address_of_bytes(region->entry), edge->name);
    return names;
}

char *switches_from_masks(const Manifest *manifest, const uint32_t *masks)
{
    GString *setting = g_string_new(NULL);
    for (unsigned i = 0; i < manifest->regions->len; i++)
        FOR_EACH (ManifestEdge, edge, AT(manifest->regions, ManifestRegion, i)->edges)
            g_string_append_c(setting, masks[i] >> edge->bit & 1 ? '1' : '0');
    return g_string_free(setting, FALSE);
}

char *switches_from_names(const Manifest *manifest, const char *list, GError **error)
{
    unsigned count = switches_count(manifest);
    g_autofree char *setting = g_strnfill(count, g_str_equal(list, "all") ? '1' : '0');
    if (g_str_equal(list, "all") || g_str_equal(list, "none"))
        return g_steal_pointer(&setting);

    g_auto(GStrv) names = switches_names(manifest);
    g_auto(GStrv) wanted = g_strsplit(list, ",", 0);
    for (char **name = wanted; *name; name++) {
        unsigned index = 0;
        while (index < count && !g_str_equal(names[index], g_strstrip(*name)))
            index++;
        if (index == count) {
            g_autofree char *known = g_strjoinv(", ", names);
            fail(error, "there is no token edge `%s`; the bundle has %s", *name,
                 count ? known : "none");
            return NULL;
        }
        setting[index] = '1';
    }
    return g_steal_pointer(&setting);
}
