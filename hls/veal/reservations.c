#include "hls/veal/reservations.h"

#include "runtime/veal/mapper.h"

/* The mapper leaves each value's time and unit in its workspace, and one record for each group that
 * it gave to a CCA. Reading those back costs the ARM nothing. */
static Mapper map_again(const VealPhase *phase, const VealGeometry *geometry, void *workspace)
{
    g_autofree uint32_t *records =
        g_new(uint32_t, (size_t)veal_most_records(phase, workspace) * VEAL_RECORD_WORDS);
    Mapper mapper = {.phase = phase, .geometry = geometry};
    mapper.values = hints_get(&mapper.hints, phase, workspace);
    VealMapping mapping = veal_map_phase(phase, geometry, workspace, records);
    for (size_t i = 0; i < mapping.record_count; i++)
        mapper.groups_used += records[i * VEAL_RECORD_WORDS] >> VEAL_HEAD_KIND == VEAL_RECORD_CCA;
    return mapper;
}

static void place_task(const Mapper *mapper, const VealTask *task, Reservation *by_op)
{
    const Value *value = &mapper->values[task->out[0]];
    bool is_group = task->unit == VEAL_UNIT_CCA;
    for (const VealTask *member = is_group ? veal_next_task(task) : task;
         member != veal_task_beyond(task); member = veal_next_task(member)) {
        Reservation *reservation = &by_op[member->out[0]];
        reservation->kind = task->unit;
        reservation->unit = value->unit;
        reservation->start = (unsigned)value->ready - task->latency;
        reservation->latency = task->latency;
    }
}

void reservations_add(GArray *reservations, unsigned number, const VealPhase *phase,
                      const Body *body, const VealGeometry *geometry)
{
    unsigned first = reservations->len;
    FOR_EACH (BodyOp, op, body->ops)
        if (!body_op_is_leaf(op))
            APPEND(reservations, Reservation,
                   {.phase = number, .op = reservations->len - first, .origin = op->origin});
    Reservation *by_op = AT(reservations, Reservation, first);

    g_autofree void *workspace = g_malloc(veal_workspace_bytes(phase));
    Mapper mapper = map_again(phase, geometry, workspace);
    for (const VealTask *task = mapper.hints.agenda; task != mapper.hints.end;
         task = veal_task_beyond(task)) {
        task = mapper_task_to_run(&mapper, task);
        if (task->unit != VEAL_UNIT_NONE)
            place_task(&mapper, task, by_op);
    }
    unsigned origin = G_MAXUINT;
    for (unsigned op = 0; op < phase->op_count; op++)
        origin = MIN(origin, by_op[op].start);
    for (unsigned op = 0; op < phase->op_count; op++)
        by_op[op].start -= origin;
}
