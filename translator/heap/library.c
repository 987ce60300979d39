/* Every way into the old allocator has to lead to the new one, or a block would pass from one to
 * the other. The libraries' own calls, and all aliases, arrive at the addresses below. What is left
 * of the old allocator, such as malloc_trim() and mallopt(), finds an empty heap and does no harm.
 */
#include "translator/heap/library.h"

#include "common/array.h"
#include "translator/heap/footprint.h"
#include "translator/heap/leftovers.h"

#include <string.h>

typedef struct {
    const char *plain, *newlib;
    HeapCall call;
    bool must_be_stated; /* without symbols, nothing else shows whether there is one */
} EntryName;

static const EntryName entry_names[] = {
    {"malloc", "_malloc_r", HEAP_MALLOC, true},
    {"free", "_free_r", HEAP_FREE, true},
    {"calloc", "_calloc_r", HEAP_CALLOC, true},
    {"realloc", "_realloc_r", HEAP_REALLOC, true},
    {"memalign", "_memalign_r", HEAP_MEMALIGN, true},
    {"aligned_alloc", NULL, HEAP_MEMALIGN, false},
    {"posix_memalign", NULL, HEAP_POSIX_MEMALIGN, false},
    {"valloc", "_valloc_r", HEAP_VALLOC, false},
    {"pvalloc", "_pvalloc_r", HEAP_PVALLOC, false},
    {"malloc_usable_size", "_malloc_usable_size_r", HEAP_USABLE_SIZE, false},
};

static const char *const fork_hooks[] = {"__malloc_fork_lock_parent", "__malloc_fork_unlock_parent",
                                         "__malloc_fork_unlock_child", NULL};
static const char *const services[] = {"sbrk",          "_sbrk_r",         "__errno_location",
                                       "__malloc_lock", "__malloc_unlock", NULL};
static const char *const bystanders[] = {
    "malloc_trim", "_malloc_trim_r", "mallopt", "_mallopt_r", "__malloc_arena_thread_freeres",
    NULL};
static const char *const reports[] = {"mallinfo",    "mallinfo2",   "malloc_stats",
                                      "malloc_info", "_mallinfo_r", "_malloc_stats_r",
                                      "_mstats_r",   "mstats",      NULL};

typedef struct {
    const Image *image;
    GHashTable *stated; /* name -> CodeAddress, 0 for none; or NULL */
    GArray *harmless;   /* CodeAddress: stated to need no replacing */
} Symbols;

static bool is_stated(const Symbols *symbols, const char *name)
{
    return symbols->stated && g_hash_table_contains(symbols->stated, name);
}

static CodeAddress function_named(const Symbols *symbols, const char *name)
{
    if (is_stated(symbols, name))
        return GPOINTER_TO_UINT(g_hash_table_lookup(symbols->stated, name));
    const ImageSymbol *symbol = image_symbol_named(symbols->image, name);
    return symbol && symbol->kind == SYMBOL_FUNCTION ? symbol->address : 0;
}

static bool is_newlib(const Symbols *symbols)
{
    return function_named(symbols, "_malloc_r");
}

static const char *name_of(const EntryName *entry, bool in_newlib)
{
    return in_newlib ? entry->newlib : entry->plain;
}

static void find_entries(const Symbols *symbols, GArray *entries, GArray *replaced)
{
    bool in_newlib = is_newlib(symbols);
    for (unsigned i = 0; i < G_N_ELEMENTS(entry_names); i++) {
        const char *name = name_of(&entry_names[i], in_newlib);
        CodeAddress address = name ? function_named(symbols, name) : 0;
        if (i == 0 && !address)
            return;
        FOR_EACH (HeapEntry, known, entries)
            address = known->address == address ? 0 : address;
        if (address)
            APPEND(entries, HeapEntry, {address, entry_names[i].call, in_newlib});
        if (address && replaced)
            APPEND(replaced, ReplacementSymbol, {name, address, 0});
    }
}

GArray *library_entries(const Image *image)
{
    GArray *entries = ARRAY_OF(HeapEntry);
    find_entries(&(Symbols){.image = image}, entries, NULL);
    return entries;
}

/* ---- What the user states ---- */

