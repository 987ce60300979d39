/* Every instruction belongs to one function, so that no loop is listed twice.
 *
 * A function first takes what it reaches between its entry and the next certain one. A jump out of
 * that span to code that nobody has taken is a tail call, and starts a new function, unless that
 * code leads back: hand-written routines keep parts of themselves ahead of their entry. */
#include "translator/analysis/discovery/functions.h"

#include "common/array.h"
#include "translator/analysis/discovery/loop_forest.h"

typedef struct {
    Cell *target;
    unsigned owner; /* of the jump */
} Departure;

typedef struct {
    Code *code;
    GArray *boundaries; /* CodeAddress: the certain entries, sorted */
    GArray *departures; /* Departure */
    GPtrArray *stack, *successors;
} Builder;

enum { MAX_DETOUR = 256 };

static void take(Builder *builder, Cell *cell, unsigned owner)
{
    CodeFunction *function = builder->code->owners->pdata[owner - 1];
    cell->owner = owner;
    APPEND(function->instructions, CodeAddress, cell->address);
    g_ptr_array_add(builder->stack, cell);
}

/* Takes all that a cell reaches between itself and the next boundary. */
static void flood(Builder *builder, Cell *start, unsigned owner)
{
    unsigned next;
    code_find(builder->boundaries, start->address + 1, &next);
    CodeAddress end =
        next < builder->boundaries->len ? *AT(builder->boundaries, CodeAddress, next) : UINT32_MAX;
    take(builder, start, owner);
    while (builder->stack->len) {
        const Cell *cell = g_ptr_array_steal_index_fast(builder->stack, builder->stack->len - 1);
        map_successors(builder->code, cell, builder->successors);
        for (unsigned i = 0; i < builder->successors->len; i++) {
            Cell *successor = builder->successors->pdata[i];
            if (successor->owner || successor->entry == ENTRY_CERTAIN)
                continue;
            if (successor->address >= start->address && successor->address < end)
                take(builder, successor, owner);
            else
                APPEND(builder->departures, Departure, {successor, owner});
        }
    }
}

static void add_function(Builder *builder, Cell *entry)
{
    CodeFunction *function = g_new0(CodeFunction, 1);
    function->entry = entry->address;
    function->instructions = ARRAY_OF(CodeAddress);
    g_ptr_array_add(builder->code->owners, function);
    flood(builder, entry, builder->code->owners->len);
}

static bool leads_back(Builder *builder, Departure departure)
{
    g_autoptr(GPtrArray) seen = g_ptr_array_new();
    g_ptr_array_add(seen, departure.target);
    for (unsigned next = 0; next < seen->len && next < MAX_DETOUR; next++) {
        map_successors(builder->code, seen->pdata[next], builder->successors);
        for (unsigned i = 0; i < builder->successors->len; i++) {
            Cell *successor = builder->successors->pdata[i];
            if (successor->owner == departure.owner && successor->entry != ENTRY_CERTAIN)
                return true;
            if (!successor->owner && seen->len < MAX_DETOUR &&
                !g_ptr_array_find(seen, successor, NULL))
                g_ptr_array_add(seen, successor);
        }
    }
    return false;
}

static void follow_departures(Builder *builder)
{
    for (unsigned i = 0; i < builder->departures->len; i++) {
        Departure departure = *AT(builder->departures, Departure, i);
        if (departure.target->owner)
            continue;
        if (leads_back(builder, departure))
            flood(builder, departure.target, departure.owner);
        else
            add_function(builder, departure.target);
    }
    g_array_set_size(builder->departures, 0);
}

static void add_functions(Builder *builder, EntryKind kind)
{
    FOR_EACH (CodeAddress, entry, builder->code->entries) {
        Cell *cell = map_instruction(builder->code, *entry);
        if (cell->entry == kind && !cell->owner && !cell->is_data)
            add_function(builder, cell);
    }
    follow_departures(builder);
}

static void complete(Code *code, CodeFunction *function)
{
    g_array_sort(function->instructions, addresses_compare);
    for (unsigned i = 0; i < function->instructions->len; i++)
        map_instruction(code, *AT(function->instructions, CodeAddress, i))->node = i;
    loop_forest_build(code, function);
}

static int compare_functions(const void *a, const void *b)
{
    return addresses_compare(&(*(CodeFunction *const *)a)->entry,
                             &(*(CodeFunction *const *)b)->entry);
}

void functions_build(Code *code)
{
    g_autoptr(GArray) boundaries = ARRAY_OF(CodeAddress);
    g_autoptr(GArray) departures = ARRAY_OF(Departure);
    g_autoptr(GPtrArray) stack = g_ptr_array_new();
    g_autoptr(GPtrArray) successors = g_ptr_array_new();
    Builder builder = {code, boundaries, departures, stack, successors};
    g_array_sort(code->entries, addresses_compare);
    FOR_EACH (CodeAddress, entry, code->entries) {
        if (map_instruction(code, *entry)->entry == ENTRY_CERTAIN)
            APPEND(boundaries, CodeAddress, *entry);
    }

    code->owners = g_ptr_array_new();
    add_functions(&builder, ENTRY_CERTAIN);
    add_functions(&builder, ENTRY_POSSIBLE);
    for (unsigned i = 0; i < code->owners->len; i++)
        complete(code, code->owners->pdata[i]);
    code->functions = g_ptr_array_copy(code->owners, NULL, NULL);
    g_ptr_array_sort(code->functions, compare_functions);
}

void functions_free(Code *code)
{
    for (unsigned i = 0; i < code->owners->len; i++) {
        CodeFunction *function = code->owners->pdata[i];
        g_array_unref(function->instructions);
        g_ptr_array_unref(function->loops);
        g_free(function);
    }
    g_ptr_array_unref(code->owners);
    g_ptr_array_unref(code->functions);
}
