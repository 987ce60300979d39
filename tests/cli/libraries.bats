#!/usr/bin/env bats
# Loops in prebuilt libraries: newlib's and glibc's string routines, and zlib's checksums.
load common

# offloads_strings TARGET MEMCPY: MEMCPY is the name of the variant that runs.
offloads_strings() {
    local functions=("$2" memset strlen strcmp) addresses
    compile_for "$1" -O2 -fno-builtin "$PROGRAMS/offload/strings.c" -o strings.elf
    mapfile -t addresses < <(translatable_loops strings.elf "${functions[@]}")
    translate_regions strings.elf "${addresses[@]}"
    run_checked strings.binhls
    offloaded "${functions[@]}"

    # Short entries, which otherwise stay in software. The circuits are the same.
    translate_regions strings.elf "${addresses[@]}" --always-offload
    run_checked strings.binhls --stall-seed 1
    stats_hold 'all(.regions[]; .offloads == .entries)'
    passes_lint strings.binhls
}

offloads_checksums() {
    translate_regions "$CORPUS/zsum.$1.elf" adler32_z crc32_z -o zsum.binhls
    run_checked zsum.binhls -- 3 "$(by_length 20 100)"
    offloaded adler32_z crc32_z
    runs_without_accelerator zsum.binhls
}

@test "newlib's string routines in A32" {
    offloads_strings bare.a32 memcpy
}

@test "newlib's string routines in Thumb-2" {
    offloads_strings bare.thumb2 memcpy
}

@test "glibc's string routines for armel" {
    offloads_strings linux.a32 memcpy
    runs_without_accelerator strings.binhls
}

@test "glibc's string routines for armhf" {
    offloads_strings linux.thumb2 __memcpy_vfp
    runs_without_accelerator strings.binhls
}

@test "zlib's adler32 and crc32 for armel" {
    offloads_checksums armel
}

@test "zlib's adler32 and crc32 for armhf" {
    offloads_checksums armhf
}
