/* Arrives at `entry` ROUNDS times, with a value in every register, changing flags and a stack that
 * is aligned only to 4. With ALL_LIVE it reads all of that afterwards, and otherwise next to none.
 * It keeps to what every architecture has, in either instruction set. */
    .syntax unified
    .text
#ifdef __thumb__
    .thumb
#endif

    .macro function name
    .global \name
    .type \name, %function
\name:
    .endm

function main
    ldr     r0, =ROUNDS
    push    {r0}
round:
    ldr     r0, [sp]
    subs    r0, #1
    str     r0, [sp]
    bpl     1f
    pop     {r0}
    movs    r0, #0
    bl      exit
1:
    .irp    high, r8, r9, r10, r11, r12, lr
    adds    r0, #37
    mov     \high, r0
    .endr
    .irp    low, r1, r2, r3, r4, r5, r6, r7
    adds    r0, #41
    movs    \low, r0
    .endr
    lsls    r0, r0, #29
    adds    r0, r0, r0
    .global entry
entry:
    mov     r8, r8
    .global second
second:
    .rept   8
    mov     r8, r8
    .endr
    .global plain_exit
plain_exit:
#ifdef ALL_LIVE
    .irp    condition, mi, eq, cs, vs
    b\condition 1f
    mov     r8, r8
1:
    .endr
    push    {r0-r7, lr}
    .irp    high, r8, r9, r10, r11, r12
    mov     r0, \high
    push    {r0}
    .endr
    add     sp, #56
#endif
    b       round

/* As if inside an inlined callee, whose frame has 16 bytes. */
    .global deep_exit
deep_exit:
    add     sp, #16
    b       plain_exit

#if __ARM_ARCH_PROFILE != 'M'
/* In the other instruction set. */
    .balign 4
#ifdef __thumb__
    .arm
#else
    .thumb
#endif
function other_exit
    ldr     r0, 2f
1:  add     r0, pc
    bx      r0
    .balign 4
#ifdef __thumb__
2:  .word   plain_exit + 1 - (1b + 8)
#else
2:  .word   plain_exit - (1b + 4)
#endif
#endif
    .ltorg

#ifdef BSS_BYTES
    .bss
    .space  BSS_BYTES
#endif
    .section .note.GNU-stack, "", %progbits
