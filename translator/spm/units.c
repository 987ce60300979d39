#include "translator/spm/units.h"

#include "translator/spm/frames.h"

/* A gate takes room that could hold code. It is worth that for a block that ran once in so many of
 * the program's fetches. Other ways into a paged unit lead to the original code. */
enum { FETCHES_FOR_A_GATE = 400000 };

/* A function may become a helper if so many places call it. */
enum { HELPER_SITES = 4 };

typedef struct {
    unsigned first; /* of the blocks that have the same owner */
    uint64_t hottest;
    unsigned temperature;
} Kind;

static bool loop_has(const CodeLoop *loop, const SpmBlock *block)
{
    return code_find(loop->instructions, block->start, NULL);
}

static uint32_t executed_bytes(const SpmProgram *program, const CodeLoop *loop)
{
    CodeAddress last = *AT(loop->instructions, CodeAddress, loop->instructions->len - 1);
    uint32_t bytes = 0;
    for (unsigned i = spm_block_from(program, *AT(loop->instructions, CodeAddress, 0));
         i < program->blocks->len && AT(program->blocks, SpmBlock, i)->start <= last; i++) {
        const SpmBlock *block = AT(program->blocks, SpmBlock, i);
        bytes += loop_has(loop, block) ? block->end - block->start : 0;
    }
    return bytes;
}

/* The outermost loop round a block that is small enough, else the innermost, else its function. */
static const void *owner_of(const SpmProgram *program, const SpmBlock *block, uint32_t max_bytes,
                            GHashTable *sizes)
{
    const void *owner = block->function;
    for (unsigned i = 0; block->function && i < block->function->loops->len; i++) {
        CodeLoop *loop = block->function->loops->pdata[i];
        if (!loop_has(loop, block))
            continue;
        if (!g_hash_table_contains(sizes, loop))
            g_hash_table_insert(sizes, loop, GUINT_TO_POINTER(executed_bytes(program, loop)));
        owner = loop;
        if (GPOINTER_TO_UINT(g_hash_table_lookup(sizes, loop)) <= max_bytes)
            break;
    }
    return owner;
}

static Kind *classify(const SpmProgram *program, uint32_t max_bytes, unsigned spread)
{
    g_autoptr(GHashTable) sizes = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) firsts = g_hash_table_new(NULL, NULL);
    Kind *kinds = g_new0(Kind, program->blocks->len);
    for (unsigned i = 0; i < program->blocks->len; i++) {
        const SpmBlock *block = AT(program->blocks, SpmBlock, i);
        const char *owner = owner_of(program, block, max_bytes, sizes);
        /* One owner may have code in both instruction sets. */
        void *key = GSIZE_TO_POINTER(GPOINTER_TO_SIZE(owner) + address_is_thumb(block->start));
        if (!g_hash_table_contains(firsts, key))
            g_hash_table_insert(firsts, key, GUINT_TO_POINTER(i));
        kinds[i].first = GPOINTER_TO_UINT(g_hash_table_lookup(firsts, key));
        kinds[kinds[i].first].hottest = MAX(kinds[kinds[i].first].hottest, block->count);
    }
    for (unsigned i = 0; i < program->blocks->len; i++)
        for (uint64_t count = kinds[kinds[i].first].hottest / spread;
             count >= AT(program->blocks, SpmBlock, i)->count; count /= spread)
            kinds[i].temperature++;
    return kinds;
}

static bool may_page(const SpmProgram *program, const SpmBlock *block)
{
    return (!address_is_thumb(block->start) ||
            image_architecture(code_image(program->code))->has_thumb2) &&
           block->start - program->stubs.start >= program->stubs.size;
}

static void gather(const SpmProgram *program, SpmUnits *units, uint32_t max_bytes, unsigned spread)
{
    enum { TEMPERATURES = 64 };
    g_autofree Kind *kinds = classify(program, max_bytes, spread);
    g_autoptr(GHashTable) open = g_hash_table_new(NULL, NULL); /* one more than a unit, by kind */
    for (unsigned i = 0; i < program->blocks->len; i++) {
        const SpmBlock *block = AT(program->blocks, SpmBlock, i);
        void *key = GSIZE_TO_POINTER((size_t)kinds[i].first * TEMPERATURES + kinds[i].temperature);
        unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(open, key));
        if (!number ||
            AT(units->units, SpmUnit, number - 1)->bytes + block->end - block->start > max_bytes) {
            APPEND(units->units, SpmUnit, {.blocks = ARRAY_OF(unsigned), .may_page = true});
            number = units->units->len;
            g_hash_table_insert(open, key, GUINT_TO_POINTER(number));
        }
        SpmUnit *unit = AT(units->units, SpmUnit, number - 1);
        g_array_append_val(unit->blocks, i);
        unit->bytes += block->end - block->start;
        unit->fetches += block->fetches;
        unit->literal_reads += block->literal_reads;
        unit->by_original += block->by_original;
        unit->may_page &= may_page(program, block);
        units->unit_of[i] = number - 1;
    }
}

/* Adds the blocks that a bounded call tree may reach to a set. Returns the bytes of the new ones.
 */
