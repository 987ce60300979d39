/* binhls COMMAND ...: finds the command and hands it the rest of the line. */
#include "cli/commands.h"
#include "cli/terminal.h"

#include <errno.h>
#include <locale.h>

#define VERSION "0.1.0"

typedef struct {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} Command;

static const Command commands[] = {
    /* One row a command, in the order of use. */
    {"loops", command_loops, "list the loops, and which of them can be translated"},
    {"heap", command_heap, "evolve an allocator for the program, and write a bundle"},
    {"translate", command_translate, "turn loops into circuits, and write a bundle"},
    {"spm", command_spm, "run the hot code and the stack from a scratchpad, and write a bundle"},
    {"run", command_run, "run a program or a bundle in the simulator"},
    {"synth", command_synth, "build a bundle's netlists, or its bitstreams for a board"},
    {"program", command_program, "load a bundle's bitstreams into a board"},
    {"export", command_export, "write a bundle's accelerator as AXI IP, for a hard ARM core"},
    {"explore", command_explore, "measure speedup and area for many sizes of the loop accelerator"},
    {NULL, NULL, NULL},
};

static void print_usage(FILE *stream)
{
    fputs("binhls moves the hot loops of a 32-bit ARM program to FPGA circuits.\n\n"
          "Usage: binhls COMMAND PROGRAM [OPTIONS] [-- ARGS]\n\n",
          stream);
    for (const Command *command = commands; command->name; command++)
        fprintf(stream, "  %-10s %s\n", command->name, command->summary);
    fputs("\nPROGRAM is an ELF file or a bundle. `binhls COMMAND --help` lists the options.\n",
          stream);
}

static int dispatch(int argc, char **argv)
{
    if (argc == 0) {
        print_usage(stderr);
        return EXIT_USAGE;
    }
    const char *name = argv[0];
    if (g_str_equal(name, "--help") || g_str_equal(name, "-h") || g_str_equal(name, "help")) {
        print_usage(stdout);
        return 0;
    }
    if (g_str_equal(name, "--version")) {
        puts("binhls " VERSION);
        return 0;
    }
    for (const Command *command = commands; command->name; command++)
        if (g_str_equal(name, command->name))
            return command->run(argc, argv);
    terminal_print(stderr, "binhls: there is no command `%s`; `binhls --help` lists them\n", name);
    return EXIT_USAGE;
}

int main(int argc, char **argv)
{
    /* Only the character set follows the user's locale: numbers in our files must not. */
    setlocale(LC_CTYPE, "");
    int status = dispatch(argc - 1, argv + 1);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        terminal_print(stderr, "binhls: cannot write to standard output: %s\n", g_strerror(errno));
        return EXIT_REFUSED;
    }
    return status;
}
