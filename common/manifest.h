/* What a bundle says about itself: manifest.json as plain data.
 *
 * A manifest owns its strings and arrays, and frees strings with g_free. A string is NULL where
 * there is nothing to say. Addresses are link-time addresses. */
#pragma once

#include "common/address.h"
#include "common/error.h"

enum { MANIFEST_FORMAT = 1 };

typedef unsigned __int128 ManifestSet; /* a LocationSet */

typedef struct {
    uint32_t start, end; /* the end is not included */
} ManifestRange;

typedef struct {
    CodeAddress address;
    int32_t sp_offset; /* sp there, relative to sp at the entry */
    ManifestSet live;  /* what the program may read from there on */
    CodeAddress stub;  /* where the stub has restored all that on this way out, or 0 */
} ManifestExit;

typedef struct {
    CodeAddress header;
    uint32_t initiation_interval, depth;
    uint32_t unrolled; /* the program's iterations in one of its own, if more than one; else 0 */
    char *limit;       /* what keeps the interval from being shorter */
} ManifestLoop;

typedef struct {
    char *name, *description;
} ManifestCluster;

typedef struct {
    char *name; /* "c0_c2", as its file in partial/ */
    uint32_t bit;
} ManifestEdge;

typedef struct {
    CodeAddress entry;
    char *name, *source;
    GArray *code;     /* ManifestRange: the original instructions that the circuit stands for */
    GArray *exits;    /* ManifestExit, by the number that the circuit reports */
    ManifestSet live; /* what the program may read from the entry on */
    uint32_t frame_bytes;
    uint32_t live_values; /* the words that go into the hardware, and those that come out */
    CodeAddress stub;     /* every entry passes here, before anything live has changed */
    CodeAddress declined; /* where an entry that stays in software goes on, its state restored */
    GArray *loops;        /* ManifestLoop */
    GArray *clusters;     /* ManifestCluster */
    GArray *edges;        /* ManifestEdge */
    uint32_t luts, multipliers; /* estimates */
    uint32_t float_operations;  /* in its table for the loop accelerator */
} ManifestRegion;

typedef struct {
    CodeAddress address;
    char *name;
    double share; /* of the profiled cycles, from 0 to 1: its own that stay on the CPU */
    char *reason;
} ManifestCandidate;

typedef struct {
    char *path, *sha256;
} ManifestFile;

typedef struct {
    char *platform_name, *platform_text;
    char *target; /* "circuit" or "veal" */
    CodeAddress mapping_start,
        mapping_end;      /* on the latter, the runtime passes these to map a loop */
    uint32_t identity;    /* what the accelerator answers when it is claimed */
    GArray *regions;      /* ManifestRegion, in the accelerator's order */
    GArray *runtime_code; /* ManifestRange: what was added to the program */
    GArray *runtime_data; /* ManifestRange */
    GArray *left_out;     /* ManifestCandidate */
    GArray *files;        /* ManifestFile, kept by the bundle */
} Manifest;

Manifest *manifest_new(void);
void manifest_free(Manifest *manifest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Manifest, manifest_free)

/* Appends a region with empty arrays. The pointer lasts until the next one is added. */
ManifestRegion *manifest_add_region(Manifest *manifest);

char *manifest_print(const Manifest *manifest);

/* Takes any bytes. The error names the first field that is missing or wrong. */
Manifest *manifest_parse(const char *text, size_t size, GError **error);

bool manifest_is_veal(const Manifest *manifest);

bool manifest_ranges_contain(const GArray *ranges, uint32_t address);
