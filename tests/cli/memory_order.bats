#!/usr/bin/env bats
# Accesses that meet keep their order: tests/programs/offload/memory_order.c.
load cases

setup_file() {
    # shellcheck disable=SC2046 # One build to a word.
    prepare_cases memory_order linux.thumb2.O2.pie $(by_length bare.a32.O0 "$ALL_BUILDS")
}

stays_in_hardware() {
    case_holds "$@"
    stats_hold 'all(.regions[]; .offloads == .entries)'
}

reconfigures_on_changes() {
    stays_in_hardware "$1" overlap-between words
    (($(total loop_words offloads) == 9 && $(total loop_words reconfigurations) == 3))
    run_checked "$1" -- disjoint
    (($(total loop_words reconfigurations) == 1))
}

needs_its_edge() {
    run_checked "$1" --edges-off 0xffffffff -- disjoint
    run -125 binhls run "$1" --check --edges-off 0xffffffff -- overlap-between
    [[ $output == *loop_words*'entry 4'* ]]
}

@test "arrays overlap at every distance, in both directions, and stay in hardware" {
    for_each_bundle stays_in_hardware distances words bytes_down
}

@test "disjoint, overlapping and disjoint calls reconfigure only on the changes" {
    for_each_bundle reconfigures_on_changes
}

# A loop that tests at its top, as at -O0, is taken to reach one element further.
@test "ranges that only touch are right, and count as disjoint at -O2" {
    check_case touching words
    run_checked "$BATS_FILE_TMPDIR/linux.thumb2.O2.pie.binhls" -- touching
    (($(total loop_words reconfigurations) == 1))
}

@test "with the edge forced off, --check fails at the first call that overlaps" {
    for_each_bundle needs_its_edge
}

@test "a remembered dependence test is run again when any one input changes" {
    for_each_bundle stays_in_hardware repeats words
}

@test "rows at a run-time pitch overlap each other" {
    check_case rows rows
}

@test "accesses of mixed widths overlap" {
    for_each_bundle stays_in_hardware widths widen narrow byte_of_word
}

@test "strides are opposite, different or zero" {
    for_each_bundle stays_in_hardware strides reverse spread strided
}

@test "a store overtakes neither an earlier load nor an earlier store" {
    check_case overtaking store_after_load store_after_store
}

@test "addresses from data collide at every distance, with and without an offset" {
    check_case collisions histogram next_bin scatter
}

@test "a store changes the bound, an invariant or a table, whose index may be signed" {
    check_case invariants to_bound scale look_up signed_look_up
}

@test "a stack slot is also reached by a pointer, and is written back at each exit" {
    check_case slots slot_and_pointer slot_and_index slot_at_exit
}

@test "counters and addresses wrap, and a stride steps over its bound" {
    check_case wrapping counter_wraps index_wraps past_bound strided
}

@test "writable and relocated tables are not folded" {
    check_case tables tables
}
