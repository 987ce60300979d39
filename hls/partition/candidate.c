#include "hls/partition/candidate.h"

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

static bool is_hopeful(const Region *region, AreaEstimate room, GError **error)
{
    double cycles = region_cycles(region) / region_block(region, 0)->weight;
    if (cycles < LEAST_ENTRY_CYCLES)
        return fail(error, "[short] it runs for %.0f cycles at a time, less than an offload costs",
                    cycles);
    return region->instruction_count * LEAST_LUTS_PER_INSTRUCTION <= room.luts ||
           fail(error, "[too-large] its %u instructions would not fit the fabric",
                region->instruction_count);
}

static bool pays(const Circuit *circuit, GError **error)
{
    Payoff payoff = circuit->payoff;
    return payoff_saving(payoff) > 0 ||
           fail(error,
                "[no-gain] an entry would take an estimated %.0f cycles in hardware and %.0f in "
                "its stub, against %.0f in software",
                payoff.hardware / payoff.entries, payoff.overhead / payoff.entries,
                payoff.software / payoff.entries);
}

/* `*largest` is the size below which a region differs enough from the last one to be tried. */
static Circuit *build_variant(Code *code, const RegionRequest *request,
                              const CircuitOptions *options, double *largest, GError **error)
{
    const double clearly_smaller = 0.9;
    g_autoptr(Region) region = region_build(code, request, error);
    if (!region || region->instruction_count > *largest ||
        !is_hopeful(region, *options->room, error))
        return NULL;
    *largest = clearly_smaller * region->instruction_count;
    g_autoptr(Circuit) circuit = circuit_new(code, request, options, error);
    return circuit && pays(circuit, error) ? g_steal_pointer(&circuit) : NULL;
}

void candidate_build(Candidate *candidate, Code *code, const CircuitOptions *options)
{
    g_autoptr(GPtrArray) variants = g_ptr_array_new_with_free_func((GDestroyNotify)circuit_free);
    g_autoptr(GError) first_error = NULL;
    RegionRequest request = candidate->request;
    double largest = G_MAXDOUBLE;
    for (request.cold_below = 1; request.cold_below <= candidate->arrivals;
         request.cold_below *= COLD_FACTOR) {
        Circuit *circuit =
            build_variant(code, &request, options, &largest, first_error ? NULL : &first_error);
        if (circuit)
            g_ptr_array_add(variants, circuit);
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
                               address_of_bytes(candidate->inside->analysis->region->entry));
    if (candidate->around)
        return g_strdup_printf(
            "[area] what it adds to region 0x%x, which lies in it, is not worth the area",
            address_of_bytes(candidate->around->analysis->region->entry));
    const Circuit *smallest = candidate->variants->pdata[candidate->variants->len - 1];
    return g_strdup_printf("[area] other regions save more than its estimated %.0f cycles for %u "
                           "LUTs and %u multipliers",
                           candidate->outside * payoff_saving(smallest->payoff),
                           smallest->template->area.luts, smallest->template->area.multipliers);
}