static bool is_known_name(const char *name)
{
    for (unsigned i = 0; i < G_N_ELEMENTS(entry_names); i++)
        if (g_str_equal(name, entry_names[i].plain) || g_strcmp0(name, entry_names[i].newlib) == 0)
            return true;
    return g_strv_contains(services, name) || g_strv_contains(fork_hooks, name) ||
           g_str_equal(name, "harmless");
}

/* nm and objdump leave out the Thumb bit. */
static CodeAddress find_code(Code *code, uint32_t address)
{
    for (CodeAddress at = address; at <= (address | 1) && at >= address; at++) {
        const CodeFunction *function = code_function_at(code, at);
        if (function && code_find(function->instructions, at, NULL))
            return at;
    }
    return 0;
}

static bool read_statement(Code *code, const char *text, const Symbols *symbols, GError **error)
{
    g_auto(GStrv) sides = g_strsplit(text, "=", 2);
    if (g_strv_length(sides) != 2 || !is_known_name(g_strstrip(sides[0])))
        return fail(error,
                    "--symbol takes NAME=ADDRESS for one of the allocator's functions, such as "
                    "malloc=0x10400, not `%s`",
                    text);
    const char *value = g_strstrip(sides[1]);
    const char *digits = g_ascii_strncasecmp(value, "0x", 2) == 0 ? value + 2 : value;
    guint64 number = 0;
    CodeAddress address = g_ascii_string_to_unsigned(digits, 16, 0, UINT32_MAX, &number, NULL)
                              ? find_code(code, number)
                              : 0;
    if (!address && !g_str_equal(value, "none"))
        return fail(error,
                    "--symbol %s: %s has no code there; give the function's first address, or none",
                    text, image_name(code_image(code)));
    if (g_str_equal(sides[0], "harmless"))
        APPEND(symbols->harmless, CodeAddress, address);
    else
        g_hash_table_insert(symbols->stated, g_strdup(sides[0]), GUINT_TO_POINTER(address));
    return true;
}

static bool is_glibc(const Symbols *symbols)
{
    return function_named(symbols, "__malloc_usable_size") &&
           function_named(symbols, "__libc_malloc") == function_named(symbols, "malloc");
}

static bool is_recognised(const Symbols *symbols)
{
    return is_newlib(symbols) ? image_symbol_named(symbols->image, "__malloc_free_list") ||
                                    image_symbol_named(symbols->image, "__malloc_av_")
                              : is_glibc(symbols);
}

/* Tells newlib from newlib-nano, without symbols too. Each of the former's many bins starts as two
 * pointers to 8 bytes before itself. */
static bool has_empty_bins(const Image *image)
{
    enum { CONVINCING_WORDS = 64 };
    FOR_EACH (ImageSegment, segment, image_segments(image)) {
        uint32_t matches = 0, word;
        for (uint32_t at = segment->address;
             segment->writable && image_read_word(image, at, &word) &&
             at - segment->address < segment->file_bytes;
             at += 4) {
            matches = at - word == 8 || at - word == 12 ? matches + 1 : 0;
            if (matches == CONVINCING_WORDS)
                return true;
        }
    }
    return false;
}

static void want(const Symbols *symbols, const char *name, GString *missing)
{
    if (!is_stated(symbols, name))
        g_string_append_printf(missing, "%s%s", missing->len ? ", " : "", name);
}

/* Of an allocator that its symbols do not identify, the user has to vouch for the entry points. */
static bool require_statements(const Symbols *symbols, GError **error)
{
    const Image *image = symbols->image;
    bool is_first_try = g_hash_table_size(symbols->stated) == 0;
    bool has_malloc = function_named(symbols, "malloc");
    bool in_newlib = is_newlib(symbols) || (!has_malloc && !image_is_linux(image));
    g_autoptr(GString) missing = g_string_new("");
    for (unsigned i = 0; i < G_N_ELEMENTS(entry_names); i++)
        if (entry_names[i].must_be_stated)
            want(symbols, name_of(&entry_names[i], in_newlib), missing);
    want(symbols, in_newlib ? "_sbrk_r" : "sbrk", missing);
    if (in_newlib) {
        want(symbols, "__malloc_lock", missing);
        want(symbols, "__malloc_unlock", missing);
    }
    if (missing->len == 0)
        return has_malloc || is_newlib(symbols) ||
               fail(error, "%s has no allocator to replace", image_name(image));
    if (is_first_try && !has_malloc && !is_newlib(symbols) && image_symbols(image)->len > 0)
        return fail(error,
                    "%s has no malloc to replace; if only the symbol is missing, give it with "
                    "--symbol malloc=ADDRESS",
                    image_name(image));
    return fail(
        error,
        "%s %s; give --symbol NAME=ADDRESS, or NAME=none, for each of %s, and for any other "
        "entry point that it calls",
        image_name(image),
        image_symbols(image)->len == 0 ? "is stripped, so its allocator cannot be found"
                                       : "has an allocator that is neither glibc's nor newlib's",
        missing->str);
}

