/* A binary has no `volatile`, so a loop that waits for a device, an interrupt or another thread
 * shows only by this: nothing that the loop itself changes has a say in when it ends. */
#pragma once

#include "translator/analysis/induction.h"

/* Finds the header of such a loop. */
bool polling_find(Induction *induction, CodeAddress *header);
