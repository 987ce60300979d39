#!/usr/bin/env bats
# `make install` and `make deb`. tests/long/from_source.bats starts from a clone and an archive.
load common
load installed

setup_file() {
    make_place
    make -s -C "$ROOT" deb
    DEB=$ROOT/build/$(binhls --version | tr ' ' _)_$(dpkg --print-architecture).deb
    export DEB
}

teardown_file() {
    remove_place
}

@test "install follows PREFIX and DESTDIR, and uninstall takes it all away" {
    where=(DESTDIR="$PWD/a stage" PREFIX=/opt/tools)
    make -s -C "$ROOT" install "${where[@]}"
    cd 'a stage/opt/tools'
    bin/binhls --version
    ls share/{man/man1/binhls.1,bash-completion/completions/binhls,doc/binhls/docs/commands.md}
    make -s -C "$ROOT" uninstall "${where[@]}"
    [[ -z $(find . -type f) ]]
}

@test "the package depends on its libraries and tools, and apt can satisfy that" {
    depends=", $(dpkg-deb --field "$DEB" Depends | sed -E 's/ \([^)]*\)//g'),"
    [[ $depends == *', libunicorn2,'* && $depends == *', libglib2.0-0'* ]]
    tools=$(binhls doctor --json | jq -r '.tools[] | select(.required) | .name')
    for tool in $tools; do
        package=$(dpkg-query --search "/usr/bin/$tool" | cut -d: -f1)
        [[ $depends == *", $package,"* ]] || fail "$package is not among$depends"
    done
    apt-get --simulate install "$DEB" | grep '^Inst binhls'
    run -1 grep -v ' root/root ' <(dpkg-deb --contents "$DEB")
}

@test "unpacked from the package, it does its main job for an ordinary user" {
    dpkg-deb --extract "$DEB" "$PLACE/root"
    does_main_job "$PLACE/root/usr"
    zgrep -q '^\.TH BINHLS 1' "$PLACE/root/usr/share/man/man1/binhls.1.gz"
}
