#include "cli/help.h"

#include "cli/terminal.h"
#include "common/assets.h"

enum { LINE_COLUMNS = 80, ITEM_INDENT = 2, OVERVIEW_COLUMN = 19, OPTION_COLUMN = 24 };

/* Prints `start`, and then the text from that column on. */
static void print_wrapped(FILE *stream, const char *start, int column, const char *text)
{
    g_autoptr(GString) line = g_string_new(start);
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    for (char **word = words; *word; word++) {
        if (word != words && line->len + strlen(*word) >= LINE_COLUMNS) {
            terminal_print(stream, "%s\n", g_strchomp(line->str));
            g_string_truncate(line, 0);
        }
        g_string_append_printf(line, "%*s%s ", MAX(column - (int)line->len, 0), "", *word);
    }
    terminal_print(stream, "%s\n", g_strchomp(line->str));
}

static void print_item(FILE *stream, const char *term, int column, const char *text)
{
    g_autofree char *start = g_strdup_printf("%*s%s  ", ITEM_INDENT, "", term);
    bool is_long = (int)strlen(start) > column;
    if (is_long)
        terminal_print(stream, "%s\n", g_strchomp(start));
    print_wrapped(stream, is_long ? "" : start, column, text);
}

static void print_section(FILE *stream, const char *heading, const char *const (*items)[2])
{
    terminal_print(stream, "\n%s:\n", heading);
    for (; (*items)[0]; items++)
        print_item(stream, (*items)[0], OVERVIEW_COLUMN, (*items)[1]);
}

void help_print_overview(FILE *stream)
{
    static const char *const options[][2] = {
        {"-h, --help", "Print this. After a command: its options and an example"},
        {"--version", "Print the version"},
        {NULL},
    };
    static const char *const statuses[][2] = {
        {"0", "Done. `run` ends with the program's own status, or 128 + signal if that faults"},
        {"1", "The input was refused or a tool failed; nothing was written"},
        {"2", "Wrong usage"},
        {"125", "The simulation failed, or `run --check` found a difference"},
        {NULL},
    };
    static const char *const variables[][2] = {
        {"NO_COLOR", "If not empty, turns colours off"},
        {"XDG_CACHE_HOME", "Holds binhls/, with models and netlists that may be deleted"},
        {"XDG_CONFIG_HOME", "Holds binhls/boards/, with boards of your own"},
        {NULL},
    };
    terminal_print(stream, "Usage: binhls COMMAND PROGRAM [OPTIONS] [-- ARGS]\n\n");
    print_wrapped(stream, "", 0,
                  "binhls makes a 32-bit ARM program faster without its source. PROGRAM is an ELF "
                  "file or a bundle, which is a folder with the patched program and its hardware. "
                  "ARGS are the program's own arguments.");
    terminal_print(stream, "\nCommands:\n");
    for (const Command *command = commands; command->name; command++)
        print_item(stream, command->name, OVERVIEW_COLUMN, command->summary);
    print_section(stream, "Options", options);
    print_section(stream, "Exit status", statuses);
    print_section(stream, "Environment", variables);
    terminal_print(stream, "\nExample:\n  binhls translate app.elf --auto\n"
                           "  binhls run app.binhls --check\n");
}

/* The names that an option takes besides a file's, or NULL. */
static char *built_in_names(const char *option)
{
    const char *folder = g_str_equal(option, "platform") ? "common/platforms"
                         : g_str_equal(option, "board")  ? "netlists/boards"
                                                         : NULL;
    if (!folder)
        return NULL;
    g_autoptr(GPtrArray) paths = asset_list(folder);
    GString *names = g_string_new(NULL);
    for (unsigned i = 0; i < paths->len; i++) {
        const char *file = strrchr(paths->pdata[i], '/') + 1;
        g_string_append_printf(names, "%s%.*s", i ? ", " : "", (int)strcspn(file, "."), file);
    }
    return g_string_free(names, FALSE);
}

static void print_option(const GOptionEntry *entry)
{
    g_autoptr(GString) term = g_string_new(NULL);
    if (entry->short_name)
        g_string_append_printf(term, "-%c, ", entry->short_name);
    g_string_append_printf(term, "--%s", entry->long_name);
    if (entry->arg_description)
        g_string_append_printf(term, " %s", entry->arg_description);
    g_autoptr(GString) text = g_string_new(entry->description);
    if (entry->arg == G_OPTION_ARG_FILENAME_ARRAY)
        g_string_append(text, "; repeats");
    g_autofree char *names = built_in_names(entry->long_name);
    if (names)
        g_string_append_printf(text, ". Built in: %s", names);
    print_item(stdout, term->str, OPTION_COLUMN, text->str);
}

void help_print_command(const Command *command, const Syntax *syntax, const GOptionEntry *entries)
{
    terminal_print(stdout, "Usage: binhls %s%s%s [OPTIONS]%s\n\n", command->name,
                   syntax->operand ? " " : "", syntax->operand ? syntax->operand : "",
                   syntax->groups & OPTIONS_RUN ? " [-- ARGS]" : "");
    print_wrapped(stdout, "", 0, syntax->summary);
    terminal_print(stdout, "\nOptions:\n");
    for (const GOptionEntry *entry = entries; entry->long_name; entry++)
        print_option(entry);
    terminal_print(stdout, "\nExample:\n  binhls %s %s\n", command->name, command->example);
}
