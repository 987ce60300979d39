#include "translator/spm/link.h"

#include "translator/rewrite/placement.h"
#include "translator/rewrite/segments.h"
#include "translator/rewrite/startup.h"
#include "translator/rewrite/toolchain.h"
#include "translator/spm/emit.h"

void spm_linked_free(SpmLinked *linked)
{
    spm_plan_free(linked->plan);
    g_bytes_unref(linked->elf);
    g_bytes_unref(linked->handler);
    g_free(linked->unit_bytes);
    g_array_unref(linked->aliases);
    g_free(linked);
}

/* ---- Its place ---- */

/* A new array of PlatformRange, best first. On Linux there is one. */
static GArray *find_places(const SpmProgram *program, GError **error)
{
    const Image *image = code_image(program->code);
    g_autoptr(GArray) places = ARRAY_OF(PlatformRange);
    if (image_is_linux(image)) {
        Addition addition = {0};
        if (program->place.given)
            fail(error, "%s: a Linux program needs no --place; leave it out", image_name(image));
        else if (segments_place(image, &addition, error))
            APPEND(places, PlatformRange, {addition.code_address, ASSEMBLY_MAX_BYTES});
        return places->len ? g_steal_pointer(&places) : NULL;
    }
    RewriteOptions options = {.platform = program->platform, .code = program->place};
    g_autoptr(GArray) free = placement_for_code(image, &options, (PlatformRange){0}, error);
    if (!free)
        return NULL;
    FOR_EACH (PlatformRange, range, free) {
        uint32_t gap = -range->start % PLATFORM_RANGE_ALIGNMENT;
        if (range->size > gap)
            APPEND(places, PlatformRange,
                   {range->start + gap, MIN(range->size - gap, ASSEMBLY_MAX_BYTES)});
    }
    return g_steal_pointer(&places);
}

static bool refuse_room(const SpmProgram *program, uint32_t bytes, GError **error)
{
    return fail(error,
                "%s: there is no room for %u bytes of moved code; give an address with enough "
                "free ROM or RAM with --place, or a smaller --size",
                image_name(code_image(program->code)), bytes);
}

bool spm_origin(const SpmProgram *program, uint32_t *origin, GError **error)
{
    g_autoptr(GArray) places = find_places(program, error);
    if (!places)
        return false;
    uint32_t wanted = program->platform->scratchpad.size;
    const PlatformRange *best = NULL;
    FOR_EACH (PlatformRange, place, places)
        if (!best || (best->size < wanted && place->size > best->size))
            best = place;
    *origin = best ? best->start : 0;
    return best || refuse_room(program, wanted, error);
}

/* ---- Building ---- */

static Image *build(const Assembly *assembly, const char *source, GError **error)
{
    g_autoptr(Toolchain) toolchain = toolchain_new(assembly->image, error);
    if (!toolchain || (source && !toolchain_add_source(toolchain, source, error)))
        return NULL;
    return toolchain_link(toolchain, assembly->text->str, assembly->origin, 0, false, error);
}

bool spm_measure(const SpmProgram *program, SpmUnits *units, bool paged_too, GError **error)
{
    uint32_t origin;
    if (!spm_origin(program, &origin, error))
        return false;
    for (SpmPlace place = SPM_PINNED;
         units->units->len && place <= (paged_too ? SPM_PAGED : SPM_PINNED); place++) {
        g_autoptr(Assembly) assembly = assembly_new(code_image(program->code), origin);
        spm_emit_for_sizes(program, units, place, assembly);
        g_autoptr(Image) built = build(assembly, NULL, error);
        if (!built)
            return false;
        uint32_t address = origin;
        FOR_EACH (SpmUnit, unit, units->units) {
            image_read_word(built, address, place == SPM_PAGED ? &unit->paged_bytes : &unit->bytes);
            address += 4;
        }
    }
    return true;
}

static GBytes *build_handler(const SpmProgram *program, const SpmLinked *linked, GError **error)
{
    const SpmPlan *plan = linked->plan;
    g_autoptr(GString) source = g_string_new(NULL);
    g_string_append_printf(
        source,
        "#define CODE_START 0x%xu\n#define CODE_PAGES %u\n#define STACK_DEPTH %u\n"
        "#define STACK_PAGES %u\n#define UNCACHED",
        linked->added.start, (linked->used_bytes + SPM_PAGE_BYTES - 1) / SPM_PAGE_BYTES,
        plan->stack_depth, plan->stack_bytes / SPM_PAGE_BYTES);
    FOR_EACH (PlatformRange, range, plan->uncached)
        g_string_append_printf(source, " 0x%xu, 0x%xu,", range->start, range->start + range->size);
    g_string_append(source, "\n#include \"runtime/spm/handler.h\"\n");
    g_autoptr(Assembly) assembly = assembly_new(code_image(program->code), SPM_SYSTEM_CODE);
    g_autoptr(Image) built = build(assembly, source->str, error);
    return built ? g_bytes_ref(image_bytes(built)) : NULL;
}

