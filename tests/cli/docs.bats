#!/usr/bin/env bats
# The manual is true of this build, as far as a test can tell.
load common

@test "the README's commands print what it shows" {
    "$ROOT/examples/demo/build.sh" "$PWD/kernel.elf"
    "$ROOT/tests/docs/transcript.py" "$ROOT/README.md"
}

@test "the tutorial's commands print what it shows" {
    cp "$ROOT/examples/tutorial/smooth.c" .
    "$ROOT/tests/docs/transcript.py" "$ROOT/docs/tutorial.md"
}

@test "every link and every path of a source leads somewhere, and the README lists every page" {
    cd "$ROOT"
    mapfile -t pages < <(find . -name build -prune -o -name '*.md' ! -path '*/template/*' -print)
    tests/docs/links.py "${pages[@]}"
    for page in docs/*.md; do
        grep -q "^| .*($page)" README.md || fail "the README does not list $page"
    done
}

@test "every option is in the manual" {
    for command in $(binhls --help | sed -nE '/^Commands:/,/^$/s/^  ([a-z]+).*/\1/p'); do
        for option in $(binhls "$command" --help | sed -nE 's/^  (--[a-z-]+).*/\1/p'); do
            grep -qE -e "$option([^a-z-]|$)" "$ROOT"/docs/*.md || fail "no page has $command $option"
        done
    done
}
