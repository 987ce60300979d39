/* An entry point that nobody has named gives itself away. It reads a variable that the known ones
 * change; or, as malloc_usable_size() and newlib's realloc() do, it reads the header that free()
 * reads. Most C libraries link in such functions unasked, so only those count that can be reached.
 */
#include "translator/heap/leftovers.h"

#include "common/array.h"
#include "common/heap_trace.h"
#include "translator/heap/footprint.h"

enum { LONGEST_WRAPPER = 8 };

typedef struct {
    Code *code;
    const GArray *accounted;
    GArray *starts;        /* CodeAddress, sorted. A function is known by its index here. */
    GPtrArray *footprints; /* Footprint, of each */
    GArray *variables;     /* uint32_t, sorted: the old allocator's */
    uint32_t header;
} Search;

typedef struct {
    GArray *order; /* unsigned: functions, each once */
    bool *has;
} Reached;

static Reached reached_new(const Search *search)
{
    return (Reached){ARRAY_OF(unsigned), g_new0(bool, search->starts->len)};
}

static void reached_clear(Reached *reached)
{
    g_array_unref(reached->order);
    g_free(reached->has);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reached, reached_clear)

static bool find_function(const Search *search, CodeAddress address, unsigned *function)
{
    const CodeFunction *around = code_function_at(search->code, address);
    return code_find(search->starts, address, function) ||
           (around && code_find(search->starts, around->entry, function));
}

static void reach(const Search *search, Reached *reached, CodeAddress address)
{
    unsigned function;
    if (find_function(search, address, &function) && !reached->has[function]) {
        reached->has[function] = true;
        g_array_append_val(reached->order, function);
    }
}

static void reach_all(const Search *search, Reached *reached, const GArray *addresses)
{
    FOR_EACH (CodeAddress, address, addresses)
        reach(search, reached, *address);
}

static bool holds(const GArray *sorted, uint32_t address)
{
    return code_find(sorted, address, NULL);
}

static CodeAddress start_of(const Search *search, unsigned function)
{
    return *AT(search->starts, CodeAddress, function);
}

/* Without symbols, newlib's _memalign_r() seems a part of the memalign() that jumps to it. */
static GArray *find_starts(Code *code, const GArray *accounted)
{
    GArray *starts = ARRAY_OF(CodeAddress);
    FOR_EACH (CodeAddress, address, accounted)
        if (code_function_at(code, *address))
            APPEND(starts, CodeAddress, *address);
    const GPtrArray *functions = code_functions(code);
    for (unsigned i = 0; i < functions->len; i++) {
        const CodeFunction *function = functions->pdata[i];
        APPEND(starts, CodeAddress, function->entry);
        const Instruction *last = code_instruction(code, function->entry);
        for (unsigned n = 0; n < LONGEST_WRAPPER && last->flow == FLOW_NEXT &&
                             !(last->may_write & LOCATION_BIT(LOC_SP));
             n++)
            last = code_next_instruction(code, last);
        if (last->flow == FLOW_JUMP && !last->conditional &&
            code_function_at(code, last->target) == function)
            APPEND(starts, CodeAddress, last->target);
    }
    addresses_sort(starts);
    return starts;
}

/* ---- The old allocator ---- */

/* Calls that never return are left out: they lead to abort(), and from there to everything. */
static void study_allocator(Search *search, const GArray *entries)
{
    g_auto(Reached) parts = reached_new(search);
    FOR_EACH (HeapEntry, entry, entries) {
        reach(search, &parts, entry->address);
        unsigned function;
        if (entry->call == HEAP_FREE && find_function(search, entry->address, &function))
            search->header = ((Footprint *)search->footprints->pdata[function])->header;
    }
    /* If free() reads no header, the size may be in any word of it. */
    search->header = search->header ? search->header : UINT32_MAX;
    unsigned entry_count = parts.order->len;
    for (unsigned i = 0; i < parts.order->len; i++) {
        unsigned function = *AT(parts.order, unsigned, i);
        if (i >= entry_count && holds(search->accounted, start_of(search, function)))
            continue;
        const Footprint *footprint = search->footprints->pdata[function];
        g_array_append_vals(search->variables, footprint->stored->data, footprint->stored->len);
        reach_all(search, &parts, footprint->callees);
    }
    addresses_sort(search->variables);
}

