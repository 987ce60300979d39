#include "flow/translate/where.h"

#include "common/array.h"
#include "common/text_file.h"
#include "flow/translate/where_hints.h"

enum { MAX_WHERE_BYTES = 4096 };

typedef struct {
    Code *code;
    const Image *image;
    const char *text;
    GArray *places;
    bool takes_functions; /* whole, and also for an address in no loop */
} Query;

static bool is_listed(const GArray *places, CodeAddress entry)
{
    FOR_EACH (Where, place, places) {
        if (place->entry == entry)
            return true;
    }
    return false;
}

static void add_place(const Query *query, const CodeFunction *function, const CodeLoop *loop,
                      bool is_implied)
{
    CodeAddress entry = loop ? loop->header : function->entry;
    if (!is_listed(query->places, entry))
        APPEND(query->places, Where, {entry, loop, function, is_implied});
}

/* The start of the instruction of a function that covers an address. */
static uint32_t instruction_around(const CodeFunction *function, uint32_t address)
{
    unsigned next;
    code_find(function->instructions, (address | 1) + 1, &next);
    return *AT(function->instructions, CodeAddress, next - 1);
}

/* A header lies in no inner loop, so this also finds the loop that starts at an address. */
static const CodeLoop *innermost_loop(const Query *query, uint32_t address)
{
    const CodeFunction *function = code_function_at(query->code, address);
    if (!function)
        return NULL;
    CodeAddress instruction = instruction_around(function, address);
    for (unsigned i = function->loops->len; i-- > 0;) {
        const CodeLoop *loop = function->loops->pdata[i];
        if (code_find(loop->instructions, instruction, NULL))
            return loop;
    }
    return NULL;
}

static bool refuse_address(const Query *query, uint32_t address, GError **error)
{
    uint32_t available;
    bool in_code = image_code_at(query->image, address_of_bytes(address), &available) != NULL;
    g_autofree char *nearest = where_hint_nearest_loops(query->code, address);
    const CodeFunction *function = code_function_at(query->code, address);
    g_autofree char *alternative =
        function && address_of_bytes(function->entry) == address_of_bytes(address)
            ? g_strdup_printf(" (function:0x%x names the function that starts there)",
                              address_of_bytes(address))
            : g_strdup("");
    return fail(error, "%s is %s %s%s; %s", query->text,
                in_code ? "in no loop of" : "outside the code of", image_name(query->image),
                alternative, nearest);
}

static bool resolve_address(const Query *query, uint32_t address, GError **error)
{
    const CodeLoop *loop = innermost_loop(query, address);
    const CodeFunction *function = code_function_at(query->code, address);
    if (!loop && !(function && query->takes_functions))
        return refuse_address(query, address, error);
    add_place(query, function, loop, false);
    return true;
}

static bool resolve_function(const Query *query, uint32_t address, GError **error)
{
    const CodeFunction *function = code_function_at(query->code, address);
    if (!function)
        return refuse_address(query, address, error);
    if (function->loops->len == 0 || query->takes_functions) {
        add_place(query, function, NULL, false);
        return true;
    }
    for (unsigned i = 0; i < function->loops->len; i++) {
        const CodeLoop *loop = function->loops->pdata[i];
        if (!loop->parent)
            add_place(query, function, loop, true);
    }
    return true;
}

/* Appends the symbols of a name, but only one for each address. */
static void collect_symbols(const Image *image, const char *name,
                            int (*compare)(const char *, const char *), GPtrArray *found)
{
    const GArray *symbols = image_symbols(image);
    const ImageSymbol *last = NULL;
    FOR_EACH (ImageSymbol, symbol, symbols) {
        if (compare(symbol->name, name) == 0 && (!last || last->address != symbol->address)) {
            g_ptr_array_add(found, symbol);
            last = symbol;
        }
    }
}

/* Letter case counts only where it tells symbols apart. */
static const ImageSymbol *find_symbol(const Query *query, const char *name, GError **error)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    collect_symbols(query->image, name, strcmp, found);
    if (found->len == 0)
        collect_symbols(query->image, name, g_ascii_strcasecmp, found);
    if (found->len == 1)
        return found->pdata[0];
    if (found->len == 0) {
        g_autofree char *hint = where_hint_symbol(query->image, name);
        fail(error, "%s has no symbol `%s`; %s", image_name(query->image), name, hint);
        return NULL;
    }
    const ImageSymbol *first = found->pdata[0];
    const ImageSymbol *second = found->pdata[1];
    fail(error, "%s has %u symbols `%s`; choose by address, as in function:0x%x or function:0x%x",
         image_name(query->image), found->len, name, address_of_bytes(first->address),
         address_of_bytes(second->address));
    return NULL;
}

