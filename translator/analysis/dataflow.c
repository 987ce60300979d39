#include "translator/analysis/dataflow.h"

#include "translator/analysis/execute.h"
#include "translator/analysis/exits.h"
#include "translator/analysis/inputs.h"
#include "translator/analysis/merge.h"
#include "translator/ir/fold.h"
#include "translator/ir/simplify.h"

/* A place since which nothing has been stored, so that the CPU can still take over there. Guards
 * and rare exits go back to one, since each exit with a state of its own costs multiplexers. */
typedef struct {
    CodeAddress address;
    NodeId *state;
    NodeId failed; /* in this iteration, execution has been sent back to here */
    double weight;
} Checkpoint;

typedef struct {
    Point point;            /* first, so that a Point leads back to its visit */
    GArray *arrivals;       /* Path */
    Checkpoint *checkpoint; /* common to the arrivals; at the end, the one still valid */
    GArray *passed;         /* NodeId: violations ruled out by the end of the block */
} Visit;

typedef struct {
    GArray *entries; /* unsigned: the blocks at which an iteration may start */
    NodeId *mus;     /* by variable */
    double weight;
    /* From the hyperblock under way to this one. */
    GArray *paths; /* Path */
    double path_weight;
} Group;

typedef struct {
    const Region *region;
    const Stack *stack;
    const GArray *assumptions;
    const unsigned *group_of;
    bool leaves_at_header, gathers_exceptions;
    LocationSet untouched; /* floating-point locations that the region does not write */
    Graph *graph;
    Exits *exits;
    Executor executor;
    GArray *groups;
    /* By block. An unrolled loop has new ones for each iteration; the last has no next. */
    Visit *visits, *next_visits;
    GPtrArray *lists;    /* those of all visits */
    GArray *checkpoints; /* Checkpoint *, of the hyperblock under way */
    GPtrArray *owned;    /* states and checkpoints */
    /* After execute.h's variables come predicates that tell the next hyperblock where to start:
     * at its first entry whose predicate holds, or else at its last. */
    unsigned first_way, variable_count;
} Builder;

static void *own(Builder *builder, void *memory)
{
    g_ptr_array_add(builder->owned, memory);
    return memory;
}

static NodeId *copy_state(Builder *builder, const NodeId *state)
{
    return own(builder, g_memdup2(state, builder->variable_count * sizeof *state));
}

static GArray *own_list(Builder *builder, GArray *list)
{
    g_ptr_array_add(builder->lists, list);
    return list;
}

static Visit *new_visits(Builder *builder)
{
    Visit *visits = own(builder, g_new(Visit, builder->region->blocks->len));
    for (unsigned b = 0; b < builder->region->blocks->len; b++)
        visits[b] = (Visit){.arrivals = own_list(builder, ARRAY_OF(Path)),
                            .passed = own_list(builder, ARRAY_OF(NodeId))};
    return visits;
}

static bool is_entry(const Builder *builder, unsigned block)
{
    FOR_EACH (unsigned, from, builder->region->shape->vertices[block].predecessors)
        if (*from >= block || builder->group_of[*from] != builder->group_of[block])
            return true;
    return block == 0;
}

static void find_groups(Builder *builder)
{
    unsigned most_entries = 1;
    for (unsigned b = 0; b < builder->region->blocks->len; b++) {
        const Block *block = region_block(builder->region, b);
        if (block->end == BLOCK_EXIT)
            continue;
        if (builder->group_of[b] == builder->groups->len) {
            graph_add_hyperblock(builder->graph, block->address);
            APPEND(builder->groups, Group,
                   {.entries = ARRAY_OF(unsigned), .paths = ARRAY_OF(Path)});
        }
        Group *group = AT(builder->groups, Group, builder->group_of[b]);
        group->weight = MAX(group->weight, block->weight);
        if (is_entry(builder, b))
            g_array_append_val(group->entries, b);
        most_entries = MAX(most_entries, group->entries->len);
    }
    builder->first_way = variable_of_slot(builder->stack->slots->len);
    builder->variable_count = builder->first_way + most_entries - 1;
}

