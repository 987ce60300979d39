/* Runs loops.binhls under the check on ./tty, as `run --reconfigure bitstream` does, but needs no
 * routed design: a load writes the switches to the file that is named, and to standard error. */
#include "flow/program.h"
#include "flow/run/run.h"
#include "netlists/switches.h"
#include "sim/board/engine_board.h"

#include <stdio.h>

typedef struct {
    const Manifest *manifest;
    const char *path;
} FileLoader;

static bool load_switches(void *data, const uint32_t *masks, GError **error)
{
    const FileLoader *loader = data;
    g_autofree char *setting = g_strreverse(switches_from_masks(loader->manifest, masks));
    g_autofree char *text = g_strdup_printf("%x\n", (unsigned)g_ascii_strtoull(setting, NULL, 2));
    fputs(text, stderr);
    return g_file_set_contents(loader->path, text, -1, error);
}

static bool run_program(const Program *program, const char *path, GError **error)
{
    FileLoader loader = {program->bundle->manifest, path};
    BoardLinkOptions link = {"tty", 1000000, load_switches, &loader, NULL};
    RunOptions options = {.machine = {.name = program->name, .max_cycles = 400000}, .check = true};
    options.engine = engine_board_new(loader.manifest, &link, error);
    if (!options.engine)
        return false;
    g_autoptr(Run) run =
        run_new(program->original, program->bundle, &program->platform, &options, error);
    return run && run_execute(run, &(RunResult){0}, error);
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Program) program = program_open("loops.binhls", NULL, NULL, &error);
    if (program && run_program(program, argv[1], &error))
        return 0;
    fprintf(stderr, "%s\n", error->message);
    return 1;
}