static bool parse_number(const Query *query, const char *digits, unsigned base, uint32_t *number,
                         GError **error)
{
    bool is_prefixed = g_ascii_strncasecmp(digits, "0x", 2) == 0;
    guint64 value = 0;
    bool parsed = g_ascii_string_to_unsigned(is_prefixed ? digits + 2 : digits,
                                             is_prefixed ? 16 : base, 0, UINT32_MAX, &value, NULL);
    *number = value;
    return parsed || fail(error, "the number in `%s` does not fit in 32 bits", query->text);
}

static bool is_around_any(const CodeLoop *outer, const GPtrArray *loops)
{
    for (unsigned i = 0; i < loops->len; i++) {
        const CodeLoop *loop = loops->pdata[i];
        if (loop != outer && code_find(outer->instructions, loop->header, NULL))
            return true;
    }
    return false;
}

/* The resolvers of the spellings. Each takes the groups of its pattern. */

static bool by_address(const Query *query, char **groups, GError **error)
{
    uint32_t address;
    return parse_number(query, groups[0], 16, &address, error) &&
           resolve_address(query, address, error);
}

static bool by_function_address(const Query *query, char **groups, GError **error)
{
    uint32_t address;
    return parse_number(query, groups[0], 16, &address, error) &&
           resolve_function(query, address, error);
}

static bool by_offset(const Query *query, char **groups, GError **error)
{
    const ImageSymbol *symbol = find_symbol(query, groups[0], error);
    uint32_t offset;
    if (!symbol || !parse_number(query, groups[1], 10, &offset, error))
        return false;
    uint64_t address = (uint64_t)address_of_bytes(symbol->address) + offset;
    return resolve_address(query, MIN(address, UINT32_MAX), error);
}

/* The line of a `for` also sets the loop up, in the loop around it, which is not the one meant. */
static bool by_line(const Query *query, char **groups, GError **error)
{
    uint32_t line;
    if (!parse_number(query, groups[1], 10, &line, error))
        return false;
    g_autoptr(GArray) addresses = image_line_addresses(query->image, groups[0], line);
    if (addresses->len == 0)
        return fail(error,
                    "%s has no code from %s; `binhls loops` shows the file and line of each loop "
                    "that was compiled with -g",
                    image_name(query->image), query->text);
    g_autoptr(GPtrArray) loops = g_ptr_array_new();
    FOR_EACH (uint32_t, address, addresses) {
        const CodeLoop *loop = innermost_loop(query, *address);
        if (loop)
            g_ptr_array_add(loops, (gpointer)loop);
    }
    for (unsigned i = 0; i < loops->len; i++) {
        const CodeLoop *loop = loops->pdata[i];
        if (!is_around_any(loop, loops))
            add_place(query, loop->function, loop, false);
    }
    return loops->len > 0 || refuse_address(query, *AT(addresses, uint32_t, 0), error);
}

/* A label names an address, unless it is all that assembly code has given a function. */
static bool resolve_label(const Query *query, uint32_t address, GError **error)
{
    const CodeFunction *function = code_function_at(query->code, address);
    bool is_entry = function && address_of_bytes(function->entry) == address_of_bytes(address);
    return (is_entry ? resolve_function : resolve_address)(query, address, error);
}

/* GCC calls its specialised copies fir.constprop.0, fir.isra.0 and fir.part.0, and they often run
 * in the place of fir, which may be gone. Returns whether there are any. */
static bool add_copies(const Query *query, const char *name)
{
    size_t length = strlen(name);
    bool has_any = false;
    FOR_EACH (ImageSymbol, symbol, image_symbols(query->image))
        if (symbol->kind == SYMBOL_FUNCTION && strncmp(symbol->name, name, length) == 0 &&
            g_regex_match_simple("^\\.(constprop|isra|part)\\.", symbol->name + length, G_REGEX_RAW,
                                 0))
            has_any |= resolve_function(query, symbol->address, NULL);
    return has_any;
}

static bool refuse_ifunc(const Query *query, const ImageSymbol *ifunc, GError **error)
{
    g_autofree char *hint = where_hint_variants(query->image, ifunc);
    return fail(error, "`%s` only chooses a variant when %s starts; %s", query->text,
                image_name(query->image), hint);
}

static bool by_name(const Query *query, char **groups, GError **error)
{
    if (!image_symbol_named(query->image, groups[0]) && add_copies(query, groups[0]))
        return true;
    const ImageSymbol *symbol = find_symbol(query, groups[0], error);
    if (symbol && symbol->is_ifunc)
        return refuse_ifunc(query, symbol, error);
    if (!symbol || !resolve_label(query, symbol->address, error))
        return false;
    add_copies(query, symbol->name);
    return true;
}

