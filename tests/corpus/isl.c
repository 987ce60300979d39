/* isl, the solver in polyhedral compilers: unite some polygons, and find the least point of each
 * row. Its integers are GMP's. */
#include <isl/map.h>
#include <string.h>

#include "inputs.h"

enum { POLYGONS = 3 };

static isl_map *make_polygon(isl_ctx *context)
{
    int numbers[5];
    for (int i = 0; i < 5; i++)
        numbers[i] = 1 + next_random() % (i < 2 ? 4 : 60);
    char text[128];
    snprintf(text, sizeof text,
             "{ [i] -> [j] : %d <= i <= 90 and j >= %d and %di + %dj <= 400 + %d }", numbers[2],
             numbers[3], numbers[0], numbers[1], numbers[4]);
    return isl_map_read_from_str(context, text);
}

int main(int argc, char **argv)
{
    int polygons = configure(argc, argv, POLYGONS);
    isl_ctx *context = isl_ctx_alloc();
    isl_map *united = make_polygon(context);
    for (int i = 1; i < polygons; i++)
        united = isl_map_union(united, make_polygon(context));
    isl_map *least = isl_map_coalesce(isl_map_lexmin(united));
    char *text = isl_map_to_str(least);
    CHECK(text);
    printf("lexmin %zu %08x\n", strlen(text), checksum(text, strlen(text)));
    free(text);
    isl_map_free(least);
    isl_ctx_free(context);
    return 0;
}
