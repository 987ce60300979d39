#include "cli/interrupt.h"

#include <glib.h>

volatile sig_atomic_t interrupt_is_pending;

static void note_interrupt(G_GNUC_UNUSED int number)
{
    interrupt_is_pending = 1;
}

void interrupt_catch(void)
{
    struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESETHAND};
    sigaction(SIGINT, &action, NULL);
}
