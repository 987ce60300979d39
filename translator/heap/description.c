#include "translator/heap/description.h"

#include <string.h>

enum {
    MAX_SELECTED = 1 << 24,
    MAX_CLASSES = 256, /* of one list layer */
    KINGSLEY_CLASSES = 32,
};

static const char *const fits[] = {"fixed", "first", "best", "exact", NULL};
static const char *const orders[] = {"lifo", "fifo", "runs", "fresh", NULL};
static const char *const headers[] = {"size", "tags", NULL};
static const char *const bases[] = {"single", "tlsf", "kingsley", NULL};

/* ---- Words ---- */

/* A layer's KEY=VALUE words. Each is crossed out when it has been read, and the first error stays.
 */
typedef struct {
    char **words;
    GError *error;
} Layer;

static const char *take(Layer *layer, const char *key)
{
    size_t length = strlen(key);
    for (char **word = layer->words + 1; *word; word++) {
        if (strncmp(*word, key, length) == 0 && (*word)[length] == '=') {
            **word = '\0';
            return *word + length + 1;
        }
    }
    return NULL;
}

static void refuse(Layer *layer, const char *key, const char *wanted, const char *value)
{
    if (!layer->error)
        fail(&layer->error, "%s takes %s for %s, not `%s`", layer->words[0], wanted, key, value);
}

/* `allowed` lists some of the names, the default first. */
static unsigned take_choice(Layer *layer, const char *key, const char *const *names,
                            const char *allowed)
{
    g_auto(GStrv) choices = g_strsplit(allowed, "|", -1);
    const char *value = take(layer, key);
    if (value && !g_strv_contains((const char *const *)choices, value)) {
        refuse(layer, key, allowed, value);
        value = NULL;
    }
    unsigned index = 0;
    while (!g_str_equal(names[index], value ? value : choices[0]))
        index++;
    return index;
}

static bool read_number(const char *text, Size least, Size most, Size *number)
{
    guint64 value = 0;
    bool is_number = g_ascii_string_to_unsigned(text, 10, least, most, &value, NULL);
    *number = (Size)value;
    return is_number;
}

static bool is_power_of_two(Size value)
{
    return (value & (value - 1)) == 0;
}

/* With `may_be_off`, "no" gives 0. */
static Size take_power(Layer *layer, const char *key, Size least, Size most, Size usual,
                       bool may_be_off)
{
    const char *value = take(layer, key);
    Size number = 0;
    if (value && ((may_be_off && g_str_equal(value, "no")) ||
                  (read_number(value, least, most, &number) && is_power_of_two(number))))
        return number;
    g_autofree char *wanted =
        g_strdup_printf("%sa power of two from %u to %u", may_be_off ? "no, or " : "", least, most);
    if (value)
        refuse(layer, key, wanted, value);
    return usual;
}

/* SIZE, LOW-HIGH or LOW-HIGH/STEP. */
static HeapRange read_range(Layer *layer, const char *text)
{
    g_auto(GStrv) halves = g_strsplit(text, "/", 2);
    g_auto(GStrv) ends = g_strsplit(*halves ? *halves : "", "-", 2);
    Size first = 0, second = 0, step = 0;
    if (!*ends || !read_number(ends[0], 1, MAX_SELECTED, &first) ||
        !read_number(ends[ends[1] != NULL], 1, MAX_SELECTED, &second) ||
        (halves[1] && !(read_number(halves[1], HEAP_ALIGNMENT, HEAP_SYSTEM_PAGE, &step) &&
                        is_power_of_two(step)))) {
        refuse(layer, "sizes",
               "SIZE, LOW-HIGH or LOW-HIGH/STEP, with a power of two from 8 as the step", text);
        return (HeapRange){1, 1, 0};
    }
    return (HeapRange){MIN(first, second), MAX(first, second), step};
}

/* ---- Layers ---- */

