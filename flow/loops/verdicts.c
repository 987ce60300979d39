/* Only building its circuit tells for sure whether a loop is translatable, and that takes a few
 * milliseconds, in programs that have thousands of loops. So there are three steps:
 *
 *  1. Most loops are accepted at the first way round that has no obstacle, which is found soonest
 *     if it has no call either.
 *  2. The others are surveyed, which finds the instructions and calls that are in the way.
 *  3. An accepted loop may still only poll, or only touch a device. Such loops are short, so the
 *     circuits of the shortest that leave a doubt are built. */
#include "flow/loops/verdicts.h"

#include "hls/hardware.h"

enum {
    LONGEST_PLAIN = 2000, /* instructions; with its callees, a longer loop may be too large */
    LONGEST_BUILT = 64,   /* with its callees */
    MOST_TRIED = 64,      /* loops */
};

/* A way from a loop's header, as far as `address`. */
typedef struct {
    CodeAddress address;
    LocationSet varying; /* what derives from an earlier iteration */
    bool advances;       /* a branch has depended on that */
    bool is_suspect;     /* it moves sp, or makes a constant that may be a device's address */
} Way;

typedef enum { WAY_NONE, WAY_DOUBTFUL, WAY_SURE } Finding;

static LocationSet written_in(Code *code, const CodeLoop *loop)
{
    LocationSet written = 0;
    FOR_EACH (CodeAddress, address, loop->instructions)
        written |= code_instruction(code, *address)->may_write;
    return written;
}

/* False at a call, a computed jump or an obstacle. */
static bool pass_through(Way *way, const Statement *statement, bool has_devices)
{
    const Instruction *last = statement_last(statement);
    if (statement_obstacle(statement) || (last->flow != FLOW_NEXT && last->flow != FLOW_JUMP))
        return false;
    for (unsigned i = 0; i < statement->count; i++) {
        const TransferList *list = &statement->instructions[i]->transfers;
        bool makes_constant =
            list->writes & LOCATIONS_REGISTERS && !(list->reads & LOCATIONS_REGISTERS);
        way->is_suspect |= list->writes & LOCATION_BIT(LOC_SP) || (has_devices && makes_constant);
        bool varies = list->reads & way->varying;
        way->varying = varies ? way->varying | list->writes : way->varying & ~list->writes;
        way->advances |= varies && list->writes & LOCATION_BIT(LOC_PC);
    }
    return true;
}

/* Follows only the first way to each statement, so it may miss one. */
static Finding find_way_round(Code *code, const CodeLoop *loop)
{
    Finding finding = WAY_NONE;
    bool has_devices = !image_is_linux(code_image(code));
    g_autofree bool *reached = g_new0(bool, loop->instructions->len);
    g_autoptr(GArray) ways = ARRAY_OF(Way);
    APPEND(ways, Way, {.address = loop->header, .varying = written_in(code, loop)});
    for (unsigned i = 0; i < ways->len && finding != WAY_SURE; i++) {
        Way way = *AT(ways, Way, i);
        unsigned index = 0;
        if (i > 0 && way.address == loop->header)
            finding = way.advances && !way.is_suspect ? WAY_SURE : WAY_DOUBTFUL;
        if (!code_find(loop->instructions, way.address, &index) || reached[index])
            continue;
        reached[index] = true;
        Statement statement = statement_at(code, way.address);
        const Instruction *last = statement_last(&statement);
        if (!pass_through(&way, &statement, has_devices))
            continue;
        if (last->flow == FLOW_JUMP)
            APPEND(ways, Way, {last->target, way.varying, way.advances, way.is_suspect});
        if (last->flow == FLOW_NEXT || last->conditional)
            APPEND(ways, Way,
                   {statement_next(&statement), way.varying, way.advances, way.is_suspect});
    }
    return finding;
}

static Finding look_at(Code *code, const CodeLoop *loop)
{
    if (loop->instructions->len > LONGEST_PLAIN)
        return WAY_NONE;
    Finding plain = find_way_round(code, loop);
    return plain == WAY_NONE && region_has_way_round(code, loop) ? WAY_DOUBTFUL : plain;
}

static char *refusal_of_circuit(Code *code, const CodeLoop *loop, const Platform *platform)
{
    RegionRequest request = {.entry = loop->header, .loop = loop};
    g_autoptr(GError) error = NULL;
    g_autoptr(Region) region = region_build(code, &request, &error);
    if (!region)
        return g_strdup(error->message);
    if (region->instruction_count > LONGEST_BUILT)
        return NULL;
    g_autoptr(Hardware) circuit = hardware_new(
        code, &request, &(HardwareOptions){.platform = platform, .always_offload = true}, &error);
    return circuit ? NULL : g_strdup(error->message);
}

/* The hottest first, and then the shortest. */
static int compare_doubtful(const void *a, const void *b)
{
    const LoopRow *first = *(LoopRow *const *)a;
    const LoopRow *second = *(LoopRow *const *)b;
    int order = COMPARE(second->spent.own_cycles, first->spent.own_cycles);
    return order ? order : COMPARE(first->loop->instructions->len, second->loop->instructions->len);
}

void verdicts_give(Code *code, const Platform *platform, GArray *rows)
{
    g_autoptr(GPtrArray) doubtful = g_ptr_array_new();
    FOR_EACH (LoopRow, row, rows) {
        Finding way = look_at(code, row->loop);
        if (way == WAY_DOUBTFUL ||
            (way == WAY_NONE && region_survey(code, row->loop, &row->refusal)))
            g_ptr_array_add(doubtful, row);
    }
    g_ptr_array_sort(doubtful, compare_doubtful);
    for (unsigned i = 0; i < MIN(doubtful->len, MOST_TRIED); i++) {
        LoopRow *row = doubtful->pdata[i];
        row->refusal = refusal_of_circuit(code, row->loop, platform);
    }
}
