#include "translator/ir/shape.h"

#include "common/array.h"

/* A depth-first search's numbers: w descends from v if its interval lies in v's. */
typedef struct {
    unsigned entered, left;
} Visit;

Shape *shape_new(unsigned count)
{
    Shape *shape = g_new(Shape, 1);
    *shape = (Shape){count, g_new(Vertex, count), ARRAY_OF(unsigned)};
    for (unsigned v = 0; v < count; v++)
        shape->vertices[v] = (Vertex){ARRAY_OF(unsigned), ARRAY_OF(unsigned), NO_VERTEX, NO_VERTEX,
                                      NO_VERTEX,          NO_VERTEX,          false};
    return shape;
}

void shape_add_edge(Shape *shape, unsigned from, unsigned to)
{
    g_array_append_val(shape->vertices[from].successors, to);
}

void shape_free(Shape *shape)
{
    for (unsigned v = 0; v < shape->count; v++) {
        g_array_unref(shape->vertices[v].successors);
        g_array_unref(shape->vertices[v].predecessors);
    }
    g_array_unref(shape->order);
    g_free(shape->vertices);
    g_free(shape);
}

static void search(Shape *shape, unsigned v, Visit *visits, unsigned *clock)
{
    visits[v].entered = ++*clock;
    FOR_EACH (unsigned, next, shape->vertices[v].successors) {
        g_array_append_val(shape->vertices[*next].predecessors, v);
        if (!visits[*next].entered)
            search(shape, *next, visits, clock);
    }
    visits[v].left = ++*clock;
    g_array_prepend_val(shape->order, v);
}

/* Cooper, Harvey and Kennedy's iteration. */
static void find_dominators(Shape *shape)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (unsigned rank = 1; rank < shape->order->len; rank++) {
            Vertex *vertex = &shape->vertices[*AT(shape->order, unsigned, rank)];
            unsigned dominator = NO_VERTEX;
            FOR_EACH (unsigned, from, vertex->predecessors)
                if (*from == 0 || shape->vertices[*from].dominator != NO_VERTEX)
                    dominator = shape_common_dominator(shape, dominator, *from);
            changed |= dominator != vertex->dominator;
            vertex->dominator = dominator;
        }
    }
}

/* As Havlak defines it, the loop is those descendants of the header that lead back to it. */
static void find_loop(Shape *shape, unsigned header, const Visit *visits, unsigned *seen_from)
{
    g_autoptr(GArray) work = ARRAY_OF(unsigned);
    FOR_EACH (unsigned, from, shape->vertices[header].predecessors)
        if (shape_goes_back(shape, *from, header))
            g_array_append_val(work, *from);
    if (work->len)
        shape->vertices[header].loop = header;
    for (unsigned i = 0; i < work->len; i++) {
        unsigned v = *AT(work, unsigned, i);
        Vertex *vertex = &shape->vertices[v];
        if (v == header || seen_from[v] == header + 1)
            continue;
        seen_from[v] = header + 1;
        if (visits[v].entered < visits[header].entered || visits[v].left > visits[header].left) {
            shape->vertices[header].irreducible = true;
            continue;
        }
        if (vertex->loop == NO_VERTEX)
            vertex->loop = header;
        else if (vertex->loop == v && vertex->outer == NO_VERTEX)
            vertex->outer = header;
        g_array_append_vals(work, vertex->predecessors->data, vertex->predecessors->len);
    }
}

void shape_analyse(Shape *shape)
{
    g_autofree Visit *visits = g_new0(Visit, shape->count);
    unsigned clock = 0;
    search(shape, 0, visits, &clock);
    for (unsigned rank = 0; rank < shape->order->len; rank++)
        shape->vertices[*AT(shape->order, unsigned, rank)].rank = rank;
    find_dominators(shape);

    g_autofree unsigned *seen_from = g_new0(unsigned, shape->count);
    for (unsigned rank = shape->order->len; rank-- > 0;)
        find_loop(shape, *AT(shape->order, unsigned, rank), visits, seen_from);
}

unsigned shape_common_dominator(const Shape *shape, unsigned a, unsigned b)
{
    if (a == NO_VERTEX)
        return b;
    while (a != b) {
        if (shape->vertices[a].rank > shape->vertices[b].rank)
            a = shape->vertices[a].dominator;
        else
            b = shape->vertices[b].dominator;
    }
    return a;
}

bool shape_dominates(const Shape *shape, unsigned above, unsigned below)
{
    return shape_common_dominator(shape, above, below) == above;
}

bool shape_goes_back(const Shape *shape, unsigned from, unsigned to)
{
    return shape->vertices[to].rank <= shape->vertices[from].rank;
}

bool shape_is_header(const Shape *shape, unsigned vertex)
{
    return shape->vertices[vertex].loop == vertex;
}

bool shape_loop_holds(const Shape *shape, unsigned loop, unsigned vertex)
{
    unsigned around = vertex == NO_VERTEX ? NO_VERTEX : shape->vertices[vertex].loop;
    while (around != loop && around != NO_VERTEX)
        around = shape->vertices[around].outer;
    return around == loop;
}

unsigned shape_loop_depth(const Shape *shape, unsigned vertex)
{
    unsigned depth = 0;
    for (unsigned h = shape->vertices[vertex].loop; h != NO_VERTEX; h = shape->vertices[h].outer)
        depth++;
    return depth;
}
