@ The paging manager. translator/spm/emit.c expands the macros, and defines what else is in capitals.
@
@ Every way into paged code leads through a *gate* of the paged function table, returns included.
@ While its unit is in the execution buffer a gate is open: it is a branch to its place there. A
@ closed gate saves r0 and lr, and calls spm_miss. That copies the unit to the next pages of the
@ buffer, round robin, closes the gates of what lay there, and opens all the gates of the unit.
@
@ A unit begins with a header: the first instruction of a closed gate; the address of its first gate;
@ and a halfword for each gate with the offset that it leads to, up to a 0.
@
@ A handler must not evict what it has interrupted, nor meet the manager half way. So it loads
@ nothing: on a miss it runs the unit where it lies in external memory. So does a program that has
@ found no scratchpad, which therefore writes nothing, and may have any number of threads.
@
@ No register, no flag and nothing above sp changes.

    .equ PAGE_SHIFT, 6
    .equ HEADER_BYTES, 8

    .macro spm_manager_mode
    .balign 4
    .if HAS_THUMB_2
    .thumb
    .else
    .arm
    .endif
    .endm

    .macro spm_closed_gate is_thumb
    .if \is_thumb
    push.w  {r0, lr}
    .else
    push    {r0, lr}
    .endif
    .endm

    .macro spm_gate is_thumb
    spm_closed_gate \is_thumb
    .if HAS_THUMB_2 && !\is_thumb
    blx     spm_miss
    .else
    bl      spm_miss
    .endif
    .endm

@ The page table has a word for each gate: where its unit lies, and how many words that has.
    .macro spm_page_entry start, end
    .word   ((\start - spm_page_table) << SPM_ENTRY_WORD_BITS) + ((\end - \start) >> 2)
    .endm

@ From a gate's return address in lr: the unit's address in r0 and its word of the table in r1.
    .macro spm_find_unit
    ldr     r1, =spm_gates + SPM_GATE_BYTES
    sub     r1, lr, r1
    lsr     r1, r1, #1
    ldr     r0, =spm_page_table
    ldr     r1, [r0, r1]
    add     r0, r0, r1, lsr #SPM_ENTRY_WORD_BITS
    .endm

@ The branch from the gate at r5 to the address in r0, as an instruction in r0. r4 is the closed gate,
@ whose sign tells the instruction set.
    .macro spm_encode_branch
    subs    r0, r0, r5
    .if !IS_CORTEX_M
    .if HAS_THUMB_2
    cmp     r4, #0
    bge     8f
    .endif
    subs    r0, #8
    lsrs    r0, #2
    orr     r0, #0xea000000
    .if HAS_THUMB_2
    b       9f
    .endif
    .endif
    .if HAS_THUMB_2
8:  subs    r0, #4
    ubfx    r1, r0, #1, #11
    lsrs    r0, #12
    orr     r0, r0, r1, lsl #16
    ldr     r1, =0xb800f000
    orrs    r0, r1
9:
    .endif
    .endm

    .macro spm_manager
    spm_manager_mode
spm_miss:
    .if IS_CORTEX_M
    mrs     r0, IPSR
    cbnz    r0, 1f
    .endif
    ldr     r0, spm_interrupted
    ldr     r0, [r0]
    .if HAS_THUMB_2
    cbz     r0, 2f
1:  b       spm_run_in_place
    .else
    add     pc, pc, r0, lsl #2
    nop
    b       2f
    b       spm_run_in_place
    .endif

2:  adr     r0, spm_saved
    stm     r0!, {r1-r7}
    mrs     r1, APSR
    sub     r2, lr, #SPM_GATE_BYTES
    stm     r0!, {r1, r2}
    spm_find_unit
    ldr     r7, spm_interrupted
    str     r0, [r7, #SPM_COPY_ADDRESS - SPM_INTERRUPTED]
    lsls    r1, #32 - SPM_ENTRY_WORD_BITS
    lsrs    r1, #30 - SPM_ENTRY_WORD_BITS
    mov     lr, r1

    @ The unit gets the pages from r2 up to r3.
    adr     r6, spm_next_page
    ldrb    r2, [r6]
    adds    r1, #(1 << PAGE_SHIFT) - 1
    lsrs    r1, #PAGE_SHIFT
    adds    r3, r2, r1
    cmp     r3, #BUFFER_PAGES
    itt     hi
    movhi   r2, #0
    movhi   r3, r1
    strb    r3, [r6]
    adds    r6, #spm_first_pages - spm_next_page

    @ Pages are filled in order, so a unit always loses its first page first.
3:  subs    r3, #1
    ldrb    r0, [r6, r3]
    cmp     r0, #0
    beq     5f
    ldr     r1, =spm_buffer
    add     r1, r1, r3, lsl #PAGE_SHIFT
    ldm     r1!, {r4, r5}
4:  str     r4, [r5], #SPM_GATE_BYTES
    ldrh    r0, [r1, #2]!
    cmp     r0, #0
    bne     4b
    strb    r0, [r6, r3]
5:  cmp     r3, r2
    bne     3b
    movs    r0, #1
    strb    r0, [r6, r2]

    ldr     r3, =spm_buffer
    add     r3, r3, r2, lsl #PAGE_SHIFT
    ldr     r0, =spm_window
    subs    r0, r3, r0
    str     r0, [r7, #SPM_COPY_OFFSET - SPM_INTERRUPTED]
    str     lr, [r7, #SPM_COPY_IN - SPM_INTERRUPTED]

    mov     r2, r3
    ldm     r2!, {r4, r5}
    ldrh    r0, [r2]
6:  adds    r0, r3
    spm_encode_branch
    str     r0, [r5], #SPM_GATE_BYTES
    ldrh    r0, [r2, #2]!
    cmp     r0, #0
    bne     6b

    adr     r0, spm_saved
    ldr     r1, [r0, #spm_saved_flags - spm_saved]
    msr     APSR_nzcvq, r1
    ldm     r0!, {r1-r7}
    pop     {r0, lr}
    ldr     pc, spm_saved_gate
    .ltorg

    .balign 4
spm_interrupted:    @ Points to a word that is 0 if code may be loaded.
    .word   spm_one
spm_saved:
    .space  4 * 7
spm_saved_flags:
    .word   0
spm_saved_gate:
    .word   0
spm_next_page:
    .byte   0
spm_first_pages:    @ For each page of the buffer, whether a unit begins there.
    .space  BUFFER_PAGES
    .balign 4
spm_gates:
    .endm

    .macro spm_execution_buffer
    .balign 4
spm_buffer:
    .space  BUFFER_PAGES << PAGE_SHIFT
    .endm

    .macro spm_external_manager
    spm_manager_mode
spm_run_in_place:
    push    {r1}
    spm_find_unit
    ldr     r1, [r0, #4]
    sub     r1, lr, r1
    add     r1, r0, r1, lsr #2
    ldrh    r1, [r1, #HEADER_BYTES - 2]
    add     r0, r0, r1
    and     lr, lr, #1
    orr     r0, r0, lr
    ldr     lr, [sp, #8]
    str     r0, [sp, #8]
    pop     {r1}
    pop     {r0, pc}
    .ltorg
    .balign 4
spm_one:
    .word   1
spm_page_table:
    .endm