/* ---- What stands in the way ---- */

static const char *report_at(const Symbols *symbols, CodeAddress address)
{
    for (const char *const *name = reports; *name; name++)
        if (address && function_named(symbols, *name) == address)
            return *name;
    return NULL;
}

/* A long call shows only as an address that is taken. */
static bool refuse_reports(Code *code, const Symbols *symbols, GError **error)
{
    g_autoptr(GArray) starts = ARRAY_OF(CodeAddress);
    for (const char *const *name = reports; *name; name++)
        if (function_named(symbols, *name))
            APPEND(starts, CodeAddress, function_named(symbols, *name));
    addresses_sort(starts);
    const GPtrArray *functions = code_functions(code);
    for (unsigned i = 0; starts->len > 0 && i < functions->len; i++) {
        CodeAddress caller = ((const CodeFunction *)functions->pdata[i])->entry;
        g_autoptr(Footprint) footprint =
            footprint_of(&(FootprintSetting){.code = code, .starts = starts}, caller);
        GArray *targets = g_array_append_vals(footprint->mentions, footprint->callees->data,
                                              footprint->callees->len);
        FOR_EACH (CodeAddress, target, targets) {
            if (code_find(starts, *target, NULL) && !report_at(symbols, caller))
                return fail(error,
                            "%s calls %s in the function at 0x%x, which would describe the old "
                            "allocator's empty heap",
                            image_name(symbols->image), report_at(symbols, *target),
                            address_of_bytes(caller));
        }
    }
    return true;
}

/* The traced run need not call an entry point that the user has left out, but another run may. */
static bool refuse_leftovers(Code *code, const Symbols *symbols, const HeapLibrary *library,
                             GError **error)
{
    g_autoptr(GArray) accounted = g_array_copy(symbols->harmless);
    FOR_EACH (ReplacementSymbol, symbol, library->replaced)
        APPEND(accounted, CodeAddress, symbol->address);
    const char *const *lists[] = {services, fork_hooks, bystanders, reports};
    for (unsigned i = 0; i < G_N_ELEMENTS(lists); i++)
        for (const char *const *name = lists[i]; *name; name++)
            APPEND(accounted, CodeAddress, function_named(symbols, *name));
    addresses_sort(accounted);
    g_autoptr(GArray) leftovers = leftovers_find(code, library->entries, accounted);
    g_autoptr(GString) list = g_string_new("");
    FOR_EACH (CodeAddress, function, leftovers) {
        g_autofree char *name = image_describe(symbols->image, address_of_bytes(*function));
        g_string_append_printf(list, "%s0x%x", list->len ? ", " : "", address_of_bytes(*function));
        if (name)
            g_string_append_printf(list, " (%s)", name);
    }
    return leftovers->len == 0 ||
           fail(error,
                "%s would still use its old allocator's variables or headers, in the function%s at "
                "%s; name an entry point with --symbol NAME=ADDRESS, and one that needs no "
                "replacing, such as malloc_trim or mallopt, with --symbol harmless=ADDRESS",
                image_name(symbols->image), leftovers->len > 1 ? "s" : "", list->str);
}

static bool holds_text(const Image *image, const char *text)
{
    gsize size;
    const void *file = g_bytes_get_data(image_bytes(image), &size);
    return memmem(file, size, text, strlen(text));
}

/* Stripped, glibc's pthread_create() still has its assertions. */
static bool may_start_threads(const Symbols *symbols)
{
    return function_named(symbols, "pthread_create") || function_named(symbols, "thrd_create") ||
           holds_text(symbols->image, "allocatestack.c");
}

