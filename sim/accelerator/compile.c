/* Models leave two kinds of entry in the cache:
 *
 *     runtime-HASH/    Verilator's runtime and its precompiled header, built once
 *     models/HASH.so   one design with the bridge and that runtime, which needs no tool to run
 */
#include "sim/accelerator/compile.h"

#include "common/assets.h"
#include "common/user_cache.h"

#include <dlfcn.h>

/* The least recently used models beyond this many are removed. */
enum { MODELS_KEPT = 500 };

/* Verilator lets signed products overflow, and an optimiser that trusts them not to gives wrong
 * results. */
#define CXX_FLAGS " -std=gnu++17 -fwrapv -fPIC -pthread -fvisibility=hidden -ffunction-sections -w"

/* The precompiled header holds its sources, since its folder is renamed and system headers change.
 */
#define QUICK_COMPILER                                                                             \
    "clang++ -O0 -fpch-instantiate-templates -Xclang -fmodules-embed-all-files -Xclang "           \
    "-fno-validate-pch"

/* At -Og a model runs as fast as at -O1, and compiles in two thirds of the time. A precompiled
 * header is used only by the command that made it. With BINHLS_QUICK_MODEL, a model builds several
 * times sooner and runs slower, which suits tests that run it once. */
static const char *compiler_command(void)
{
    return g_getenv("BINHLS_QUICK_MODEL") ? QUICK_COMPILER CXX_FLAGS
                                          : "g++ -Og -fno-gnu-unique" CXX_FLAGS;
}

/* Lint is the business of `make lint`: a warning should not keep a user's bundle from running.
 * g++ takes far more than linear time over a long function or a deep expression, hence the limits
 * on both. */
#define VERILATOR_FLAGS                                                                            \
    "--cc -O3 -DBINHLS_RUN --assert --no-timing --x-assign fast --x-initial unique -Wno-fatal "    \
    "-Wno-lint --output-split 0 --output-split-cfuncs 300 --output-split-ctrace 2000 "             \
    "--comp-limit-parens 16 --top-module bench --Mdir model"

static const char *const BRIDGE_FILES[] = {"bench.sv", "bench.vlt", "bridge.cpp", "bridge.h",
                                           "prelude.h"};

static const char RUNTIME_SOURCE[] = "#include \"prelude.h\"\n"
                                     "#include \"verilated.cpp\"\n"
                                     "#include \"verilated_threads.cpp\"\n"
                                     "#include \"verilated_vcd_c.cpp\"\n";

/* The cold functions, which run once, are nearly half of a model and not worth optimising. */
static const char UNIT_START[] = "#include \"bridge.cpp\"\n"
                                 "#undef VL_ATTR_COLD\n"
                                 "#define VL_ATTR_COLD __attribute__((cold, optimize(0)))\n";

static const char *bridge_text(const char *name)
{
    g_autofree char *path = g_strconcat("sim/accelerator/", name, NULL);
    return asset_text(path);
}

static char *hash_of(const char *const *parts)
{
    g_autofree char *text = g_strjoinv("\f", (char **)parts);
    char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    hash[32] = '\0';
    return hash;
}

/* Runs a command whose fixed part is plain words. */
static bool run(const Scratch *scratch, const char *words, const char *const *more, GError **error)
{
    g_auto(GStrv) fixed = g_strsplit(words, " ", 0);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)fixed);
    g_strv_builder_addv(builder, (const char **)more);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    return process_run(scratch->path, (const char *const *)argv, NULL, error);
}

static bool build_runtime(const Scratch *scratch, const char *include, const char *entry,
                          GError **error)
{
    return scratch_write(scratch, "runtime/prelude.h", bridge_text("prelude.h"), -1, error) &&
           scratch_write(scratch, "runtime/runtime.cpp", RUNTIME_SOURCE, -1, error) &&
           run(scratch, compiler_command(),
               ARGV("-I", include, "-x", "c++-header", "runtime/prelude.h"), error) &&
           run(scratch, compiler_command(),
               ARGV("-I", include, "-c", "runtime/runtime.cpp", "-o", "runtime/runtime.o"),
               error) &&
           user_cache_publish(scratch, "runtime", entry, error);
}

typedef struct {
    char *include; /* Verilator's headers */
    char *folder;  /* in the cache */
} Runtime;

static void runtime_clear(Runtime *runtime)
{
    g_free(runtime->include);
    g_free(runtime->folder);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Runtime, runtime_clear)

static bool find_runtime(Runtime *runtime, const char *cache, const Scratch *scratch,
                         GError **error)
{
    g_autofree char *root = NULL;
    g_autofree char *verilator = NULL;
    g_autofree char *compiler = NULL;
    g_auto(GStrv) command = g_strsplit(compiler_command(), " ", 2);
    if (!process_run(NULL, ARGV("verilator", "--getenv", "VERILATOR_ROOT"), &root, error) ||
        !process_run(NULL, ARGV("verilator", "--version"), &verilator, error) ||
        !process_run(NULL, ARGV(command[0], "--version"), &compiler, error))
        return false;
    /* Verilator's front end is a Perl script, whose warnings about the locale would come first. */
    const char *last_line = strrchr(g_strchomp(root), '\n');
    runtime->include = g_build_filename(last_line ? last_line + 1 : root, "include", NULL);

    g_autofree char *hash =
        hash_of(ARGV(verilator, compiler, command[1], RUNTIME_SOURCE, bridge_text("prelude.h")));
    runtime->folder = g_strdup_printf("%s/runtime-%s", cache, hash);
    return g_file_test(runtime->folder, G_FILE_TEST_IS_DIR) ||
           build_runtime(scratch, runtime->include, runtime->folder, error);
}

