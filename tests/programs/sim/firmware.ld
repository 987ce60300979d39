MEMORY {
    flash (rx) : ORIGIN = 0x08000000, LENGTH = 64K
    ram (rw) : ORIGIN = 0x20000000, LENGTH = 8K
}
ENTRY(reset)
SECTIONS {
    .text : { KEEP(*(.vectors)) *(.text* .rodata*) . = ALIGN(4); } >flash
    .ARM.exidx : { *(.ARM.exidx*) } >flash
    .data : { data_start = .; *(.data*) . = ALIGN(4); data_end = .; } >ram AT>flash
    .bss : { *(.bss*) } >ram
    data_source = LOADADDR(.data);
    stack_top = ORIGIN(ram) + LENGTH(ram);
}
