#include "flow/loops/spending.h"

#include "common/array.h"

typedef struct {
    Code *code;
    GHashTable *spendings;
    GHashTable *innermost; /* from the address of each instruction in a loop to that CodeLoop */
    GHashTable *totals;    /* from each ProfileContext to its cycles, with those of its callees */
} Ledger;

static Spending *spending_of(const Ledger *ledger, gconstpointer part)
{
    Spending *spending = g_hash_table_lookup(ledger->spendings, part);
    if (!spending) {
        spending = g_new0(Spending, 1);
        g_hash_table_insert(ledger->spendings, (gpointer)part, spending);
    }
    return spending;
}

static void index_loops(const Ledger *ledger)
{
    const GPtrArray *functions = code_functions(ledger->code);
    for (unsigned i = 0; i < functions->len; i++) {
        const GPtrArray *loops = ((const CodeFunction *)functions->pdata[i])->loops;
        for (unsigned j = 0; j < loops->len; j++) {
            CodeLoop *loop = loops->pdata[j];
            FOR_EACH (CodeAddress, address, loop->instructions)
                g_hash_table_insert(ledger->innermost, GUINT_TO_POINTER(*address), loop);
        }
    }
}

static const CodeLoop *innermost_loop(const Ledger *ledger, CodeAddress address)
{
    return g_hash_table_lookup(ledger->innermost, GUINT_TO_POINTER(address));
}

static uint64_t total_of(const Ledger *ledger, const ProfileContext *context)
{
    const uint64_t *total = g_hash_table_lookup(ledger->totals, context);
    return total ? *total : 0;
}

static void add_total(const Ledger *ledger, const ProfileContext *context)
{
    uint64_t total = 0;
    FOR_EACH (ProfileSite, site, context->sites)
        total += site->cycles;
    for (unsigned i = 0; i < context->children->len; i++)
        total += total_of(ledger, context->children->pdata[i]);
    g_hash_table_insert(ledger->totals, (gpointer)context, g_memdup2(&total, sizeof total));
}

/* The loops and functions that a context was called from. Under recursion they run in it again,
 * but the call has already counted those cycles. */
static GHashTable *callers_of(const Ledger *ledger, const ProfileContext *context)
{
    GHashTable *callers = g_hash_table_new(NULL, NULL);
    for (; context->parent; context = context->parent) {
        g_hash_table_add(callers, (gpointer)code_function_at(ledger->code, context->call_site));
        for (const CodeLoop *loop = innermost_loop(ledger, context->call_site); loop;
             loop = loop->parent)
            g_hash_table_add(callers, (gpointer)loop);
    }
    return callers;
}

/* How often one instruction of a function led straight to another. */
static uint64_t passages(Code *code, const ProfileContext *context, const ProfileSite *from,
                         CodeAddress to)
{
    unsigned count;
    const ProfileJump *jumps = profile_jumps(context, from->address, &count);
    const Instruction *instruction = code_instruction(code, from->address);
    bool is_before = from->address + instruction->size == to;
    if (instruction->flow == FLOW_CALL || instruction->flow == FLOW_INDIRECT_CALL)
        return is_before ? from->count : 0;
    uint64_t passed = is_before ? from->count : 0;
    for (unsigned i = 0; i < count; i++) {
        if (jumps[i].to == to && !is_before)
            passed += jumps[i].count;
        else if (jumps[i].to != to && is_before)
            passed -= MIN(passed, jumps[i].count);
    }
    return passed;
}

/* Of the executions of a loop's header, those that did not come round from inside. */
static uint64_t entries_of(Code *code, const ProfileContext *context, const CodeLoop *loop,
                           uint64_t iterations)
{
    uint64_t repeats = 0;
    FOR_EACH (CodeAddress, address, loop->instructions) {
        const ProfileSite *site = profile_site(context, *address);
        repeats += site ? passages(code, context, site, loop->header) : 0;
    }
    return iterations - MIN(iterations, repeats);
}

/* An irreducible loop is also entered past its header. */
static void count_side_entries(const Ledger *ledger, const ProfileContext *context,
                               const ProfileSite *from, CodeAddress to)
{
    for (const CodeLoop *loop = innermost_loop(ledger, to); loop; loop = loop->parent) {
        if (loop->header != to && loop->function == code_function_at(ledger->code, from->address) &&
            !code_find(loop->instructions, from->address, NULL))
            spending_of(ledger, loop)->entries += passages(ledger->code, context, from, to);
    }
}

static void count_departures(const Ledger *ledger, const ProfileContext *context,
                             const ProfileSite *site)
{
    const Instruction *instruction = code_instruction(ledger->code, site->address);
    CodeAddress next = site->address + instruction->size;
    count_side_entries(ledger, context, site, next);
    unsigned count;
    const ProfileJump *jumps = profile_jumps(context, site->address, &count);
    for (unsigned i = 0; i < count && instruction->flow != FLOW_RETURN; i++) {
        if (jumps[i].to != next)
            count_side_entries(ledger, context, site, jumps[i].to);
    }
}

static void charge(const Ledger *ledger, gconstpointer part, GHashTable *callers, uint64_t own,
                   uint64_t of_callees)
{
    Spending *spending = spending_of(ledger, part);
    spending->own_cycles += own;
    if (!g_hash_table_contains(callers, part))
        spending->cycles += own + of_callees;
}

static void charge_site(const Ledger *ledger, const ProfileContext *context, GHashTable *callers,
                        const ProfileSite *site)
{
    const CodeFunction *function = code_function_at(ledger->code, site->address);
    if (!function)
        return;
    uint64_t of_callees = total_of(ledger, profile_callee(context, site->address));
    const CodeLoop *innermost = innermost_loop(ledger, site->address);
    charge(ledger, function, callers, site->cycles, of_callees);
    for (const CodeLoop *loop = innermost; loop; loop = loop->parent)
        charge(ledger, loop, callers, site->cycles, of_callees);

    count_departures(ledger, context, site);
    uint64_t entries = site->count;
    if (innermost && innermost->header == site->address) {
        entries = entries_of(ledger->code, context, innermost, site->count);
        spending_of(ledger, innermost)->iterations += site->count;
        spending_of(ledger, innermost)->entries += entries;
    }
    if (function->entry == site->address)
        spending_of(ledger, function)->entries += entries;
}

GHashTable *spending_from_profile(Code *code, const Profile *profile)
{
    g_autoptr(GHashTable) innermost = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) totals = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Ledger ledger = {code, g_hash_table_new_full(NULL, NULL, NULL, g_free), innermost, totals};
    index_loops(&ledger);
    for (unsigned i = profile->contexts->len; i-- > 0;) {
        const ProfileContext *context = profile->contexts->pdata[i];
        g_autoptr(GHashTable) callers = callers_of(&ledger, context);
        add_total(&ledger, context);
        FOR_EACH (ProfileSite, site, context->sites)
            charge_site(&ledger, context, callers, site);
    }
    return ledger.spendings;
}
