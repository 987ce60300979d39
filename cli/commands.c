#include "cli/commands.h"

#include <glib.h>

/* One row a command, in the order of use. The manual page and bash's completion follow from it. */
const Command commands[] = {
    {"loops", command_loops, "List the loops, and which of them can be translated",
     "app.elf --profile -- input.txt"},
    {"heap", command_heap, "Evolve an allocator for the program, and write a bundle",
     "app.elf -o app.binhls -- input.txt"},
    {"translate", command_translate, "Turn loops into circuits, and write a bundle",
     "app.elf --auto -- input.txt"},
    {"spm", command_spm, "Run the hot code and the stack from a scratchpad, and write a bundle",
     "app.elf --size 8K --platform no-dcache -- input.txt"},
    {"run", command_run, "Run a program or a bundle in the simulator",
     "app.binhls --check -- input.txt"},
    {"report", command_report, "Write one HTML file with the profile, the speedup and each region",
     "app.binhls --source src -- input.txt"},
    {"synth", command_synth, "Build a bundle's netlists, or its bitstreams for a board",
     "app.binhls --board ulx3s-45f"},
    {"program", command_program, "Load a bundle's bitstreams into a board",
     "app.binhls --board ulx3s-45f"},
    {"export", command_export, "Write a bundle's accelerator as AXI IP, for a hard ARM core",
     "app.binhls -o ip"},
    {"explore", command_explore, "Measure speedup and area for many sizes of the loop accelerator",
     "app.elf --sweep integer_units=1,2,4 -o sweep"},
    {"doctor", command_doctor, "List the outside tools that are found and missing", "--json"},
    {NULL, NULL, NULL, NULL},
};

const Command *command_named(const char *name)
{
    for (const Command *command = commands; command->name; command++)
        if (g_str_equal(name, command->name))
            return command;
    return NULL;
}
