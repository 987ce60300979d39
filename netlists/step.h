/* One run of an FPGA tool, in a folder that holds nothing but its inputs. What it writes is kept in
 * the user's cache, by the tool, its arguments and the inputs, so that no step is taken twice. */
#pragma once

#include "common/design.h"
#include "common/process.h"

#include <jansson.h>

/* Shows what is going on, in a few words. */
typedef void Progress(const char *activity);

typedef struct ToolStep ToolStep;

#define STEP_LOG "log"

/* The activity is one word, such as "routing". `progress` may be NULL. */
ToolStep *step_new(const char *activity, Progress *progress);
void step_free(ToolStep *step);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ToolStep, step_free)

void step_add(ToolStep *step, const char *name, GBytes *content);
void step_add_text(ToolStep *step, const char *name, const char *text);
void step_add_design(ToolStep *step, const Design *design);

/* Lets a watcher read along, and stop the tool. */
void step_watch(ToolStep *step, ProcessWatcher *watcher, void *data);

/* Fails as step_run would if the tool is missing. */
bool step_require(const char *tool, GError **error);

/* The same, but it returns the tool's path or NULL. */
char *step_find_tool(const char *tool, GError **error);

/* A tool that is not on PATH may come from the YoWASP wheel. If it fails, the error says where its
 * log is kept. */
bool step_run(ToolStep *step, const char *const *argv, GError **error);

/* All that the tool printed, even if it failed, without the lines that tell how long it took. */
const char *step_log(const ToolStep *step);

/* These take a file that the tool wrote, or STEP_LOG. */
char *step_path(const ToolStep *step, const char *name);
GBytes *step_read(const ToolStep *step, const char *name, GError **error);
json_t *step_read_json(const ToolStep *step, const char *name, GError **error);
