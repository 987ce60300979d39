#include "flow/explore/report.h"

#include "common/array.h"
#include "common/plot.h"

#include <math.h>
#include <string.h>

static json_int_t figure(const SweepVariant *variant, unsigned point, const char *name,
                         const json_t *results)
{
    const json_t *result = json_object_get(results, AT(variant->points, SweepPoint, point)->key);
    return json_integer_value(json_object_get(result, name));
}

static double speedup_of(const SweepVariant *variant, unsigned program, const json_t *results)
{
    return (double)figure(variant, program, "original_cycles", results) /
           (double)MAX(figure(variant, program, "cycles", results), 1);
}

double sweep_report_speedup(const SweepVariant *variant, const json_t *results)
{
    unsigned programs = variant->points->len - 1;
    double sum = 0;
    for (unsigned program = 0; program < programs; program++)
        sum += log(speedup_of(variant, program, results));
    return exp(sum / programs);
}

json_int_t sweep_report_luts(const SweepVariant *variant, const json_t *results)
{
    return figure(variant, variant->points->len - 1, "luts", results);
}

static char *printable_name(const Program *program)
{
    char *name = g_filename_display_name(program->name);
    for (char *c = name; *c; c++)
        *c = (char)(g_ascii_iscntrl(*c) ? '?' : *c);
    return name;
}

/* A spreadsheet takes a cell that starts with some signs for a formula, even within quotes. */
static void append_text_cell(GString *csv, const char *text)
{
    g_autoptr(GString) cell = g_string_new(text);
    g_string_replace(cell, "\"", "\"\"", 0);
    g_string_append_printf(csv, "\"%s%s\"", strspn(text, "=+-@") ? "'" : "", cell->str);
}

static char *format_csv(const Sweep *sweep, const json_t *results)
{
    GString *csv = g_string_new(
        "resource,value,luts,multipliers,program,loops,original_cycles,cycles,speedup\n");
    for (unsigned v = 0; v < sweep->variants->len; v++) {
        const SweepVariant *variant = sweep->variants->pdata[v];
        for (unsigned p = 0; p < sweep->programs->len; p++) {
            g_autofree char *name = printable_name(sweep->programs->pdata[p]);
            g_string_append_printf(csv, "%s,%u,%lld,%lld,", variant->resource, variant->value,
                                   sweep_report_luts(variant, results),
                                   figure(variant, sweep->programs->len, "multipliers", results));
            append_text_cell(csv, name);
            g_string_append_printf(
                csv, ",%lld,%lld,%lld,%.3f\n", figure(variant, p, "loops", results),
                figure(variant, p, "original_cycles", results),
                figure(variant, p, "cycles", results), speedup_of(variant, p, results));
        }
    }
    return g_string_free(csv, FALSE);
}

/* `variants` are those of one resource. */
static char *plot_resource(const Sweep *sweep, SweepVariant *const *variants, unsigned count,
                           const json_t *results)
{
    g_autoptr(Plot) plot = plot_new(variants[0]->resource, "speedup");
    for (unsigned p = 0; p < sweep->programs->len; p++) {
        g_autofree char *name = printable_name(sweep->programs->pdata[p]);
        plot_begin_line(plot, name, false);
        for (unsigned v = 0; v < count; v++)
            plot_add_point(plot, variants[v]->value, speedup_of(variants[v], p, results), NULL);
    }
    plot_begin_line(plot, "geometric mean", true);
    for (unsigned v = 0; v < count; v++)
        plot_add_point(plot, variants[v]->value, sweep_report_speedup(variants[v], results), NULL);
    return plot_to_svg(plot);
}

static void plot_area(Plot *plot, SweepVariant *const *variants, unsigned count,
                      const json_t *results)
{
    plot_begin_line(plot, variants[0]->resource, false);
    for (unsigned v = 0; v < count; v++) {
        g_autofree char *label = g_strdup_printf("%u", variants[v]->value);
        plot_add_point(plot, (double)sweep_report_luts(variants[v], results),
                       sweep_report_speedup(variants[v], results), label);
    }
}

/* Takes the text. */
static bool write_file(const char *folder, const char *name, const char *suffix, char *text,
                       GError **error)
{
    g_autofree char *content = text;
    g_autofree char *path = g_strconcat(folder, "/", name, suffix, NULL);
    return g_file_set_contents(path, content, -1, error);
}

bool sweep_report_write(const Sweep *sweep, const json_t *results, const char *folder,
                        GError **error)
{
    g_autoptr(Plot) area = plot_new("LUTs", "geometric mean speedup");
    SweepVariant *const *first = (SweepVariant *const *)sweep->variants->pdata;
    for (SweepVariant *const *end = first + sweep->variants->len; first < end;) {
        unsigned count = 1;
        while (first + count < end && g_str_equal(first[count]->resource, first[0]->resource))
            count++;
        if (!write_file(folder, first[0]->resource, ".svg",
                        plot_resource(sweep, first, count, results), error))
            return false;
        plot_area(area, first, count, results);
        first += count;
    }
    return write_file(folder, "area", ".svg", plot_to_svg(area), error) &&
           write_file(folder, "sweep", ".csv", format_csv(sweep, results), error);
}
