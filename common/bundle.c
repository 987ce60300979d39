#include "common/bundle.h"

#include "common/array.h"
#include "common/process.h"

#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define MANIFEST "manifest.json"
#define DERIVED_FOLDER "netlists/"

enum { MAX_MANIFEST_BYTES = 16 << 20, MAX_FILE_BYTES = 512 << 20 };

static int compare_paths(const void *a, const void *b, G_GNUC_UNUSED void *data)
{
    return strcmp(a, b);
}

Bundle *bundle_of(Manifest *manifest)
{
    Bundle *bundle = g_new(Bundle, 1);
    bundle->manifest = manifest;
    bundle->files = g_tree_new_full(compare_paths, NULL, g_free, (GDestroyNotify)g_bytes_unref);
    return bundle;
}

Bundle *bundle_new(void)
{
    return bundle_of(manifest_new());
}

void bundle_free(Bundle *bundle)
{
    manifest_free(bundle->manifest);
    g_tree_unref(bundle->files);
    g_free(bundle);
}

void bundle_add(Bundle *bundle, const char *path, GBytes *content)
{
    g_tree_replace(bundle->files, g_strdup(path), g_bytes_ref(content));
}

void bundle_add_text(Bundle *bundle, const char *path, const char *text)
{
    g_tree_replace(bundle->files, g_strdup(path), g_bytes_new_take(g_strdup(text), strlen(text)));
}

void bundle_take_region_text(Bundle *bundle, CodeAddress entry, const char *name, char *text)
{
    g_autofree char *path = bundle_region_path(entry, name);
    bundle_add_text(bundle, path, text);
    g_free(text);
}

GBytes *bundle_get(const Bundle *bundle, const char *path)
{
    return g_tree_lookup(bundle->files, path);
}

json_t *bundle_get_json(const Bundle *bundle, const char *path)
{
    GBytes *file = bundle_get(bundle, path);
    return file ? json_loadb(g_bytes_get_data(file, NULL), g_bytes_get_size(file), 0, NULL) : NULL;
}

GPtrArray *bundle_list(const Bundle *bundle, const char *suffix)
{
    GPtrArray *paths = g_ptr_array_new();
    for (GTreeNode *node = g_tree_node_first(bundle->files); node; node = g_tree_node_next(node))
        if (g_str_has_suffix(g_tree_node_key(node), suffix))
            g_ptr_array_add(paths, g_tree_node_key(node));
    return paths;
}

char *bundle_region_path(CodeAddress entry, const char *name)
{
    return g_strdup_printf("regions/0x%x/%s", address_of_bytes(entry), name);
}

char *bundle_default_folder(const char *program)
{
    g_autofree char *absolute = g_canonicalize_filename(program, NULL);
    g_autofree char *name = g_path_get_basename(absolute);
    if (g_str_has_suffix(name, ".elf") || g_str_has_suffix(name, ".binhls"))
        *strrchr(name, '.') = '\0';
    return g_strconcat(name, ".binhls", NULL);
}

static GBytes *read_file(const char *folder, const char *name, off_t limit, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    struct stat status;
    char *data;
    gsize size;
    if (stat(path, &status) != 0)
        fail(error, "%s: %s", name, g_strerror(errno));
    else if (!S_ISREG(status.st_mode) || status.st_size > limit)
        fail(error, "%s is not a plain file of at most %d MB", name, (int)(limit >> 20));
    else if (g_file_get_contents(path, &data, &size, error))
        return g_bytes_new_take(data, size);
    return NULL;
}

static bool read_listed_files(Bundle *bundle, const char *folder, GError **error)
{
    FOR_EACH (ManifestFile, file, bundle->manifest->files) {
        g_autoptr(GBytes) content = read_file(folder, file->path, MAX_FILE_BYTES, error);
        if (!content)
            return false;
        g_autofree char *hash = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, content);
        if (!g_str_equal(hash, file->sha256))
            return fail(error, "%s does not match the rest of the bundle", file->path);
        bundle_add(bundle, file->path, content);
    }
    if (!bundle_get(bundle, BUNDLE_ORIGINAL) || !bundle_get(bundle, BUNDLE_PROGRAM))
        return fail(error, MANIFEST " lists no program");
    return true;
}

static Bundle *read_bundle(const char *folder, GError **error)
{
    g_autoptr(GBytes) text = read_file(folder, MANIFEST, MAX_MANIFEST_BYTES, error);
    if (!text)
        return NULL;
    Manifest *manifest =
        manifest_parse(g_bytes_get_data(text, NULL), g_bytes_get_size(text), error);
    if (!manifest) {
        g_prefix_error(error, MANIFEST ": ");
        return NULL;
    }
    g_autoptr(Bundle) bundle = bundle_of(manifest);
    return read_listed_files(bundle, folder, error) ? g_steal_pointer(&bundle) : NULL;
}

Bundle *bundle_read(const char *folder, GError **error)
{
    g_autoptr(GError) cause = NULL;
    Bundle *bundle = read_bundle(folder, &cause);
    if (!bundle)
        fail(error, "%s is not a usable bundle (%s); make one with `binhls translate`", folder,
             cause->message);
    return bundle;
}

