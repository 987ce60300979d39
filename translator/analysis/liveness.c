/* A forward search along every path, which carries the locations that the path has neither read
 * nor overwritten, and ends when there are none.
 *
 * A path remembers two things. The last condition that it assumed lets the two arms of an
 * if-then-else together overwrite a register. The value of lr, while it is a known return address,
 * takes the path out of a leaf function; a return through memory is not proof of anything. */
#include "translator/analysis/liveness.h"

#include "common/array.h"
#include "translator/analysis/discovery/map.h"
#include "translator/analysis/substitute.h"

enum { MAX_STEPS = 1500, NEAR_STEPS = 40 };

/* Code seldom or never overwrites these, so a search for them is futile. */
#define LOCATIONS_ALWAYS_LIVE                                                                      \
    (LOCATION_BIT(LOC_SP) | LOCATION_BIT(LOC_Q) | LOCATION_BIT(LOC_TLS) |                          \
     LOCATION_BIT(LOC_EXCEPTIONS))

typedef struct {
    CodeAddress address;
    CodeAddress link; /* or 0 */
    ItState it_state;
    uint8_t assumed; /* a condition that holds */
} Place;

typedef struct {
    Place place;
    LocationSet undecided;
} Path;

typedef struct {
    Code *code;
    GArray *paths;       /* Path: still to be followed */
    GHashTable *visited; /* Path at each branch: what has been carried through its place */
    LocationSet live;
    int steps_left;
    LocationSet if_lost; /* what is taken to be live where the search loses track */
} Search;

static guint hash_place(gconstpointer key)
{
    const Place *place = key;
    return (place->address * 31 + place->link) * 31 + place->assumed;
}

static gboolean equal_places(gconstpointer a, gconstpointer b)
{
    const Place *first = a;
    const Place *second = b;
    return first->address == second->address && first->link == second->link &&
           first->it_state == second->it_state && first->assumed == second->assumed;
}

/* Queues a path with what no earlier one has carried through the same place. */
static void branch(Search *search, Path path)
{
    Path *earlier = g_hash_table_lookup(search->visited, &path.place);
    if (earlier) {
        path.undecided &= ~earlier->undecided;
        earlier->undecided |= path.undecided;
    } else {
        g_hash_table_add(search->visited, g_memdup2(&path, sizeof path));
    }
    if (path.undecided)
        APPEND(search->paths, Path, path);
}

static Path past(Path path, const Instruction *instruction)
{
    path.place.address += instruction->size;
    path.place.it_state = instruction->next_it_state;
    return path;
}

static bool returns_to_lr(const Instruction *instruction)
{
    const TransferList *list = &instruction->transfers;
    return instruction->flow == FLOW_RETURN && list->writes == LOCATION_BIT(LOC_PC) &&
           (list->reads & LOCATIONS_REGISTERS) == LOCATION_BIT(LOC_LR);
}

/* A library routine saves registers that it has no use for, which is no reason to keep them. */
static void follow_call(Search *search, Path path, CodeAddress callee)
{
    const Meaning *meaning = search->if_lost ? NULL : meaning_of(search->code, callee);
    if (meaning) {
        search->live |= meaning->lifter.instruction.transfers.reads & path.undecided;
        path.undecided &= ~meaning->changed;
        path.place = (Place){path.place.link, 0, 0, CONDITION_ALWAYS};
    } else {
        path.place.address = callee;
    }
    branch(search, path);
}