static bool loops_within_group(const Builder *builder, unsigned header)
{
    FOR_EACH (unsigned, from, builder->region->shape->vertices[header].predecessors)
        if (*from >= header && builder->group_of[*from] == builder->group_of[header])
            return true;
    return false;
}

static void set_iterations(const Builder *builder, const unsigned *doublings)
{
    for (unsigned h = 0; h < builder->groups->len; h++) {
        const GArray *entries = AT(builder->groups, Group, h)->entries;
        if (entries->len == 1 && loops_within_group(builder, *AT(entries, unsigned, 0)))
            graph_hyperblock(builder->graph, h)->iterations <<=
                doublings[*AT(entries, unsigned, 0)];
    }
}

/* Each iteration of an unrolled loop gets an equal part of the loop's weights. */
static double weight_in(const Builder *builder, unsigned h, double weight)
{
    return weight / graph_hyperblock(builder->graph, h)->iterations;
}

static Bits bits_of_variable(const Builder *builder, unsigned variable)
{
    if (variable < LOC_TEMPORARY)
        return bits_of_mask(context_field(variable).mask);
    bool is_content =
        variable < builder->first_way && variable == variable_of_slot(slot_of_variable(variable));
    return is_content ? BITS_UNKNOWN : bits_of_mask(1);
}

static NodeId value_at_entry(const Builder *builder, unsigned variable)
{
    Graph *graph = builder->graph;
    if (variable == LOC_PC || variable >= builder->first_way)
        return graph_leaf(graph, OP_UNDEF, 0);
    if (variable < LOC_TEMPORARY)
        return inputs_location(graph, variable);
    unsigned index = slot_of_variable(variable);
    const Slot *slot = AT(builder->stack->slots, Slot, index);
    if (variable == variable_of_dirty(index))
        return graph_constant(graph, 0);
    if (!slot->is_input)
        return graph_leaf(graph, OP_UNDEF, 0);
    return graph_add(graph, (Node){.op = OP_SLOT,
                                   .number = (uint32_t)slot->span.start,
                                   .bytes = (uint8_t)(slot->span.end - slot->span.start)});
}

/* Most regions leave the floating-point registers alone, and mus for them would only be dropped. */
static bool has_mus(const Builder *builder, unsigned variable)
{
    return variable >= LOC_TEMPORARY || !(builder->untouched & LOCATION_BIT(variable));
}

static void add_mus(Builder *builder)
{
    const NodeId *at_entry = NULL;
    for (unsigned h = 0; h < builder->groups->len; h++) {
        NodeId *mus = own(builder, g_new(NodeId, builder->variable_count));
        builder->graph->origin = graph_hyperblock(builder->graph, h)->address;
        for (unsigned v = 0; v < builder->variable_count; v++) {
            if (!at_entry)
                mus[v] = assumptions_apply(builder->assumptions, builder->graph,
                                           value_at_entry(builder, v));
            else if (has_mus(builder, v))
                mus[v] = graph_mu(builder->graph, h, bits_of_variable(builder, v));
            else
                mus[v] = at_entry[v];
        }
        AT(builder->groups, Group, h)->mus = mus;
        at_entry = at_entry ? at_entry : mus;
    }
}

/* Arithmetic both reads and writes them. Moves from and to FPSCR do only one or the other. */
static bool only_gathers_exceptions(const Region *region)
{
    FOR_EACH (Block, block, region->blocks) {
        FOR_EACH (Step, step, block->steps) {
            for (unsigned i = 0; i < step_length(step); i++) {
                const TransferList *list = &step->statement.instructions[i]->transfers;
                if ((list->reads ^ list->writes) & LOCATION_BIT(LOC_EXCEPTIONS))
                    return false;
            }
        }
    }
    return true;
}

/* Within a hyperblock of such a region, LOC_EXCEPTIONS holds only those that it has raised itself.
 * Earlier ones join them on the way out, so that a loop's recurrence is one gate, however many
 * operators it has. */
static NodeId *with_earlier_exceptions(Builder *builder, unsigned h, const NodeId *state)
{
    NodeId *whole = copy_state(builder, state);
    if (builder->gathers_exceptions)
        whole[LOC_EXCEPTIONS] = fold_binary(builder->graph, OP_OR, state[LOC_EXCEPTIONS],
                                            AT(builder->groups, Group, h)->mus[LOC_EXCEPTIONS]);
    return whole;
}

