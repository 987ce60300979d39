/* Finds the subgraphs for a CCA, greedily (Clark et al., section 4.1). Each operation that is left
 * is a seed, and takes in its neighbours for as long as they fit. If the group then lengthens the
 * longest recurrence, it gives the last ones back. A group may be a single operation, which the
 * mapper uses when the integer units are short. */
#include "runtime/veal/cells.h"

typedef struct {
    Hinter *hinter;
    VealGroup *groups;
    uint8_t *group_of, *user_counts;
    TaskSet *below;   /* by operation, within an iteration; a group counts as one */
    TaskSet circling; /* the operations that lie on a recurrence */
    unsigned recurrence;
} Grouper;

static bool is_free(const Grouper *grouper, unsigned op)
{
    return op < grouper->hinter->gate && grouper->hinter->ops[op].code <= VEAL_OP_SLT &&
           grouper->group_of[op] == VEAL_NONE;
}

static void list_members(const uint8_t *joined, unsigned count, Members *members, TaskSet *set)
{
    set_clear(set);
    members->count = count;
    for (unsigned i = 0; i < count; i++) {
        unsigned place = i;
        for (; place > 0 && members->ops[place - 1] > joined[i]; place--)
            members->ops[place] = members->ops[place - 1];
        members->ops[place] = joined[i];
        set_add(set, joined[i]);
    }
}

static void find_below(const Grouper *grouper, const Members *members, TaskSet *below)
{
    set_clear(below);
    for (unsigned m = 0; m < members->count; m++)
        set_join(below, &grouper->below[members->ops[m]]);
}

/* No path may leave the group and come back. */
static bool is_convex(const Grouper *grouper, const Members *members, const TaskSet *set)
{
    TaskSet below;
    find_below(grouper, members, &below);
    for (unsigned op = 0; op <= grouper->hinter->gate; op++)
        if (set_has(&below, op) && !set_has(set, op) && sets_meet(&grouper->below[op], set))
            return false;
    return true;
}

static bool fits(const Grouper *grouper, const uint8_t *joined, unsigned count)
{
    Members members;
    TaskSet set;
    list_members(joined, count, &members, &set);
    return cells_lay_out(grouper->hinter, &members, grouper->user_counts,
                         &grouper->groups[grouper->hinter->group_count]) &&
           is_convex(grouper, &members, &set);
}

static bool is_neighbour(const Grouper *grouper, unsigned op, const uint8_t *joined, unsigned count)
{
    const VealOp *ops = grouper->hinter->ops;
    bool touches = false;
    for (unsigned m = 0; m < count; m++) {
        if (joined[m] == op)
            return false;
        for (unsigned i = 0; i < 2; i++)
            touches |= (ops[op].in[i] == joined[m] && !(ops[op].carried >> i & 1)) ||
                       (ops[joined[m]].in[i] == op && !(ops[joined[m]].carried >> i & 1));
    }
    return touches;
}

static unsigned grow(const Grouper *grouper, uint8_t *joined)
{
    unsigned count = 1;
    for (unsigned before = 0; before != count;) {
        before = count;
        for (unsigned op = 0; op < grouper->hinter->gate && count < VEAL_CCA_CELLS; op++) {
            joined[count] = (uint8_t)op;
            count += is_free(grouper, op) && is_neighbour(grouper, op, joined, count) &&
                     fits(grouper, joined, count + 1);
        }
    }
    return count;
}

static void mark_members(const Grouper *grouper, const Members *members, unsigned group)
{
    for (unsigned m = 0; m < members->count; m++)
        grouper->group_of[members->ops[m]] = (uint8_t)group;
}

/* Whatever leads to one member now leads to all of them, and to all that they lead to. */
static void merge_reach(const Grouper *grouper, const Members *members, const TaskSet *set)
{
    TaskSet below;
    find_below(grouper, members, &below);
    set_join(&below, set);
    for (unsigned op = 0; op <= grouper->hinter->gate; op++)
        if (set_has(set, op) || sets_meet(&grouper->below[op], set))
            set_join(&grouper->below[op], &below);
}