static bool verilate(const Scratch *scratch, const Design *design, bool traced, GError **error)
{
    for (unsigned i = 0; i < G_N_ELEMENTS(BRIDGE_FILES); i++)
        if (!scratch_write(scratch, BRIDGE_FILES[i], bridge_text(BRIDGE_FILES[i]), -1, error))
            return false;
    g_autofree char *files = design_file_list(design, "\n");
    return design_write(design, scratch, error) &&
           scratch_write(scratch, "files.txt", files, -1, error) &&
           run(scratch, "verilator " VERILATOR_FLAGS " bench.vlt -f files.txt bench.sv",
               traced ? ARGV("--trace", "--trace-structs") : ARGV("--no-trace"), error);
}

/* Verilator 5.006 may keep a word-wide part of a deep expression in a variable that is too narrow
 * for it. The comment in the declaration has the true width. */
static void widen_temporaries(GString *source)
{
    static const char WORD[] = "Data/*31:0*/ __Vdeeptemp";
    static const char PAIR[] = "Data/*63:0*/ __Vdeeptemp";
    for (char *at = source->str; (at = strstr(at, "Data/*")); at++) {
        if (strncmp(at, WORD, strlen(WORD)) == 0)
            at[-1] = 'I';
        else if (strncmp(at, PAIR, strlen(PAIR)) == 0)
            at[-1] = 'Q';
    }
}

/* One translation unit reads the precompiled header only once. */
static bool write_unit(const Scratch *scratch, GError **error)
{
    g_autofree char *path = g_build_filename(scratch->path, "model", NULL);
    g_autoptr(GDir) folder = g_dir_open(path, 0, error);
    if (!folder)
        return false;
    g_autoptr(GString) unit = g_string_new(UNIT_START);
    for (const char *name; (name = g_dir_read_name(folder));) {
        if (!g_str_has_suffix(name, ".cpp"))
            continue;
        g_autofree char *file = g_build_filename(path, name, NULL);
        g_autofree char *source = NULL;
        if (!g_file_get_contents(file, &source, NULL, error))
            return false;
        g_string_append(unit, source);
    }
    widen_temporaries(unit);
    return scratch_write(scratch, "unit.cpp", unit->str, -1, error);
}

static bool build_model(const char *cache, const Design *design, bool traced, const char *entry,
                        GError **error)
{
    g_autoptr(Scratch) scratch = scratch_new(cache, error);
    g_auto(Runtime) runtime = {0};
    if (!scratch || !find_runtime(&runtime, cache, scratch, error))
        return false;
    g_autofree char *prelude = g_build_filename(runtime.folder, "prelude.h", NULL);
    g_autofree char *object = g_build_filename(runtime.folder, "runtime.o", NULL);
    g_autofree char *standard = g_build_filename(runtime.include, "vltstd", NULL);
    g_autofree char *command =
        g_strconcat(compiler_command(),
                    " -pipe -shared -s -Wl,--gc-sections -Imodel unit.cpp -o model.so", NULL);
    return verilate(scratch, design, traced, error) && write_unit(scratch, error) &&
           run(scratch, command,
               ARGV(traced ? "-DVM_TRACE=1" : "-DVM_TRACE=0", "-I", runtime.include, "-I", standard,
                    "-include", prelude, object, "-latomic"),
               error) &&
           user_cache_publish(scratch, "model.so", entry, error);
}

static char *model_hash(const Design *design, bool traced)
{
    g_autofree char *files = design_hash(design);
    g_autoptr(GString) recipe = g_string_new(VERILATOR_FLAGS);
    for (unsigned i = 0; i < G_N_ELEMENTS(BRIDGE_FILES); i++)
        g_string_append(recipe, bridge_text(BRIDGE_FILES[i]));
    return hash_of(
        ARGV(files, recipe->str, compiler_command(), UNIT_START, traced ? "traced" : ""));
}

/* Returns the path of the shared object. */
static char *compile_design(const Design *design, bool traced, GError **error)
{
    g_autofree char *cache = user_cache_path("");
    g_autofree char *models = user_cache_path("models");
    g_autofree char *hash = model_hash(design, traced);
    g_autofree char *entry = g_strdup_printf("%s/%s.so", models, hash);

    if (user_cache_holds(entry) || (user_cache_make_room(models, MODELS_KEPT, error) &&
                                    build_model(cache, design, traced, entry, error)))
        return g_steal_pointer(&entry);
    return NULL;
}

/* The object is never unloaded: Verilator's runtime leaves destructors behind for the exit. */
const Bridge *compile_and_load(const Design *design, bool traced, GError **error)
{
    g_autofree char *path = compile_design(design, traced, error);
    if (!path)
        return NULL;
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const Bridge *bridge = library ? dlsym(library, BRIDGE_SYMBOL) : NULL;
    if (!bridge)
        fail(error, "cannot load the compiled circuit (%s); remove that file and run again",
             dlerror());
    return bridge;
}
