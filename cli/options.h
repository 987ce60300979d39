/* The command line of one command: PROGRAM, the options that commands share, and its own. */
#pragma once

#include "sim/machine.h"
#include "translator/rewrite/rewrite.h"

typedef enum {
    OPTIONS_PLATFORM = 1 << 0, /* --platform and --set */
    OPTIONS_RUN = 1 << 1,      /* --dir, --sysroot, --max-cycles and -- ARGS */
    OPTIONS_MANY = 1 << 2,     /* more than one operand */
    OPTIONS_OUTPUT = 1 << 3,   /* -o BUNDLE */
    OPTIONS_JSON = 1 << 4,     /* --json */
    OPTIONS_STEP = OPTIONS_PLATFORM | OPTIONS_RUN | OPTIONS_OUTPUT | OPTIONS_JSON,
} OptionGroups;

typedef struct {
    const char *operand; /* "PROGRAM", "BUNDLE", or NULL for none */
    const char *summary;
    OptionGroups groups;
    const GOptionEntry *entries; /* the command's own, or NULL */
} Syntax;

typedef struct {
    char **programs;
    const char *program; /* the first */
    char *platform;
    char **settings;
    char **folders;
    char *sysroot;
    uint64_t max_cycles; /* 0 if not given */
    char **arguments;    /* the program's own; never NULL */
    char *output;
    gboolean quiet, json; /* --json prints its object under --quiet too */
    GPtrArray *values;    /* owns the text of every option, the command's own too */
} Options;

/* Every command has --quiet and --help. This answers --help itself, and exits. On wrong usage it
 * prints why and returns false. `options` starts out zero: `g_auto(Options) options = {0};`. */
bool options_parse(Options *options, const Syntax *syntax, int argc, char **argv);

void options_clear(Options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

/* Prints a complaint about the command line, and returns the exit status for that. */
int options_misuse(const char *command, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Reads an option's whole number, in decimal or 0x hexadecimal. NULL leaves *number as it is. */
bool options_number(const char *option, const char *text, uint64_t least, uint64_t most,
                    uint64_t *number, GError **error);

/* The same for a size, such as 8K. */
bool options_size(const char *option, const char *text, uint32_t least, uint32_t most,
                  uint32_t *bytes, GError **error);

/* The same for one of some names, which end with NULL. Gives its index. */
bool options_choice(const char *option, const char *text, const char *const *names, unsigned *index,
                    GError **error);

/* Reads the address of --place or --place-data, which may be NULL. */
bool options_place(const char *option, const char *text, RewritePlace *place, GError **error);

/* For a run with `name` as argv[0], showing its progress. Borrows from `options`. */
MachineOptions options_for_machine(const Options *options, const char *name);
