#include "common/plot.h"

#include "common/array.h"

#include <math.h>

enum { LEFT = 70, TOP = 20, WIDTH = 520, HEIGHT = 340, BELOW = 50, LEGEND = 220, LINE = 18 };

typedef struct {
    double x, y;
    char *label;
} Point;

typedef struct {
    char *name;
    bool is_bold;
    GArray *points;
} Line;

struct Plot {
    char *x_title, *y_title;
    GArray *lines;
    double highest_x, highest_y;
};

typedef struct {
    double step;
    int steps;
} Axis;

Plot *plot_new(const char *x_title, const char *y_title)
{
    Plot *plot = g_new(Plot, 1);
    *plot = (Plot){g_markup_escape_text(x_title, -1), g_markup_escape_text(y_title, -1),
                   ARRAY_OF(Line), 1, 1};
    return plot;
}

void plot_free(Plot *plot)
{
    FOR_EACH (Line, line, plot->lines) {
        FOR_EACH (Point, point, line->points)
            g_free(point->label);
        g_array_unref(line->points);
        g_free(line->name);
    }
    g_array_unref(plot->lines);
    g_free(plot->x_title);
    g_free(plot->y_title);
    g_free(plot);
}

void plot_begin_line(Plot *plot, const char *name, bool is_bold)
{
    APPEND(plot->lines, Line, {g_markup_escape_text(name, -1), is_bold, ARRAY_OF(Point)});
}

void plot_add_point(Plot *plot, double x, double y, const char *label)
{
    APPEND(AT(plot->lines, Line, plot->lines->len - 1)->points, Point,
           {x, y, label ? g_markup_escape_text(label, -1) : NULL});
    plot->highest_x = MAX(plot->highest_x, x);
    plot->highest_y = MAX(plot->highest_y, y);
}

/* At most eight steps, of 1, 2 or 5 times a power of ten. */
static Axis axis_up_to(double highest)
{
    double power = pow(10, floor(log10(highest / 8)));
    double least = highest / 8 / power;
    double step = power * (least <= 1 ? 1 : least <= 2 ? 2 : least <= 5 ? 5 : 10);
    return (Axis){step, (int)ceil(highest / step)};
}

static double across(Axis axis, double x)
{
    return LEFT + WIDTH * x / (axis.step * axis.steps);
}

static double down(Axis axis, double y)
{
    return TOP + HEIGHT * (1 - y / (axis.step * axis.steps));
}

static void draw_axes(const Plot *plot, Axis x, Axis y, GString *svg)
{
    for (int i = 0; i <= x.steps; i++)
        g_string_append_printf(svg,
                               "<path d='M%1$.1f %2$d v%3$d' stroke='#ddd'/>"
                               "<text x='%1$.1f' y='%4$d' text-anchor='middle'>%5$g</text>\n",
                               across(x, i * x.step), TOP, HEIGHT, TOP + HEIGHT + LINE, i * x.step);
    for (int i = 0; i <= y.steps; i++)
        g_string_append_printf(
            svg,
            "<path d='M%1$d %2$.1f h%3$d' stroke='#ddd'/>"
            "<text x='%1$d' y='%2$.1f' dx='-8' dy='4' text-anchor='end'>%4$g</text>\n",
            LEFT, down(y, i * y.step), WIDTH, i * y.step);
    g_string_append_printf(
        svg,
        "<text x='%d' y='%d' text-anchor='middle'>%s</text>\n"
        "<text transform='translate(%d %d) rotate(-90)' text-anchor='middle'>%s</text>\n",
        LEFT + WIDTH / 2, TOP + HEIGHT + BELOW - 8, plot->x_title, LINE, TOP + HEIGHT / 2,
        plot->y_title);
}

static void draw_line(const Line *line, unsigned index, Axis x, Axis y, GString *svg)
{
    /* Okabe and Ito's colours, which colour-blind readers can tell apart. */
    static const char *const colours[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                          "#e69f00", "#56b4e9", "#999999"};
    const char *colour = line->is_bold ? "#000000" : colours[index % G_N_ELEMENTS(colours)];
    unsigned dashes = line->is_bold ? 0 : 4 * (index / (unsigned)G_N_ELEMENTS(colours));
    unsigned legend = TOP + LINE * index + LINE / 2;
    g_string_append_printf(svg,
                           "<g fill='%1$s'><path fill='none' stroke='%1$s' stroke-width='%2$g' "
                           "stroke-dasharray='%3$u' d='M%4$d %5$u h24",
                           colour, line->is_bold ? 3 : 1.5, dashes, LEFT + WIDTH + 20, legend);
    FOR_EACH (Point, point, line->points)
        g_string_append_printf(svg, " %c%.1f %.1f", point == AT(line->points, Point, 0) ? 'M' : 'L',
                               across(x, point->x), down(y, point->y));
    g_string_append_printf(svg, "'/>\n<text x='%d' y='%u' dy='4' fill='#000000'>%s</text>\n",
                           LEFT + WIDTH + 50, legend, line->name);
    FOR_EACH (Point, point, line->points) {
        double left = across(x, point->x);
        double top = down(y, point->y);
        g_string_append_printf(svg, "<circle cx='%.1f' cy='%.1f' r='3'/>\n", left, top);
        if (point->label)
            g_string_append_printf(svg, "<text x='%.1f' y='%.1f'>%s</text>\n", left + 4, top - 5,
                                   point->label);
    }
    g_string_append(svg, "</g>\n");
}

char *plot_to_svg(const Plot *plot)
{
    GString *svg = g_string_new(NULL);
    g_string_append_printf(svg,
                           "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %u' "
                           "font-family='sans-serif' font-size='12'>\n"
                           "<rect width='100%%' height='100%%' fill='#ffffff'/>\n",
                           LEFT + WIDTH + LEGEND,
                           TOP + MAX((unsigned)HEIGHT + BELOW, LINE * (plot->lines->len + 1)));
    Axis x = axis_up_to(plot->highest_x);
    Axis y = axis_up_to(plot->highest_y);
    draw_axes(plot, x, y, svg);
    for (unsigned i = 0; i < plot->lines->len; i++)
        draw_line(AT(plot->lines, Line, i), i, x, y, svg);
    g_string_append(svg, "</svg>\n");
    return g_string_free(svg, FALSE);
}
