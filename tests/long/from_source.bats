#!/usr/bin/env bats
# The latest commit, built and installed as a user would, and then used with the source gone.
load ../cli/common
load ../cli/installed

unset BINHLS_QUICK_MODEL

setup_file() {
    make_place
}

teardown_file() {
    remove_place
}

@test "installed from a clone" {
    git clone --quiet "file://$ROOT" source
    make -s -C source "-j$(nproc)" install PREFIX="$PLACE/prefix"
    rm -rf source
    does_main_job "$PLACE/prefix"
}

@test "packaged from the archive of make dist" {
    make -s -C "$ROOT" dist BUILD="$PWD"
    tar -xzf binhls-*.tar.gz
    make -s -C binhls-*/ "-j$(nproc)" deb
    dpkg-deb --extract binhls-*/build/*.deb "$PLACE/root"
    rm -rf binhls-*
    does_main_job "$PLACE/root/usr"
}
