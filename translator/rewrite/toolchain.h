/* Builds the added code with arm-none-eabi-gcc, in two steps: C to assembly, which the rewriter
 * then reads and extends, and assembly to a linked file. */
#pragma once

#include "common/process.h"
#include "translator/elf/image.h"
#include "translator/ir/transfer.h"

typedef struct Toolchain Toolchain;

typedef struct {
    LocationSet clobbers; /* the registers and flags that it may change */
    uint32_t stack_bytes; /* by which sp is lower throughout its body */
} CompiledFunction;

/* For a program, whose architecture and kind of addresses the code keeps to. */
Toolchain *toolchain_new(const Image *program, GError **error);
void toolchain_free(Toolchain *toolchain);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Toolchain, toolchain_free)

/* The source may include the files of runtime/. */
bool toolchain_compile(Toolchain *toolchain, const char *source, GError **error);

/* Of a compiled function that never returns. */
CompiledFunction toolchain_inspect(const Toolchain *toolchain, const char *function);
void toolchain_prefix(Toolchain *toolchain, const char *function, const char *line);

/* C that keeps to the ABI, and that toolchain_link() compiles and links as it is. */
bool toolchain_add_source(Toolchain *toolchain, const char *source, GError **error);

/* Links the assembly text and, behind it, the compiled code and perhaps runtime/veal's mapper. */
Image *toolchain_link(Toolchain *toolchain, const char *assembly, uint32_t origin, uint32_t state,
                      bool with_mapper, GError **error);
