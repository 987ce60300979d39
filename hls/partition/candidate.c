#include "hls/partition/candidate.h"

#include "common/numbers.h"

/* Bounds that no circuit beats. They spare us from building the hopeless. */
enum { LEAST_ENTRY_CYCLES = 70, LEAST_LUTS_PER_INSTRUCTION = 22 };

enum { COLD_FACTOR = 8 };

static void clear_candidate(void *data)
{
    Candidate *candidate = data;
    g_clear_pointer(&candidate->variants, g_ptr_array_unref);
    g_free(candidate->refusal);
}

GArray *candidates_new(void)
{
    GArray *candidates = ARRAY_OF(Candidate);
    g_array_set_clear_func(candidates, clear_candidate);
    return candidates;
}

void candidate_refuse(Candidate *candidate, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *refusal = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    clear_candidate(candidate);
    candidate->refusal = refusal;
    candidate->chosen = NULL;
}

static bool is_hopeful(const Region *region, const HardwareOptions *options, GError **error)
{
    double cycles = region_cycles(region) / region_block(region, 0)->weight;
    if (cycles < LEAST_ENTRY_CYCLES)
        return fail(error, "[short] it runs for %.0f cycles at a time, less than an offload costs",
                    cycles);
    return options->target == HARDWARE_VEAL ||
           region->instruction_count * LEAST_LUTS_PER_INSTRUCTION <= options->room->luts ||
           fail(error, "[too-large] its %u instructions would not fit the fabric",
                region->instruction_count);
}

/* Even if it took no time at all. */
static bool may_earn_its_area(const Region *region, const Candidate *candidate,
                              const HardwareOptions *options, GError **error)
{
    double size =
        (double)LEAST_LUTS_PER_INSTRUCTION * region->instruction_count / options->room->luts;
    return options->target == HARDWARE_VEAL ||
           region_cycles(region) > size * candidate->lowest_price ||
           fail(error, "[area] the %s that hardware could take over are not worth a circuit for %s",
                COUNTED((uint64_t)region_cycles(region), "cycle"),
                COUNTED(region->instruction_count, "instruction"));
}

static bool pays(const Hardware *hardware, GError **error)
{
    Payoff payoff = hardware->payoff;
    return payoff_saving(payoff) > 0 ||
           fail(error,
                "[no-gain] an entry would take an estimated %.0f cycles in hardware and %.0f in "
                "its stub, against %.0f in software",
                payoff.hardware / payoff.entries, payoff.overhead / payoff.entries,
                payoff.software / payoff.entries);
}

/* `*largest` is the size below which a region differs enough from the last one to be tried. */
static Hardware *build_variant(const Candidate *candidate, Code *code, const RegionRequest *request,
                               const HardwareOptions *options, double *largest, GError **error)
{
    const double clearly_smaller = 0.9;
    g_autoptr(Region) region = region_build(code, request, error);
    if (!region || region->instruction_count > *largest || !is_hopeful(region, options, error) ||
        !may_earn_its_area(region, candidate, options, error))
        return NULL;
    *largest = clearly_smaller * region->instruction_count;
    g_autoptr(Hardware) hardware = hardware_new(code, request, options, error);
    return hardware && pays(hardware, error) ? g_steal_pointer(&hardware) : NULL;
}

static bool has_calls_to_share(Code *code, RegionRequest request)
{
    request.shares_callees = true;
    g_autoptr(Region) region = region_build(code, &request, NULL);
    return region && region->shares_callees;
}

/* The size below which a region with shared callees makes up for its joins. */
static double sharing_limit(Code *code, RegionRequest request)
{
    const double much_smaller = 0.8;
    request.shares_callees = false;
    g_autoptr(Region) inlined = region_build(code, &request, NULL);
    return inlined ? much_smaller * inlined->instruction_count : G_MAXDOUBLE;
}

/* Returns the variant, or NULL if it does not pay. */
static const Hardware *add_variant(Code *code, const RegionRequest *request,
                                   const HardwareOptions *options, GPtrArray *variants)
{
    g_autoptr(Hardware) hardware = hardware_new(code, request, options, NULL);
    if (!hardware || !pays(hardware, NULL))
        return NULL;
    g_ptr_array_add(variants, hardware);
    return g_steal_pointer(&hardware);
}

