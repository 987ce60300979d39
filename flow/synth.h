/* The steps of `binhls synth`. */
#pragma once

#include "netlists/synthesis.h"

/* Synthesizes the bundle that was read from `folder`, and writes it back with netlists/ in it,
 * whole or not at all. Returns its Netlists, the template first. */
GArray *synth_bundle(Bundle *bundle, const char *folder, GError **error);
