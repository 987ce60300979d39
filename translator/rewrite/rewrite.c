/* Places the runtime, plans the patches, builds the stubs and the copies, and edits the file. */
#include "translator/rewrite/rewrite.h"

#include "common/array.h"
#include "common/assets.h"
#include "runtime/accelerator.h"
#include "runtime/state.h"
#include "translator/rewrite/placement.h"
#include "translator/rewrite/segments.h"
#include "translator/rewrite/startup.h"
#include "translator/rewrite/stub_source.h"

/* A larger loop is not copied. Its iterations are long enough to hide a declined entry each. */
enum { MAX_COPIED_INSTRUCTIONS = 8192 };

typedef struct {
    Code *code;
    const Image *image;
    const GArray *offloads;
    const RewriteOptions *options;
    Addition addition;
    DataPlace data;
    bool clears_data;
    /* The regions', the start-up's if there is one, the replaced functions', those making room. */
    GArray *patches;
    Image *runtime; /* as linked */
} Rewriter;

static void rewriter_clear(Rewriter *rewriter)
{
    g_array_unref(rewriter->data.stack_words);
    g_clear_pointer(&rewriter->patches, g_array_unref);
    g_clear_pointer(&rewriter->runtime, image_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rewriter, rewriter_clear)

static uint32_t state_offset(unsigned region)
{
    return offsetof(RuntimeState, regions) + region * sizeof(RegionState);
}

/* Past the last region, this is where the loop accelerator's state begins. */
static uint32_t memory_offset(const Rewriter *rewriter, unsigned region)
{
    uint32_t offset = state_offset(rewriter->offloads->len);
    for (unsigned before = 0; before < region; before++)
        offset += stub_memory_bytes(AT(rewriter->offloads, Offload, before));
    return offset;
}

/* The part of the data that has to start as zeros. */
static uint32_t cleared_bytes(const Rewriter *rewriter)
{
    if (rewriter->options->replacement)
        return rewriter->options->replacement->data_bytes;
    unsigned regions = rewriter->offloads->len;
    unsigned entries = rewriter->options->veal.entries;
    return memory_offset(rewriter, regions) + (entries ? 4 + 8 * (regions + entries) : 0);
}

static uint32_t data_bytes(const Rewriter *rewriter)
{
    const VealSizes *veal = &rewriter->options->veal;
    return cleared_bytes(rewriter) + 4 * (veal->entry_starts[veal->entries] + veal->scratch_words);
}

static Stub stub_of(const Rewriter *rewriter, unsigned region)
{
    return (Stub){.image = rewriter->image,
                  .offload = AT(rewriter->offloads, Offload, region),
                  .number = region,
                  .patch = AT(rewriter->patches, Patch, region),
                  .identity = rewriter->options->identity,
                  .window = rewriter->options->platform->accelerator.base,
                  .data = rewriter->addition.data_address,
                  .state_offset = state_offset(region),
                  .memory_offset = memory_offset(rewriter, region)};
}

static bool patches_startup(const Rewriter *rewriter)
{
    return rewriter->clears_data && startup_needs_patch(rewriter->image);
}

static bool plan_patches(Rewriter *rewriter, GError **error)
{
    g_autoptr(GArray) entries = ARRAY_OF(CodeAddress);
    FOR_EACH (Offload, offload, rewriter->offloads)
        g_array_append_val(entries, offload->entry);
    if (patches_startup(rewriter))
        APPEND(entries, CodeAddress, startup_address(rewriter->image));
    const Replacement *replacement = rewriter->options->replacement;
    for (unsigned i = 0; replacement && i < replacement->replaced->len; i++)
        APPEND(entries, CodeAddress, AT(replacement->replaced, ReplacementSymbol, i)->address);
    CodeAddress stuck;
    const char *obstacle;
    g_clear_pointer(&rewriter->patches, g_array_unref);
    rewriter->patches = patches_plan(rewriter->code, rewriter->addition.code_address, entries,
                                     rewriter->options->excluded, &stuck, &obstacle);
    return rewriter->patches || fail(error, "%s: 0x%x cannot be patched: %s%s",
                                     image_name(rewriter->image), address_of_bytes(stuck), obstacle,
                                     replacement ? "" : "; choose an enclosing loop or function");
}

/* ---- The runtime's code ---- */

static void write_veal_sizes(const Rewriter *rewriter, GString *source)
{
    const VealSizes *veal = &rewriter->options->veal;
    unsigned loops = rewriter->offloads->len;
    uint32_t offset = memory_offset(rewriter, loops);
    g_string_append(source, "#define VEAL_ENTRY_STARTS 0");
    for (unsigned entry = 1; entry <= veal->entries; entry++)
        g_string_append_printf(source, ", %u", veal->entry_starts[entry]);
    g_string_append_printf(
        source,
        "\n#define VEAL_STATE_OFFSET %u\n#define VEAL_LOOPS %u\n#define VEAL_ENTRIES %u\n"
        "#define VEAL_CODE_WORDS %u\n#define VEAL_SCRATCH_WORDS %u\n"
        "#include \"runtime/veal/launch.h\"\n"
        "_Static_assert(sizeof(VealState) == %u, \"the rewriter knows its size\");\n",
        offset, loops, veal->entries, veal->entry_starts[veal->entries], veal->scratch_words,
        data_bytes(rewriter) - offset);
}

static char *write_source(const Rewriter *rewriter)
{
    GString *source = g_string_new("");
    g_string_append_printf(source, "#define IDENTITY 0x%xu\n#define STATE_ADDRESS 0x%xu\n",
                           rewriter->options->identity, rewriter->addition.data_address);
    if (!image_is_linux(rewriter->image))
        g_string_append_printf(source, "#define WINDOW_ADDRESS 0x%xu\n",
                               rewriter->options->platform->accelerator.base);
    g_string_append(source, "#include \"runtime/offload.h\"\n");
    if (rewriter->options->veal.entries)
        write_veal_sizes(rewriter, source);
    for (unsigned i = 0; i < rewriter->offloads->len; i++) {
        Stub stub = stub_of(rewriter, i);
        stub_write_source(&stub, source);
    }
    return g_string_free(source, FALSE);
}

static void note_moves(const Rewriter *rewriter, Relocator *relocator)
{
    for (unsigned i = 0; i < rewriter->patches->len; i++) {
        const Patch *patch = AT(rewriter->patches, Patch, i);
        FOR_EACH (CodeAddress, address, patch->displaced) {
            bool is_entry = i < rewriter->offloads->len && *address == patch->address;
            Target target =
                is_entry ? stub_label(*address) : relocate_label(patch->address, *address);
            g_hash_table_insert(relocator->moved, GUINT_TO_POINTER(*address),
                                g_memdup2(&target, sizeof target));
            if (is_entry)
                g_hash_table_add(relocator->entries, GUINT_TO_POINTER(*address));
        }
    }
}

/* What a declined entry runs: the displaced instructions, and the loop if they begin one. */
static GArray *software_of(const Rewriter *rewriter, const Patch *patch)
{
    GArray *instructions = g_array_copy(patch->displaced);
    const CodeLoop *loop = patch_loop_entered_at(rewriter->code, patch->address);
    if (!loop || loop->instructions->len > MAX_COPIED_INSTRUCTIONS)
        return instructions;
    FOR_EACH (CodeAddress, address, loop->instructions) {
        const Instruction *instruction = code_instruction(rewriter->code, *address);
        if (instruction->in_it_block ||
            address_is_thumb(*address) != address_is_thumb(patch->address))
            continue;
        g_array_append_val(instructions, *address);
        for (unsigned left = instruction->it_length; left > 0; left--) {
            instruction = code_next_instruction(rewriter->code, instruction);
            APPEND(instructions, CodeAddress, instruction->address);
        }
    }
    addresses_sort(instructions);
    return instructions;
}

static Target start_label(void)
{
    return target_named(true, "start");
}

static void emit_copies(const Rewriter *rewriter, const Relocator *relocator, Assembly *assembly)
{
    const Addition *addition = &rewriter->addition;
    const Replacement *replacement = rewriter->options->replacement;
    if (replacement)
        replacement_emit_imports(replacement, assembly);
    for (unsigned i = 0; i < rewriter->patches->len; i++) {
        const Patch *patch = AT(rewriter->patches, Patch, i);
        if (i < rewriter->offloads->len) {
            g_autoptr(GArray) software = software_of(rewriter, patch);
            assembly_mode(assembly, address_is_thumb(patch->address));
            relocate_copy(relocator, assembly, patch->address, software);
            continue;
        }
        if (replacement_replaces(replacement, patch->address)) {
            replacement_emit_entry(replacement, patch, rewriter->code, assembly);
            continue;
        }
        patch_emit_landing(patch, rewriter->code, assembly);
        if (i == rewriter->offloads->len && patches_startup(rewriter)) {
            startup_emit(assembly, addition->data_address, cleared_bytes(rewriter));
            assembly_jump(assembly, relocate_label(patch->address, patch->address), 0);
        }
        relocate_copy(relocator, assembly, patch->address, patch->displaced);
    }
    if (rewriter->clears_data && !patches_startup(rewriter)) {
        assembly_mode(assembly, true);
        assembly_place(assembly, start_label());
        startup_emit(assembly, addition->data_address, cleared_bytes(rewriter));
        assembly_jump(assembly, target_at(startup_address(rewriter->image)), LOCATION_BIT(4));
    }
}

static bool compile(const Rewriter *rewriter, Toolchain *toolchain, GError **error)
{
    const Replacement *replacement = rewriter->options->replacement;
    g_autofree char *source = replacement ? replacement_source(replacement, rewriter->image,
                                                               rewriter->addition.data_address)
                                          : write_source(rewriter);
    return replacement ? toolchain_add_source(toolchain, source, error)
                       : toolchain_compile(toolchain, source, error);
}

static bool build_runtime(Rewriter *rewriter, GError **error)
{
    if (!plan_patches(rewriter, error))
        return false;
    g_autoptr(Toolchain) toolchain = toolchain_new(rewriter->image, error);
    if (!toolchain || !compile(rewriter, toolchain, error))
        return false;

    g_autoptr(GHashTable) moved = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) entries = g_hash_table_new(NULL, NULL);
    Relocator relocator = {rewriter->code, moved, entries, rewriter->data.stack_words, NULL};
    note_moves(rewriter, &relocator);
    Addition *addition = &rewriter->addition;
    g_autoptr(Assembly) assembly = assembly_new(rewriter->image, addition->code_address);
    emit_copies(rewriter, &relocator, assembly);
    /* Not by .include: if its buffer ends within a `\@`, gas 2.40 misreads the other file's start.
     */
    if (image_is_linux(rewriter->image) && rewriter->offloads->len > 0)
        assembly_note(assembly, "%s", asset_text("runtime/linux.s"));
    for (unsigned i = 0; i < rewriter->offloads->len; i++) {
        Stub stub = stub_of(rewriter, i);
        stub_emit(&stub, &relocator, toolchain, assembly);
    }

    g_clear_pointer(&rewriter->runtime, image_free);
    rewriter->runtime =
        toolchain_link(toolchain, assembly->text->str, addition->code_address,
                       addition->data_address, rewriter->options->veal.entries, error);
    if (!rewriter->runtime)
        return false;
    const ImageSection *text = image_section_named(rewriter->runtime, ".text");
    g_assert(text && text->address == addition->code_address);
    addition->code = text->data;
    addition->code_bytes = text->size;
    return text->size <= ASSEMBLY_MAX_BYTES ||
           fail(error, "%s: the runtime would be larger than %d KB; choose fewer regions",
                image_name(rewriter->image), ASSEMBLY_MAX_BYTES >> 10);
}

