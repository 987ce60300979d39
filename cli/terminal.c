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

void terminal_print_heading(FILE *stream, const char *line)
{
    set_style(stream, BOLD);
    terminal_print(stream, "%s", line);
    set_style(stream, PLAIN);
    fputc('\n', stream);
}

void terminal_print_lines(FILE *stream, const GPtrArray *lines)
{
    for (unsigned i = 0; i < lines->len; i++)
        terminal_print(stream, "%s\n", (const char *)lines->pdata[i]);
}

void terminal_print_speedup(FILE *stream, uint64_t before, uint64_t after, const char *platform)
{
    terminal_print(stream, "%s cycles before, %s after: speedup %.2fx on platform %s\n",
                   GROUPED(before), GROUPED(after), (double)before / (double)after, platform);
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