/* With half the floating-point units, and half again, and at last with none of its own. */
static void add_float_variants(Code *code, const RegionRequest *request, HardwareOptions options,
                               unsigned units, GPtrArray *variants)
{
    for (options.float_units = units / 2; options.float_units > 1; options.float_units /= 2)
        add_variant(code, request, &options, variants);
    options.shares_float_units = true;
    add_variant(code, request, &options, variants);
}

static bool is_mostly_multipliers(AreaEstimate area, AreaEstimate room)
{
    AreaEstimate logic = {.luts = area.luts, .flip_flops = area.flip_flops};
    return area_share(area, room) > area_share(logic, room);
}

/* With half the multipliers, and half again, while they are what it takes most of and it can do
 * with so few. */
static void add_multiplier_variants(Code *code, const RegionRequest *request,
                                    HardwareOptions options, const Hardware *hardware,
                                    GPtrArray *variants)
{
    enum { FEW = 4 };
    for (options.multipliers = hardware->area.multipliers / 2;
         hardware && options.multipliers >= FEW &&
         is_mostly_multipliers(hardware->area, *options.room);
         options.multipliers /= 2) {
        hardware = add_variant(code, request, &options, variants);
        if (hardware && hardware->area.multipliers > options.multipliers)
            return;
    }
}

static void add_family(Code *code, const RegionRequest *request, const HardwareOptions *options,
                       Hardware *fastest, GPtrArray *variants)
{
    g_ptr_array_add(variants, fastest);
    if (fastest->float_units && !options->shares_float_units)
        add_float_variants(code, request, *options, fastest->float_units, variants);
    if (options->target == HARDWARE_CIRCUIT)
        add_multiplier_variants(code, request, *options, fastest, variants);
}

/* With all the paths that ran, and then with ever fewer. Gives the first refusal. */
static void add_series(const Candidate *candidate, Code *code, RegionRequest request,
                       const HardwareOptions *options, GPtrArray *variants, GError **error)
{
    double largest = G_MAXDOUBLE;
    for (request.cold_below = 1; request.cold_below <= candidate->arrivals;
         request.cold_below *= COLD_FACTOR) {
        if (request.shares_callees != candidate->request.shares_callees)
            largest = MIN(largest, sharing_limit(code, request));
        Hardware *hardware = build_variant(candidate, code, &request, options, &largest,
                                           error && !*error ? error : NULL);
        if (hardware)
            add_family(code, &request, options, hardware, variants);
    }
}

void candidate_build(Candidate *candidate, Code *code, const HardwareOptions *options)
{
    g_autoptr(GPtrArray) variants = g_ptr_array_new_with_free_func((GDestroyNotify)hardware_free);
    g_autoptr(GError) first_error = NULL;
    RegionRequest request = candidate->request;
    add_series(candidate, code, request, options, variants, &first_error);
    if (options->target == HARDWARE_CIRCUIT && !request.shares_callees &&
        has_calls_to_share(code, request)) {
        request.shares_callees = true;
        add_series(candidate, code, request, options, variants, NULL);
    }
    if (variants->len)
        candidate->variants = g_steal_pointer(&variants);
    else
        candidate_refuse(candidate, "%s", first_error->message);
}

char *candidate_reason(const Candidate *candidate)
{
    if (candidate->refusal)
        return g_strdup(candidate->refusal);
    if (candidate->outside < 0.5)
        return g_strdup_printf("[inside] it runs as part of region 0x%x",
                               address_of_bytes(hardware_entry(candidate->inside)));
    if (candidate->around)
        return g_strdup_printf(
            "[area] what it adds to region 0x%x, which lies in it, is not worth the area",
            address_of_bytes(hardware_entry(candidate->around)));
    const Hardware *smallest = candidate->variants->pdata[0];
    for (unsigned v = 1; v < candidate->variants->len; v++) {
        const Hardware *variant = candidate->variants->pdata[v];
        smallest = variant->area.luts <= smallest->area.luts ? variant : smallest;
    }
    return g_strdup_printf(
        "[area] the estimated %s that it saves are not worth %s and %s",
        COUNTED((uint64_t)(candidate->outside * payoff_saving(smallest->payoff)), "cycle"),
        COUNTED(smallest->area.luts, "LUT"), COUNTED(smallest->area.multipliers, "multiplier"));
}
