@ Maps the accelerator's registers, at the first entry to any region. The system calls are raw and
@ the descriptor is closed again, so the program finds errno and its descriptors as they were.

    .equ SYS_OPEN, 5
    .equ SYS_CLOSE, 6
    .equ SYS_MMAP2, 192
    .equ O_RDWR, 2
    .equ O_CLOEXEC, 0x80000
    .equ PROT_READ_WRITE, 3
    .equ MAP_SHARED, 1
    .equ WINDOW_BYTES, 0x1000
    .equ WINDOW_ABSENT, 1
    .equ MAX_ERRNO, 4095

@ Changes nothing but the flags and runtime_state.window, so a stub saves nothing for it.
    .macro call_map_window
    push    {r0, lr}
    bl      map_window
    pop     {r0, lr}
    .endm

    .arm
    .balign 4
    .type   map_window, %function
map_window:
    push    {r1-r8}
    mov     r8, #WINDOW_ABSENT
    adr     r0, .Ldevice
    mov     r1, #O_CLOEXEC
    orr     r1, #O_RDWR
    mov     r7, #SYS_OPEN
    svc     0
    movs    r4, r0
    bmi     .Lpublish

    mov     r0, #0
    mov     r1, #WINDOW_BYTES
    mov     r2, #PROT_READ_WRITE
    mov     r3, #MAP_SHARED
    mov     r5, #0
    mov     r7, #SYS_MMAP2
    svc     0
    cmn     r0, #MAX_ERRNO + 1
    movls   r8, r0

    mov     r0, r4
    mov     r7, #SYS_CLOSE
    svc     0

.Lpublish:
    ldr     r0, .Lstate
.Lanchor:
    str     r8, [pc, r0]
    pop     {r1-r8}
    bx      lr

.Lstate:
    .word   runtime_state - (.Lanchor + 8)
.Ldevice:
    .asciz  "/dev/binhls"
    .balign 4
