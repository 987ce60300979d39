# For the tests of an installed binhls, which an ordinary user runs in a new home. That lies outside
# bats's folders, which are closed to others.
# shellcheck disable=SC2016 # The user's shell expands it.

make_place() {
    PLACE=$(mktemp -d)
    export PLACE
    chmod 755 "$PLACE"
    mkdir -m 777 "$PLACE/home"
}

remove_place() {
    rm -rf "$PLACE"
}

# as_user PREFIX COMMAND...: with nothing of the test's environment but the choice of compiler.
as_user() {
    local become=()
    ((EUID != 0)) || become=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
    "${become[@]}" env -i -C "$PLACE/home" HOME="$PLACE/home" PATH="$1/bin:/usr/bin:/bin" \
        ${BINHLS_QUICK_MODEL:+BINHLS_QUICK_MODEL=1} "${@:2}"
}

# does_main_job PREFIX: the installed demo is translated, and passes its check.
does_main_job() {
    as_user "$1" bash -ec 'cd "$(mktemp -d "$HOME/any folder.XXX")"
        "$0/share/doc/binhls/examples/demo/build.sh" kernel.elf
        binhls translate kernel.elf --region 0x8400
        binhls run kernel.binhls --check' "$1" 2>&1 | tee summary.txt
    grep -q 'check passed: 200 entries' summary.txt
}