/* ---- Its place ---- */

static bool build_for_linux(Rewriter *rewriter, GError **error)
{
    if (rewriter->options->code.given || rewriter->options->data.given)
        return fail(error, "%s: a Linux program needs no --place or --place-data; leave them out",
                    image_name(rewriter->image));
    rewriter->addition.data_bytes = data_bytes(rewriter);
    return segments_place(rewriter->image, &rewriter->addition, error) &&
           build_runtime(rewriter, error);
}

/* The code's size depends a little on its place, so places are tried in turn. */
static bool build_for_bare_metal(Rewriter *rewriter, GError **error)
{
    Addition *addition = &rewriter->addition;
    rewriter->clears_data = rewriter->options->replacement;
    FOR_EACH (Offload, offload, rewriter->offloads)
        rewriter->clears_data |= offload->edge_count > 0 || offload->paying_cycles > 0 ||
                                 offload->remembered || offload->launch;
    addition->data_bytes = rewriter->clears_data ? data_bytes(rewriter) : 0;
    if (!placement_for_data(rewriter->code, rewriter->options, addition->data_bytes,
                            &rewriter->data, error))
        return false;
    addition->data_address = rewriter->data.address;
    g_autoptr(GArray) places =
        placement_for_code(rewriter->image, rewriter->options,
                           (PlatformRange){addition->data_address, addition->data_bytes}, error);
    if (!places)
        return false;
    FOR_EACH (PlatformRange, place, places) {
        if (place->size < addition->code_bytes)
            continue;
        addition->code_address = place->start;
        if (!build_runtime(rewriter, error))
            return false;
        if (addition->code_bytes <= place->size)
            return true;
    }
    g_autofree char *size =
        addition->code_bytes ? g_strdup_printf("%u bytes of ", addition->code_bytes) : g_strdup("");
    return fail(error,
                "%s: there is no room for the runtime's %scode; give an address with enough free "
                "ROM or RAM with --place%s",
                image_name(rewriter->image), size,
                rewriter->offloads->len ? ", or choose fewer regions" : "");
}

