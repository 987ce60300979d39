#!/usr/bin/env bats
# A short, seeded slice of `make fuzz-readers`, under ASan and UBSan.
load common

survives() {
    run -0 "$ROOT/tests/fuzz/readers/fuzz" --in . --runs "$2" "$1"
    [[ $output == "$1: no finding in $2 inputs"* ]]
}

@test "ELF files" {
    survives elf 500
}

@test "instructions" {
    survives decode 10000
}

@test "region lists" {
    survives regions 1000
}

@test "platform files" {
    survives platform 1000
}

@test "manifests" {
    survives manifest 10000
}
