/* One table of keys drives the reader and the printer. The reader works a line at a time, because
 * GKeyFile cannot say which line a value came from. */
#include "common/platform.h"

#include "common/assets.h"
#include "common/ini.h"
#include "common/platform_check.h"
#include "common/text_file.h"
#include "runtime/accelerator.h"
#include "runtime/spm/controller.h"
#include "runtime/veal/control.h"

#include <string.h>

enum { MAX_CYCLES = 100000, MAX_CACHE_BYTES = 1 << 24, MAX_MINICACHE_BYTES = 8192 };
#define ADDRESS_SPACE (UINT64_C(1) << 32)

typedef enum { KEY_NAME, KEY_NUMBER, KEY_ADDRESS, KEY_RANGES } KeyKind;

typedef struct {
    const char *name; /* SECTION.KEY */
    size_t offset;
    KeyKind kind;
    uint32_t minimum, maximum;
} Key;

#define MEMBER(member) #member, offsetof(Platform, member)

static const Key keys[] = {
    {"platform.name", offsetof(Platform, name), KEY_NAME, 0, 0},
    {MEMBER(core.mhz), KEY_NUMBER, 1, 100000},
    {MEMBER(core.alu_cycles), KEY_NUMBER, 1, MAX_CYCLES},
    {MEMBER(core.register_shift_cycles), KEY_NUMBER, 1, MAX_CYCLES},
    {MEMBER(core.failed_cycles), KEY_NUMBER, 1, MAX_CYCLES},
    {MEMBER(core.word_cycles), KEY_NUMBER, 1, MAX_CYCLES},
    {MEMBER(core.load_latency), KEY_NUMBER, 1, PLATFORM_MAX_LATENCY},
    {MEMBER(core.multiply_cycles), KEY_NUMBER, 1, MAX_CYCLES},
    {MEMBER(core.multiply_latency), KEY_NUMBER, 1, PLATFORM_MAX_LATENCY},
    {MEMBER(core.long_multiply_cycles), KEY_NUMBER, 1, MAX_CYCLES},
    {MEMBER(core.long_multiply_latency), KEY_NUMBER, 1, PLATFORM_MAX_LATENCY},
    {MEMBER(core.divide_cycles), KEY_NUMBER, 1, MAX_CYCLES},
    {MEMBER(core.branch_penalty), KEY_NUMBER, 0, MAX_CYCLES},
    {MEMBER(core.float_cycles), KEY_NUMBER, 1, MAX_CYCLES},
    {MEMBER(core.float_latency), KEY_NUMBER, 1, PLATFORM_MAX_LATENCY},
    {MEMBER(core.single_divide_cycles), KEY_NUMBER, 1, MAX_CYCLES},
    {MEMBER(core.double_divide_cycles), KEY_NUMBER, 1, MAX_CYCLES},
    {MEMBER(core.system_call_cycles), KEY_NUMBER, 1, MAX_CYCLES},
    {MEMBER(icache.size), KEY_NUMBER, 0, MAX_CACHE_BYTES},
    {MEMBER(icache.ways), KEY_NUMBER, 1, 64},
    {MEMBER(icache.line), KEY_NUMBER, 4, 1024},
    {MEMBER(dcache.size), KEY_NUMBER, 0, MAX_CACHE_BYTES},
    {MEMBER(dcache.ways), KEY_NUMBER, 1, 64},
    {MEMBER(dcache.line), KEY_NUMBER, 4, 1024},
    {MEMBER(scratchpad.size), KEY_NUMBER, 0, SPM_MAX_BYTES},
    {MEMBER(scratchpad.base), KEY_ADDRESS, 0, UINT32_MAX},
    {MEMBER(scratchpad.minicache), KEY_NUMBER, 0, MAX_MINICACHE_BYTES},
    {MEMBER(scratchpad.tlb_entries), KEY_NUMBER, 2, PLATFORM_MAX_TLB_ENTRIES},
    {MEMBER(memory.first_word_cycles), KEY_NUMBER, 0, MAX_CYCLES},
    {MEMBER(memory.next_word_cycles), KEY_NUMBER, 0, MAX_CYCLES},
    {MEMBER(memory.ram), KEY_RANGES, 0, 0},
    {MEMBER(memory.rom), KEY_RANGES, 0, 0},
    {MEMBER(memory.devices), KEY_RANGES, 0, 0},
    {MEMBER(device.read_cycles), KEY_NUMBER, 1, MAX_CYCLES},
    {MEMBER(device.write_cycles), KEY_NUMBER, 1, MAX_CYCLES},
    {MEMBER(device.write_latency), KEY_NUMBER, 0, MAX_CYCLES},
    {MEMBER(accelerator.base), KEY_ADDRESS, 0, UINT32_MAX},
    /* The shell is built for exactly these two values. */
    {MEMBER(accelerator.ports), KEY_NUMBER, 4, 4},
    {MEMBER(accelerator.hit_cycles), KEY_NUMBER, 2, 2},
    {MEMBER(fabric.clock_divider), KEY_NUMBER, 1, 64},
    {MEMBER(fabric.logic_mhz), KEY_NUMBER, 1, 1000},
    {MEMBER(fabric.luts), KEY_NUMBER, 0, 100000000},
    {MEMBER(fabric.multipliers), KEY_NUMBER, 0, 1000000},
    {MEMBER(fabric.block_rams), KEY_NUMBER, 0, 1000000},
    {MEMBER(veal.ccas), KEY_NUMBER, 0, VEAL_MAX_CCAS},
    {MEMBER(veal.integer_units), KEY_NUMBER, 1, VEAL_MAX_INTEGER_UNITS},
    {MEMBER(veal.registers), KEY_NUMBER, 1, VEAL_MAX_REGISTERS},
    {MEMBER(veal.max_interval), KEY_NUMBER, 1, VEAL_MAX_INTERVAL},
    {MEMBER(veal.load_streams), KEY_NUMBER, 1, VEAL_MAX_GENERATORS *VEAL_MAX_SLOTS},
    {MEMBER(veal.load_generators), KEY_NUMBER, 1, VEAL_MAX_GENERATORS},
    {MEMBER(veal.store_streams), KEY_NUMBER, 1, VEAL_MAX_GENERATORS *VEAL_MAX_SLOTS},
    {MEMBER(veal.store_generators), KEY_NUMBER, 1, VEAL_MAX_GENERATORS},
    {MEMBER(veal.float_units), KEY_NUMBER, 0, VEAL_MAX_FLOAT_UNITS},
    {MEMBER(veal.float_registers), KEY_NUMBER, 1, VEAL_MAX_FLOAT_REGISTERS},
    {MEMBER(veal.code_cache), KEY_NUMBER, 1, ACCELERATOR_MAX_REGIONS},
    {MEMBER(energy.core_pj), KEY_NUMBER, 0, 1000000},
    {MEMBER(energy.first_word_pj), KEY_NUMBER, 0, 1000000},
    {MEMBER(energy.next_word_pj), KEY_NUMBER, 0, 1000000},
    {MEMBER(energy.standby_mw), KEY_NUMBER, 0, 1000000},
};
static const Key *const keys_end = keys + G_N_ELEMENTS(keys);

