/* Runs a lowered, placed graph, one iteration after the other. It is the opinion between the ARM
 * code and the circuit: it shares the lifter and the analyses with the circuit, but nothing of
 * scheduling or Verilog.
 *
 * Within an iteration it takes the accesses in reverse, holding each back only as far as its
 * operands and its token demand. A missing token therefore shows as a wrong result. */
#pragma once

#include "translator/ir/graph.h"

/* Either returns false to refuse an access. */
typedef struct {
    bool (*load)(void *data, uint32_t address, unsigned bytes, uint32_t *value);
    bool (*store)(void *data, uint32_t address, unsigned bytes, uint32_t value);
    void *data;
} GraphMemory;

typedef enum {
    INTERPRETER_RUNNING,
    INTERPRETER_FINISHED,
    INTERPRETER_FAULTED,
    INTERPRETER_STUCK, /* not exactly one branch could be taken */
} InterpreterState;

typedef struct Interpreter Interpreter;

Interpreter *interpreter_new(const Graph *graph, GraphMemory memory);
void interpreter_free(Interpreter *interpreter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Interpreter, interpreter_free)

void interpreter_start(Interpreter *interpreter, uint32_t sp);
InterpreterState interpreter_iterate(Interpreter *interpreter); /* one pass of one hyperblock */
unsigned interpreter_exit(const Interpreter *interpreter);      /* once finished */
