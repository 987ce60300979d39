/* Prints a region's template netlist, and its partial netlists, as SystemVerilog. */
#pragma once

#include "hls/circuit/area.h"
#include "hls/circuit/timetable.h"
#include "translator/analysis/code.h"

typedef struct {
    char *text;
    GPtrArray *partials; /* char *, by edge */
    unsigned stream_ports;
    bool divides;
    unsigned float_units;       /* of the kind that it has most of */
    unsigned float_multipliers; /* in all its floating-point units, shared or not */
    AreaEstimate area;
} Template;

/* `edges` holds EntryEdge. The code is only for comments. */
Template *template_print(const Timetable *timetable, const GArray *edges, Code *code,
                         CodeAddress entry);
void template_free(Template *template);
