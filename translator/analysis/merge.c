#include "translator/analysis/merge.h"

#include "translator/ir/fold.h"

NodeId merge_reached(Graph *graph, const Point *point)
{
    if (!point->dominator)
        return point->reached;
    return fold_binary(graph, OP_AND, merge_reached(graph, point->dominator), point->reached);
}

/* Restates a path as leaving its block's dominator. */
static void lift(Graph *graph, Path *path)
{
    path->taken = fold_binary(graph, OP_AND, path->from->reached, path->taken);
    path->choice = path->from->choice;
    path->from = path->from->dominator;
}

/* Two paths that leave the same block become one. */
static void join(Graph *graph, Path *path, const Path *other, unsigned variable_count)
{
    NodeId select = path->choice && other->choice ? other->choice : other->taken;
    for (unsigned v = 0; v < variable_count; v++)
        if (path->state[v] != other->state[v])
            path->state[v] = fold(graph, OP_MUX, select, other->state[v], path->state[v]);
    path->taken = fold_binary(graph, OP_OR, path->taken, other->taken);
    path->choice = path->choice && other->choice
                       ? fold_binary(graph, OP_OR, path->choice, other->choice)
                       : NO_NODE;
}

static unsigned find_deepest(const GArray *paths)
{
    unsigned deepest = 0;
    for (unsigned i = 1; i < paths->len; i++)
        if (AT(paths, Path, i)->from->depth > AT(paths, Path, deepest)->from->depth)
            deepest = i;
    return deepest;
}

Path merge_paths(Graph *graph, const GArray *paths, unsigned variable_count)
{
    g_autoptr(GArray) left = g_array_copy((GArray *)paths);
    FOR_EACH (Path, path, left)
        path->state = g_memdup2(path->state, variable_count * sizeof *path->state);

    while (left->len > 1) {
        unsigned deepest = find_deepest(left);
        Path *path = AT(left, Path, deepest);
        unsigned sibling = deepest + 1;
        while (sibling < left->len && AT(left, Path, sibling)->from != path->from)
            sibling++;
        if (sibling == left->len) {
            lift(graph, path);
            continue;
        }
        join(graph, path, AT(left, Path, sibling), variable_count);
        g_free(AT(left, Path, sibling)->state);
        g_array_remove_index(left, sibling);
    }
    Path merged = *AT(left, Path, 0);
    if (paths->len > 1)
        merged.choice = NO_NODE;
    return merged;
}
