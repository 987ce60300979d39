#include "cli/heap_summary.h"

#include "cli/table.h"
#include "flow/heap/record.h"

#include <math.h>

enum { FRONT_ROWS = 7 };

static void add_cost(Table *table, const HeapCost *cost, const char *description)
{
    table_add(table, "%s\t%s\t%s\t%s", GROUPED(llround(cost->of[COST_MEMORY])),
              GROUPED(llround(cost->of[COST_ACCESSES])), GROUPED(llround(cost->of[COST_ENERGY])),
              description);
}

static void print_front(const HeapOutcome *outcome, FILE *report)
{
    g_autoptr(GPtrArray) front = judge_front(outcome->judge);
    unsigned rows = MIN(front->len, FRONT_ROWS);
    terminal_print(report,
                   "replayed %s on %s; %u of the %u on the trade-off front, as estimates:\n",
                   COUNTED(outcome->operations, "operation"),
                   COUNTED(judge_count(outcome->judge), "allocator"), rows, front->len);
    g_autoptr(Table) table = table_new(">peak bytes\t>accesses\t>energy nJ\tallocator");
    for (unsigned row = 0; row < rows; row++) {
        const Verdict *verdict = front->pdata[row * (front->len - 1) / MAX(rows - 1, 1)];
        add_cost(table, &verdict->cost, verdict->description);
    }
    add_cost(table, judge_yardstick(outcome->judge), "kingsley, for comparison");
    table_print(table, report);
}

static void add_measurement(Table *table, const char *name, const HeapMeasurement *measured)
{
    const HeapUsage *heap = &measured->heap;
    table_add(table, "%s\t%s\t%s\t%s\t%s\t%s", name, GROUPED(heap->peak_bytes),
              GROUPED(heap->accesses), GROUPED(llround(heap->energy_nj)), GROUPED(heap->cycles),
              GROUPED(measured->cycles));
}

void heap_summary_print(const HeapOutcome *outcome, FILE *report)
{
    if (outcome->judge)
        print_front(outcome, report);
    if (outcome->description) {
        terminal_print(report, "built %s\n", outcome->description);
        g_autoptr(Table) table =
            table_new("simulated\t>peak bytes\t>accesses\t>energy nJ\t>cycles\t>program's cycles");
        add_measurement(table, "own allocator", &outcome->original);
        add_measurement(table, "new allocator", &outcome->built);
        table_print(table, report);
    }
    if (outcome->rejection)
        terminal_print(report, "the program keeps its own allocator: %s\n", outcome->rejection);
}

json_t *heap_summary_json(const HeapOutcome *outcome)
{
    json_t *root = bundle_get_json(outcome->bundle, HEAP_RECORD_PATH);
    json_object_set_new(root, "original_cycles",
                        json_integer((json_int_t)outcome->original.cycles));
    if (outcome->description)
        json_object_set_new(root, "cycles", json_integer((json_int_t)outcome->built.cycles));
    return root;
}