/* What only sets a variable does no harm, since nothing is left to read it. */
static bool is_leftover(const Search *search, const Footprint *footprint)
{
    FOR_EACH (uint32_t, address, footprint->loaded)
        if (holds(search->variables, *address))
            return true;
    return (footprint->header & search->header) &&
           (footprint->only_inspects || footprint->calls_malloc);
}

/* ---- The rest of the program ---- */

/* A literal counts only through the function that loads it. */
static void reach_from_data(const Search *search, Reached *reached)
{
    const Image *image = code_image(search->code);
    const GPtrArray *functions = code_functions(search->code);
    g_autoptr(GArray) literals = ARRAY_OF(uint32_t);
    for (unsigned i = 0; i < functions->len; i++)
        FOR_EACH (CodeAddress, address, ((CodeFunction *)functions->pdata[i])->instructions)
            if (code_instruction(search->code, *address)->literal_bytes)
                APPEND(literals, uint32_t, code_instruction(search->code, *address)->literal);
    addresses_sort(literals);
    FOR_EACH (ImageSegment, segment, image_segments(image)) {
        for (uint32_t offset = -segment->address % 4; offset + 4 <= segment->file_bytes;
             offset += 4) {
            uint32_t at = segment->address + offset, word = 0;
            image_read_word(image, at, &word);
            if (holds(search->starts, word) && !holds(literals, at) &&
                !code_function_at(search->code, at))
                reach(search, reached, word);
        }
    }
    reach(search, reached, image_entry(image));
    reach_all(search, reached, image_code_pointers(image));
}

static void reach_from_code(const Search *search, Reached *reached, unsigned function)
{
    const Footprint *footprint = search->footprints->pdata[function];
    reach_all(search, reached, footprint->callees);
    reach_all(search, reached, footprint->mentions);
}

static GArray *find_reachable_leftovers(const Search *search)
{
    unsigned count = search->starts->len;
    g_auto(Reached) referred = reached_new(search);
    for (unsigned function = 0; function < count; function++)
        reach_from_code(search, &referred, function);
    g_auto(Reached) live = reached_new(search);
    reach_from_data(search, &live);
    GArray *leftovers = ARRAY_OF(CodeAddress);
    for (unsigned i = 0; i < live.order->len; i++) {
        unsigned function = *AT(live.order, unsigned, i), next = function + 1;
        if (holds(search->accounted, start_of(search, function)))
            continue;
        if (is_leftover(search, search->footprints->pdata[function])) {
            APPEND(leftovers, CodeAddress, start_of(search, function));
            continue;
        }
        reach_from_code(search, &live, function);
        /* What nothing refers to may be a piece of the code before it: a landing pad, or a case. */
        if (next < count && !referred.has[next] &&
            !is_leftover(search, search->footprints->pdata[next]))
            reach(search, &live, start_of(search, next));
    }
    addresses_sort(leftovers);
    return leftovers;
}

GArray *leftovers_find(Code *code, const GArray *entries, const GArray *accounted)
{
    g_autoptr(GArray) starts = find_starts(code, accounted);
    const HeapEntry *malloc = AT(entries, HeapEntry, 0);
    FootprintSetting setting = {code, starts, LOC_R0 + malloc->has_context, malloc->address};
    g_autoptr(GPtrArray) footprints =
        g_ptr_array_new_with_free_func((GDestroyNotify)footprint_free);
    FOR_EACH (CodeAddress, start, starts)
        g_ptr_array_add(footprints, footprint_of(&setting, *start));
    g_autoptr(GArray) variables = ARRAY_OF(uint32_t);
    Search search = {code, accounted, starts, footprints, variables, 0};
    study_allocator(&search, entries);
    return find_reachable_leftovers(&search);
}