static uint32_t add_tree(const SpmProgram *program, CodeAddress function, GHashTable *functions,
                         GHashTable *blocks)
{
    if (!g_hash_table_add(functions, GUINT_TO_POINTER(function)))
        return 0;
    const Frames *frames = frames_of(program->code, function);
    uint32_t bytes = 0;
    FOR_EACH (CodeAddress, address, frames->instructions) {
        unsigned index = spm_block_from(program, *address);
        SpmBlock *block =
            index < program->blocks->len ? AT(program->blocks, SpmBlock, index) : NULL;
        if (block && block->start <= *address && g_hash_table_add(blocks, GUINT_TO_POINTER(index)))
            bytes += block->end - block->start;
    }
    FOR_EACH (CodeAddress, callee, frames->callees)
        bytes += add_tree(program, *callee, functions, blocks);
    return bytes;
}

static bool make_helper(const SpmProgram *program, SpmUnits *units, CodeAddress function,
                        uint32_t max_bytes)
{
    g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) blocks = g_hash_table_new(NULL, NULL);
    const Frames *frames = frames_of(program->code, function);
    if (frames->depth == FRAMES_UNBOUNDED || frames->may_return_twice ||
        add_tree(program, function, functions, blocks) > max_bytes)
        return false;
    GHashTableIter all;
    g_hash_table_iter_init(&all, blocks);
    for (void *index; g_hash_table_iter_next(&all, &index, NULL);)
        AT(units->units, SpmUnit, units->unit_of[GPOINTER_TO_UINT(index)])->may_page = false;
    return true;
}

/* Such as the routines for floating point and division. */
static void find_helpers(const SpmProgram *program, SpmUnits *units, uint32_t max_bytes)
{
    g_autoptr(GHashTable) sites = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) helpers = g_hash_table_new(NULL, NULL);
    FOR_EACH (SpmBlock, block, program->blocks) {
        const Instruction *call = code_instruction(program->code, block->last);
        if (call->flow != FLOW_CALL || block->count < program->fetches / FETCHES_FOR_A_GATE)
            continue;
        void *callee = GUINT_TO_POINTER(call->target);
        unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(sites, callee)) + 1;
        g_hash_table_insert(sites, callee, GUINT_TO_POINTER(count));
        if (count == HELPER_SITES && make_helper(program, units, call->target, max_bytes))
            g_hash_table_add(helpers, callee);
    }
    for (unsigned i = 0; i < program->blocks->len; i++) {
        const SpmBlock *block = AT(program->blocks, SpmBlock, i);
        const Instruction *call = code_instruction(program->code, block->last);
        units->calls_helper[i] = call->flow == FLOW_CALL &&
                                 g_hash_table_contains(helpers, GUINT_TO_POINTER(call->target)) &&
                                 !spm_returns_to_original(program, block);
    }
}

static bool heads_loop(const SpmBlock *block)
{
    for (unsigned i = 0; block->function && i < block->function->loops->len; i++)
        if (((const CodeLoop *)block->function->loops->pdata[i])->header == block->start)
            return true;
    return false;
}

/* A loop has a gate even if it was never entered from outside: a run that takes a new path leaves
 * the copy, and the gate is its way back. */
static void find_gates(const SpmProgram *program, SpmUnits *units)
{
    unsigned count = program->blocks->len;
    g_autofree uint64_t *inner = g_new0(uint64_t, count);
    FOR_EACH (SpmBranch, branch, program->branches)
        if (units->unit_of[branch->from] == units->unit_of[branch->to])
            inner[branch->to] += branch->count;
    for (unsigned i = 0; i < count; i++) {
        const SpmBlock *block = AT(program->blocks, SpmBlock, i);
        SpmUnit *unit = AT(units->units, SpmUnit, units->unit_of[i]);
        if (i > 0 && block[-1].end == block->start && units->unit_of[i - 1] == units->unit_of[i])
            inner[i] += units->calls_helper[i - 1] ? block[-1].count : block[-1].falls;
        uint64_t arrivals = block->count - MIN(block->count, inner[i]);
        unit->arrivals += arrivals;
        units->has_gate[i] =
            (arrivals > 0 || heads_loop(block)) &&
            (block->count >= program->fetches / FETCHES_FOR_A_GATE || !unit->gates);
        unit->gates += units->has_gate[i];
    }
    FOR_EACH (SpmUnit, unit, units->units)
        unit->may_page &= unit->gates > 0;
}

SpmUnits *spm_units_new(const SpmProgram *program, uint32_t max_bytes, unsigned spread)
{
    SpmUnits *units = g_new(SpmUnits, 1);
    *units = (SpmUnits){ARRAY_OF(SpmUnit), g_new0(unsigned, program->blocks->len),
                        g_new0(bool, program->blocks->len), g_new0(bool, program->blocks->len)};
    gather(program, units, max_bytes, spread);
    find_helpers(program, units, max_bytes);
    find_gates(program, units);
    return units;
}

void spm_units_free(SpmUnits *units)
{
    FOR_EACH (SpmUnit, unit, units->units)
        g_array_unref(unit->blocks);
    g_array_unref(units->units);
    g_free(units->unit_of);
    g_free(units->has_gate);
    g_free(units->calls_helper);
    g_free(units);
}
