/* What the program may still read, by proof alone: no calling convention is assumed. */
#pragma once

#include "translator/analysis/code.h"

/* The locations that may be read from this instruction on before they are overwritten. Where the
 * search loses track of control, or runs out of budget, all that is undecided is live. sp and the
 * floating-point state always are, and pc never. */
LocationSet liveness_at(Code *code, CodeAddress address);

/* The same, less those floating-point locations among `doubtful` that are dead. */
LocationSet liveness_with_floats(Code *code, CodeAddress address, LocationSet doubtful);

/* Only those that the search sees being read before it loses track. This proves nothing dead. */
LocationSet liveness_seen_reads(Code *code, CodeAddress address);

/* Only those of the next few instructions, which a search from a little earlier sees as well. */
LocationSet liveness_near_reads(Code *code, CodeAddress address);
