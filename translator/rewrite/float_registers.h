/* Moves floating-point registers between the CPU and the context block. A stub's own code never
 * touches them, so this is C for the middle of a stub, where `block` is the block's address. It
 * runs only once the accelerator is found: a program may hold such code for a CPU that it does not
 * run on. */
#pragma once

#include "translator/ir/context.h"

/* Each appends statements, if the context has any such inputs or outputs. */
void float_registers_save(const Context *context, GString *source);
void float_registers_restore(const Context *context, LocationSet live, GString *source);