static void add_exit(Builder *builder, unsigned h, NodeId predicate, double weight,
                     CodeAddress address, const NodeId *state)
{
    exits_add_branch(builder->exits, h, predicate, weight_in(builder, h, weight), address,
                     with_earlier_exceptions(builder, h, state));
}

static void arrive(Visit *visit, Path path, Checkpoint *checkpoint)
{
    bool agrees = visit->arrivals->len == 0 || visit->checkpoint == checkpoint;
    visit->checkpoint = agrees ? checkpoint : NULL;
    g_array_append_val(visit->arrivals, path);
}

static void enter(Builder *builder, const Group *group, const Visit *root)
{
    Graph *graph = builder->graph;
    NodeId *state = copy_state(builder, group->mus);
    if (builder->gathers_exceptions)
        state[LOC_EXCEPTIONS] = graph_constant(graph, 0);
    NodeId none_yet = graph_constant(graph, 1);
    for (unsigned way = 0; way < group->entries->len; way++) {
        NodeId chosen = none_yet;
        if (way + 1 < group->entries->len) {
            NodeId named = group->mus[builder->first_way + way];
            chosen = fold_binary(graph, OP_AND, none_yet, named);
            none_yet = fold_binary(graph, OP_AND, none_yet, fold_not(graph, named));
        }
        arrive(&builder->visits[*AT(group->entries, unsigned, way)],
               (Path){&root->point, chosen, chosen, state}, NULL);
    }
}

static void name_entry(Builder *builder, const Group *target, unsigned block, NodeId *state)
{
    for (unsigned way = 0; way + 1 < target->entries->len; way++)
        state[builder->first_way + way] =
            graph_constant(builder->graph, *AT(target->entries, unsigned, way) == block);
}

/* An exit to a loop's own entry keeps all its further iterations in software. */
static bool restarts_loop(const Builder *builder, const Checkpoint *checkpoint)
{
    return builder->region->is_loop && checkpoint->address == builder->region->entry;
}

static void leave_region(Builder *builder, unsigned from, unsigned way, Path path)
{
    const double rare = 0.02;
    Graph *graph = builder->graph;
    const Block *block = region_block(builder->region, from);
    const Block *exit = region_block(builder->region, block->next[way]);
    unsigned h = builder->group_of[from];
    Checkpoint *checkpoint = builder->visits[from].checkpoint;
    NodeId taken = fold_binary(graph, OP_AND, merge_reached(graph, path.from), path.taken);
    if (checkpoint && !block_ends_work(exit) && !restarts_loop(builder, checkpoint) &&
        block->next_weight[way] <= rare * AT(builder->groups, Group, h)->weight) {
        checkpoint->failed = fold_binary(graph, OP_OR, checkpoint->failed, taken);
        checkpoint->weight += block->next_weight[way];
    } else {
        add_exit(builder, h, taken, block->next_weight[way], exit->address, path.state);
    }
}

static void leave(Builder *builder, unsigned from, unsigned way, Path path)
{
    const Block *block = region_block(builder->region, from);
    unsigned to = block->next[way];
    if (region_block(builder->region, to)->end == BLOCK_EXIT) {
        if (!builder->leaves_at_header)
            leave_region(builder, from, way, path);
    } else if (to > from && builder->group_of[to] == builder->group_of[from]) {
        arrive(&builder->visits[to], path, builder->visits[from].checkpoint);
    } else if (builder->next_visits && builder->group_of[to] == builder->group_of[from]) {
        arrive(&builder->next_visits[to], path, NULL);
    } else {
        Group *target = AT(builder->groups, Group, builder->group_of[to]);
        path.state = copy_state(builder, path.state);
        name_entry(builder, target, to, path.state);
        g_array_append_val(target->paths, path);
        target->path_weight += block->next_weight[way];
    }
}

