/* A region's schedule.json: when and on which unit each operation of its dataflow.txt or table.txt
 * runs. Only the report reads it, and a bundle may lack it. docs/report.md has the format. */
#pragma once

#include "hls/circuit/circuit.h"
#include "hls/veal/loop.h"

char *schedule_record_of_circuit(const Circuit *circuit);
char *schedule_record_of_table(const TabledLoop *loop);
