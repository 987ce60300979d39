@ The middle of a root's wrapper (translator/spm/roots.h), for any core. It begins with r0 and r1
@ pushed, and the top of the room in r0. It changes only the flags on the way in, and only lr on the
@ way out. Nothing is kept below sp, and the room is taken before sp moves there and until it has left.

    .macro spm_switch_stack taken, call
    ldr     r1, [r0]
    cmp     r1, #0
    bne     \taken
    mov     r1, lr
    push    {r1}
    mov     r1, sp
    str     r1, [r0]
    mov     sp, r0
    ldr     r0, [r1, #4]
    ldr     r1, [r1, #8]
    bl      \call

    push    {r0, r1}
    ldr     r0, [sp, #8]
    ldr     r1, [r0]
    mov     lr, r1
    ldr     r1, [sp]
    str     r1, [r0, #4]
    ldr     r1, [sp, #4]
    str     r1, [r0, #8]
    mov     r1, sp
    mov     sp, r0
    ldr     r0, 1f
    str     r0, [r1, #8]
    pop     {r0}
    pop     {r0, r1}
    .if HAS_THUMB
    bx      lr
    .else
    mov     pc, lr
    .endif
    .balign 4
1:  .word   0
    .endm
