#include "cli/terminal.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"
#define BOLD "\033[1m"
#define BOLD_RED "\033[1;31m"
#define PLAIN "\033[m"

static bool progress_is_shown, progress_is_disabled, program_is_in_line;

static bool takes_escapes(FILE *stream)
{
    return isatty(fileno(stream)) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

/* An empty NO_COLOR counts as unset. */
static void set_style(FILE *stream, const char *style)
{
    const char *no_color = g_getenv("NO_COLOR");
    if (takes_escapes(stream) && !(no_color && *no_color))
        fputs(style, stream);
}

static void put_printable(const char *text, FILE *stream)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        if (*at == '\n' || *at == '\t' || !g_unichar_iscntrl(g_utf8_get_char(at)))
            fwrite(at, 1, g_utf8_next_char(at) - at, stream);
        else
            fputc('?', stream);
    }
}

void terminal_print(FILE *stream, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (stream == stdout || stream == stderr)
        terminal_progress_clear();
    put_printable(text, stream);
}

void terminal_complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    terminal_progress_clear();
    set_style(stderr, BOLD_RED);
    fputs("binhls:", stderr);
    set_style(stderr, PLAIN);
    terminal_print(stderr, " %s\n", text);
}

int terminal_error(int status, const GError *error)
{
    terminal_complain("%s", error->message);
    return status;
}

void terminal_print_json(FILE *stream, json_t *object)
{
    json_auto_t *root = json_pack("{si}", "format", 1);
    json_object_update_new(root, object);
    terminal_progress_clear();
    json_dumpf(root, stream, JSON_INDENT(2) | JSON_REAL_PRECISION(12) | JSON_ENSURE_ASCII);
    fputc('\n', stream);
}

bool terminal_flush(void)
{
    terminal_progress_clear();
    if (fflush(stdout) == 0 && !ferror(stdout))
        return true;
    terminal_complain("cannot write to standard output: %s", g_strerror(errno));
    return false;
}

void terminal_progress(const char *format, ...)
{
    if (progress_is_disabled || program_is_in_line || !takes_escapes(stderr))
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    /* A line that wraps could not be erased. */
    struct winsize window;
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0 &&
        strlen(text) >= window.ws_col)
        text[window.ws_col - 1] = '\0';
    fputs(ERASE_LINE, stderr);
    put_printable(text, stderr);
    progress_is_shown = true;
}

void terminal_activity(const char *text)
{
    terminal_progress("%s", text);
}

void terminal_progress_clear(void)
{
    if (progress_is_shown)
        fputs(ERASE_LINE, stderr);
    progress_is_shown = false;
}

void terminal_progress_disable(void)
{
    progress_is_disabled = true;
}

/* Output to a pipe may still reach the terminal, so any output clears the line. */
void terminal_make_way(int descriptor, const char *bytes, size_t size)
{
    terminal_progress_clear();
    if (size > 0 && isatty(descriptor))
        program_is_in_line = bytes[size - 1] != '\n';
}

typedef struct {
    int width;
    bool is_right_aligned;
} Column;

struct Table {
    Column *columns;
    unsigned column_count;
    GPtrArray *rows; /* GStrv, the headings first */
};

static int cell_width(const char *cell)
{
    return (int)g_utf8_strlen(cell, -1);
}

static void add_row(Table *table, char **cells)
{
    for (unsigned i = 0; cells[i]; i++)
        table->columns[i].width = MAX(table->columns[i].width, cell_width(cells[i]));
    g_ptr_array_add(table->rows, cells);
}

Table *table_new(const char *headings)
{
    char **cells = g_strsplit(headings, "\t", -1);
    Table *table = g_new(Table, 1);
    table->column_count = g_strv_length(cells);
    table->columns = g_new0(Column, table->column_count);
    table->rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (unsigned i = 0; i < table->column_count; i++) {
        table->columns[i].is_right_aligned = cells[i][0] == '>';
        g_strchug(g_strdelimit(cells[i], ">", ' '));
    }
    add_row(table, cells);
    return table;
}

void table_add(Table *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    add_row(table, g_strsplit(valid, "\t", (int)table->column_count));
}

void table_print(const Table *table, FILE *stream)
{
    terminal_progress_clear();
    for (unsigned row = 0; row < table->rows->len; row++) {
        char **cells = table->rows->pdata[row];
        g_autoptr(GString) line = g_string_new(NULL);
        for (unsigned i = 0; cells[i]; i++) {
            int padding = table->columns[i].width - cell_width(cells[i]);
            int before = table->columns[i].is_right_aligned ? padding : 0;
            g_string_append_printf(line, "%*s%s%*s  ", before, "", cells[i], padding - before, "");
        }
        if (row == 0)
            set_style(stream, BOLD);
        put_printable(g_strchomp(line->str), stream);
        if (row == 0)
            set_style(stream, PLAIN);
        fputc('\n', stream);
    }
}

void table_free(Table *table)
{
    g_ptr_array_unref(table->rows);
    g_free(table->columns);
    g_free(table);
}
