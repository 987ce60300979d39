/* Prints run-time constants of a graph as C, for the body of a function that has the entry's sp in
 * a variable `sp`. A value that is used more than once gets a variable of its own. */
#pragma once

#include "translator/ir/context.h"
#include "translator/ir/graph.h"

typedef struct CPrinter CPrinter;

CPrinter *c_printer_new(const Graph *graph, const Context *context, GString *out);
void c_printer_free(CPrinter *printer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CPrinter, c_printer_free)

/* Announces a use. All come before the first value is printed. */
void c_printer_expect(CPrinter *printer, NodeId id);

/* Appends the declarations that a value needs, and returns its expression, which lasts as long as
 * the printer. Inputs are read where they are declared. */
const char *c_printer_value(CPrinter *printer, NodeId id);

/* The same for the negation of a predicate. */
const char *c_printer_failure(CPrinter *printer, NodeId predicate);

/* "*(uint32_t *)(sp - 8)" */
const char *c_printer_place(CPrinter *printer, unsigned bytes, int32_t offset);

/* Declarations between these two are indented further, and then forgotten. */
void c_printer_enter_block(CPrinter *printer);
void c_printer_leave_block(CPrinter *printer);