/* ---- The result ---- */

static CodeAddress address_of(const Rewriter *rewriter, Target label)
{
    const ImageSymbol *symbol = image_symbol_named(rewriter->runtime, label.label);
    return symbol ? symbol->address | address_is_thumb(label.address) : 0;
}

static GBytes *edit_file(const Rewriter *rewriter)
{
    const Image *image = rewriter->image;
    GByteArray *file = g_bytes_unref_to_array(g_bytes_ref(image_bytes(image)));
    const Replacement *replacement = rewriter->options->replacement;
    FOR_EACH (Patch, patch, rewriter->patches) {
        Target landing = replacement_replaces(replacement, patch->address)
                             ? replacement_aim(replacement, image, patch)
                             : patch_landing(patch);
        patch_apply(patch, image, address_of(rewriter, landing), file->data);
    }
    FOR_EACH (uint32_t, word, rewriter->data.stack_words)
        startup_set_word(image, *word, rewriter->data.stack_top, file->data);
    if (rewriter->clears_data && !patches_startup(rewriter))
        startup_redirect(image, address_of(rewriter, start_label()), file->data);
    segments_add(image, &rewriter->addition, file);
    return g_byte_array_free_to_bytes(file);
}

static RewrittenRegion describe_region(const Rewriter *rewriter, const Offload *offload)
{
    CodeAddress entry = offload->entry;
    RewrittenRegion region = {address_of(rewriter, stub_label(entry)),
                              address_of(rewriter, relocate_label(entry, entry)),
                              ARRAY_OF(CodeAddress)};
    for (unsigned i = 0; i < offload->exits->len; i++)
        APPEND(region.exits, CodeAddress,
               address_of(rewriter, stub_exit_label(rewriter->image, entry, i)));
    return region;
}

