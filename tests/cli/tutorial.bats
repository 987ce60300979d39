#!/usr/bin/env bats
# docs/tutorial.md: each command that it shows succeeds, and prints what stands below it.
load common

# prints_as_shown COMMAND_LINE SHOWN: in SHOWN, "..." stands for any text.
prints_as_shown() {
    local printed pattern=${2//.../*}
    printed=$(bash -c "$1" 2>&1 </dev/null) || fail "$1 failed: $printed" || return
    # shellcheck disable=SC2053 # It is a pattern.
    [[ $printed == ${pattern%$'\n'} ]] || fail "the tutorial is out of date: $1 prints"$'\n'"$printed"
}

@test "the tutorial's commands print what it shows" {
    cp "$ROOT/examples/tutorial/smooth.c" .
    commands=() shown=()
    while IFS= read -r line; do
        if [[ $line == '$ '* ]]; then
            commands+=("${line#'$ '}") shown+=('')
        else
            shown[-1]+=$line$'\n'
        fi
    done < <(sed -n 's/^    //p' "$ROOT/docs/tutorial.md")
    ((${#commands[@]} >= 5))
    for index in "${!commands[@]}"; do
        prints_as_shown "${commands[index]}" "${shown[index]}"
    done
}