/* The place that a path stands for: a link to a bundle stays a link, and the bundle is replaced. */
static char *resolve(const char *folder)
{
    char *path = realpath(folder, NULL);
    return path ? path : g_canonicalize_filename(folder, NULL);
}

static bool is_vacant(const char *path)
{
    struct stat status;
    g_autoptr(GDir) children = g_dir_open(path, 0, NULL);
    return children ? !g_dir_read_name(children) : lstat(path, &status) != 0;
}

/* The first file below `name` that the manifest does not account for, or NULL. */
static char *find_stranger(const Manifest *manifest, const char *folder, const char *name)
{
    if (g_str_equal(name, MANIFEST) || g_str_has_prefix(name, DERIVED_FOLDER))
        return NULL;
    FOR_EACH (ManifestFile, file, manifest->files)
        if (g_str_equal(file->path, name))
            return NULL;
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GDir) children =
        g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? NULL : g_dir_open(path, 0, NULL);
    char *stranger = children ? NULL : g_strdup(name);
    for (const char *child; !stranger && (child = g_dir_read_name(children));) {
        g_autofree char *below = g_build_filename(name, child, NULL);
        stranger = find_stranger(manifest, folder, below);
    }
    return stranger;
}

bool bundle_check_destination(const char *folder, GError **error)
{
    g_autofree char *path = resolve(folder);
    g_autofree char *parent = g_path_get_dirname(path);
    if (access(parent, W_OK) != 0)
        return fail(error, "cannot write %s: %s; choose another place with -o", folder,
                    g_strerror(errno));
    /* The user's shell would stay behind in the folder that was replaced, and see nothing. */
    g_autofree char *working = resolve(".");
    if (is_vacant(path))
        return !g_str_equal(path, working) ||
               fail(error, "%s is the working directory; name a folder in it with -o", folder);
    g_autoptr(GBytes) text = read_file(path, MANIFEST, MAX_MANIFEST_BYTES, NULL);
    g_autoptr(Manifest) manifest =
        text ? manifest_parse(g_bytes_get_data(text, NULL), g_bytes_get_size(text), NULL) : NULL;
    if (!manifest)
        return fail(error,
                    "%s exists and is not a bundle; remove it, or choose another name with -o",
                    folder);
    g_autofree char *stranger = find_stranger(manifest, path, "");
    return !stranger ||
           fail(error,
                "%s holds %s, which would be lost when the bundle is replaced; move that out",
                folder, stranger);
}

static void list_files(Bundle *bundle)
{
    GArray *files = bundle->manifest->files;
    FOR_EACH (ManifestFile, file, files) {
        g_free(file->path);
        g_free(file->sha256);
    }
    g_array_set_size(files, 0);
    for (GTreeNode *node = g_tree_node_first(bundle->files); node; node = g_tree_node_next(node))
        if (!g_str_has_prefix(g_tree_node_key(node), DERIVED_FOLDER))
            APPEND(files, ManifestFile,
                   {g_strdup(g_tree_node_key(node)),
                    g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, g_tree_node_value(node))});
}

Bundle *bundle_copy(const Bundle *bundle)
{
    g_autofree char *text = manifest_print(bundle->manifest);
    Bundle *copy = bundle_of(manifest_parse(text, strlen(text), NULL));
    for (GTreeNode *node = g_tree_node_first(bundle->files); node; node = g_tree_node_next(node))
        bundle_add(copy, g_tree_node_key(node), g_tree_node_value(node));
    list_files(copy);
    return copy;
}

/* Writes the bundle as the folder "new" of the scratch folder. */
static bool stage(const Bundle *bundle, const Scratch *scratch, GError **error)
{
    for (GTreeNode *node = g_tree_node_first(bundle->files); node; node = g_tree_node_next(node)) {
        g_autofree char *name = g_build_filename("new", g_tree_node_key(node), NULL);
        gsize size;
        const void *data = g_bytes_get_data(g_tree_node_value(node), &size);
        if (!scratch_write(scratch, name, data, (gssize)size, error))
            return false;
        if (g_str_has_suffix(name, ".elf")) {
            g_autofree char *path = g_build_filename(scratch->path, name, NULL);
            chmod(path, 0755);
        }
    }
    g_autofree char *text = manifest_print(bundle->manifest);
    return scratch_write(scratch, "new/" MANIFEST, text, -1, error);
}

bool bundle_write(Bundle *bundle, const char *folder, GError **error)
{
    if (!bundle_check_destination(folder, error))
        return false;
    list_files(bundle);

    g_autofree char *path = resolve(folder);
    g_autofree char *parent = g_path_get_dirname(path);
    g_autoptr(Scratch) scratch = scratch_new(parent, error);
    if (!scratch || !stage(bundle, scratch, error)) {
        g_prefix_error(error, "cannot write %s: ", folder);
        return false;
    }

    /* After an exchange the old bundle is in the scratch folder, and goes with it. */
    g_autofree char *staged = g_build_filename(scratch->path, "new", NULL);
    if (renameat2(AT_FDCWD, staged, AT_FDCWD, path, is_vacant(path) ? 0 : RENAME_EXCHANGE) != 0)
        return fail(error, "cannot write %s: %s; remove it, or choose another name with -o", folder,
                    g_strerror(errno));
    return true;
}
