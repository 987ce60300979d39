@ Control flow and data that discovery must tell apart, in both instruction sets. The tests find
@ places by these labels, and look for them in a stripped copy too.
    .syntax unified
    .arch armv7-a
    .fpu vfpv3
    .text

    .macro function name, set
    .\set
    .balign 4
    .global \name
    .type \name, %function
\name:
    .endm

function _start, arm
    bl nest
    bl irreducible
    bl byte_table
    bl half_table
    bl address_table
    bl branch_table
    bl unrolled
    bl tail_caller
    bl old_call
    bl ahead_of_entry
    bl it_blocks
    bl liveness
    bl frames
    bl variable_frame
    ldr r0, =pointed_to
    bl never_returns
data_after_call:
    b data_after_call               @ reads as a loop
    .ltorg

function never_returns, thumb
    movs r7, #1
    svc #0
    udf #0

function nest, thumb
nest_outer:
    movs r1, #8
nest_first:
    subs r1, #1
    bne nest_first
nest_second:
    add.w r1, r1, #1
    cmp r1, #8
    bne nest_second
nest_latch:
    subs r0, #1
    bne nest_outer
nest_after:
    bx lr

function irreducible, arm
    cmp r0, #0
    beq irreducible_second
irreducible_first:
    sub r1, r1, #1
irreducible_second:
    subs r2, r2, #1
    bne irreducible_first
    bx lr

function byte_table, thumb
    cmp r0, #2
    bhi 9f
byte_jump:
    tbb [pc, r0]
1:  .byte (byte_0 - 1b) / 2, (byte_1 - 1b) / 2, (byte_2 - 1b) / 2, 0
byte_0:
    adds r1, #1
byte_1:
    adds r1, #2
byte_2:
    adds r1, #3
9:  bx lr

function half_table, thumb          @ nothing bounds the index
half_jump:
    tbh [pc, r0, lsl #1]
1:  .hword (half_1 - 1b) / 2, (half_0 - 1b) / 2
half_0:
    adds r1, #1
half_1:
    bx lr

function address_table, arm
    cmp r0, #1
address_jump:
    ldrls pc, [pc, r0, lsl #2]
    bx lr
    .word address_0, address_1
address_0:
    add r1, r1, #1
address_1:
    bx lr

function branch_table, arm
    cmp r0, #1
branch_jump:
    addls pc, pc, r0, lsl #2
    bx lr
branch_0:
    b 1f
branch_1:
    b 1f
1:  bx lr

function unrolled, arm              @ as memcpy finishes its tail
    and r3, r2, #0x18
    rsb r3, r3, #24 - 4
unrolled_jump:
    add pc, pc, r3
    .irp words, 3, 2, 1
unrolled_\words:
    ldr r3, [r1], #4
    str r3, [r0], #4
    .endr
unrolled_0:
    bx lr

function tail_caller, thumb
    adds r0, #1
    b.w tail_callee

function old_call, arm
    push {r4, lr}
old_call_loop:
    mov lr, pc
old_call_jump:
    bx r4
    subs r0, r0, #1
    bne old_call_loop
    pop {r4, lr}
    bx lr

    .arm
ahead_loop:
    sub r0, r0, #1
    b ahead_test
function ahead_of_entry, arm
    mov r1, #0
ahead_test:
    cmp r0, #0
    bne ahead_loop
    bx lr

function tail_callee, thumb
    subs r0, #1
    bne tail_callee
    bx lr

function it_blocks, thumb
    cmp r0, #0
it_start:
    itte eq
it_first:
    addeq r1, r1, r2
it_second:
    addeq r1, r1, r2
it_third:
    addne r1, r1, r2
it_after:
    adds r1, r1, r2
    vldr s0, it_literal
    bx lr
    .balign 4
it_literal:
    .word 0xbf08e7fe                @ reads as a loop and an IT instruction

function unreferenced, thumb
    adds r0, r1, r2
    bcs unreferenced
    bx lr

function pointed_to, arm
    push {r4, lr}
pointed_to_loop:
    subs r0, r0, #1
    bne pointed_to_loop
    pop {r4, pc}

function leaf, thumb
    movs r2, r1
    bx lr

function liveness, thumb
    push {r4-r6, lr}
live_both_arms:
    ite eq
    moveq r0, #1
    movne r0, #2
live_one_arm:
    it cs
    movcs r1, #0
live_through_leaf:
    bl leaf
    movs r3, #0
    vadd.f32 s0, s0, s0
    vmov s1, r4
    cmp r5, #0
live_at_return:
    pop {r4-r6, pc}
live_at_system_call:
    svc #0
    movs r0, #0
    bx lr

function calls_restorer, arm
    bl restorer
    mov r0, #0
    bx lr

function restorer, arm              @ goes to what lr points to, not to lr
    ldm lr, {sp, pc}

function frames, thumb
    push {r4, r7, lr}
    vpush {d8}
    sub sp, #40
    add r7, sp, #8
    adds r3, r7, #4                 @ only a base
    str r0, [r3]
    add r0, sp, #16                 @ passed on
    bl frame_user
    add r4, sp, #24                 @ walks an array
frames_loop:
    ldr r3, [r4], #4
    cmp r3, #0
    bne frames_loop
    add sp, #40
    vpop {d8}
    pop {r4, r7, pc}

function frame_user, thumb
    str r1, [r0]
    bx lr

function variable_frame, arm
    push {fp, lr}
    add fp, sp, #4
variable_before:
    sub sp, sp, r0
    add r1, sp, #8
variable_after:
    sub sp, fp, #4
    pop {fp, pc}
