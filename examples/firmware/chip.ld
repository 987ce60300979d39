/* A microcontroller with 64 KB of flash and 20 KB of RAM. chip.ini says the same to binhls. */
MEMORY {
    flash (rx) : ORIGIN = 0x08000000, LENGTH = 64K
    ram (rw) : ORIGIN = 0x20000000, LENGTH = 20K
}
ENTRY(reset)
SECTIONS {
    .text : { KEEP(*(.vectors)) *(.text* .rodata*) . = ALIGN(4); } >flash
    .ARM.exidx : { *(.ARM.exidx*) } >flash
    .data : { data_start = .; *(.data*) . = ALIGN(4); data_end = .; } >ram AT>flash
    .bss : { bss_start = .; *(.bss*) . = ALIGN(4); bss_end = .; } >ram
    data_source = LOADADDR(.data);
    stack_top = ORIGIN(ram) + LENGTH(ram);
}
