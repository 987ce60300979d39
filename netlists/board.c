#include "netlists/board.h"

#include "common/assets.h"
#include "common/ini.h"
#include "common/platform.h"
#include "common/text_file.h"

#include <inttypes.h>

#define BUILT_IN_FOLDER "netlists/boards"
#define SUFFIX ".ini"

enum { MAX_COUNT = 10000000, MAX_HZ = 400000000, MIN_CLOCKS_PER_BIT = 8 };

/* Values end up in constraint files and file names, so a word holds nothing with a meaning there.
 */
typedef enum { KEY_WORD, KEY_CHOICE, KEY_NUMBER, KEY_ARGUMENTS } KeyKind;

typedef struct {
    const char *name;
    size_t offset;
    KeyKind kind;
    bool is_optional;
    const char *choices; /* in the order of their enum */
    uint64_t minimum, maximum;
} Key;

#define MEMBER(member, member_kind) .offset = offsetof(Board, member), .kind = member_kind

static const Key KEYS[] = {
    {"chip.family", MEMBER(family, KEY_CHOICE), .choices = "ecp5, ice40"},
    {"chip.device", MEMBER(device, KEY_WORD)},
    {"chip.package", MEMBER(package, KEY_WORD)},
    {"chip.speed", MEMBER(speed, KEY_WORD), .is_optional = true},
    {"chip.reconfiguration", MEMBER(reconfiguration, KEY_CHOICE),
     .choices = "whole, partial, warm-boot"},
    {"regions.luts", MEMBER(room.luts, KEY_NUMBER), .maximum = MAX_COUNT},
    {"regions.flip_flops", MEMBER(room.flip_flops, KEY_NUMBER), .maximum = MAX_COUNT},
    {"regions.multipliers", MEMBER(room.multipliers, KEY_NUMBER), .maximum = MAX_COUNT},
    {"clock.oscillator_hz", MEMBER(oscillator_hz, KEY_NUMBER), .minimum = 1000000,
     .maximum = MAX_HZ},
    {"clock.hz", MEMBER(clock_hz, KEY_NUMBER), .minimum = 1000000, .maximum = MAX_HZ},
    {"pins.clock", MEMBER(pins.clock, KEY_WORD)},
    {"pins.uart_rx", MEMBER(pins.uart_rx, KEY_WORD)},
    {"pins.uart_tx", MEMBER(pins.uart_tx, KEY_WORD)},
    {"pins.led", MEMBER(pins.led, KEY_WORD)},
    {"pins.button", MEMBER(pins.button, KEY_WORD), .is_optional = true},
    {"link.baud", MEMBER(baud, KEY_NUMBER), .minimum = 9600, .maximum = 4000000},
    {"cache.size", MEMBER(cache_bytes, KEY_NUMBER), .minimum = 1 << 10, .maximum = 1 << 18},
    {"loader.openfpgaloader", MEMBER(openfpgaloader, KEY_ARGUMENTS), .is_optional = true},
    {"loader.openocd", MEMBER(openocd, KEY_ARGUMENTS), .is_optional = true},
};
static const Key *const KEYS_END = KEYS + G_N_ELEMENTS(KEYS);

static bool is_word(const char *text)
{
    return g_regex_match_simple("^[A-Za-z0-9][A-Za-z0-9_-]*\\z", text, G_REGEX_RAW, 0);
}

static bool set_choice(unsigned *choice, const Key *key, const char *value, GError **error)
{
    g_auto(GStrv) choices = g_strsplit(key->choices, ", ", 0);
    for (*choice = 0; choices[*choice]; ++*choice)
        if (g_ascii_strcasecmp(choices[*choice], value) == 0)
            return true;
    return fail(error, "must be one of %s", key->choices);
}

static bool set_value(Board *board, const Key *key, const char *value, GError **error)
{
    void *member = (char *)board + key->offset;
    uint64_t *number = member;
    switch (key->kind) {
    case KEY_WORD:
        *(char **)member = g_strdup(value);
        return is_word(value) || fail(error, "must be one word of letters, digits, - and _");
    case KEY_CHOICE: return set_choice(member, key, value, error);
    case KEY_NUMBER:
        return (platform_parse_size(value, number) && *number >= key->minimum &&
                *number <= key->maximum) ||
               fail(error, "must be a number from %" PRIu64 " to %" PRIu64, key->minimum,
                    key->maximum);
    case KEY_ARGUMENTS:
        return g_shell_parse_argv(value, NULL, member, NULL) ||
               fail(error, "must be the loader's arguments, quoted as in a shell");
    }
    g_assert_not_reached();
}

typedef struct {
    Board *board;
    bool is_given[G_N_ELEMENTS(KEYS)];
} Reading;

