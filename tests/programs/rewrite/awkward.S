/* Thumb-2 places where a four-byte patch would do harm, or that compilers seldom put in a loop.
 * Prints a checksum. The labels are local, and so say nothing about where control may land. */
    .syntax unified
    .thumb
    .text
    .global _start
    .type _start, %function
_start:
    movs    r4, #0
    movs    r5, #6
    b       1f
before_target:
    adds    r4, #3
1:  add     r4, r4, r4, lsl #2
    subs    r5, #1
    bne     before_target

    movs    r5, #6
    cmp     r5, #3
it_block:
    itte    gt
    addgt   r4, #1
    eorgt   r4, r4, r4, ror #7
    suble   r4, #9
    subs    r5, #1
    cbz     r5, 1f
    cmp     r5, #3
    b       it_block

1:  movs    r5, #6
pc_in_it_block:
    cmp     r5, #3
    itete   gt
    ldrgt   r0, word
    adrle   r0, word
    addgt   r0, pc
    ldrshle r0, word
    add     r4, r0
    subs    r5, #1
    bne     pc_in_it_block

    movs    r5, #6
    adr     r6, mix
before_return:
    blx     r6
    subs    r5, #1
    bne     before_return

    /* The way round this loop is through code that no analysis finds. */
    movs    r5, #6
before_stray:
    adds    r4, #1
2:  add     r4, r4, r4, lsl #3
    subs    r5, #1
    beq     1f
    ldr     r0, =stray + 1 - 0x4000
    eor     r0, r0, r5
    eor     r0, r0, r5
    addw    r0, r0, #0x800
    orn     r1, r5, r5
    sub     r0, r0, r1, lsl #11
    sub     r0, r0, r1, lsl #12
    sub     r0, r0, r1, lsl #13
    bx      r0
    udf     #0
stray:
    b       2b

    .balign 4
word:
    .word   0x9e3779b9, 0x7f4a7c15
1:  movs    r5, #6
literals:
    ldrd    r0, r1, word
    vldr    d0, word
    ldrb    r2, word + 1
    ldr     r3, word + 4
    pld     word
    mov     r7, pc
    vmov    r6, s1
    .irp    r, r0, r1, r2, r3, r6, r7
    add     r4, \r, r4, ror #3
    .endr
    subs    r5, #1
    bne     literals

    .balign 4
immovable:
    ldr     pc, 1f
1:  .word   print
    .type print, %function
print:
    sub     sp, #12
    movs    r5, #0
1:  and     r0, r4, #15
    adds    r0, #'a'
    strb    r0, [sp, r5]
    lsrs    r4, #4
    adds    r5, #1
    cmp     r5, #8
    bne     1b
    movs    r0, #'\n'
    strb    r0, [sp, r5]
    movs    r0, #1
    mov     r1, sp
    movs    r2, #9
    movs    r7, #4 /* write */
    svc     0
    movs    r0, #0
    movs    r7, #1 /* exit */
    svc     0

    .balign 4
    .type mix, %function
mix:
    eor     r4, r4, r4, lsr #5
    bx      lr
    .section .note.GNU-stack, "", %progbits
