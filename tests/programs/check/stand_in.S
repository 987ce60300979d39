/* A loop, and a stub that stands in for its circuit by doing the same in software. The test spoils
 * the stub's work by defining MISTAKE as a few instructions. */
    .syntax unified
    .fpu vfpv3
#ifdef __thumb__
    .thumb
#endif

#ifndef ITERATIONS
#define ITERATIONS 8
#endif

/* Stores running sums of magnitudes, unaligned, and keeps the last item in a stack slot. */
.macro body
    ldr r4, [r0], #4
    cmp r4, #0
    itt lt
    neglt r4, r4
    strlt r4, [sp, #4]
    add r3, r3, r4
    ldr r5, [r1, #-4]
    add r5, r5, r3
    str r5, [r1], #4
    push {r3}
    add sp, #4
    subs r2, #1
.endm

    .global _start
    .type _start, %function
_start:
    ldr r0, =stack_top - 16
    mov sp, r0
    ldr r0, =items
    ldr r1, =sums + 5
    movs r2, #8
    movs r3, #0
    b stub

entry:
    body
    bne entry
done:
    movs r0, #0x18 /* SYS_EXIT */
    ldr r1, =0x20026
#ifdef __thumb__
    svc 0xab
#else
    svc 0x123456
#endif

stub:
    nop
    .rept ITERATIONS
    body
    .endr
    MISTAKE
stub_end:
    nop
    b done
    .ltorg

    .data
    .balign 4
items:
    .word 3, -1, 4, -1, 5, -9, 2, 6
sums:
    .space 40
bystander:
    .word 7
runtime_data:
    .word 0

    .bss
    .balign 8
    .space 4096
stack_top:
