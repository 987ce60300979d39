#include "translator/spm/roots.h"

#include "translator/analysis/liveness.h"
#include "translator/spm/frames.h"
#include "translator/spm/interrupts.h"
#include "translator/spm/privacy.h"

enum { MAX_SIZES = 32, MAX_ROOTS = 12, STATE_BYTES = 8 };

/* What a wrapper runs from external memory when it switches, and when it finds the room taken. */
enum { SWITCH_FETCHES = 32, SWITCH_WORDS = 12, PASS_FETCHES = 8, PASS_WORDS = 5 };

/* A calling context. */
typedef struct Node {
    const ProfileContext *context;
    struct Node *parent;
    CodeAddress function; /* 0 if it cannot be a root */
    uint64_t calls;
    uint64_t accesses[MAX_SIZES]; /* by its whole tree, within each size of its sp */
    uint32_t least_bytes;
    double best, below; /* savings: of the best roots in its tree, and of those under itself */
    bool is_covered;
} Node;

typedef struct {
    const SpmProgram *program;
    Node *nodes; /* as the profile's contexts */
    unsigned count;
    uint32_t sizes[MAX_SIZES];
    unsigned size_count;
} Chooser;

/* ---- Which functions can be roots ---- */

/* The room that a root needs at least, or FRAMES_UNBOUNDED. Its wrapper changes the flags, and has
 * no unwind information, but no exception is thrown in a tree of bounded depth. */
static uint32_t room_for(const SpmProgram *program, CodeAddress function, uint32_t origin,
                         uint32_t interrupts)
{
    unsigned index;
    Patch patch;
    if (function - program->stubs.start < program->stubs.size ||
        !spm_block_at(program, function, &index) ||
        !spm_block_patch(program, AT(program->blocks, SpmBlock, index), origin, &patch))
        return FRAMES_UNBOUNDED;
    patch_clear(&patch);
    const Frames *frames = frames_of(program->code, function);
    if (!frames->is_self_contained || !frames_are_private(program->code, function) ||
        liveness_seen_reads(program->code, function) & (LOCATION_BIT(LOC_Q) - LOCATION_BIT(LOC_N)))
        return FRAMES_UNBOUNDED;
    return MIN((uint64_t)frames->depth + FRAMES_ADDED_BYTES + interrupts, FRAMES_UNBOUNDED);
}

static void count_accesses(const Chooser *chooser, const Node *node)
{
    FOR_EACH (ProfileStackUse, use, node->context->stack_uses) {
        for (Node *above = (Node *)node; above; above = above->parent) {
            uint32_t depth = above->context->sp - use->address;
            for (unsigned k = chooser->size_count;
                 depth > 0 && k-- > 0 && depth <= chooser->sizes[k];)
                above->accesses[k] += use->count;
        }
    }
}

static double switch_cost(const SpmProgram *program, bool switches)
{
    SpmCosts costs = program->costs;
    return (switches ? SWITCH_FETCHES : PASS_FETCHES) * (costs.fetch + 1) +
           (switches ? SWITCH_WORDS : PASS_WORDS) * costs.word;
}

static double own_saving(const Chooser *chooser, const Node *node, unsigned k)
{
    return (double)node->accesses[k] * chooser->program->costs.word -
           (double)node->calls * switch_cost(chooser->program, true);
}

static void build_tree(Chooser *chooser, uint32_t origin, uint32_t interrupts)
{
    const GPtrArray *contexts = chooser->program->profile->contexts;
    g_autoptr(GHashTable) nodes = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < chooser->count; i++) {
        Node *node = &chooser->nodes[i];
        node->context = contexts->pdata[i];
        node->parent = g_hash_table_lookup(nodes, node->context->parent);
        g_hash_table_insert(nodes, contexts->pdata[i], node);
        count_accesses(chooser, node);
    }
    for (Node *node = chooser->nodes; node < chooser->nodes + chooser->count; node++) {
        unsigned callees = 0;
        const ProfileJump *call =
            node->parent ? profile_jumps(node->parent->context, node->context->call_site, &callees)
                         : NULL;
        if (callees != 1)
            continue;
        node->function = call->to;
        node->calls = call->count;
        node->least_bytes = own_saving(chooser, node, chooser->size_count - 1) > 0
                                ? room_for(chooser->program, call->to, origin, interrupts)
                                : FRAMES_UNBOUNDED;
    }
}

/* ---- The best roots for each size ---- */

/* A function is a root wherever it is called, and the outermost on a path takes the room. */
static double saving_of(const Chooser *chooser, const GArray *roots, unsigned k)
{
    double saving = 0;
    for (Node *node = chooser->nodes; node < chooser->nodes + chooser->count; node++) {
        bool is_root = code_find(roots, node->function, NULL);
        bool is_inside = node->parent && node->parent->is_covered;
        node->is_covered = is_root || is_inside;
        if (is_root)
            saving += is_inside ? -(double)node->calls * switch_cost(chooser->program, false)
                                : own_saving(chooser, node, k);
    }
    return saving;
}