static void read_base(Layer *layer, HeapBaseKind kind, HeapBase *base)
{
    base->kind = kind;
    if (kind == HEAP_BASE_KINGSLEY)
        return;
    base->header = take_choice(layer, "header", headers, "tags|size");
    base->split = take_power(layer, "split", LEAST_BLOCK, HEAP_SYSTEM_PAGE, LEAST_BLOCK, true);
    base->reclaim = take_power(layer, "reclaim", 1, 256, 8, true);
    if (kind == HEAP_BASE_TLSF) {
        base->fit = take_choice(layer, "fit", fits, "fixed|first");
        base->second_bits = heap_log2(take_power(layer, "lists", 2, 32, 16, false));
    } else {
        base->fit = take_choice(layer, "fit", fits, "first|best|exact");
        base->order = take_choice(layer, "order", orders, "lifo|fifo");
    }
}

static HeapRange with_one_class_plain(HeapRange range)
{
    if (range.step && heap_round_up(range.low, range.step) == range.high)
        range.step = 0;
    return range;
}

/* A page holds at least two blocks, and a size belongs to the first range that has it. */
static void add_slab_range(HeapSlabs *slabs, HeapRange range)
{
    Size unit = range.step ? range.step : HEAP_ALIGNMENT;
    Size most = (slabs->page - HEAP_ALIGNMENT) / 2 & -unit;
    range.low = heap_round_up(range.low, HEAP_ALIGNMENT) - (HEAP_ALIGNMENT - 1);
    range.high = MIN(heap_round_up(range.high, unit), most);
    for (unsigned i = 0; i < slabs->range_count; i++)
        if (slabs->ranges[i].low <= range.low)
            range.low = MAX(range.low, slabs->ranges[i].high + 1);
    if (range.low > range.high)
        return;
    slabs->ranges[slabs->range_count++] = with_one_class_plain(range);
    slabs->largest = MAX(slabs->largest, range.high);
}

static void read_slabs(Layer *layer, HeapSlabs *slabs)
{
    slabs->page = take_power(layer, "page", HEAP_LEAST_PAGE, HEAP_SYSTEM_PAGE, 512, false);
    slabs->order = take_choice(layer, "order", orders, "runs|fresh|lifo");
    const char *sizes = take(layer, "sizes");
    g_auto(GStrv) ranges = g_strsplit(sizes ? sizes : "1-128/8", ",", -1);
    if (g_strv_length(ranges) > HEAP_MAX_RANGES || !*ranges)
        refuse(layer, "sizes", "one to four ranges", sizes);
    for (char **range = ranges; *range && !layer->error; range++)
        add_slab_range(slabs, read_range(layer, *range));
    if (slabs->range_count == 0)
        *slabs = (HeapSlabs){0};
}

static HeapList read_list(Layer *layer)
{
    HeapList list = {.fit = take_choice(layer, "fit", fits, "fixed|first|best|exact"),
                     .order = take_choice(layer, "order", orders, "lifo|fifo")};
    const char *sizes = take(layer, "sizes");
    HeapRange range = read_range(layer, sizes ? sizes : "1-256/8");
    range = (HeapRange){block_size_for(range.low), block_size_for(range.high),
                        list.fit == HEAP_FIT_FIXED ? range.step : 0};
    if (range.step)
        range.high = MIN(heap_round_up(range.high, range.step),
                         heap_round_up(range.low, range.step) + (MAX_CLASSES - 1) * range.step);
    list.range = with_one_class_plain(range);
    return list;
}

