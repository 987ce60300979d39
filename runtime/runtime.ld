/* The runtime is one block of code and constants, which the rewriter copies into the program. */
ENTRY(runtime_origin)

SECTIONS
{
    .text runtime_origin : { *(.text .text.* .rodata .rodata.*) }
    /DISCARD/ : { *(.data .data.* .bss .bss.* COMMON .ARM.exidx* .ARM.extab*) }
}
