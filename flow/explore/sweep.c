#include "flow/explore/sweep.h"

#include "flow/translate/translate.h"
#include "hls/veal/geometry.h"
#include "netlists/synthesis.h"
#include "sim/host/disk.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *const ALL_RANGES[] = {
    "ccas=0,1,2",
    "integer_units=1,2,4,8",
    "registers=4,8,16,32",
    "float_units=0,1,2,4",
    "float_registers=4,8,16,32",
    "load_streams=4,8,16,32",
    "store_streams=2,4,8,16",
    "max_interval=4,8,16,32",
    "code_cache=1,2,4,8,16",
    NULL,
};

static void variant_free(SweepVariant *variant)
{
    g_free(variant->resource);
    g_array_unref(variant->points);
    g_free(variant);
}

void sweep_free(Sweep *sweep)
{
    g_ptr_array_unref(sweep->programs);
    g_ptr_array_unref(sweep->variants);
    g_free(sweep->build);
    g_free(sweep->files);
    g_free(sweep);
}

static void digest_text(GChecksum *digest, const char *text)
{
    g_checksum_update(digest, (const guchar *)text, (gssize)strlen(text) + 1);
}

/* An unreadable file counts as an empty one. */
static char *digest_of_file(const char *path)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    g_autoptr(GBytes) content = file ? g_mapped_file_get_bytes(file) : g_bytes_new("", 0);
    return g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, content);
}

static bool is_at(const struct stat *status, const char *path)
{
    struct stat other;
    return stat(path, &other) == 0 && other.st_dev == status->st_dev &&
           other.st_ino == status->st_ino;
}

/* The sweep's folder and the working directory are left out, since they change as it goes on. */
static void digest_tree(GChecksum *digest, const Disk *disk, const char *path, const char *own)
{
    struct stat status;
    if (lstat(path, &status) != 0 || is_at(&status, own) || is_at(&status, "."))
        return;
    digest_text(digest, path);
    if (!S_ISDIR(status.st_mode)) {
        g_autofree char *content =
            S_ISREG(status.st_mode) ? digest_of_file(path) : g_file_read_link(path, NULL);
        digest_text(digest, content ? content : "");
        return;
    }
    g_autoptr(GPtrArray) names = disk_list(disk, path);
    for (unsigned i = 0; i < names->len; i++) {
        g_autofree char *child = g_build_filename(path, names->pdata[i], NULL);
        digest_tree(digest, disk, child, own);
    }
}

static char *digest_of_folders(char *const *folders, const char *own)
{
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    Disk *disk = disk_new(false);
    for (; folders && *folders; folders++) {
        g_autofree char *followed = g_build_filename(*folders, ".", NULL);
        digest_tree(digest, disk, followed, own);
    }
    disk_free(disk);
    return g_strdup(g_checksum_get_string(digest));
}

static void digest_run(GChecksum *digest, const SweepPoint *point, const MachineOptions *run)
{
    g_autofree char *platform = platform_format(point->platform);
    g_autofree char *limit = g_strdup_printf("%" PRIu64, run->max_cycles);
    g_autofree char *content =
        g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, image_bytes(point->program->original));
    const char *texts[] = {platform, limit, content, point->program->name};
    for (unsigned i = 0; i < G_N_ELEMENTS(texts); i++)
        digest_text(digest, texts[i]);
    for (char *const *argument = run->arguments; *argument; argument++)
        digest_text(digest, *argument);
    digest_text(digest, run->sysroot ? run->sysroot : "");
}

static void add_points(const Sweep *sweep, SweepVariant *variant)
{
    g_autoptr(Design) design = geometry_design(&variant->platform);
    g_autofree char *hardware = design_hash(design);
    for (unsigned i = 0; i <= sweep->programs->len; i++) {
        SweepPoint point = {"", &variant->platform,
                            i < sweep->programs->len ? sweep->programs->pdata[i] : NULL};
        g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
        digest_text(digest, hardware);
        digest_text(digest, sweep->build);
        if (point.program) {
            digest_run(digest, &point, &sweep->run);
            digest_text(digest, sweep->files);
        }
        g_strlcpy(point.key, g_checksum_get_string(digest), sizeof point.key);
        g_array_append_val(variant->points, point);
    }
}

static int by_value(const void *left, const void *right)
{
    return COMPARE((*(SweepVariant *const *)left)->value, (*(SweepVariant *const *)right)->value);
}

