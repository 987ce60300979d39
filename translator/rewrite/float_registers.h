/* Moves floating-point registers between the VFP and the context block. `entry_sp` is how far the
 * entry's sp lies above the present one. */
#pragma once

#include "translator/ir/context.h"
#include "translator/rewrite/assembly.h"

void float_registers_save(const Context *context, int32_t entry_sp, Location scratch,
                          Assembly *assembly);
void float_registers_restore(const Context *context, LocationSet set, int32_t entry_sp,
                             Location scratch, Assembly *assembly);