/* Returns the predicate that all the guards pass, given that the block is reached. */
static NodeId run_steps(Builder *builder, const Block *block, Visit *visit)
{
    Executor *executor = &builder->executor;
    Graph *graph = builder->graph;
    NodeId passes = graph_constant(graph, 1);
    FOR_EACH (Step, step, block->steps) {
        if (!visit->checkpoint) {
            visit->checkpoint = own(builder, g_new(Checkpoint, 1));
            *visit->checkpoint =
                (Checkpoint){statement_address(&step->statement),
                             copy_state(builder, executor->state), graph_constant(graph, 0), 0};
            g_array_append_val(builder->checkpoints, visit->checkpoint);
        }
        NodeId reached = executor->reached;
        NodeId fails = execute_guards(executor, step, visit->passed);
        visit->checkpoint->failed = fold_binary(graph, OP_OR, visit->checkpoint->failed,
                                                fold_binary(graph, OP_AND, reached, fails));
        passes = fold_binary(graph, OP_AND, passes, fold_not(graph, fails));
        executor->reached = fold_binary(graph, OP_AND, reached, fold_not(graph, fails));

        executor->has_stored = false;
        execute_step(executor, step);
        /* The trace follows values through mus and slots, which folding cannot do yet. */
        executor->state[LOC_SP] = inputs_stack_address(
            graph, GPOINTER_TO_INT(g_hash_table_lookup(builder->stack->sp_after, step)));
        if (executor->has_stored || restarts_loop(builder, visit->checkpoint))
            visit->checkpoint = NULL;
    }
    return passes;
}

static NodeId condition_of(Builder *builder, const Block *block)
{
    const Executor *executor = &builder->executor;
    if (block->end == BLOCK_IF_GUARD)
        return executor->guard;
    if (block->end == BLOCK_GOTO)
        return graph_constant(builder->graph, 1);
    return fold_binary(builder->graph, OP_EQ, executor->state[LOC_PC],
                       inputs_run_time_address(builder->graph, executor->image, block->target));
}

static void build_block(Builder *builder, unsigned index)
{
    const double seldom = 0.25;
    Graph *graph = builder->graph;
    Executor *executor = &builder->executor;
    const Block *block = region_block(builder->region, index);
    Visit *visit = &builder->visits[index];
    graph->origin = block->address;

    Path in = merge_paths(graph, visit->arrivals, builder->variable_count);
    const GArray *passed = ((const Visit *)in.from)->passed;
    visit->point = (Point){in.from, in.from->depth + 1, in.taken, in.choice};
    g_array_append_vals(visit->passed, passed->data, passed->len);
    executor->state = own(builder, in.state);
    executor->reached = merge_reached(graph, &visit->point);
    executor->patient =
        builder->region->is_profiled &&
        block->weight < seldom * AT(builder->groups, Group, executor->hyperblock)->weight;
    for (Location r = LOC_R0; r < LOC_PC; r++)
        if (builder->stack->at_block[index].offsets[r] != STACK_UNKNOWN)
            in.state[r] = inputs_stack_address(graph, builder->stack->at_block[index].offsets[r]);

    NodeId passes = run_steps(builder, block, visit);
    NodeId condition = condition_of(builder, block);
    for (unsigned way = 0; way < block_successor_count(block); way++) {
        NodeId choice = way == 0 ? condition : fold_not(graph, condition);
        leave(builder, index, way,
              (Path){&visit->point, fold_binary(graph, OP_AND, passes, choice), choice, in.state});
    }
}

static void add_branch(Builder *builder, unsigned from, unsigned to)
{
    Graph *graph = builder->graph;
    Group *target = AT(builder->groups, Group, to);
    Path path = merge_paths(graph, target->paths, builder->variable_count);
    NodeId taken = fold_binary(graph, OP_AND, merge_reached(graph, path.from), path.taken);
    Branch *branch =
        graph_add_branch(graph, from, to, taken, weight_in(builder, from, target->path_weight));
    const NodeId *state = with_earlier_exceptions(builder, from, path.state);
    for (unsigned v = 0; v < builder->first_way + target->entries->len - 1; v++)
        if (has_mus(builder, v))
            APPEND(branch->etas, Eta, {target->mus[v], state[v]});
    g_free(path.state);
    g_array_set_size(target->paths, 0);
    target->path_weight = 0;
}