static bool by_heading(const Query *query, char **groups, GError **error)
{
    uint32_t address;
    return parse_number(query, groups[0], 16, &address, error) &&
           resolve_label(query, address, error);
}

/* Words such as `add` and `dec` are numbers too, but not ones that a user is likely to mean. */
static bool by_name_or_address(const Query *query, char **groups, GError **error)
{
    bool has_digit = strpbrk(groups[0], "0123456789") != NULL;
    uint32_t address = g_ascii_strtoull(groups[0], NULL, 16);
    bool is_name = image_symbol_named(query->image, groups[0]) ||
                   (!has_digit && !code_function_at(query->code, address));
    return (is_name ? by_name : by_address)(query, groups, error);
}

#define HEX "((?:0x)?[0-9a-f]+)"

static const struct {
    const char *pattern;
    bool (*resolve)(const Query *query, char **groups, GError **error);
} spellings[] = {
    {"^(0x[0-9a-f]+)$", by_address},
    {"^([0-9a-f]+)$", by_name_or_address},
    {"^function:" HEX "$", by_function_address},
    {"^" HEX "\\s+<[^+]*>:$", by_heading},
    {"^" HEX "(?::|:\\s.*|\\s+<.*>:?)$", by_address},
    {"^<?([^<\\s]+?)\\s*\\+\\s*(0x[0-9a-f]+|[0-9]+)>?$", by_offset},
    {"^(0x[0-9a-f]+)(?:\\s+\\S+){2}(?:\\s+[0-9]+){2}\\s.*$", by_address}, /* a row of `loops` */
    {"^(.+?):([0-9]+)(?::[0-9]+)?:?$", by_line},
    {"^<?([^<\\s]+?)>?:?$", by_name},
};

static bool resolve(const Query *query, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        g_autoptr(GRegex) regex = g_regex_new(spellings[i].pattern, G_REGEX_CASELESS, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        if (g_regex_match(regex, query->text, 0, &match)) {
            g_auto(GStrv) groups = g_match_info_fetch_all(match);
            return spellings[i].resolve(query, groups + 1, error);
        }
    }
    return fail(error,
                "`%s` names no region; give one address, symbol+offset, file.c:line or function",
                query->text);
}

static bool resolve_typed(Query query, GError **error)
{
    if (strlen(query.text) > MAX_WHERE_BYTES)
        return fail(error, "a region's name is longer than %d bytes", MAX_WHERE_BYTES);
    g_autofree char *clean = text_trimmed(query.text);
    query.text = clean;
    return resolve(&query, error);
}

bool where_resolve(Code *code, const char *text, GArray *places, GError **error)
{
    return resolve_typed((Query){code, code_image(code), text, places, false}, error);
}

void where_descend(GArray *places)
{
    for (unsigned i = 0; i < places->len;) {
        Where outer = *AT(places, Where, i);
        if (!outer.is_implied || outer.loop->children->len == 0) {
            i++;
            continue;
        }
        g_array_remove_index(places, i);
        for (unsigned c = 0; c < outer.loop->children->len; c++) {
            const CodeLoop *inner = outer.loop->children->pdata[c];
            Where place = {inner->header, inner, outer.function, true};
            if (!is_listed(places, place.entry))
                g_array_insert_val(places, i, place);
        }
    }
}

bool where_resolve_code(Code *code, const char *text, GArray *addresses, GError **error)
{
    g_autoptr(GArray) places = ARRAY_OF(Where);
    if (!resolve_typed((Query){code, code_image(code), text, places, true}, error))
        return false;
    FOR_EACH (Where, place, places) {
        const GArray *own = place->loop ? place->loop->instructions : place->function->instructions;
        g_array_append_vals(addresses, own->data, own->len);
    }
    return true;
}

/* What `binhls loops` and objdump print above their rows. */
static bool is_title(const char *line)
{
    return g_regex_match_simple(
        "^address\\s+function\\s+source\\s|:\\s+file format elf|^Disassembly of section ", line, 0,
        0);
}

bool where_resolve_file(Code *code, const char *path, GArray *places, GError **error)
{
    g_autofree char *text = text_file_read(path, error);
    if (!text)
        return false;
    g_auto(GStrv) lines = text_file_lines(text);
    bool names_any = false;
    for (unsigned i = 0; lines[i]; i++) {
        lines[i][strcspn(lines[i], "#")] = '\0';
        g_autofree char *line = text_trimmed(lines[i]);
        if (!*line || is_title(line))
            continue;
        names_any = true;
        if (!where_resolve(code, line, places, error)) {
            g_prefix_error(error, "%s:%u: ", path, i + 1);
            return false;
        }
    }
    return names_any ||
           fail(error, "%s names no region; put one on each line, as `binhls loops` lists them",
                path);
}