static bool add_range(Sweep *sweep, const char *platform, const char *range, GError **error)
{
    g_auto(GStrv) sides = g_strsplit(range, "=", 2);
    if (g_strv_length(sides) != 2 || !*sides[1])
        return fail(error, "--sweep takes RESOURCE=VALUE,VALUE,..., not `%s`", range);
    const char *resource = g_strstrip(sides[0]);
    for (unsigned i = 0; i < sweep->variants->len; i++)
        if (g_str_equal(((SweepVariant *)sweep->variants->pdata[i])->resource, resource))
            return fail(error, "--sweep names %s twice; list all its values in one", resource);
    g_auto(GStrv) values = g_strsplit(sides[1], ",", -1);
    guint first = sweep->variants->len;
    for (char **value = values; *value; value++) {
        g_autofree char *setting = g_strdup_printf("veal.%s=%s", resource, g_strstrip(*value));
        SweepVariant *variant = g_new0(SweepVariant, 1);
        variant->resource = g_strdup(resource);
        variant->points = ARRAY_OF(SweepPoint);
        g_ptr_array_add(sweep->variants, variant);
        uint64_t number = 0;
        if (!platform_parse(&variant->platform, platform, "--sweep", (char *[]){setting, NULL},
                            error))
            return false;
        platform_parse_size(*value, &number);
        variant->value = (unsigned)number;
        add_points(sweep, variant);
    }
    qsort(sweep->variants->pdata + first, sweep->variants->len - first, sizeof(void *), by_value);
    return true;
}

Sweep *sweep_new(GPtrArray *programs, const Platform *platform, char *const *ranges,
                 const MachineOptions *run, const char *folder, GError **error)
{
    g_autoptr(Sweep) sweep = g_new(Sweep, 1);
    *sweep = (Sweep){programs, g_ptr_array_new_with_free_func((GDestroyNotify)variant_free), *run,
                     digest_of_file("/proc/self/exe"), digest_of_folders(run->folders, folder)};
    g_autofree char *text = platform_format(platform);
    for (char *const *range = ranges ? ranges : ALL_RANGES; *range; range++)
        if (!add_range(sweep, text, *range, error))
            return NULL;
    return g_steal_pointer(&sweep);
}

GArray *sweep_open_points(const Sweep *sweep, const json_t *results)
{
    GArray *open = ARRAY_OF(SweepPoint);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < sweep->variants->len; i++)
        FOR_EACH (SweepPoint, point, ((const SweepVariant *)sweep->variants->pdata[i])->points)
            if (!json_object_get(results, point->key) && g_hash_table_add(seen, point->key))
                g_array_append_val(open, *point);
    return open;
}

static void show_nothing(G_GNUC_UNUSED const char *activity)
{
}

static json_t *measure_cycles(const Sweep *sweep, const SweepPoint *point, GError **error)
{
    Program program = *point->program;
    program.platform = *point->platform;
    /* Every machine of a sweep has to give the program the same input. */
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    g_autoptr(Recording) recording = recording_new(nothing);
    MachineOptions run = sweep->run;
    run.name = program.name;
    run.recording = recording;
    run.progress = NULL;
    TranslateOptions options = {.automatic = true,
                                .run = &run,
                                .hardware = {.target = HARDWARE_VEAL, .hints = VEAL_HINTS_STATIC},
                                .progress = show_nothing};
    g_auto(Translation) translation = {0};
    bool is_done = translate_program(&program, &options, &translation, error);
    close(nothing);
    if (!is_done) {
        g_prefix_error(error, "%s: ", program.path);
        return NULL;
    }
    unsigned loops = translation.bundle->manifest->regions->len;
    if (loops && !translation.cycles) {
        fail(error, "%s did not run to its end, so it has no speedup; give it a smaller input",
             program.path);
        return NULL;
    }
    return json_pack("{ss si sI sI}", "point", point->key, "loops", loops, "original_cycles",
                     (json_int_t)translation.original_cycles, "cycles",
                     (json_int_t)(loops ? translation.cycles : translation.original_cycles));
}

static json_t *measure_area(const SweepPoint *point, GError **error)
{
    g_autoptr(Design) design = geometry_design(point->platform);
    g_autoptr(Bundle) bundle = bundle_new();
    g_autoptr(GArray) netlists = synthesis_run(design, bundle, NULL, error);
    return netlists ? area_to_json(synthesis_total_area(netlists),
                                   json_pack("{ss}", "point", point->key))
                    : NULL;
}

json_t *sweep_measure(const Sweep *sweep, const SweepPoint *point, GError **error)
{
    return point->program ? measure_cycles(sweep, point, error) : measure_area(point, error);
}
