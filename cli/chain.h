/* Runs the commands that change a program. Such a command takes its place in the order of
 * common/steps.h: it starts from what the steps before it left, and the bundle's later steps are
 * then done again from their plans. Nothing is printed or written unless all succeed. */
#pragma once

#include "cli/options.h"
#include "flow/program.h"

#include <jansson.h>
#include <stdio.h>

typedef struct {
    /* For the step, from chain_begin() on. */
    Program *program;   /* rewound to the step */
    MachineOptions run; /* with the step's ARGS, and a standard input that all steps share */
    FILE *report;       /* becomes standard output, unless --quiet */
    FILE *warnings;     /* becomes standard error */

    /* The chain's own. */
    ChainStep step, first;
    char *folder, *sysroot; /* these and the next are of the command that the user gave */
    char **reachable;
    bool is_quiet, prints_json;
    json_t *results; /* by step, for --json */
    Recording *recording;
    GStrvBuilder *plan;
    Bundle *bundle; /* as the latest step left it */
} Chain;

/* A step parses its line with OPTIONS_STEP, calls chain_begin(), builds on program_new_bundle(),
 * notes its options with chain_plan(), and ends with chain_finish() or chain_fail(). It returns the
 * exit status. */
typedef int StepCommand(Chain *chain, int argc, char **argv);
StepCommand step_heap, step_translate, step_spm;

int chain_command(ChainStep step, int argc, char **argv);

bool chain_begin(Chain *chain, const Options *options, GError **error);

/* Adds an option to the step's plan, unless it has no value or is off. ARGS and --max-cycles are
 * added for the step; the platform and what the program may reach are never part of a plan. */
void chain_plan(Chain *chain, const char *option, const char *value);
void chain_plan_flag(Chain *chain, const char *option, bool is_on);

/* What the step has to say under --json. Takes the object. */
void chain_result(Chain *chain, json_t *object);

int chain_finish(Chain *chain, Bundle *bundle); /* takes the bundle */
int chain_fail(const Chain *chain, GError *error);
