/* A forward analysis over the edges that frames.c has followed. A callee is analysed once for each
 * state in which it is called. */
#include "translator/spm/privacy.h"

#include "common/array.h"
#include "translator/rewrite/assembly.h"
#include "translator/spm/frames.h"

/* What becomes of a value if the stack moves by a multiple of its alignment. */
typedef enum {
    STAYS,
    FOLLOWS,         /* by as much: an address in a frame */
    EITHER,          /* of those, by the path */
    KEEPS_ALIGNMENT, /* but nothing else, as when memcpy tests two addresses at once */
    CHANGES,
} Motion;

enum { STACK_ALIGNMENT = 8, LEAST_ADDRESS = 1 << 16, FIRST_SAVED = 4, LAST_SAVED = 11 };

typedef struct {
    uint8_t motions[LOC_TEMPORARY];
    bool is_exposed; /* what the program does has come to depend on the move */
} State;

typedef struct {
    CodeAddress function;
    State entry;
} Visit;

typedef struct {
    Code *code;
    GHashTable *results; /* State, by a Visit's GBytes */
} Search;

static Motion either(Motion a, Motion b)
{
    return a == b ? a : MAX(EITHER, MAX(a, b));
}

/* Returns whether that changed `into`. */
static bool join(State *into, const State *other)
{
    State before = *into;
    for (Location i = 0; i < LOC_TEMPORARY; i++)
        into->motions[i] = either(into->motions[i], other->motions[i]);
    return memcmp(into, &before, sizeof before) != 0;
}

/* ---- One instruction ---- */

static Motion motion_of(const uint8_t *motions, Operand operand)
{
    return operand.kind == OPERAND_LOCATION ? motions[operand.value] : STAYS;
}

static Motion compute(const uint8_t *motions, const Transfer *transfer)
{
    Motion a = motion_of(motions, transfer->in[0]);
    Motion b = motion_of(motions, transfer->in[1]);
    bool has_constant = transfer->in[1].kind == OPERAND_CONSTANT;
    uint32_t constant = transfer->in[1].value;
    if (transfer->op == OP_COPY)
        return a;
    if (transfer->op == OP_MUX)
        return a == STAYS ? either(b, motion_of(motions, transfer->in[2])) : CHANGES;
    if (transfer->op == OP_ADD && MIN(a, b) == STAYS)
        return MAX(a, b);
    if (transfer->op == OP_SUB && has_constant && MIN(constant, -constant) < LEAST_ADDRESS)
        return a;
    if (transfer->op == OP_OR && MAX(a, b) != STAYS)
        return MAX(KEEPS_ALIGNMENT, MAX(a, b));
    if (has_constant && (transfer->op == OP_AND || transfer->op == OP_SHL) &&
        op_evaluate(transfer->op, -STACK_ALIGNMENT, constant, 0) == 0)
        return a == CHANGES ? CHANGES : STAYS;
    if (transfer->op == OP_AND && has_constant && ~constant < STACK_ALIGNMENT)
        return a;
    if (transfer->op == OP_SUB || transfer->op == OP_ULT || transfer->op == OP_EQ)
        return a == b && a <= FOLLOWS ? STAYS : CHANGES;
    for (unsigned i = 0; i < MAX_OPERANDS; i++)
        if (motion_of(motions, transfer->in[i]) != STAYS)
            return CHANGES;
    return STAYS;
}

/* Only what stays may be stored, so whatever is loaded stays too. */
static void run_transfers(const TransferList *list, State *state)
{
    g_autofree uint8_t *motions = g_new0(uint8_t, MAX(list->location_count, LOC_TEMPORARY));
    memcpy(motions, state->motions, sizeof state->motions);
    for (const Transfer *transfer = list->items; transfer < list->items + list->count; transfer++) {
        if (transfer->op == OP_LOAD || transfer->op == OP_STORE)
            state->is_exposed |= motion_of(motions, transfer->in[0]) > EITHER;
        if (transfer->op == OP_STORE)
            state->is_exposed |= motion_of(motions, transfer->in[1]) != STAYS;
        else
            motions[transfer->result] =
                transfer->op == OP_LOAD ? STAYS : compute(motions, transfer);
    }
    state->is_exposed |= motion_of(motions, list->guard) != STAYS || motions[LOC_PC] != STAYS;
    memcpy(state->motions, motions, sizeof state->motions);
}

