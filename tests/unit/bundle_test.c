/* Bundles and their manifests: what is written is what is read, and nothing else is accepted. */
#include "common/array.h"
#include "common/bundle.h"
#include "common/process.h"
#include "tests/unit/support/testing.h"

#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#define TEMPLATE "regions/0x8400/template.sv"

static Bundle *new_example(const char *template)
{
    Bundle *bundle = bundle_new();
    Manifest *manifest = bundle->manifest;
    manifest->platform_name = g_strdup("default");
    manifest->platform_text = g_strdup("[core]\nmhz = 200\n");
    manifest->identity = 0xfedcba98;
    ManifestRegion *region = manifest_add_region(manifest);
    region->entry = 0x8401;
    region->name = g_strdup("a \"name\"\n\xff");
    APPEND(region->code, ManifestRange, {0x8400, 0x8420});
    APPEND(region->exits, ManifestExit, {0x8421, -16, 0x4ff0, 0x7010});
    APPEND(manifest->left_out, ManifestCandidate, {0x9000, NULL, 0.25, g_strdup("too large")});
    bundle_add_text(bundle, BUNDLE_ORIGINAL, "original");
    bundle_add_text(bundle, BUNDLE_PROGRAM, "patched");
    bundle_add_text(bundle, TEMPLATE, template);
    return bundle;
}

static bool write_example(const char *folder, const char *template, GError **error)
{
    g_autoptr(Bundle) bundle = new_example(template);
    return bundle_write(bundle, folder, error);
}

static void assert_template(const char *folder, const char *template)
{
    g_autoptr(Bundle) bundle = bundle_read(folder, NULL);
    assert_non_null(bundle);
    assert_string_equal(g_bytes_get_data(bundle_get(bundle, TEMPLATE), NULL), template);
}

static void assert_refused(const char *folder, const char *cause)
{
    g_autoptr(GError) error = NULL;
    assert_null(bundle_read(folder, &error));
    assert_contains(error->message, cause);
}

static void assert_folder_holds(const char *listing)
{
    g_autofree char *output = NULL;
    assert_true(process_run(NULL, ARGV("ls", "-A"), &output, NULL));
    assert_string_equal(output, listing);
}

static int enter_scratch(void **state)
{
    Scratch *scratch = *state = scratch_new(NULL, NULL);
    return chdir(scratch->path);
}

static int leave_scratch(void **state)
{
    scratch_free(*state);
    return chdir("/");
}

static void a_moved_bundle_reads_back_and_writes_the_same_bytes(G_GNUC_UNUSED void **state)
{
    assert_true(write_example("first", "module", NULL));
    assert_int_equal(rename("first", "möved away"), 0);
    g_autoptr(Bundle) bundle = bundle_read("möved away", NULL);
    const ManifestRegion *region = AT(bundle->manifest->regions, ManifestRegion, 0);
    assert_int_equal(bundle->manifest->identity, 0xfedcba98);
    assert_int_equal(region->entry, 0x8401);
    assert_null(region->source);
    assert_true(AT(region->exits, ManifestExit, 0)->sp_offset == -16);
    assert_true(bundle_write(bundle, "second", NULL));
    assert_true(process_run(NULL, ARGV("diff", "-r", "möved away", "second"), NULL, NULL));
}

static void a_bundle_is_replaced_whole(void **state)
{
    assert_true(write_example("b", "old", NULL));
    assert_true(scratch_write(*state, "b/netlists/stale.json", "", -1, NULL));
    assert_true(write_example("b/", "new", NULL));
    assert_template("b", "new");
    assert_false(g_file_test("b/netlists", G_FILE_TEST_EXISTS));
    assert_folder_holds("b\n");
}

static void nothing_but_a_bundle_is_replaced(void **state)
{
    assert_true(scratch_write(*state, "file", "mine", -1, NULL));
    assert_true(scratch_write(*state, "folder/notes", "mine", -1, NULL));
    assert_true(scratch_write(*state, "website/manifest.json", "{\"format\": 1}", -1, NULL));
    for (const char *const *name = ARGV("file", "folder", "website", ".", "no/parent"); *name;
         name++)
        assert_false(write_example(*name, "new", NULL));
    assert_folder_holds("file\nfolder\nwebsite\n");
    assert_true(g_file_test("folder/notes", G_FILE_TEST_EXISTS));
}

static void a_bundle_with_a_file_of_the_user_is_not_replaced(void **state)
{
    g_autoptr(GError) error = NULL;
    assert_true(write_example("b", "old", NULL));
    assert_true(scratch_write(*state, "b/regions/notes.txt", "mine", -1, NULL));
    assert_false(write_example("b", "new", &error));
    assert_contains(error->message, "holds regions/notes.txt");
    assert_template("b", "old");
}

static void a_write_that_runs_out_of_room_leaves_the_old_bundle(G_GNUC_UNUSED void **state)
{
    assert_true(write_example("b", "old", NULL));
    g_autofree char *large = g_strnfill(1 << 20, 'x');
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1 << 16, before.rlim_max});
    bool written = write_example("b", large, NULL);
    setrlimit(RLIMIT_FSIZE, &before);
    assert_false(written);
    assert_template("b", "old");
    assert_folder_holds("b\n");
}

static void parts_that_do_not_belong_together_are_refused(void **state)
{
    assert_true(write_example("b", "module", NULL));
    assert_true(scratch_write(*state, "b/" TEMPLATE, "another", -1, NULL));
    assert_refused("b", TEMPLATE " does not match");
    assert_int_equal(unlink("b/" BUNDLE_PROGRAM), 0);
    assert_refused("b", BUNDLE_PROGRAM ": No such file");
    assert_refused(".", "manifest.json: No such file");
}

static void a_wrong_manifest_is_refused_by_its_field(void **state)
{
    static const char *const edits[][3] = {
        {"\"format\": 1", "\"format\": 2", "only format 1"},
        {"\"0x8401\"", "\"0x100000000\"", "regions[0].entry"},
        {"-16", "4294967296", "regions[0].exits[0].sp_offset"},
        {"\"luts\": 0", "\"luts\": [1]", "regions[0].luts"},
        {"\"default\"", "null", "no platform"},
        {TEMPLATE, "regions/../../x", "outside the bundle"},
        {TEMPLATE, "/x", "outside the bundle"},
        {"\"program.elf\"", "null", "outside the bundle"},
        {"]\n}", "", "line "},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
        g_autofree char *folder = g_strdup_printf("b%zu", i);
        g_autofree char *path = g_build_filename(folder, "manifest.json", NULL);
        assert_true(write_example(folder, "module", NULL));
        g_autoptr(GBytes) bytes = scratch_read(*state, path, NULL);
        g_autoptr(GString) text = g_string_new(g_bytes_get_data(bytes, NULL));
        assert_int_equal(g_string_replace(text, edits[i][0], edits[i][1], 1), 1);
        assert_true(scratch_write(*state, path, text->str, -1, NULL));
        assert_refused(folder, edits[i][2]);
    }
}

#define IN_SCRATCH(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(a_moved_bundle_reads_back_and_writes_the_same_bytes),
        IN_SCRATCH(a_bundle_is_replaced_whole),
        IN_SCRATCH(nothing_but_a_bundle_is_replaced),
        IN_SCRATCH(a_bundle_with_a_file_of_the_user_is_not_replaced),
        IN_SCRATCH(a_write_that_runs_out_of_room_leaves_the_old_bundle),
        IN_SCRATCH(parts_that_do_not_belong_together_are_refused),
        IN_SCRATCH(a_wrong_manifest_is_refused_by_its_field),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