static int by_falling_saving(const void *left, const void *right)
{
    const Node *a = *(const Node *const *)left;
    const Node *b = *(const Node *const *)right;
    return a->best != b->best ? COMPARE(b->best, a->best) : COMPARE(a, b);
}

/* The contexts, none inside another, that would save most if each could be chosen on its own. */
static GPtrArray *best_contexts(const Chooser *chooser, unsigned k)
{
    for (unsigned i = 0; i < chooser->count; i++)
        chooser->nodes[i].below = 0;
    for (unsigned i = chooser->count; i-- > 0;) {
        Node *node = &chooser->nodes[i];
        bool fits = node->function && node->least_bytes <= chooser->sizes[k];
        node->best = MAX(node->below, fits ? own_saving(chooser, node, k) : 0);
        if (node->parent)
            node->parent->below += node->best;
    }
    GPtrArray *chosen = g_ptr_array_new();
    for (Node *node = chooser->nodes; node < chooser->nodes + chooser->count; node++) {
        node->is_covered = node->parent && node->parent->is_covered;
        if (!node->is_covered && node->best > node->below) {
            g_ptr_array_add(chosen, node);
            node->is_covered = true;
        }
    }
    g_ptr_array_sort(chosen, by_falling_saving);
    return chosen;
}

static SpmStackChoice choose(const Chooser *chooser, unsigned k)
{
    const double worthwhile = 0.001;
    SpmStackChoice choice = {.bytes = chooser->sizes[k] + STATE_BYTES,
                             .roots = ARRAY_OF(CodeAddress)};
    g_autoptr(GPtrArray) contexts = best_contexts(chooser, k);
    for (unsigned i = 0; i < contexts->len && i < 4 * MAX_ROOTS && choice.roots->len < MAX_ROOTS;
         i++) {
        g_autoptr(GArray) more = g_array_copy(choice.roots);
        APPEND(more, CodeAddress, ((const Node *)contexts->pdata[i])->function);
        addresses_sort(more);
        double saving = saving_of(chooser, more, k);
        if (saving > choice.saving + worthwhile * (double)chooser->program->profile->cycles) {
            g_array_unref(choice.roots);
            choice.roots = g_steal_pointer(&more);
            choice.saving = saving;
        }
    }
    return choice;
}

static void clear_choice(void *choice)
{
    g_array_unref(((SpmStackChoice *)choice)->roots);
}

GArray *spm_root_choices(const SpmProgram *program, uint32_t most_bytes, uint32_t origin)
{
    enum { STEP = 32 };
    GArray *choices = ARRAY_OF(SpmStackChoice);
    g_array_set_clear_func(choices, clear_choice);
    Chooser chooser = {.program = program, .count = program->profile->contexts->len};
    for (uint32_t size = STEP; size + STATE_BYTES <= most_bytes && chooser.size_count < MAX_SIZES;
         size += (size / 5 + STEP) / STEP * STEP)
        chooser.sizes[chooser.size_count++] = size;
    Interrupts interrupts = interrupts_of(program->code);
    if (chooser.size_count == 0 || interrupts.obstacle)
        return choices;
    g_autofree Node *nodes = g_new0(Node, chooser.count);
    chooser.nodes = nodes;
    build_tree(&chooser, origin, interrupts.depth);
    double best = 0;
    for (unsigned k = 0; k < chooser.size_count; k++) {
        SpmStackChoice choice = choose(&chooser, k);
        if (choice.saving > best)
            g_array_append_val(choices, choice);
        else
            clear_choice(&choice);
        best = MAX(best, choice.saving);
    }
    return choices;
}

/* ---- The code ---- */

/* Above the room is the old sp, or 0 while the room is free, and a word for alignment. It
 * looks taken until the start-up has found a scratchpad. */
void spm_root_emit_room(Assembly *assembly, uint32_t bytes)
{
    assembly_sized(assembly, bytes, ".space %u\nspm_stack_top:\n    .word 1, 0",
                   bytes - STATE_BYTES);
}

Target spm_root_wrapper(CodeAddress root)
{
    return target_named(address_is_thumb(root), "wrapper_%x", address_of_bytes(root));
}

void spm_root_emit_wrapper(Assembly *assembly, CodeAddress root, Target body)
{
    assembly_mode(assembly, address_is_thumb(root));
    assembly_place(assembly, spm_root_wrapper(root));
    Target taken = assembly_new_label(assembly);
    Target call = assembly_new_label(assembly);
    assembly_emit(assembly, "push {r0, r1}");
    assembly_load_address(assembly, LOC_R0, target_named(false, "spm_stack_top"));
    assembly_sized(assembly, 96, "spm_switch_stack %s, %s", taken.label, call.label);
    assembly_place(assembly, taken);
    assembly_emit(assembly, "pop {r0, r1}");
    assembly_place(assembly, call);
    assembly_jump(assembly, body, 0);
}
