/* Line plots in SVG. Both axes start at 0. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Plot Plot;

Plot *plot_new(const char *x_title, const char *y_title);
void plot_free(Plot *plot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plot, plot_free)

/* Starts a line, to which the following points belong. Texts have to be printable UTF-8. */
void plot_begin_line(Plot *plot, const char *name, bool is_bold);
void plot_add_point(Plot *plot, double x, double y, const char *label); /* which may be NULL */

char *plot_to_svg(const Plot *plot);