/* The first checkpoint of a loop has the state at its header. */
static void leave_at_header(Builder *builder, unsigned h)
{
    const Branch *back = graph_back_branch(builder->graph, h);
    if (!back)
        return;
    const Checkpoint *header = *AT(builder->checkpoints, Checkpoint *, 0);
    add_exit(builder, h, fold_not(builder->graph, back->predicate),
             region_block(builder->region, 0)->weight, header->address, header->state);
}

static void build_hyperblock(Builder *builder, unsigned h)
{
    Graph *graph = builder->graph;
    g_autoptr(GArray) nothing_passed = ARRAY_OF(NodeId);
    Visit root = {.point = {.reached = graph_constant(graph, 1)}, .passed = nothing_passed};
    builder->executor.hyperblock = h;
    enter(builder, AT(builder->groups, Group, h), &root);
    for (unsigned left = graph_hyperblock(graph, h)->iterations; left-- > 0;) {
        builder->next_visits = left ? new_visits(builder) : NULL;
        for (unsigned b = 0; b < builder->region->blocks->len; b++)
            if (builder->group_of[b] == h)
                build_block(builder, b);
        builder->visits = left ? builder->next_visits : builder->visits;
    }

    for (unsigned to = 0; to < builder->groups->len; to++)
        if (AT(builder->groups, Group, to)->paths->len)
            add_branch(builder, h, to);
    if (builder->leaves_at_header)
        leave_at_header(builder, h);
    FOR_EACH (Checkpoint *, checkpoint, builder->checkpoints)
        if (!builder->leaves_at_header && !graph_is_constant(graph, (*checkpoint)->failed, 0))
            add_exit(builder, h, (*checkpoint)->failed, (*checkpoint)->weight,
                     (*checkpoint)->address, (*checkpoint)->state);
    g_array_set_size(builder->checkpoints, 0);
}

static Graph *build(const Analysis *analysis, const unsigned *groups, const unsigned *doublings,
                    bool leaves_at_header, GArray **exits)
{
    const Region *region = analysis->region;
    const Stack *stack = analysis->stack;
    Graph *graph = graph_new();
    g_autoptr(GArray) group_list = ARRAY_OF(Group);
    g_autoptr(GArray) checkpoints = ARRAY_OF(Checkpoint *);
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    Builder builder = {
        .region = region,
        .stack = stack,
        .assumptions = analysis->assumptions,
        .group_of = groups,
        .leaves_at_header = leaves_at_header,
        .gathers_exceptions = only_gathers_exceptions(region),
        .untouched = LOCATIONS_FLOAT & ~region_writes(region),
        .graph = graph,
        .executor = {.graph = graph,
                     .image = code_image(region->code),
                     .stack = stack,
                     .guards = analysis->guards},
        .groups = group_list,
        .lists = lists,
        .checkpoints = checkpoints,
        .owned = owned,
    };
    builder.visits = new_visits(&builder);
    find_groups(&builder);
    if (doublings)
        set_iterations(&builder, doublings);
    add_mus(&builder);
    g_autoptr(Exits) ways_out = exits_new(graph, region, stack);
    builder.exits = ways_out;
    if (!leaves_at_header)
        exits_number_by_weight(ways_out);
    for (unsigned h = 0; h < group_list->len; h++)
        build_hyperblock(&builder, h);
    graph_simplify(graph);

    if (exits)
        *exits = g_array_ref(ways_out->list);
    FOR_EACH (Group, group, group_list) {
        g_array_unref(group->entries);
        g_array_unref(group->paths);
    }
    return graph;
}

Graph *dataflow_build(const Analysis *analysis, const unsigned *groups, GArray **exits)
{
    return build(analysis, groups, NULL, false, exits);
}

Graph *dataflow_build_unrolled(const Analysis *analysis, const unsigned *groups,
                               const unsigned *doublings, GArray **exits)
{
    return build(analysis, groups, doublings, false, exits);
}

Graph *dataflow_build_iterations(const Analysis *analysis, const unsigned *groups, GArray **exits)
{
    return build(analysis, groups, NULL, true, exits);
}
