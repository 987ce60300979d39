#!/usr/bin/env bats
# The check behind `make lint-imports`, on a tree with the real folder table and one source file.
load common

# includes FILE HEADER
includes() {
    rm -rf tree
    mkdir -p tree/docs "tree/${1%/*}"
    cp "$ROOT/docs/architecture.md" tree/docs
    echo "#include \"$2\"" >"tree/$1"
    env -C tree "$ROOT/scripts/imports.py"
}

@test "an import that the folder table allows passes" {
    includes cli/a.c flow/run/b.h
    includes flow/run/a.c sim/b.h
    includes sim/linux/a.c translator/elf/b.h
    includes translator/ir/a.h common/b.h
}

@test "any other import fails, and so does a folder that the table lacks" {
    run -1 includes flow/run/a.c cli/b.h
    [[ $output == 'flow/run/a.c:1: flow/ may not use cli/b.h'* ]]
    run -1 includes translator/ir/a.h translator/analysis/b.h
    run -1 includes sim/a.c translator/ir/b.h
    run -1 includes runtime/a.h common/b.h
    run -1 includes cli/a.c tests/unit/b.h
    run -1 includes elsewhere/a.c common/b.h
}