static GHashTable *symbols_of(const Image *built)
{
    GHashTable *symbols = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (ImageSymbol, symbol, image_symbols(built))
        g_hash_table_insert(symbols, (char *)symbol->name,
                            GUINT_TO_POINTER(address_of_bytes(symbol->address)));
    return symbols;
}

static uint32_t address_of(GHashTable *symbols, const char *name)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(symbols, name));
}

static uint32_t largest_paged(const Image *built, GHashTable *symbols)
{
    uint32_t gates =
        (address_of(symbols, "spm_buffer") - address_of(symbols, "spm_gates")) / SPM_GATE_BYTES;
    uint32_t largest = 0;
    for (uint32_t i = 0, entry;
         i < gates && image_read_word(built, address_of(symbols, "spm_page_table") + 4 * i, &entry);
         i++)
        largest = MAX(largest, 4 * (entry % (1 << SPM_ENTRY_WORD_BITS)));
    return largest;
}

static uint32_t *unit_bytes(const SpmPlan *plan, GHashTable *symbols)
{
    const GArray *units = plan->units->units;
    uint32_t *bytes = g_new(uint32_t, units->len);
    for (unsigned i = 0; i < units->len; i++)
        bytes[i] = plan->places[i] == SPM_EXTERNAL
                       ? AT(units, SpmUnit, i)->bytes
                       : address_of(symbols, target_named(false, "bytes_%u", i).label);
    return bytes;
}

static void edit_file(const SpmProgram *program, const Image *built, const GArray *patches,
                      const Addition *addition, SpmLinked *linked)
{
    const Image *image = code_image(program->code);
    g_autoptr(GHashTable) symbols = symbols_of(built);
    GByteArray *file = g_bytes_unref_to_array(g_bytes_ref(image_bytes(image)));
    FOR_EACH (Patch, patch, patches) {
        uint32_t landing = address_of(symbols, patch_landing(patch).label);
        g_assert(landing);
        patch_apply(patch, image, landing, file->data);
    }
    if (address_of(symbols, "spm_start"))
        startup_redirect(image, address_of(symbols, "spm_start") | 1, file->data);
    segments_add(image, addition, file);
    linked->elf = g_byte_array_free_to_bytes(file);
    linked->added = (PlatformRange){addition->code_address, addition->code_bytes};
    linked->used_bytes = address_of(symbols, "spm_used") - addition->code_address;
    linked->largest_paged = largest_paged(built, symbols);
    linked->unit_bytes = unit_bytes(linked->plan, symbols);
    FOR_EACH (CodeAddress, address, program->watched) {
        uint32_t copy =
            address_of(symbols, target_named(false, "alias_%x", address_of_bytes(*address)).label);
        if (copy)
            APPEND(linked->aliases, SpmAlias, {*address, copy | address_is_thumb(*address)});
    }
}

/* The code's size depends a little on its place, so places are tried in turn. */
SpmLinked *spm_link(const SpmProgram *program, SpmPlan *plan, GError **error)
{
    g_autoptr(SpmLinked) linked = g_new(SpmLinked, 1);
    *linked = (SpmLinked){.plan = plan, .aliases = ARRAY_OF(SpmAlias)};
    Addition addition = {0};
    g_autoptr(GArray) places = find_places(program, error);
    if (!places)
        return NULL;
    FOR_EACH (PlatformRange, place, places) {
        if (place->size < addition.code_bytes)
            continue;
        g_autoptr(Assembly) assembly = assembly_new(code_image(program->code), place->start);
        g_autoptr(GArray) patches = spm_emit(program, plan, assembly, error);
        g_autoptr(Image) built = patches ? build(assembly, NULL, error) : NULL;
        if (!built)
            return NULL;
        const ImageSection *text = image_section_named(built, ".text");
        addition.code_address = place->start;
        addition.code = text->data;
        addition.code_bytes = text->size;
        if (addition.code_bytes > place->size)
            continue;
        edit_file(program, built, patches, &addition, linked);
        if (plan->mode == SPM_MODE_MMU &&
            !(linked->handler = build_handler(program, linked, error)))
            return NULL;
        return g_steal_pointer(&linked);
    }
    refuse_room(program, addition.code_bytes, error);
    return NULL;
}
