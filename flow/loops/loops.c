#include "flow/loops/loops.h"

#include "common/array.h"
#include "flow/loops/verdicts.h"
#include "flow/profiling.h"

static Spending spent_in(GHashTable *spendings, gconstpointer part)
{
    const Spending *spending = spendings ? g_hash_table_lookup(spendings, part) : NULL;
    return spending ? *spending : (Spending){0};
}

static LoopRow describe_loop(Code *code, const CodeLoop *loop)
{
    uint32_t address = address_of_bytes(loop->header);
    LoopRow row = {
        .loop = loop,
        .name = image_describe(code_image(code), address),
        .source = image_source_line(code_image(code), address),
    };
    for (const CodeLoop *around = loop; around; around = around->parent)
        row.depth++;
    FOR_EACH (CodeAddress, instruction, loop->instructions)
        row.bytes += code_instruction(code, *instruction)->size;
    return row;
}

static void add_rows(LoopReport *report, const CodeFunction *function, GHashTable *spendings)
{
    for (unsigned i = 0; i < function->loops->len; i++) {
        LoopRow row = describe_loop(report->code, function->loops->pdata[i]);
        row.spent = spent_in(spendings, row.loop);
        g_array_append_val(report->loops, row);
    }
    Spending spent = spent_in(spendings, function);
    if (spent.own_cycles) {
        char *name = image_describe(code_image(report->code), address_of_bytes(function->entry));
        APPEND(report->functions, FunctionRow, {function, name, spent});
    }
}

static int compare_loops(const void *a, const void *b)
{
    const LoopRow *first = a;
    const LoopRow *second = b;
    int order = COMPARE(second->spent.cycles, first->spent.cycles);
    return order ? order : COMPARE(first->loop->header, second->loop->header);
}

static int compare_functions(const void *a, const void *b)
{
    return COMPARE(((const FunctionRow *)b)->spent.own_cycles,
                   ((const FunctionRow *)a)->spent.own_cycles);
}

LoopReport *loops_report(const Program *program, const MachineOptions *run, GError **error)
{
    g_autoptr(LoopReport) report = g_new0(LoopReport, 1);
    report->loops = ARRAY_OF(LoopRow);
    report->functions = ARRAY_OF(FunctionRow);
    report->warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Profiled) profiled = run ? profiling_run(program, run, error) : NULL;
    if (run && !profiled)
        return NULL;
    const Profile *profile = run ? profiled->profile : NULL;
    if (run) {
        report->is_profiled = true;
        report->cycles = profiled->cycles;
        profiling_warn(program->original, profiled, run, report->warnings);
        report->exit_status = profiled->exit_status;
        report->early_end = g_strdup(profiled->early_end);
    }

    report->code = code_discover(program->original, profile);
    g_autoptr(GHashTable) spendings = profile ? spending_from_profile(report->code, profile) : NULL;
    const GPtrArray *functions = code_functions(report->code);
    for (unsigned i = 0; i < functions->len; i++)
        add_rows(report, functions->pdata[i], spendings);
    verdicts_give(report->code, &program->platform, report->loops);
    g_array_sort(report->loops, compare_loops);
    g_array_sort(report->functions, compare_functions);
    return g_steal_pointer(&report);
}

void loops_report_free(LoopReport *report)
{
    FOR_EACH (LoopRow, row, report->loops) {
        g_free(row->name);
        g_free(row->source);
        g_free(row->refusal);
    }
    FOR_EACH (FunctionRow, row, report->functions)
        g_free(row->name);
    g_array_unref(report->loops);
    g_array_unref(report->functions);
    g_clear_pointer(&report->code, code_free);
    g_free(report->early_end);
    g_ptr_array_unref(report->warnings);
    g_free(report);
}