/* The keys of this section are addresses. */
#define CONSTANTS "constants"

bool platform_parse_size(const char *text, uint64_t *size)
{
    if (!g_ascii_isdigit(*text))
        return false;
    char *end;
    uint64_t number = g_ascii_strtoull(text, &end, g_ascii_strncasecmp(text, "0x", 2) ? 10 : 16);
    while (*end == ' ')
        end++;

    static const char *const units[][3] = {
        {"", "b", "b"}, {"k", "kb", "kib"}, {"m", "mb", "mib"}, {"g", "gb", "gib"}};
    for (unsigned power = 0; power < G_N_ELEMENTS(units); power++)
        for (unsigned spelling = 0; spelling < G_N_ELEMENTS(units[0]); spelling++)
            if (g_ascii_strcasecmp(end, units[power][spelling]) == 0) {
                *size = number << (10 * power);
                return number < UINT64_MAX >> (10 * power);
            }
    return false;
}

static bool parse_word(const char *text, uint32_t *word)
{
    uint64_t number;
    if (!platform_parse_size(text, &number) || number > UINT32_MAX)
        return false;
    *word = number;
    return true;
}

static bool parse_ranges(const char *text, PlatformRanges *ranges, GError **error)
{
    *ranges = (PlatformRanges){0};
    g_auto(GStrv) items = g_strsplit(text, ",", -1);
    for (char **item = items; *item; item++) {
        g_auto(GStrv) parts = g_strsplit(g_strstrip(*item), "+", -1);
        PlatformRange range;
        if (g_strv_length(parts) != 2 || !parse_word(g_strstrip(parts[0]), &range.start) ||
            !parse_word(g_strstrip(parts[1]), &range.size) || range.size == 0)
            return fail(error, "'%s' is not a range; write START+SIZE, as in 0x20000000+64K",
                        *item);
        if ((range.start | range.size) % PLATFORM_RANGE_ALIGNMENT)
            return fail(error, "the start and size of '%s' must be multiples of 1K", *item);
        if ((uint64_t)range.start + range.size > ADDRESS_SPACE)
            return fail(error, "'%s' ends beyond the 32-bit address space", *item);
        if (ranges->count == PLATFORM_MAX_RANGES)
            return fail(error, "more than %d ranges; merge some", PLATFORM_MAX_RANGES);
        ranges->items[ranges->count++] = range;
    }
    return true;
}