static void read_layer(Layer *layer, HeapPlan *plan, bool *has_base)
{
    const char *name = layer->words[0];
    HeapBaseKind kind = 0;
    while (bases[kind] && !g_str_equal(bases[kind], name))
        kind++;
    if (bases[kind] && !*has_base) {
        read_base(layer, kind, &plan->base);
        *has_base = true;
    } else if (g_str_equal(name, "slabs") && !plan->slabs.range_count) {
        read_slabs(layer, &plan->slabs);
    } else if (g_str_equal(name, "list") && plan->list_count < HEAP_MAX_LISTS) {
        plan->lists[plan->list_count++] = read_list(layer);
    } else {
        fail(&layer->error,
             "`%s` has no place here: an allocator is one base (tlsf, single or kingsley), with "
             "slabs once and up to %d times list",
             name, HEAP_MAX_LISTS);
    }
    for (char **word = layer->words + 1; *word && !layer->error; word++)
        if (**word)
            fail(&layer->error, "%s has no use for `%s`", name, *word);
}

/* ---- The plan ---- */

static Size reserve(HeapPlan *plan, Size words)
{
    plan->state_bytes += 4 * words;
    return plan->state_bytes - 4 * words;
}

/* What is used most comes first, where one instruction reaches it. */
static void lay_out(HeapPlan *plan, const HeapSetting *setting)
{
    plan->state_bytes = HEAP_SLAB_HEADS;
    reserve(plan, plan->slabs.largest / HEAP_ALIGNMENT);
    for (HeapList *list = plan->lists; list < plan->lists + plan->list_count; list++) {
        HeapRange range = list->range;
        Size classes = range.step ? (range.high - range.low) / range.step + 1 : 1;
        list->heads = reserve(plan, classes * (list->order == HEAP_ORDER_FIFO ? 2 : 1));
    }
    HeapBase *base = &plan->base;
    base->growth = setting->growth;
    if (!plan->slabs.range_count && !plan->list_count)
        base->reclaim = 0;
    if (base->kind == HEAP_BASE_TLSF) {
        Size levels = 30 - base->second_bits;
        base->heads = reserve(plan, levels << base->second_bits);
        base->bitmaps = reserve(plan, 1 + levels);
    } else {
        base->heads = reserve(plan, base->kind == HEAP_BASE_KINGSLEY ? KINGSLEY_CLASSES : 2);
    }
    if (plan->slabs.range_count) {
        plan->slabs.map_pages = MAX(setting->mapped_bytes / plan->slabs.page, 2);
        plan->slabs.map = reserve(plan, plan->slabs.map_pages);
    }
}

bool description_parse(const char *text, const HeapSetting *setting, HeapPlan *plan, GError **error)
{
    *plan = (HeapPlan){0};
    bool has_base = false;
    g_auto(GStrv) layers = g_strsplit(text, ";", -1);
    for (char **line = layers; *line; line++) {
        if (!*g_strstrip(*line))
            continue;
        g_auto(GStrv) words = g_strsplit_set(*line, " \t\r\n", -1);
        Layer layer = {words, NULL};
        read_layer(&layer, plan, &has_base);
        if (layer.error) {
            g_propagate_error(error, layer.error);
            return false;
        }
    }
    if (!has_base)
        return fail(error, "it has no base; add tlsf or single");
    if (plan->base.kind == HEAP_BASE_KINGSLEY && (plan->slabs.range_count || plan->list_count))
        return fail(error, "kingsley takes no other layer");
    lay_out(plan, setting);
    return true;
}

/* ---- Printing ---- */

static void print_power(GString *text, const char *key, Size value)
{
    if (value)
        g_string_append_printf(text, " %s=%u", key, value);
    else
        g_string_append_printf(text, " %s=no", key);
}

static void print_range(GString *text, HeapRange range)
{
    if (range.high - range.low >= HEAP_ALIGNMENT)
        g_string_append_printf(text, "%u-", range.low);
    g_string_append_printf(text, "%u", range.high);
    if (range.step)
        g_string_append_printf(text, "/%u", range.step);
}

static void print_base(GString *text, const HeapPlan *plan)
{
    const HeapBase *base = &plan->base;
    g_string_append_printf(text, " header=%s fit=%s", headers[base->header], fits[base->fit]);
    if (base->kind == HEAP_BASE_TLSF)
        print_power(text, "lists", 1U << base->second_bits);
    else
        g_string_append_printf(text, " order=%s", orders[base->order]);
    print_power(text, "split", base->split);
    if (plan->slabs.range_count || plan->list_count)
        print_power(text, "reclaim", base->reclaim);
}

