/* Source lines, from DWARF. Units are searched in turn, because clang writes no address index. */
#include "translator/elf/private.h"

static bool next_unit(const Image *image, Dwarf_CU **unit, Dwarf_Die *die)
{
    return image->dwarf && dwarf_get_units(image->dwarf, *unit, unit, NULL, NULL, die, NULL) == 0;
}

const char *image_source_path(const Image *image, uint32_t address, unsigned *line_number)
{
    address = address_of_bytes(address);
    Dwarf_Die die;
    for (Dwarf_CU *unit = NULL; next_unit(image, &unit, &die);) {
        Dwarf_Line *line = dwarf_haspc(&die, address) == 1 ? dwarf_getsrc_die(&die, address) : NULL;
        const char *path = line ? dwarf_linesrc(line, NULL, NULL) : NULL;
        int number;
        if (path && dwarf_lineno(line, &number) == 0 && number > 0) {
            *line_number = (unsigned)number;
            return path;
        }
    }
    return NULL;
}

char *image_source_line(const Image *image, uint32_t address)
{
    unsigned line;
    const char *path = image_source_path(image, address, &line);
    if (!path)
        return NULL;
    g_autofree char *file = g_path_get_basename(path);
    g_autofree char *text = g_strdup_printf("%s:%u", file, line);
    return image_printable(text);
}

static bool path_ends_in(const char *path, const char *file)
{
    if (!path || !g_str_has_suffix(path, file))
        return false;
    size_t start = strlen(path) - strlen(file);
    return start == 0 || path[start - 1] == '/';
}

static bool row_begins(Dwarf_Line *row, const char *file, unsigned line)
{
    int number;
    bool ends;
    return dwarf_lineno(row, &number) == 0 && (unsigned)number == line &&
           dwarf_lineendsequence(row, &ends) == 0 && !ends &&
           path_ends_in(dwarf_linesrc(row, NULL, NULL), file);
}

GArray *image_line_addresses(const Image *image, const char *file, unsigned line)
{
    GArray *addresses = ARRAY_OF(uint32_t);
    Dwarf_Die die;
    for (Dwarf_CU *unit = NULL; next_unit(image, &unit, &die);) {
        Dwarf_Lines *rows;
        size_t count;
        if (dwarf_getsrclines(&die, &rows, &count) != 0)
            continue;
        for (size_t i = 0; i < count; i++) {
            Dwarf_Line *row = dwarf_onesrcline(rows, i);
            Dwarf_Addr address;
            if (row_begins(row, file, line) && dwarf_lineaddr(row, &address) == 0 &&
                image_is_code(image, address))
                APPEND(addresses, uint32_t, address_of_bytes(address));
        }
    }
    addresses_sort(addresses);
    return addresses;
}
