/* The passes that depend on the geometry, and the state that they share. They always run on the
 * ARM, so each is one walk that builds nothing but a row for each value. */
#pragma once

#include "runtime/veal/hints.h"
#include "runtime/veal/map.h"

enum { MAPPER_PORTS = 4 };

/* A pass may use so much of the workspace. The stack is the program's, and may be small. */
enum { MAPPER_SPARE_BYTES = 5 * VEAL_MAX_REGISTERS + VEAL_MAX_FLOAT_REGISTERS };

/* When a value is there and needed, and where it is to be found. A store, the decision and the gate
 * have one too, which is ready when they are over. */
typedef struct {
    int32_t ready;         /* 0 until its task is placed */
    int32_t due, last_use; /* as the tasks that are placed have it */
    uint8_t unit, slot;    /* of its task; an access's slot is its stream, below its index unit */
    uint8_t source;        /* as an operand names it when it is ready */
    uint8_t registers;     /* it moves on by one of them in each interval that it lives */
} Value;

typedef struct {
    const VealPhase *phase;
    const VealGeometry *geometry;
    Hints hints;
    unsigned groups_used; /* the first so many run on a CCA */
    Value *values;
    void *spare;

    unsigned interval, reciprocal;
    int start; /* the time of an iteration's first step */
    unsigned stages;

    const uint8_t *owners; /* the values that have registers to themselves */
    unsigned owner_count;
} Mapper;

/* schedule.c, registers.c and records.c: one interval, from tasks to records. Each pass is compiled
 * apart, since together they would not find room in the ARM's registers. */
#define MAPPER_PASS __attribute__((noinline))
MAPPER_PASS bool schedule_tasks(Mapper *mapper);
MAPPER_PASS bool registers_assign(Mapper *mapper);
MAPPER_PASS uint32_t *records_write(const Mapper *mapper, uint32_t *records);

/* A group that does not run leaves its work to its members. */
static inline const VealTask *mapper_task_to_run(const Mapper *mapper, const VealTask *task)
{
    return __builtin_expect(task->least_groups > mapper->groups_used, 0) ? veal_next_task(task)
                                                                         : task;
}

/* Exact for times below 4,096, and far cheaper than a division on a core without one. */
static inline unsigned mapper_stage(const Mapper *mapper, unsigned time)
{
    return time * mapper->reciprocal >> 17;
}

static inline unsigned mapper_cycle(const Mapper *mapper, unsigned time)
{
    return time - mapper_stage(mapper, time) * mapper->interval;
}