static void set_name(Platform *platform, const char *name)
{
    memset(platform->name, 0, sizeof platform->name);
    g_strlcpy(platform->name, name, sizeof platform->name);
    g_strcanon(platform->name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_.", '_');
}

static bool set_number(uint32_t *number, const Key *key, const char *value, GError **error)
{
    if (parse_word(value, number) && *number >= key->minimum && *number <= key->maximum)
        return true;
    if (key->minimum == key->maximum)
        return fail(error, "%s can only be %u, not '%s'", key->name, key->minimum, value);
    return fail(error, "%s must be a number from %u to %u, not '%s'", key->name, key->minimum,
                key->maximum, value);
}

static bool set_constant(Platform *platform, const char *address, const char *value, GError **error)
{
    PlatformConstant constant;
    if (!parse_word(address, &constant.address) || constant.address % 4 ||
        !parse_word(value, &constant.value))
        return fail(error, "a constant is a word's address and its value, as in 0x40021000 = 0x83");

    PlatformConstant *place = platform->device.constants;
    PlatformConstant *end = place + platform->device.constant_count;
    while (place < end && place->address < constant.address)
        place++;
    if (place == end || place->address != constant.address) {
        if (platform->device.constant_count == PLATFORM_MAX_CONSTANTS)
            return fail(error, "more than %d constants; remove some", PLATFORM_MAX_CONSTANTS);
        memmove(place + 1, place, (end - place) * sizeof *place);
        platform->device.constant_count++;
    }
    *place = constant;
    return true;
}

static size_t section_length(const char *name)
{
    return strcspn(name, ".");
}

static bool share_section(const char *a, const char *b)
{
    return section_length(a) == section_length(b) && strncmp(a, b, section_length(a)) == 0;
}

static bool refuse_key(const char *name, GError **error)
{
    g_autoptr(GString) siblings = g_string_new(NULL);
    g_autoptr(GString) sections = g_string_new(NULL);
    for (const Key *key = keys; key < keys_end; key++) {
        int length = (int)section_length(key->name);
        if (share_section(key->name, name))
            g_string_append_printf(siblings, ", %s", key->name + length + 1);
        if (key == keys || !share_section(key->name, key[-1].name))
            g_string_append_printf(sections, "%.*s, ", length, key->name);
    }
    if (siblings->len)
        return fail(error, "unknown key %s; its section has %s", name, siblings->str + 2);
    return fail(error, "unknown section in %s; there are %s" CONSTANTS, name, sections->str);
}

static bool set_key(void *target, const char *name, const char *value, GError **error)
{
    Platform *platform = target;
    if (g_str_has_prefix(name, CONSTANTS "."))
        return set_constant(platform, name + strlen(CONSTANTS "."), value, error);
    const Key *key = keys;
    while (key < keys_end && strcmp(key->name, name) != 0)
        key++;
    if (key == keys_end)
        return refuse_key(name, error);

    void *member = (char *)platform + key->offset;
    if (key->kind == KEY_RANGES)
        return parse_ranges(value, member, error);
    if (key->kind != KEY_NAME)
        return set_number(member, key, value, error);
    set_name(platform, value);
    return true;
}

bool platform_parse(Platform *platform, const char *text, const char *origin, char *const *settings,
                    GError **error)
{
    memset(platform, 0, sizeof *platform);
    if (!ini_read(asset_text("common/platforms/default.ini"), "default", set_key, platform, error))
        return false;
    g_autofree char *file_name = g_path_get_basename(origin);
    set_name(platform, file_name);
    if (!ini_read(text, origin, set_key, platform, error))
        return false;

    for (char *const *setting = settings; setting && *setting; setting++) {
        if (!ini_assign(*setting, set_key, platform, error)) {
            g_prefix_error(error, "--set %s: ", *setting);
            return false;
        }
    }
    if (platform_check(platform, error))
        return true;
    g_prefix_error(error, "platform %s: ", origin);
    return false;
}

bool platform_load(Platform *platform, const char *name_or_file, char *const *settings,
                   GError **error)
{
    const char *name = name_or_file ? name_or_file : "default";
    g_autofree char *asset = g_strdup_printf("common/platforms/%s.ini", name);
    if (asset_text(asset))
        return platform_parse(platform, asset_text(asset), name, settings, error);
    if (!g_file_test(name, G_FILE_TEST_EXISTS))
        return fail(error,
                    "there is no platform %s; name a file, or default, fast-core or no-dcache",
                    name);
    g_autofree char *text = text_file_read(name, error);
    return text && platform_parse(platform, text, name, settings, error);
}

static void format_value(GString *text, KeyKind kind, const void *member)
{
    const PlatformRanges *ranges = member;
    switch (kind) {
    case KEY_NAME: g_string_append_printf(text, " %s", (const char *)member); break;
    case KEY_NUMBER: g_string_append_printf(text, " %u", *(const uint32_t *)member); break;
    case KEY_ADDRESS: g_string_append_printf(text, " 0x%08x", *(const uint32_t *)member); break;
    case KEY_RANGES:
        for (unsigned i = 0; i < ranges->count; i++)
            g_string_append_printf(text, "%s 0x%08x+%uK", i ? "," : "", ranges->items[i].start,
                                   ranges->items[i].size / 1024);
        break;
    }
}

char *platform_format(const Platform *platform)
{
    GString *text = g_string_new(NULL);
    for (const Key *key = keys; key < keys_end; key++) {
        int length = (int)section_length(key->name);
        if (key == keys || !share_section(key->name, key[-1].name))
            g_string_append_printf(text, "%s[%.*s]\n", key == keys ? "" : "\n", length, key->name);
        g_string_append_printf(text, "%s =", key->name + length + 1);
        format_value(text, key->kind, (const char *)platform + key->offset);
        g_string_append_c(text, '\n');
    }
    if (platform->device.constant_count)
        g_string_append(text, "\n[" CONSTANTS "]\n");
    for (unsigned i = 0; i < platform->device.constant_count; i++)
        g_string_append_printf(text, "0x%08x = 0x%08x\n", platform->device.constants[i].address,
                               platform->device.constants[i].value);
    return g_string_free(text, FALSE);
}

uint32_t platform_burst_cycles(const Platform *platform, uint32_t words)
{
    return platform->memory.first_word_cycles + (words - 1) * platform->memory.next_word_cycles;
}

bool platform_ranges_hold(const PlatformRanges *ranges, uint32_t address, uint32_t size)
{
    for (const PlatformRange *range = ranges->items; range < ranges->items + ranges->count; range++)
        if (size <= range->size && address - range->start <= range->size - size)
            return true;
    return false;
}