/* An instruction without transfers may take sp as its base, and a Cortex-M can read it by name. */
static void run_opaque(const Instruction *instruction, State *state)
{
    const char *text = instruction->text;
    LocationSet named = assembly_registers_named(text) & LOCATIONS_REGISTERS;
    LocationSet reads = instruction->transfers.reads & LOCATIONS_REGISTERS & ~LOCATION_BIT(LOC_SP);
    if (named && g_regex_match_simple("^mrs.*, [mp]sp$", text, G_REGEX_CASELESS, 0)) {
        state->motions[locations_first(named)] = FOLLOWS;
        reads = 0;
    } else if (!strstr(text, "[sp")) {
        reads |= named;
    }
    if (instruction->conditional)
        reads |= LOCATION_BIT(LOC_Q) - LOCATION_BIT(LOC_N);
    for (; reads; reads &= reads - 1)
        state->is_exposed |= state->motions[locations_first(reads)] != STAYS;
}

static const State *analyse(const Search *search, const Visit *visit);

static void run_call(const Search *search, CodeAddress callee, State *state)
{
    Visit visit = {.function = callee};
    memcpy(visit.entry.motions, state->motions, sizeof state->motions);
    /* The callee only saves and restores these. */
    memset(&visit.entry.motions[FIRST_SAVED], STAYS, LAST_SAVED + 1 - FIRST_SAVED);
    const State *result = analyse(search, &visit);
    for (unsigned i = 0; i < LOC_TEMPORARY; i++)
        if (i < FIRST_SAVED || i > LAST_SAVED)
            state->motions[i] = result->motions[i];
    state->is_exposed |= result->is_exposed;
}

static State run(const Search *search, const FramesEdge *edge, const State *before)
{
    const Instruction *instruction = code_instruction(search->code, edge->from);
    State after = *before;
    if (instruction->lifted)
        run_transfers(&instruction->transfers, &after);
    else
        run_opaque(instruction, &after);
    if (instruction->flow == FLOW_CALL)
        run_call(search, instruction->target, &after);
    if (edge->is_skipped)
        memcpy(after.motions, before->motions, sizeof after.motions);
    return after;
}

/* ---- A call tree ---- */

/* States are kept apart by the condition that the last instruction found to hold, since memset has
 * a conditional sum whose result only a branch on the same condition uses. */
static void *key_of(CodeAddress address, unsigned known)
{
    return GSIZE_TO_POINTER((size_t)address << 4 | known);
}

/* Returns whether that told anything new. */
static bool follow(const Search *search, const FramesEdge *edge, unsigned known, GHashTable *states,
                   bool *is_exposed)
{
    const State *before = g_hash_table_lookup(states, key_of(edge->from, known));
    const Instruction *instruction = code_instruction(search->code, edge->from);
    unsigned holds = instruction->condition ^ edge->is_skipped;
    if (!before || (known != CONDITION_ALWAYS && (known ^ holds) == 1))
        return false;
    State after = run(search, edge, before);
    *is_exposed |= after.is_exposed;
    bool lasts = holds < CONDITION_ALWAYS && edge->to != FRAMES_END &&
                 (edge->is_skipped ||
                  (instruction->flow == FLOW_NEXT && !(instruction->may_write & LOCATIONS_FLAGS)));
    void *key = key_of(edge->to, lasts ? holds : CONDITION_ALWAYS);
    State *state = g_hash_table_lookup(states, key);
    return state ? join(state, &after)
                 : g_hash_table_insert(states, key, g_memdup2(&after, sizeof after));
}

/* The state where its paths end. The tree's depth is bounded, so this recursion is too. */
static const State *analyse(const Search *search, const Visit *visit)
{
    g_autoptr(GBytes) key = g_bytes_new(visit, sizeof *visit);
    State *result = g_hash_table_lookup(search->results, key);
    if (result)
        return result;
    g_autoptr(GHashTable) states = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_hash_table_insert(states, key_of(visit->function, CONDITION_ALWAYS),
                        g_memdup2(&visit->entry, sizeof visit->entry));
    const GArray *edges = frames_of(search->code, visit->function)->edges;
    bool is_exposed = false;
    for (bool has_changed = true; has_changed && !is_exposed;) {
        has_changed = false;
        FOR_EACH (FramesEdge, edge, edges)
            for (unsigned known = 0; known <= CONDITION_ALWAYS; known++)
                has_changed |= follow(search, edge, known, states, &is_exposed);
    }
    const State *end = g_hash_table_lookup(states, key_of(FRAMES_END, CONDITION_ALWAYS));
    result = g_memdup2(end ? end : &visit->entry, sizeof *result);
    result->is_exposed = is_exposed;
    g_hash_table_insert(search->results, g_steal_pointer(&key), result);
    return result;
}

bool frames_are_private(Code *code, CodeAddress function)
{
    if (frames_of(code, function)->depth == FRAMES_UNBOUNDED)
        return false;
    g_autoptr(GHashTable) results =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, g_free);
    const State *end =
        analyse(&(Search){code, results}, &(Visit){function, {.motions[LOC_SP] = FOLLOWS}});
    return !end->is_exposed && end->motions[LOC_R0] == STAYS;
}