/* Takes a path through an instruction that executes. False if the path does not simply go on. */
static bool execute(Search *search, Path *path, const Instruction *instruction)
{
    /* Of a system call and the like, it is not known what it reads. Nor does a push show a need:
     * printf pushes registers without knowing whether they hold anything. */
    LocationSet reads = instruction->transfers.reads;
    if (reads == LOCATIONS_EVERYTHING || instruction->transfers.writes == LOCATION_BIT(LOC_SP))
        reads &= search->if_lost;
    search->live |= reads & path->undecided;
    path->undecided &= ~instruction->transfers.writes;
    if (instruction->may_write & LOCATIONS_FLAGS)
        path->place.assumed = CONDITION_ALWAYS;
    if (instruction->may_write & LOCATION_BIT(LOC_LR))
        path->place.link = instruction->flow == FLOW_CALL ? instruction_end(instruction) : 0;
    if (instruction->flow == FLOW_NEXT) {
        *path = past(*path, instruction);
        return true;
    }

    path->place.it_state = 0;
    if (instruction->flow == FLOW_CALL) {
        follow_call(search, *path, instruction->target);
    } else if (instruction->flow == FLOW_JUMP) {
        path->place.address = instruction->target;
        branch(search, *path);
    } else if (returns_to_lr(instruction) && path->place.link) {
        path->place.address = path->place.link;
        branch(search, *path);
    } else {
        search->live |= path->undecided & search->if_lost;
    }
    return false;
}

static void follow(Search *search, Path path)
{
    while ((path.undecided &= ~search->live)) {
        if (search->steps_left-- <= 0) {
            search->live |= path.undecided & search->if_lost;
            return;
        }
        const Instruction *instruction =
            map_peek(search->code, path.place.address, path.place.it_state);
        unsigned condition = instruction->condition;
        if (condition == (path.place.assumed ^ 1U)) {
            path = past(path, instruction);
            continue;
        }
        /* cbz is conditional, but on no flag: nothing can be assumed from it. */
        bool on_flags = condition != CONDITION_ALWAYS;
        if (on_flags ? condition != path.place.assumed : instruction->conditional) {
            Path skipping = past(path, instruction);
            if (on_flags) {
                skipping.place.assumed = condition ^ 1;
                path.place.assumed = condition;
            }
            branch(search, skipping);
        }
        if (!execute(search, &path, instruction))
            return;
    }
}

static LocationSet live_among(Code *code, CodeAddress address, LocationSet wanted,
                              LocationSet if_lost, int steps)
{
    g_autoptr(GArray) paths = ARRAY_OF(Path);
    g_autoptr(GHashTable) visited = g_hash_table_new_full(hash_place, equal_places, g_free, NULL);
    Search search = {code, paths, visited, LOCATIONS_ALWAYS_LIVE, steps, if_lost};
    const Cell *cell = map_halfword(code, address);
    ItState it_state = cell && address_is_thumb(address) ? cell->it_state : 0;
    branch(&search, (Path){{address, 0, it_state, CONDITION_ALWAYS}, wanted});
    /* Breadth first, so that the budget goes to the nearest instructions. */
    for (unsigned i = 0; i < paths->len; i++)
        follow(&search, *AT(paths, Path, i));
    return search.live & wanted;
}

/* Most code never touches the floating-point registers, which would keep every path going. They
 * therefore have a search of their own. */
static LocationSet live_in_core(Code *code, CodeAddress address, LocationSet if_lost)
{
    GHashTable *memo = code_memo(code, if_lost ? "liveness" : "reads", NULL);
    LocationSet live = GPOINTER_TO_UINT(g_hash_table_lookup(memo, GUINT_TO_POINTER(address)));
    if (!live) {
        live = live_among(code, address, LOCATIONS_CORE, if_lost, MAX_STEPS);
        g_hash_table_insert(memo, GUINT_TO_POINTER(address), GUINT_TO_POINTER((uint32_t)live));
    }
    return live;
}

LocationSet liveness_at(Code *code, CodeAddress address)
{
    return live_in_core(code, address, LOCATIONS_EVERYTHING) | LOCATIONS_FLOAT;
}

LocationSet liveness_with_floats(Code *code, CodeAddress address, LocationSet doubtful)
{
    doubtful &= LOCATIONS_FLOAT;
    return (liveness_at(code, address) & ~doubtful) |
           live_among(code, address, doubtful, LOCATIONS_EVERYTHING, MAX_STEPS);
}

LocationSet liveness_seen_reads(Code *code, CodeAddress address)
{
    return live_in_core(code, address, 0);
}

LocationSet liveness_near_reads(Code *code, CodeAddress address)
{
    return live_among(code, address, LOCATIONS_CORE, 0, NEAR_STEPS);
}