Rewritten *rewrite_program(Code *code, const GArray *offloads, const RewriteOptions *options,
                           GError **error)
{
    g_assert(offloads->len <= ACCELERATOR_MAX_REGIONS);
    const Image *image = code_image(code);
    g_auto(Rewriter) rewriter = {.code = code,
                                 .image = image,
                                 .offloads = offloads,
                                 .options = options,
                                 .data.stack_words = ARRAY_OF(uint32_t)};
    if (!image_require_executable(image, error))
        return NULL;
    bool changes = offloads->len > 0 || options->replacement;
    if (changes && !(image_is_linux(image) ? build_for_linux(&rewriter, error)
                                           : build_for_bare_metal(&rewriter, error)))
        return NULL;

    Rewritten *rewritten = g_new(Rewritten, 1);
    *rewritten =
        (Rewritten){.elf = changes ? edit_file(&rewriter) : g_bytes_ref(image_bytes(image)),
                    .regions = ARRAY_OF(RewrittenRegion),
                    .code_address = rewriter.addition.code_address,
                    .code_bytes = rewriter.addition.code_bytes,
                    .data_address = rewriter.addition.data_address,
                    .data_bytes = rewriter.addition.data_bytes};
    if (options->veal.entries) {
        rewritten->mapping_start = address_of(&rewriter, target_named(false, "veal_mapping_start"));
        rewritten->mapping_end = address_of(&rewriter, target_named(false, "veal_mapping_end"));
    }
    FOR_EACH (Offload, offload, offloads)
        APPEND(rewritten->regions, RewrittenRegion, describe_region(&rewriter, offload));
    return rewritten;
}

void rewritten_free(Rewritten *rewritten)
{
    FOR_EACH (RewrittenRegion, region, rewritten->regions)
        g_array_unref(region->exits);
    g_array_unref(rewritten->regions);
    g_bytes_unref(rewritten->elf);
    g_free(rewritten);
}

/* On bare metal the runtime's place is not known yet, and is almost always near. */
const char *rewrite_obstacle(Code *code, CodeAddress entry)
{
    const Image *image = code_image(code);
    Addition addition = {.code_address = address_of_bytes(entry)};
    if (image_is_linux(image))
        segments_place(image, &addition, NULL);
    else if (entry == startup_address(image))
        return "the program starts there, before it has a stack";
    g_autoptr(GArray) entries = ARRAY_OF(CodeAddress);
    g_array_append_val(entries, entry);
    CodeAddress stuck;
    const char *obstacle;
    g_autoptr(GArray) patches =
        patches_plan(code, addition.code_address, entries, NULL, &stuck, &obstacle);
    return patches ? NULL : obstacle;
}
