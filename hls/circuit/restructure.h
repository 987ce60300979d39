/* Chooses the form of a region's loops by trial: a change that looks promising is scheduled, and
 * kept if the circuit gets faster.
 *
 * Each of these notes its choice in the nesting, and leaves the circuit scheduled. */
#pragma once

#include "hls/circuit/circuit.h"

/* Whether to interleave (interleave.h). It comes first, and needs no schedule. */
void restructure_interleave(Circuit *circuit, Nesting *nesting, const HardwareOptions *options);

/* A pipeline that leaves ports idle can pass more than one iteration in each cycle, by doing
 * several of the program's iterations in one of its own. */
void restructure_unroll(Circuit *circuit, Nesting *nesting, const HardwareOptions *options);

/* Tries the nests from the inside out (grouping.h). */
void restructure_flatten(Circuit *circuit, Nesting *nesting, const HardwareOptions *options);
