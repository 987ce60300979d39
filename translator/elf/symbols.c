/* The symbol tables, static and dynamic, merged and sorted by address. */
#include "translator/elf/private.h"

#include <gelf.h>

static void add_mapping(Image *image, const char *name, uint32_t address)
{
    static const char letters[] = {
        [MAPPING_ARM] = 'a', [MAPPING_THUMB] = 't', [MAPPING_DATA] = 'd'};
    const char *letter = memchr(letters, name[1], sizeof letters);
    if (letter && (name[2] == '\0' || name[2] == '.'))
        APPEND(image->mappings, ImageMapping, {address_of_bytes(address), letter - letters});
}

static void add_symbol(Image *image, const GElf_Sym *symbol, const char *name)
{
    SymbolKind kind;
    switch (GELF_ST_TYPE(symbol->st_info)) {
    case STT_FUNC:
    case STT_GNU_IFUNC: kind = SYMBOL_FUNCTION; break;
    case STT_OBJECT: kind = SYMBOL_OBJECT; break;
    case STT_NOTYPE: kind = SYMBOL_LABEL; break;
    default: return;
    }
    APPEND(image->symbols, ImageSymbol,
           {name, symbol->st_value, symbol->st_size, kind,
            GELF_ST_BIND(symbol->st_info) != STB_LOCAL,
            GELF_ST_TYPE(symbol->st_info) == STT_GNU_IFUNC});
}

static bool is_loaded(const Image *image, const GElf_Sym *symbol)
{
    return symbol->st_shndx < image->section_headers->len &&
           AT(image->section_headers, Elf32_Shdr, symbol->st_shndx)->sh_flags & SHF_ALLOC;
}

static void read_table(Image *image, size_t index, size_t strings)
{
    Elf_Data *data = elf_getdata(elf_getscn(image->elf, index), NULL);
    GElf_Sym symbol;
    for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
        const char *name = elf_strptr(image->elf, strings, symbol.st_name);
        if (!name || !*name || !(is_loaded(image, &symbol) || symbol.st_shndx == SHN_ABS))
            continue;
        if (name[0] == '$' && GELF_ST_TYPE(symbol.st_info) == STT_NOTYPE)
            add_mapping(image, name, symbol.st_value);
        else
            add_symbol(image, &symbol, name);
    }
}

static uint32_t symbol_start(const ImageSymbol *symbol)
{
    return symbol->kind == SYMBOL_FUNCTION ? address_of_bytes(symbol->address) : symbol->address;
}

/* Of several names for one address, the best comes last, where a search finds it. */
static int compare_symbols(const void *left, const void *right)
{
    const ImageSymbol *a = left;
    const ImageSymbol *b = right;
    if (a->address != b->address)
        return a->address < b->address ? -1 : 1;
    if (a->kind != b->kind)
        return (int)b->kind - (int)a->kind;
    if ((a->size > 0) != (b->size > 0))
        return a->size > 0 ? 1 : -1;
    int underscores = (int)strspn(b->name, "_") - (int)strspn(a->name, "_");
    if (underscores)
        return underscores;
    return a->global != b->global ? a->global - b->global : strcmp(b->name, a->name);
}

void symbols_read(Image *image)
{
    bool seen[2] = {false, false}; /* a file has one table of each kind, whatever it claims */
    for (unsigned i = 0; i < image->section_headers->len; i++) {
        const Elf32_Shdr *section = AT(image->section_headers, Elf32_Shdr, i);
        bool dynamic = section->sh_type == SHT_DYNSYM;
        if ((dynamic || section->sh_type == SHT_SYMTAB) && !seen[dynamic]) {
            seen[dynamic] = true;
            read_table(image, i, section->sh_link);
        }
    }
    G_STATIC_ASSERT(offsetof(ImageMapping, address) == 0);
    g_array_sort(image->mappings, addresses_compare);
    g_array_sort(image->symbols, compare_symbols);
    unsigned kept = 0;
    FOR_EACH (ImageSymbol, symbol, image->symbols)
        if (kept == 0 || compare_symbols(symbol, AT(image->symbols, ImageSymbol, kept - 1)) != 0)
            *AT(image->symbols, ImageSymbol, kept++) = *symbol;
    g_array_set_size(image->symbols, kept);
}

const GArray *image_symbols(const Image *image)
{
    return image->symbols;
}

const GArray *image_mappings(const Image *image)
{
    return image->mappings;
}

const ImageSymbol *image_symbol_named(const Image *image, const char *name)
{
    const ImageSymbol *found = NULL;
    FOR_EACH (ImageSymbol, symbol, image->symbols)
        if (g_str_equal(symbol->name, name) && (!found || symbol->global > found->global))
            found = symbol;
    return found;
}

/* Assembly often leaves sizes out. Such a symbol reaches to the end of its code range. */
static bool reaches(const Image *image, const ImageSymbol *symbol, uint32_t address)
{
    uint32_t size = symbol->size;
    if (size == 0)
        image_code_at(image, symbol_start(symbol), &size);
    return address - symbol_start(symbol) < size;
}

const ImageSymbol *image_symbol_around(const Image *image, uint32_t address)
{
    enum { MAX_INNER_LABELS = 64 };
    unsigned rank = addresses_rank(image->symbols, offsetof(ImageSymbol, address), address | 1);
    const ImageSymbol *label = NULL;
    for (unsigned i = rank; i > 0 && rank - i < MAX_INNER_LABELS; i--) {
        const ImageSymbol *symbol = AT(image->symbols, ImageSymbol, i - 1);
        if (symbol_start(symbol) > address)
            continue;
        if (symbol->size > 0)
            return reaches(image, symbol, address) ? symbol : label;
        if (!label && reaches(image, symbol, address))
            label = symbol;
    }
    return label;
}

char *image_describe(const Image *image, uint32_t address)
{
    if (image_is_code(image, address))
        address = address_of_bytes(address);
    const ImageSymbol *symbol = image_symbol_around(image, address);
    if (!symbol)
        return NULL;
    g_autofree char *name = image_printable(symbol->name);
    uint32_t offset = address - symbol_start(symbol);
    return offset ? g_strdup_printf("%s+0x%x", name, offset) : g_steal_pointer(&name);
}