static bool set_key(void *target, const char *name, const char *value, GError **error)
{
    Reading *reading = target;
    const Key *key = KEYS;
    while (key < KEYS_END && !g_str_equal(key->name, name))
        key++;
    if (key == KEYS_END)
        return fail(error, "there is no key %s", name);
    reading->is_given[key - KEYS] = true;
    if (set_value(reading->board, key, value, error))
        return true;
    g_prefix_error(error, "%s ", name);
    return false;
}

static bool is_complete(const Reading *reading, GError **error)
{
    for (const Key *key = KEYS; key < KEYS_END; key++)
        if (!reading->is_given[key - KEYS] && !key->is_optional)
            return fail(error, "%s is missing", key->name);
    return true;
}

static bool check(const Board *board, GError **error)
{
    bool is_ecp5 = board->family == FAMILY_ECP5;
    if (is_ecp5 != (board->speed != NULL))
        return fail(error, "an ECP5 needs chip.speed, and an iCE40 has none");
    if (!is_ecp5 && board->clock_hz != board->oscillator_hz)
        return fail(error, "an iCE40 runs from its oscillator: set clock.hz to that");
    if (board->reconfiguration == RECONFIGURE_PARTIAL &&
        !(is_ecp5 && g_str_has_suffix(board->device, "45k")))
        return fail(error, "only the ECP5-45F has partial bitstreams: set chip.reconfiguration to "
                           "whole");
    if (board->reconfiguration == RECONFIGURE_WARM_BOOT && is_ecp5)
        return fail(error, "only an iCE40 has warm boot: set chip.reconfiguration to whole");
    if (is_ecp5 == (board->pins.button != NULL))
        return fail(error, "an iCE40 needs pins.button, and an ECP5 has none");
    if (board->cache_bytes & (board->cache_bytes - 1))
        return fail(error, "cache.size must be a power of two");
    return board->clock_hz >= MIN_CLOCKS_PER_BIT * board->baud ||
           fail(error, "link.baud can be at most clock.hz / %d", MIN_CLOCKS_PER_BIT);
}

static char *name_of(const char *path)
{
    char *name = g_path_get_basename(path);
    if (g_str_has_suffix(name, SUFFIX))
        name[strlen(name) - strlen(SUFFIX)] = '\0';
    return name;
}

static void refuse_name(const char *name, const char *user_path, GError **error)
{
    g_autoptr(GPtrArray) paths = asset_list(BUILT_IN_FOLDER);
    g_autoptr(GString) names = g_string_new(NULL);
    for (unsigned i = 0; i < paths->len; i++) {
        g_autofree char *known = name_of(paths->pdata[i]);
        g_string_append_printf(names, "%s, ", known);
    }
    fail(error, "there is no board `%s`; name %sor describe it in %s", name, names->str, user_path);
}

static Board *read_board(const char *path, const char *built_in, GError **error)
{
    g_autofree char *text = built_in ? g_strdup(built_in) : text_file_read(path, error);
    if (!text)
        return NULL;
    g_autoptr(Board) board = g_new0(Board, 1);
    board->name = name_of(path);
    Reading reading = {.board = board};
    if (!ini_read(text, path, set_key, &reading, error))
        return NULL;
    if (!is_word(board->name))
        fail(error, "rename it to one word of letters, digits, - and _");
    else if (is_complete(&reading, error) && check(board, error))
        return g_steal_pointer(&board);
    g_prefix_error(error, "board file %s: ", path);
    return NULL;
}

Board *board_load(const char *name_or_file, GError **error)
{
    if (strchr(name_or_file, '/') || g_str_has_suffix(name_or_file, SUFFIX))
        return read_board(name_or_file, NULL, error);
    g_autofree char *user_path =
        g_strdup_printf("%s/binhls/boards/%s" SUFFIX, g_get_user_config_dir(), name_or_file);
    if (g_file_test(user_path, G_FILE_TEST_EXISTS))
        return read_board(user_path, NULL, error);
    g_autofree char *asset = g_strdup_printf(BUILT_IN_FOLDER "/%s" SUFFIX, name_or_file);
    if (asset_text(asset))
        return read_board(asset, asset_text(asset), error);
    refuse_name(name_or_file, user_path, error);
    return NULL;
}

bool board_require_partials(const Board *board, GError **error)
{
    return board->reconfiguration == RECONFIGURE_PARTIAL ||
           fail(error,
                "board %s takes whole bitstreams only, as only the ECP5-45F has partial ones; "
                "load the base, and the program will switch its edges by register",
                board->name);
}

void board_free(Board *board)
{
    for (const Key *key = KEYS; key < KEYS_END; key++) {
        if (key->kind == KEY_WORD)
            g_free(G_STRUCT_MEMBER(char *, board, key->offset));
        if (key->kind == KEY_ARGUMENTS)
            g_strfreev(G_STRUCT_MEMBER(char **, board, key->offset));
    }
    g_free(board->name);
    g_free(board);
}