static bool plan_linux_lock(const Symbols *symbols, HeapLibrary *library, GError **error)
{
    for (const char *const *hook = fork_hooks; *hook; hook++) {
        CodeAddress address = function_named(symbols, *hook);
        if (address)
            APPEND(library->replaced, ReplacementSymbol, {*hook, address, 0});
        else if (!is_stated(symbols, *hook))
            return fail(
                error,
                "%s can start threads, and a lock is only safe if fork() takes it too; give "
                "--symbol NAME=ADDRESS for each of %s, %s and %s, or NAME=none if it never forks",
                image_name(symbols->image), fork_hooks[0], fork_hooks[1], fork_hooks[2]);
    }
    const ImageSymbol *flag = image_symbol_named(symbols->image, "__libc_single_threaded");
    library->single_threaded = flag ? flag->address : 0;
    library->locks = true;
    return true;
}

static bool import(const Symbols *symbols, const char *name, HeapLibrary *library)
{
    CodeAddress address = function_named(symbols, name);
    if (address)
        APPEND(library->imported, ReplacementSymbol, {name, address, 0});
    return address;
}

static bool does_something(Code *code, CodeAddress function)
{
    return function && !g_str_equal(code_instruction(code, function)->text, "bx lr");
}

static bool find_services(Code *code, const Symbols *symbols, HeapLibrary *library, GError **error)
{
    const char *sbrk = library->is_newlib ? "_sbrk_r" : "sbrk";
    if (!import(symbols, sbrk, library))
        return fail(error, "%s has no %s, from which a new allocator could get memory",
                    image_name(symbols->image), sbrk);
    if (!library->is_newlib) {
        library->finds_errno = import(symbols, "__errno_location", library);
        return !image_is_linux(symbols->image) || !may_start_threads(symbols) ||
               plan_linux_lock(symbols, library, error);
    }
    library->locks = does_something(code, function_named(symbols, "__malloc_lock"));
    return !library->locks ||
           (import(symbols, "__malloc_lock", library) &&
            import(symbols, "__malloc_unlock", library)) ||
           fail(error, "%s has __malloc_lock, but no __malloc_unlock", image_name(symbols->image));
}

/* A compiler that sees both a function and its caller keeps values in the registers that the
 * function happens not to write. That cannot be so with a C library. */
static void find_kept_registers(Code *code, const HeapLibrary *library)
{
    for (unsigned i = 0; i < library->entries->len; i++) {
        const HeapEntry *entry = AT(library->entries, HeapEntry, i);
        const CodeFunction *function = code_function_at(code, entry->address);
        LocationSet kept = entry->call == HEAP_FREE ? 0xf : 0xe;
        for (unsigned n = 0; function && n < function->instructions->len; n++)
            kept &= ~code_instruction(code, *AT(function->instructions, CodeAddress, n))
                         ->transfers.writes;
        AT(library->replaced, ReplacementSymbol, i)->kept = kept;
    }
}

HeapLibrary *library_find(Code *code, char *const *statements, GError **error)
{
    const Image *image = code_image(code);
    if (image_interpreter(image)) {
        fail(error,
             "%s is dynamically linked, so its allocator is in another file; link it with -static",
             image_name(image));
        return NULL;
    }
    g_autoptr(GHashTable) stated = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) harmless = ARRAY_OF(CodeAddress);
    Symbols symbols = {image, stated, harmless};
    for (char *const *text = statements; text && *text; text++)
        if (!read_statement(code, *text, &symbols, error))
            return NULL;
    if ((!is_recognised(&symbols) && !require_statements(&symbols, error)) ||
        !refuse_reports(code, &symbols, error))
        return NULL;

    g_autoptr(HeapLibrary) library = g_new(HeapLibrary, 1);
    *library = (HeapLibrary){.entries = ARRAY_OF(HeapEntry),
                             .replaced = ARRAY_OF(ReplacementSymbol),
                             .imported = ARRAY_OF(ReplacementSymbol),
                             .is_newlib = is_newlib(&symbols),
                             .realloc_frees = !is_newlib(&symbols) || !has_empty_bins(image)};
    find_entries(&symbols, library->entries, library->replaced);
    if (!is_recognised(&symbols))
        find_kept_registers(code, library);
    bool relies_on_user = g_hash_table_size(stated) > 0;
    if (!find_services(code, &symbols, library, error) ||
        (relies_on_user && !refuse_leftovers(code, &symbols, library, error)))
        return NULL;
    return g_steal_pointer(&library);
}

void library_free(HeapLibrary *library)
{
    g_array_unref(library->entries);
    g_array_unref(library->replaced);
    g_array_unref(library->imported);
    g_free(library);
}
