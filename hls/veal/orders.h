/* Memory order on the loop accelerator. Its schedule is made once, so nothing can be switched:
 * clusters whose ranges are known at the entry have to be apart, or the entry stays in software.
 * All other accesses that may meet keep their order in the schedule. */
#pragma once

#include "hls/veal/body.h"
#include "translator/analysis/alias.h"

/* Adds the body's orders. Returns what the entry has to test, as a predicate in the graph of the
 * ranges; with `keep_all` there is no test.
 *
 * No store is made until all loads of its iteration are in, so a load cannot follow one. For each
 * that may have to, this appends to `misses` the predicate (NodeId) that their addresses differ. */
NodeId orders_find(Body *body, Alias *alias, const Analysis *analysis, bool keep_all,
                   GArray *misses);
