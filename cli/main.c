/* binhls COMMAND ...: finds the command and hands it the rest of the line. */
#include "cli/commands.h"
#include "cli/help.h"
#include "cli/terminal.h"
#include "common/spelling.h"

#include <locale.h>

#define VERSION "0.1.0"

static int refuse_command(const char *name)
{
    Guess guess = guess_begin(name);
    for (const Command *command = commands; command->name; command++)
        guess_offer(&guess, command->name, strlen(command->name));
    guess_offer(&guess, "--help", strlen("--help"));
    guess_offer(&guess, "--version", strlen("--version"));
    if (guess.nearest)
        terminal_complain("there is no command `%s`; did you mean `%s`?", name, guess.nearest);
    else
        terminal_complain("there is no command `%s`; `binhls --help` lists them", name);
    return EXIT_USAGE;
}

static int start(int argc, char **argv)
{
    const Command *command = command_named(argv[0]);
    return command ? command->run(argc, argv) : refuse_command(argv[0]);
}

static bool asks_for_help(const char *word)
{
    return g_str_equal(word, "--help") || g_str_equal(word, "-h") || g_str_equal(word, "help");
}

static int dispatch(int argc, char **argv)
{
    if (argc == 0) {
        help_print_overview(stderr);
        return EXIT_USAGE;
    }
    if (g_str_equal(argv[0], "--version")) {
        puts("binhls " VERSION);
        return 0;
    }
    if (!asks_for_help(argv[0]))
        return start(argc, argv);
    if (argc > 1 && !asks_for_help(argv[1]))
        return start(2, (char *[]){argv[1], "--help", NULL});
    help_print_overview(stdout);
    return 0;
}

int main(int argc, char **argv)
{
    /* Only the character set follows the user's locale: numbers in our files must not. */
    setlocale(LC_CTYPE, "");
    int status = dispatch(argc - 1, argv + 1);
    return terminal_flush() ? status : EXIT_REFUSED;
}
