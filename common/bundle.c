#include "common/bundle.h"

#include "common/array.h"
#include "common/draft.h"

#include <errno.h>
#include <sys/stat.h>

#define MANIFEST "manifest.json"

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
    bundle_take_text(bundle, path, g_strdup(text));
}

void bundle_take_text(Bundle *bundle, const char *path, char *text)
{
    g_tree_replace(bundle->files, g_strdup(path), g_bytes_new_take(text, strlen(text)));
}

void bundle_take_region_text(Bundle *bundle, CodeAddress entry, const char *name, char *text)
{
    g_autofree char *path = bundle_region_path(entry, name);
    bundle_take_text(bundle, path, text);
}

GBytes *bundle_get(const Bundle *bundle, const char *path)
{
    return g_tree_lookup(bundle->files, path);
}

char *bundle_get_text(const Bundle *bundle, const char *path)
{
    GBytes *file = bundle_get(bundle, path);
    if (!file)
        return NULL;
    gsize size = 0;
    const char *data = g_bytes_get_data(file, &size);
    return g_strndup(size ? data : "", size);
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

static Manifest *read_manifest(const char *folder, GError **error)
{
    g_autoptr(GBytes) text = read_file(folder, MANIFEST, MAX_MANIFEST_BYTES, error);
    if (!text)
        return NULL;
    Manifest *manifest =
        manifest_parse(g_bytes_get_data(text, NULL), g_bytes_get_size(text), error);
    if (!manifest)
        g_prefix_error(error, MANIFEST ": ");
    return manifest;
}

static Bundle *read_bundle(const char *folder, GError **error)
{
    Manifest *manifest = read_manifest(folder, error);
    if (!manifest)
        return NULL;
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

/* The first file below `name` that the manifest does not account for, or NULL. */
static char *find_stranger(const Manifest *manifest, const char *folder, const char *name)
{
    if (g_str_equal(name, MANIFEST) || g_str_has_prefix(name, NETLISTS_FOLDER))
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
    if (!draft_check_place(folder, error))
        return false;
    if (draft_place_is_vacant(folder))
        return true;
    g_autofree char *path = draft_place(folder);
    g_autoptr(Manifest) manifest = read_manifest(path, NULL);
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
        if (!g_str_has_prefix(g_tree_node_key(node), NETLISTS_FOLDER))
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

static bool write_files(const Bundle *bundle, const Scratch *folder, GError **error)
{
    for (GTreeNode *node = g_tree_node_first(bundle->files); node; node = g_tree_node_next(node)) {
        const char *name = g_tree_node_key(node);
        if (!scratch_write_bytes(folder, name, g_tree_node_value(node), error))
            return false;
        if (g_str_has_suffix(name, ".elf")) {
            g_autofree char *path = g_build_filename(folder->path, name, NULL);
            chmod(path, 0755);
        }
    }
    g_autofree char *text = manifest_print(bundle->manifest);
    return scratch_write(folder, MANIFEST, text, -1, error);
}

bool bundle_write(Bundle *bundle, const char *folder, GError **error)
{
    if (!bundle_check_destination(folder, error))
        return false;
    list_files(bundle);
    g_autoptr(Draft) draft = draft_new(folder, error);
    if (!draft || !write_files(bundle, &draft->files, error)) {
        g_prefix_error(error, "cannot write %s: ", folder);
        return false;
    }
    return draft_publish(draft, true, error);
}
