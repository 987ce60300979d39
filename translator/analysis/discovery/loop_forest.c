/* A loop is a component with a cycle, and its header is the node through which a depth-first
 * search enters it. Its inner loops are the components that remain once the edges back to that
 * header are cut. Nothing here needs dominators, so irreducible loops are no special case. */
#include "translator/analysis/discovery/loop_forest.h"

#include "common/array.h"

typedef struct {
    unsigned first_edge, next_edge; /* the next node's first_edge ends them */
    unsigned order, low_link;       /* of Tarjan's algorithm; order is 0 before the visit */
    bool on_stack;
    const CodeLoop *loop; /* the innermost so far */
} Node;

typedef struct {
    Code *code;
    CodeFunction *function;
    Node *nodes;
    GArray *edges;       /* unsigned: the nodes that they lead to */
    GArray *path, *open; /* unsigned: the search's stack, and the nodes not yet in a component */
    unsigned visits;
} Forest;

static void free_loop(gpointer data)
{
    CodeLoop *loop = data;
    g_ptr_array_unref(loop->children);
    g_array_unref(loop->instructions);
    g_free(loop);
}

static CodeAddress address_of(const Forest *forest, unsigned node)
{
    return *AT(forest->function->instructions, CodeAddress, node);
}

static unsigned node_at(const Forest *forest, CodeAddress address)
{
    return map_instruction(forest->code, address)->node;
}

/* False if every edge goes forward, so that there can be no loop. */
static bool collect_edges(Forest *forest)
{
    g_autoptr(GPtrArray) successors = g_ptr_array_new();
    unsigned count = forest->function->instructions->len;
    bool goes_back = false;
    for (unsigned node = 0; node < count; node++) {
        const Cell *cell = map_instruction(forest->code, address_of(forest, node));
        map_successors(forest->code, cell, successors);
        for (unsigned i = 0; i < successors->len; i++) {
            const Cell *successor = successors->pdata[i];
            if (successor->owner != cell->owner)
                continue;
            APPEND(forest->edges, unsigned, successor->node);
            goes_back |= successor->node <= node;
        }
        forest->nodes[node + 1].first_edge = forest->edges->len;
    }
    return goes_back;
}

static void visit(Forest *forest, unsigned index)
{
    Node *node = &forest->nodes[index];
    node->order = node->low_link = ++forest->visits;
    node->next_edge = node->first_edge;
    node->on_stack = true;
    APPEND(forest->path, unsigned, index);
    APPEND(forest->open, unsigned, index);
}

static unsigned pop(GArray *stack)
{
    unsigned top = *AT(stack, unsigned, stack->len - 1);
    g_array_set_size(stack, stack->len - 1);
    return top;
}

static bool has_edge_to_itself(const Forest *forest, unsigned index)
{
    const Node *node = &forest->nodes[index];
    for (unsigned edge = node->first_edge; edge < node[1].first_edge; edge++) {
        if (*AT(forest->edges, unsigned, edge) == index)
            return true;
    }
    return false;
}

static CodeLoop *add_loop(Forest *forest, CodeLoop *parent, unsigned header)
{
    CodeLoop *loop = g_new0(CodeLoop, 1);
    *loop = (CodeLoop){address_of(forest, header), forest->function, parent, g_ptr_array_new(),
                       ARRAY_OF(CodeAddress)};
    g_ptr_array_add(forest->function->loops, loop);
    if (parent)
        g_ptr_array_add(parent->children, loop);
    return loop;
}

static void close_component(Forest *forest, CodeLoop *parent, unsigned root)
{
    bool is_alone = *AT(forest->open, unsigned, forest->open->len - 1) == root;
    bool is_cut = parent && parent->header == address_of(forest, root);
    if (is_alone && (is_cut || !has_edge_to_itself(forest, root))) {
        forest->nodes[pop(forest->open)].on_stack = false;
        return;
    }
    CodeLoop *loop = add_loop(forest, parent, root);
    unsigned member;
    do {
        member = pop(forest->open);
        forest->nodes[member].on_stack = false;
        forest->nodes[member].loop = loop;
        APPEND(loop->instructions, CodeAddress, address_of(forest, member));
    } while (member != root);
    g_array_sort(loop->instructions, addresses_compare);
}

/* Tarjan's algorithm, without recursion, over the nodes of one loop or of the whole function. */
static void find_components(Forest *forest, CodeLoop *parent, unsigned start)
{
    visit(forest, start);
    while (forest->path->len) {
        unsigned index = *AT(forest->path, unsigned, forest->path->len - 1);
        Node *node = &forest->nodes[index];
        if (node->next_edge == node[1].first_edge) {
            pop(forest->path);
            if (node->low_link == node->order)
                close_component(forest, parent, index);
            continue;
        }
        /* An edge to a new node is looked at again on the way back. */
        unsigned target = *AT(forest->edges, unsigned, node->next_edge);
        const Node *next = &forest->nodes[target];
        bool is_within = next->loop == parent && !(parent && target == start);
        if (is_within && !next->order) {
            visit(forest, target);
            continue;
        }
        if (is_within && next->on_stack)
            node->low_link = MIN(node->low_link, next->low_link);
        node->next_edge++;
    }
}

static unsigned depth_of(const CodeLoop *loop)
{
    unsigned depth = 0;
    for (; loop; loop = loop->parent)
        depth++;
    return depth;
}

static int compare_loops(const void *a, const void *b)
{
    const CodeLoop *first = *(CodeLoop *const *)a;
    const CodeLoop *second = *(CodeLoop *const *)b;
    return addresses_compare(&first->header, &second->header);
}

/* Sorts the loops that one search has added, which it finds in no useful order. */
static void search(Forest *forest, CodeLoop *parent, CodeAddress start)
{
    GPtrArray *loops = forest->function->loops;
    unsigned first = loops->len;
    find_components(forest, parent, node_at(forest, start));
    if (loops->len > first)
        qsort(loops->pdata + first, loops->len - first, sizeof(gpointer), compare_loops);
    if (parent)
        g_ptr_array_sort(parent->children, compare_loops);
}

void loop_forest_build(Code *code, CodeFunction *function)
{
    g_autofree Node *nodes = g_new0(Node, function->instructions->len + 1);
    g_autoptr(GArray) edges = ARRAY_OF(unsigned);
    g_autoptr(GArray) path = ARRAY_OF(unsigned);
    g_autoptr(GArray) open = ARRAY_OF(unsigned);
    Forest forest = {code, function, nodes, edges, path, open, 0};
    function->loops = g_ptr_array_new_with_free_func(free_loop);
    if (!collect_edges(&forest))
        return;
    search(&forest, NULL, function->entry);
    for (unsigned i = 0; i < function->loops->len; i++) {
        CodeLoop *loop = function->loops->pdata[i];
        if (depth_of(loop) == MAX_LOOP_DEPTH)
            break;
        FOR_EACH (CodeAddress, address, loop->instructions)
            nodes[node_at(&forest, *address)].order = 0;
        search(&forest, loop, loop->header);
    }
}
