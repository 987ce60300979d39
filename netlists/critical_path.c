/* nextpnr names one alias of each net on the path, and most are Yosys's inventions. The netlist
 * leads from there to all the net's aliases, and the best of those is taken. A template's wire vN
 * has its instruction in a comment. */
#include "netlists/critical_path.h"

#include "common/array.h"

#define ACCELERATOR_PREFIX DESIGN_TOP_MODULE "."

static void clear_point(void *data)
{
    PathPoint *point = data;
    g_free(point->signal);
    g_free(point->instruction);
}

/* The others start or end at a pin. */
static const json_t *clocked_path(const json_t *report)
{
    size_t index;
    json_t *entry;
    json_array_foreach (json_object_get(report, "critical_paths"), index, entry) {
        json_t *from = json_object_get(entry, "from");
        if (json_equal(from, json_object_get(entry, "to")) &&
            g_strcmp0(json_string_value(from), "<async>") != 0)
            return json_object_get(entry, "path");
    }
    return NULL;
}

/* The number that stands for a net in the netlist, or NULL. */
static const json_t *bit_of(const json_t *nets, const char *name)
{
    const json_t *net = json_object_get(nets, name);
    const char *bracket = strrchr(name, '[');
    json_int_t index = 0;
    if (!net && bracket) {
        net = json_object_getn(nets, name, (size_t)(bracket - name));
        index = g_ascii_strtoll(bracket + 1, NULL, 10) -
                json_integer_value(json_object_get(net, "offset"));
    }
    return json_array_get(json_object_get(net, "bits"), (size_t)index);
}

static bool holds_bit(const json_t *net, const json_t *bit)
{
    size_t index;
    json_t *other;
    json_array_foreach (json_object_get(net, "bits"), index, other)
        if (json_equal(bit, other))
            return true;
    return false;
}

/* A register v12_q1 holds what v12 computed. */
static void find_instruction(PathPoint *point, const Design *design)
{
    g_autofree char *path = bundle_region_path(point->region, "template.sv");
    g_autofree char *pattern =
        g_strdup_printf("^  wire (?:\\S+ )?%.*s = .*;  // ([0-9a-f]+): ([ -~]*)$",
                        (int)strspn(point->signal, "v0123456789"), point->signal);
    g_autoptr(GRegex) definition = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    FOR_EACH (DesignFile, file, design->files) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_str_equal(file->path, path) || !g_regex_match(definition, file->text, 0, &match))
            continue;
        g_autofree char *address = g_match_info_fetch(match, 1);
        point->address = (uint32_t)g_ascii_strtoull(address, NULL, 16);
        point->instruction = g_match_info_fetch(match, 2);
    }
}

static PathPoint point_of(const char *alias, const Design *design)
{
    const char *inside = strstr(alias, "." ACCELERATOR_PREFIX);
    const char *name = inside ? inside + strlen("." ACCELERATOR_PREFIX) : alias;
    char *dot = NULL;
    uint32_t region =
        g_str_has_prefix(name, "at_") ? (uint32_t)g_ascii_strtoull(name + 3, &dot, 16) : 0;
    if (!dot || *dot != '.')
        return (PathPoint){.signal = g_strdup(name)};
    PathPoint point = {.signal = g_strdup(dot + 1), .region = region, .is_in_region = true};
    find_instruction(&point, design);
    return point;
}

/* A net that the shell hands to all regions has a name in each, and none of those is right. */
static unsigned merit_of(const PathPoint *point)
{
    if (g_str_has_prefix(point->signal, "to_regions"))
        return 0;
    if (g_str_has_prefix(point->signal, "shell."))
        return 4;
    return 1 + point->is_in_region + (point->instruction != NULL);
}

static bool is_better(const PathPoint *point, const PathPoint *best)
{
    if (!best->signal || merit_of(point) != merit_of(best))
        return !best->signal || merit_of(point) > merit_of(best);
    return strlen(point->signal) < strlen(best->signal);
}

static PathPoint describe(const json_t *nets, const char *name, const Design *design)
{
    PathPoint best = {0};
    const json_t *bit = bit_of(nets, name);
    const char *alias;
    json_t *net;
    json_object_foreach ((json_t *)nets, alias, net) {
        if (!bit || strchr(alias, '$') || !holds_bit(net, bit))
            continue;
        PathPoint point = point_of(alias, design);
        bool wins = is_better(&point, &best);
        clear_point(wins ? &best : &point);
        if (wins)
            best = point;
    }
    return best;
}

GArray *critical_path_trace(const json_t *report, const json_t *module, const Design *design)
{
    GArray *points = ARRAY_OF(PathPoint);
    g_array_set_clear_func(points, clear_point);
    double elapsed = 0;
    size_t index;
    json_t *hop;
    json_array_foreach (clocked_path(report), index, hop) {
        const char *net = json_string_value(json_object_get(hop, "net"));
        PathPoint point =
            net ? describe(json_object_get(module, "netnames"), net, design) : (PathPoint){0};
        point.nanoseconds = elapsed;
        elapsed += json_number_value(json_object_get(hop, "delay"));
        if (point.signal)
            g_array_append_val(points, point);
    }
    APPEND(points, PathPoint, {.nanoseconds = elapsed, .signal = g_strdup("(end)")});
    return points;
}
