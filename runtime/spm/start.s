@ Runs before the program's first instruction. If there is a scratchpad that is large enough, it lays
@ the window over the added code and fills it from what lies beneath. Otherwise that code runs
@ where it is. It is written to assemble for any core, keeps r0 to r3, and needs a stack only on Linux.

    .equ SYS_OPEN, 5
    .equ SYS_CLOSE, 6
    .equ SYS_MMAP2, 192
    .equ O_RDWR, 2
    .equ PROT_READ_WRITE, 3
    .equ MAP_SHARED, 1
    .equ LINUX_PAGE_SHIFT, 12

@ Leaves the registers' address in r6, or goes to `absent`. Keeps r5.
    .macro spm_map_controller absent
    push    {r0-r3, r5}
    adr     r0, .Lspm_device
    movs    r1, #O_RDWR
    movs    r7, #SYS_OPEN
    svc     0
    movs    r4, r0
    movs    r6, r0
    bmi     1f

    movs    r0, #0
    ldr     r1, =SPM_REGISTER_BYTES
    movs    r2, #PROT_READ_WRITE
    movs    r3, #MAP_SHARED
    movs    r5, #0
    movs    r7, #SYS_MMAP2
    svc     0
    movs    r6, r0
    movs    r0, r4
    movs    r7, #SYS_CLOSE
    svc     0
1:  pop     {r0-r3, r5}
    lsls    r4, r6, #32 - LINUX_PAGE_SHIFT  @ An error is no page's address.
    bne     \absent
    .endm

@ Lays the window's first bytes over a range of the stack too.
    .macro spm_open_stack
    mov     r4, sp
    ldr     r7, =STACK_DEPTH
    subs    r4, r4, r7
    movs    r7, #SPM_GRANULE_BYTES - 1
    bics    r4, r7
    ldr     r7, =STACK_BYTES
    adds    r5, r4, r7
    str     r4, [r6, #SPM_RANGES + 8 * SPM_RANGE_STACK]
    str     r5, [r6, #SPM_RANGES + 8 * SPM_RANGE_STACK + 4]
    str     r4, [r6, #SPM_COPY_ADDRESS]
    movs    r4, #0
    str     r4, [r6, #SPM_COPY_OFFSET]
    str     r7, [r6, #SPM_COPY_IN]
    .endm

    .macro spm_open_window
    adr     r5, .Lspm_anchor
    ldr     r4, .Lspm_anchor
    subs    r5, r5, r4
    .if IS_LINUX
    spm_map_controller .Lspm_done
    .else
    ldr     r6, =SPM_BASE
    .endif

    ldr     r4, [r6, #SPM_SIZE]
    ldr     r7, .Lspm_bytes
    subs    r7, #1
    cmp     r4, r7
    bls     .Lspm_done
    adds    r7, #1
    adds    r4, r5, r7
    str     r5, [r6, #SPM_RANGES]
    str     r4, [r6, #SPM_RANGES + 4]
    movs    r4, #0
    str     r5, [r6, #SPM_COPY_ADDRESS]
    str     r4, [r6, #SPM_COPY_OFFSET]
    str     r7, [r6, #SPM_COPY_IN]
    .if HAS_ROOTS
    ldr     r7, .Lspm_stack
    str     r4, [r5, r7]
    .elseif STACK_BYTES
    spm_open_stack
    .endif
    .if BUFFER_PAGES
    ldr     r7, =spm_interrupted
    adds    r6, #SPM_INTERRUPTED
    str     r6, [r7]
    .endif
    b       .Lspm_done

    .ltorg
    .balign 4
.Lspm_anchor:
    .word   .Lspm_anchor - spm_window
.Lspm_bytes:
    .word   spm_window_end - spm_window
    .if HAS_ROOTS
.Lspm_stack:
    .word   spm_stack_top - spm_window
    .endif
    .if IS_LINUX
.Lspm_device:
    .asciz  "/dev/binhls-spm"
    .balign 4
    .endif
.Lspm_done:
    .endm