static bool try_to_keep(const Grouper *grouper, const uint8_t *joined, unsigned count)
{
    Hinter *hinter = grouper->hinter;
    Members members;
    TaskSet set;
    list_members(joined, count, &members, &set);
    if (!fits(grouper, joined, count))
        return false;
    mark_members(grouper, &members, hinter->group_count);
    hinter->groups_used = hinter->group_count + 1;
    /* Members on different paths can close a new cycle, if any of them carries a value. */
    bool may_lengthen = sets_meet(&set, &grouper->circling) || (count > 1 && hinter->carried_count);
    if (may_lengthen && (!tasks_build(hinter) || tasks_least_interval(hinter, grouper->recurrence,
                                                                      0) > grouper->recurrence)) {
        mark_members(grouper, &members, VEAL_NONE);
        return false;
    }
    hinter->group_count++;
    merge_reach(grouper, &members, &set);
    return true;
}

static void swap_groups(const Grouper *grouper, unsigned a, unsigned b)
{
    uint8_t *first = (uint8_t *)&grouper->groups[a];
    uint8_t *second = (uint8_t *)&grouper->groups[b];
    for (unsigned i = 0; i < sizeof(VealGroup); i++) {
        uint8_t byte = first[i];
        first[i] = second[i];
        second[i] = byte;
    }
    for (unsigned op = 0; op < grouper->hinter->gate; op++)
        if (grouper->group_of[op] == a || grouper->group_of[op] == b)
            grouper->group_of[op] ^= a ^ b;
}

static void sort_by_size(const Grouper *grouper)
{
    unsigned count = grouper->hinter->group_count;
    for (unsigned place = 0; place < count; place++) {
        unsigned largest = place;
        for (unsigned g = place + 1; g < count; g++)
            largest = grouper->groups[g].size > grouper->groups[largest].size ? g : largest;
        if (largest != place)
            swap_groups(grouper, place, largest);
    }
}

static void survey(Grouper *grouper)
{
    Hinter *hinter = grouper->hinter;
    for (unsigned op = 0; op < hinter->gate; op++) {
        grouper->group_of[op] = VEAL_NONE;
        grouper->user_counts[op] = 0;
    }
    for (unsigned op = 0; op < hinter->gate; op++)
        for (unsigned i = 0; i < VEAL_OPERANDS; i++)
            if (hinter->ops[op].in[i] < hinter->gate)
                grouper->user_counts[hinter->ops[op].in[i]]++;
    tasks_build(hinter);
    grouper->recurrence = tasks_least_interval(hinter, 1, 0);
    tasks_find_reach(hinter, true, grouper->below);
    set_clear(&grouper->circling);
    for (unsigned op = 0; op < hinter->gate; op++)
        if (set_has(&grouper->below[op], op))
            set_add(&grouper->circling, op);
    tasks_find_reach(hinter, false, grouper->below);
}

void groups_find(Hinter *hinter)
{
    unsigned count = hinter->gate + 1;
    Grouper grouper;
    grouper.hinter = hinter;
    hinter->groups = grouper.groups = hinter_take(hinter, count * sizeof(VealGroup));
    hinter->group_of = grouper.group_of = hinter_take(hinter, count);
    hinter->group_count = hinter->groups_used = 0;
    uint8_t *spare = hinter->spare;
    grouper.user_counts = hinter_take(hinter, count);
    grouper.below = hinter_take(hinter, count * sizeof(TaskSet));
    survey(&grouper);

    for (unsigned seed = 0; seed < hinter->gate; seed++) {
        uint8_t joined[VEAL_CCA_CELLS + 1];
        joined[0] = (uint8_t)seed;
        unsigned size = is_free(&grouper, seed) ? grow(&grouper, joined) : 0;
        while (size > 0 && !try_to_keep(&grouper, joined, size))
            size--;
    }
    sort_by_size(&grouper);
    hinter->spare = spare;
}
