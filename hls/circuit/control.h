/* The control of a template: each hyperblock's steps, its branches, its mus and its token edges. */
#pragma once

#include "hls/circuit/signals.h"

typedef struct {
    Signals *signals;
    const Timetable *timetable;
    const char *module;  /* "region_8400" */
    const GArray *edges; /* EntryEdge */
} Control;

void control_declare(const Control *control, unsigned hyperblock, GString *out);
void control_print(const Control *control, unsigned hyperblock, GString *out);

/* Statements that write the hyperblock's mus. Returns an estimate of their LUTs. */
unsigned control_update_mus(const Control *control, unsigned hyperblock, GString *out);

/* The partial netlist of a token edge: the module that plugs into its socket. */
char *control_print_partial(const Control *control, unsigned edge);