char *description_print(const HeapPlan *plan)
{
    GString *text = g_string_new(bases[plan->base.kind]);
    if (plan->base.kind != HEAP_BASE_KINGSLEY)
        print_base(text, plan);
    const HeapSlabs *slabs = &plan->slabs;
    for (unsigned i = 0; i < slabs->range_count; i++) {
        if (i == 0)
            g_string_append_printf(text, "; slabs page=%u order=%s sizes=", slabs->page,
                                   orders[slabs->order]);
        else
            g_string_append_c(text, ',');
        print_range(text, slabs->ranges[i]);
    }
    for (const HeapList *list = plan->lists; list < plan->lists + plan->list_count; list++) {
        g_string_append_printf(text, "; list fit=%s order=%s sizes=", fits[list->fit],
                               orders[list->order]);
        HeapRange range = list->range;
        Size low = range.low == LEAST_BLOCK ? 1 : range.low - HEADER_BYTES - (HEAP_ALIGNMENT - 1);
        print_range(text, (HeapRange){low, range.high - HEADER_BYTES, range.step});
    }
    return g_string_free(text, FALSE);
}

static void print_c_choice(GString *text, const char *member, const char *name)
{
    g_autofree char *constant = g_strdup_printf("HEAP_%s_%s", member, name);
    g_autofree char *upper = g_ascii_strup(constant, -1);
    g_string_append_printf(text, ".%s = %s, ", g_str_equal(member, "base") ? "kind" : member,
                           upper);
}

static void print_c_range(GString *text, HeapRange range)
{
    g_string_append_printf(text, "{%u, %u, %u}, ", range.low, range.high, range.step);
}

char *description_print_c(const HeapPlan *plan)
{
    GString *text = g_string_new("");
    const HeapSlabs *slabs = &plan->slabs;
    if (slabs->range_count) {
        g_string_append_printf(text, "    .slabs = {.range_count = %u, .ranges = {",
                               slabs->range_count);
        for (unsigned i = 0; i < slabs->range_count; i++)
            print_c_range(text, slabs->ranges[i]);
        g_string_append_printf(text, "}, .largest = %u,\n              ", slabs->largest);
        print_c_choice(text, "order", orders[slabs->order]);
        g_string_append_printf(text, ".page = %u, .map_pages = %u, .map = %u},\n", slabs->page,
                               slabs->map_pages, slabs->map);
    }
    g_string_append_printf(text, "    .list_count = %u,\n", plan->list_count);
    for (unsigned i = 0; i < plan->list_count; i++) {
        g_string_append_printf(text, "    .lists[%u] = {.range = ", i);
        print_c_range(text, plan->lists[i].range);
        print_c_choice(text, "fit", fits[plan->lists[i].fit]);
        print_c_choice(text, "order", orders[plan->lists[i].order]);
        g_string_append_printf(text, ".heads = %u},\n", plan->lists[i].heads);
    }
    const HeapBase *base = &plan->base;
    g_string_append(text, "    .base = {");
    print_c_choice(text, "base", bases[base->kind]);
    print_c_choice(text, "header", headers[base->header]);
    print_c_choice(text, "fit", fits[base->fit]);
    g_string_overwrite(text, text->len - 1, "\n             ");
    print_c_choice(text, "order", orders[base->order]);
    g_string_append_printf(text,
                           ".second_bits = %u, .split = %u, .reclaim = %u,\n"
                           "             .growth = %u, .heads = %u, .bitmaps = %u},\n"
                           "    .state_bytes = HEAP_STATE_BYTES,\n",
                           base->second_bits, base->split, base->reclaim, base->growth, base->heads,
                           base->bitmaps);
    g_string_replace(text, ", }", "}", 0);
    return g_string_free(text, FALSE);
}
