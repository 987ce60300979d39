#!/usr/bin/env bats
# The stack that the manual tells users to leave for a stub, and for the loop accelerator's mapper.
load common

# needs_at_most BYTES OPTION...
needs_at_most() {
    translate_regions depth.elf mix --always-offload --quiet "${@:2}"
    binhls run depth.binhls --no-compare --stats stats.json >depth.txt
    offloaded mix
    (($(<depth.txt) > own && $(<depth.txt) <= own + $1)) || fail "${*:2}: $(<depth.txt) bytes"
}

@test "an offload stays within the stack that the manual names" {
    for target in bare.a32 bare.thumb2; do
        compile_for "$target" -O2 "$PROGRAMS/offload/stack_depth.c" -o depth.elf
        own=$(emulate depth.elf)
        needs_at_most 150
        needs_at_most 600 --target veal
        needs_at_most 900 --target veal --hints height
        needs_at_most 900 --target veal --hints none
    done
}
