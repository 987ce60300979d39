/* The Verilog name of a value in a given step.
 *
 * A value is a wire, `v12`, in the step that computes it. For later steps it goes through registers
 * `v12_q1`, `v12_q2` and so on. A loop needs one for each interval that the value lives, since the
 * next iteration overwrites the first; other hyperblocks need one in all. Asking for a name is what
 * brings its registers into being. */
#pragma once

#include "hls/circuit/timetable.h"

typedef struct Signals Signals;

/* Some bits of a constant or of a named vector. */
typedef struct {
    const char *name; /* NULL for a constant */
    uint32_t constant;
    Width width;
} Signal;

typedef struct {
    bool is_read; /* by more than the next link */
    bool is_in_ram;
} Link;

/* A value's registers. Link 0 is the value itself. */
typedef struct {
    const char *name;
    unsigned hyperblock, bits;
    unsigned first_step; /* at whose end link 1 is written */
    unsigned interval;
    GArray *links;
} Chain;

Signals *signals_new(const Timetable *timetable);
void signals_free(Signals *signals);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Signals, signals_free)

/* Text that lasts as long as the signals do. Equal texts are the same pointer. */
const char *signals_text(Signals *signals, const char *format, ...) G_GNUC_PRINTF(2, 3);

Signal signals_value(Signals *signals, NodeId value, unsigned hyperblock, unsigned step);
const char *signals_poison(Signals *signals, NodeId load, unsigned step);
const char *signals_step(Signals *signals, unsigned hyperblock, unsigned step);

/* `count` bits from bit `low` up. Beyond its width, a signal extends with zeros or its sign. */
const char *signals_slice(Signals *signals, Signal signal, unsigned low, unsigned count);

/* "step && predicate", leaving out a predicate that is always true. */
const char *signals_when(Signals *signals, unsigned hyperblock, unsigned step, NodeId predicate);

/* "logic [7:0] " and "wire [7:0] " */
const char *signals_type(Signals *signals, unsigned bits);
const char *signals_wire_type(Signals *signals, unsigned bits);

/* Chain: those of a hyperblock that have been asked for so far. */
GArray *signals_chains(const Signals *signals, unsigned hyperblock);
const char *signals_link(Signals *signals, const Chain *chain, unsigned link);
