#include "cli/table.h"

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
    for (unsigned row = 0; row < table->rows->len; row++) {
        char **cells = table->rows->pdata[row];
        g_autoptr(GString) line = g_string_new(NULL);
        for (unsigned i = 0; cells[i]; i++) {
            int padding = table->columns[i].width - cell_width(cells[i]);
            int before = table->columns[i].is_right_aligned ? padding : 0;
            g_string_append_printf(line, "%*s%s%*s  ", before, "", cells[i], padding - before, "");
        }
        if (row == 0)
            terminal_print_heading(stream, g_strchomp(line->str));
        else
            terminal_print(stream, "%s\n", g_strchomp(line->str));
    }
}

void table_free(Table *table)
{
    g_ptr_array_unref(table->rows);
    g_free(table->columns);
    g_free(table);
}
