/* Bitstreams for the ECP5. A layout is the router's text, in which every switch is off. */
#pragma once

#include "netlists/family.h"
#include "netlists/step.h"

extern const FamilyFlow ECP5_FLOW;

#define ECP5_BITSTREAM "whole.bit"
#define ECP5_WHOLE_SVF "whole.svf"
#define ECP5_PARTIAL_SVF "partial.svf"
#define ECP5_PARTIAL_PAYLOAD "payload.bin"

/* The step's files are ECP5_BITSTREAM and the same as ECP5_WHOLE_SVF. */
ToolStep *ecp5_pack_whole(const Board *board, const char *layout, Progress *progress,
                          GError **error);

/* The step's ECP5_PARTIAL_SVF sets every switch, whatever it was before, and changes nothing else.
 * It stops before it writes unless the chip holds this layout. ECP5_PARTIAL_PAYLOAD is what it
 * sends, and is not for loading: given a bitstream, loaders erase the chip first. */
ToolStep *ecp5_pack_partial(const char *layout, const char *setting, Progress *progress,
                            GError **error);
