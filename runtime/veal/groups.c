/* Finds the subgraphs for a CCA, greedily (Clark et al., section 4.1). Each operation that is left
 * is a seed, and takes in its neighbours for as long as they fit. If the group then lengthens the
 * longest recurrence, it gives the last ones back. A group may be a single operation, which the
 * mapper uses when the integer units are short. */
#include "runtime/veal/cells.h"

typedef struct {
    Mapper *mapper;
    VealGroup *groups;
    uint8_t *group_of, *user_counts;
    TaskSet *below;   /* by operation, within an iteration; a group counts as one */
    TaskSet circling; /* the operations that lie on a recurrence */
    unsigned recurrence;
} Grouper;

static bool is_free(const Grouper *grouper, unsigned op)
{
    return op < grouper->mapper->gate && grouper->mapper->ops[op].code <= VEAL_OP_SLT &&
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
    for (unsigned op = 0; op <= grouper->mapper->gate; op++)
        if (set_has(&below, op) && !set_has(set, op) && sets_meet(&grouper->below[op], set))
            return false;
    return true;
}

static bool fits(const Grouper *grouper, const uint8_t *joined, unsigned count)
{
    Members members;
    TaskSet set;
    list_members(joined, count, &members, &set);
    return cells_lay_out(grouper->mapper, &members, grouper->user_counts,
                         &grouper->groups[grouper->mapper->group_count]) &&
           is_convex(grouper, &members, &set);
}

static bool is_neighbour(const Grouper *grouper, unsigned op, const uint8_t *joined, unsigned count)
{
    const VealOp *ops = grouper->mapper->ops;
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
        for (unsigned op = 0; op < grouper->mapper->gate && count < VEAL_CCA_CELLS; op++) {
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
    for (unsigned op = 0; op <= grouper->mapper->gate; op++)
        if (set_has(set, op) || sets_meet(&grouper->below[op], set))
            set_join(&grouper->below[op], &below);
}

static bool try_to_keep(const Grouper *grouper, const uint8_t *joined, unsigned count)
{
    Mapper *mapper = grouper->mapper;
    Members members;
    TaskSet set;
    list_members(joined, count, &members, &set);
    if (!fits(grouper, joined, count))
        return false;
    mark_members(grouper, &members, mapper->group_count);
    mapper->groups_used = mapper->group_count + 1;
    /* Members on different paths can close a new cycle, if any of them carries a value. */
    bool may_lengthen = sets_meet(&set, &grouper->circling) || (count > 1 && mapper->carried_count);
    if (may_lengthen && (!tasks_build(mapper) || tasks_least_interval(mapper, grouper->recurrence,
                                                                      0) > grouper->recurrence)) {
        mark_members(grouper, &members, VEAL_NONE);
        return false;
    }
    mapper->group_count++;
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
    for (unsigned op = 0; op < grouper->mapper->gate; op++)
        if (grouper->group_of[op] == a || grouper->group_of[op] == b)
            grouper->group_of[op] ^= a ^ b;
}

static void sort_by_size(const Grouper *grouper)
{
    unsigned count = grouper->mapper->group_count;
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
    Mapper *mapper = grouper->mapper;
    for (unsigned op = 0; op < mapper->gate; op++) {
        grouper->group_of[op] = VEAL_NONE;
        grouper->user_counts[op] = 0;
    }
    for (unsigned op = 0; op < mapper->gate; op++)
        for (unsigned i = 0; i < VEAL_OPERANDS; i++)
            if (mapper->ops[op].in[i] < mapper->gate)
                grouper->user_counts[mapper->ops[op].in[i]]++;
    tasks_build(mapper);
    grouper->recurrence = tasks_least_interval(mapper, 1, 0);
    tasks_find_reach(mapper, true, grouper->below);
    set_clear(&grouper->circling);
    for (unsigned op = 0; op < mapper->gate; op++)
        if (set_has(&grouper->below[op], op))
            set_add(&grouper->circling, op);
    tasks_find_reach(mapper, false, grouper->below);
}

void groups_find(Mapper *mapper)
{
    unsigned count = mapper->gate + 1;
    Grouper grouper;
    grouper.mapper = mapper;
    mapper->groups = grouper.groups = mapper_take(mapper, count * sizeof(VealGroup));
    mapper->group_of = grouper.group_of = mapper_take(mapper, count);
    mapper->group_count = mapper->groups_used = 0;
    uint8_t *spare = mapper->spare;
    grouper.user_counts = mapper_take(mapper, count);
    grouper.below = mapper_take(mapper, count * sizeof(TaskSet));
    survey(&grouper);

    for (unsigned seed = 0; seed < mapper->gate; seed++) {
        uint8_t joined[VEAL_CCA_CELLS + 1];
        joined[0] = (uint8_t)seed;
        unsigned size = is_free(&grouper, seed) ? grow(&grouper, joined) : 0;
        while (size > 0 && !try_to_keep(&grouper, joined, size))
            size--;
    }
    sort_by_size(&grouper);
    mapper->spare = spare;
}
