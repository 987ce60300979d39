/* Each command takes its own arguments, with its name first, and returns the exit status. */
#pragma once

enum { EXIT_REFUSED = 1, EXIT_USAGE = 2 };

int command_loops(int argc, char **argv);
int command_heap(int argc, char **argv);
int command_translate(int argc, char **argv);
int command_spm(int argc, char **argv);
int command_run(int argc, char **argv);
int command_report(int argc, char **argv);
int command_synth(int argc, char **argv);
int command_program(int argc, char **argv);
int command_explore(int argc, char **argv);
int command_export(int argc, char **argv);
int command_doctor(int argc, char **argv);

typedef struct {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
    const char *example; /* what follows the name */
} Command;

extern const Command commands[]; /* ends with a row of NULLs */

const Command *command_named(const char *name); /* or NULL */
