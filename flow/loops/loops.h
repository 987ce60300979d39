/* What `binhls loops` reports: every loop, whether it can be translated, and what a run spent. */
#pragma once

#include "flow/loops/spending.h"
#include "flow/program.h"
#include "sim/machine.h"

typedef struct {
    const CodeLoop *loop;
    unsigned depth; /* 1 for an outermost loop */
    unsigned bytes;
    char *name, *source; /* "fir+0x38" and "fir.c:12"; either may be NULL */
    char *refusal;       /* NULL if it is translatable */
    Spending spent;
} LoopRow;

typedef struct {
    const CodeFunction *function;
    char *name; /* or NULL */
    Spending spent;
} FunctionRow;

typedef struct {
    Code *code;
    GArray *loops;     /* LoopRow, by address; with a profile, by cycles first */
    GArray *functions; /* FunctionRow, of those that ran, by their own cycles */
    bool is_profiled;
    uint64_t cycles;
    int exit_status;
    char *early_end;     /* why the profiled run ended, if it did not exit */
    GPtrArray *warnings; /* char *, about that run */
} LoopReport;

/* With `run`, the program is profiled in a rehearsal. It must outlive the report. */
LoopReport *loops_report(const Program *program, const MachineOptions *run, GError **error);
void loops_report_free(LoopReport *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LoopReport, loops_report_free)
