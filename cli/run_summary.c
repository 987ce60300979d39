#include "cli/run_summary.h"

#include "cli/table.h"
#include "common/array.h"
#include "flow/run/accounting.h"

static void print_regions(const GArray *regions)
{
    g_autoptr(Table) table = table_new("region\tname\t>entries\t>offloads\t>hardware cycles\t"
                                       ">overhead cycles\t>reconfigurations\t>bound\t>times that");
    FOR_EACH (RunRegion, counted, regions) {
        const ManifestRegion *region = counted->region;
        uint64_t bound = accounting_bound(&counted->counters);
        uint64_t spent = counted->counters.hardware_cycles + counted->overhead_cycles;
        g_autofree char *distance =
            bound ? g_strdup_printf("%s\t%.2f", GROUPED(bound), (double)spent / (double)bound)
                  : g_strdup("-\t-");
        table_add(table, "0x%x\t%s\t%s\t%s\t%s\t%s\t%s\t%s", address_of_bytes(region->entry),
                  region->name ? region->name : "", GROUPED(counted->entries),
                  GROUPED(counted->counters.offloads), GROUPED(counted->counters.hardware_cycles),
                  GROUPED(counted->overhead_cycles), GROUPED(counted->counters.reconfigurations),
                  distance);
    }
    table_print(table, stderr);
}

static void print_account(const Program *program, const RunResult *result, uint64_t original_cycles)
{
    g_autoptr(GArray) items = accounting_items(result, program->bundle->manifest, original_cycles);
    g_autoptr(Table) table = table_new(">cycles\t>share\twhere they went");
    FOR_EACH (AccountItem, item, items)
        table_add(table, "%s\t%.1f%%\t%s", GROUPED(item->cycles),
                  percent(item->cycles, result->machine.cycles), item->text);
    table_print(table, stderr);
}

void run_summary_print(const Program *program, const RunResult *result, uint64_t original_cycles)
{
    const MachineResult *machine = &result->machine;
    if (program_has_circuits(program)) {
        print_regions(result->regions);
        print_account(program, result, original_cycles);
    }
    if (original_cycles)
        terminal_print_speedup(stderr, original_cycles, machine->cycles, program->platform.name);
    else
        terminal_print(stderr, "%s, %s on platform %s\n", COUNTED(machine->cycles, "cycle"),
                       COUNTED(machine->instructions, "instruction"), program->platform.name);
}

void run_summary_print_check(const RunResult *result)
{
    uint64_t accesses = result->machine.scratchpad.checked_accesses;
    if (accesses)
        terminal_print(stderr, "check passed: the scratchpad's Verilog matches its model in %s\n",
                       COUNTED(accesses, "request"));
    if (result->checked_entries)
        terminal_print(stderr, "check passed: %s %s the original code\n",
                       GROUPED(result->checked_entries),
                       result->checked_entries == 1 ? "entry matches" : "entries match");
    else if (!accesses)
        terminal_print(stderr, "nothing to check: no region was entered\n");
}
