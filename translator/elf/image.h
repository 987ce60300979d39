/* A checked, read-only view of a 32-bit little-endian ARM ELF file. Addresses are link-time.
 * Whatever a query returns as const lasts as long as the image, and lies within the file. */
#pragma once

#include "common/address.h"
#include "common/addresses.h"
#include "common/error.h"

#include <elf.h>

typedef struct Image Image;

enum { IMAGE_MAX_BYTES = 512 << 20 };

GBytes *image_read_file(const char *path, GError **error); /* any plain file within that limit */
Image *image_open(const char *path, GError **error);
Image *image_from_bytes(const char *name, GBytes *bytes, GError **error); /* name is for messages */
void image_free(Image *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Image, image_free)

/* ---- The file as a whole ---- */

const char *image_name(const Image *image); /* its path, in printable characters */
GBytes *image_bytes(const Image *image);
CodeAddress image_entry(const Image *image);
bool image_is_linux(const Image *image); /* otherwise it runs on bare metal */
bool image_is_position_independent(const Image *image);
bool image_is_shared_library(const Image *image);
const char *image_interpreter(const Image *image); /* or NULL */

/* Fails for a shared library, and explains how to link it to a driver. */
bool image_require_executable(const Image *image, GError **error);

/* From the build attributes. Without them: ARMv7-A if the file is hard-float or starts in Thumb
 * code, else ARMv4T. */
typedef struct {
    const char *name; /* as -march takes it: "armv5te", "armv6-m", "armv7-a" */
    unsigned version; /* 4 to 8 */
    char profile;     /* 'A', 'R' or 'M'; 'A' for the classic cores */
    bool has_thumb;   /* and so bx */
    bool has_thumb2;  /* all of it, which ARMv6-M lacks */
    bool has_vfp;
    bool hard_float; /* arguments travel in VFP registers */
} ImageArchitecture;

const ImageArchitecture *image_architecture(const Image *image);

/* ---- Memory ---- */

typedef struct {
    uint32_t address, physical_address;
    uint32_t file_bytes, memory_bytes; /* neither address wraps with them */
    const uint8_t *data;
    bool writable, executable;
} ImageSegment;

typedef struct {
    const char *name; /* untrusted */
    uint32_t type;    /* SHT_* */
    uint32_t address, size;
    const uint8_t *data; /* NULL if the file holds none, as for .bss */
    bool writable, executable;
} ImageSection;

/* ImageSegment and ImageSection: loadable, not empty, and by address. There may be no sections. */
const GArray *image_segments(const Image *image);
const GArray *image_sections(const Image *image);
const ImageSection *image_section_named(const Image *image, const char *name); /* or NULL */

bool image_segment_was_added(const Image *image, const ImageSegment *segment); /* by binhls */

/* ImageSection, by address, all with data: the executable sections, or nameless stand-ins for the
 * executable segments of a file without section headers. They may hold literals and tables. */
const GArray *image_code_ranges(const Image *image);

bool image_is_code(const Image *image, uint32_t address); /* it lies in one of those */

/* The bytes from an address to the end of its code range. Outside code: NULL, and none available.
 */
const uint8_t *image_code_at(const Image *image, uint32_t address, uint32_t *available);

/* The file's bytes for a range of memory, which the program may later change; or NULL. */
const uint8_t *image_data_at(const Image *image, uint32_t address, uint32_t bytes);

bool image_read_word(const Image *image, uint32_t address, uint32_t *value); /* likewise */

/* Where in the file the byte at an address is. There has to be one. */
uint32_t image_file_offset(const Image *image, uint32_t address);

/* Reads 1, 2 or 4 bytes, but only from memory that neither the program nor its loader writes. */
bool image_read_constant(const Image *image, uint32_t address, unsigned bytes, uint32_t *value);

/* ---- Headers, for loaders and for the rewriter ---- */

const GArray *image_program_headers(const Image *image); /* Elf32_Phdr, in file order */
const GArray *image_section_headers(const Image *image); /* Elf32_Shdr, in file order */
const Elf32_Phdr *image_program_header(const Image *image, uint32_t type); /* the first, or NULL */
uint32_t image_program_headers_address(const Image *image);                /* for AT_PHDR */

/* ---- Symbols. Names are untrusted, and may hold any byte. ---- */

typedef enum { SYMBOL_FUNCTION, SYMBOL_OBJECT, SYMBOL_LABEL } SymbolKind;

typedef struct {
    const char *name;
    CodeAddress address; /* only a function's has a Thumb bit */
    uint32_t size;
    SymbolKind kind;
    bool global;
    bool is_ifunc; /* its code only returns the address of the variant to call */
} ImageSymbol;

typedef enum { MAPPING_ARM, MAPPING_THUMB, MAPPING_DATA } MappingKind;

/* $a, $t or $d: what a code range holds from here up to the next one. */
typedef struct {
    uint32_t address;
    MappingKind kind;
} ImageMapping;

const GArray *image_symbols(const Image *image); /* ImageSymbol: defined, dynamic too; by address */
const GArray *image_mappings(const Image *image); /* ImageMapping, by address */
const ImageSymbol *image_symbol_named(const Image *image, const char *name);  /* global first */
const ImageSymbol *image_symbol_around(const Image *image, uint32_t address); /* or NULL */

/* "fir+0x38", or NULL without a symbol. Holds only printable characters. */
char *image_describe(const Image *image, uint32_t address);

/* A copy of untrusted text in which all but printable ASCII has become '?'. */
char *image_printable(const char *text);

/* ---- What even a stripped file says about its code ---- */

/* CodeAddress, sorted: the entry, the init and fini functions and arrays, the pointers into code
 * that relative relocations make, and the handlers of a Cortex-M vector table. */
const GArray *image_code_pointers(const Image *image);

/* uint32_t, sorted: the function starts in .ARM.exidx. Bit 0 is clear, whatever the code is. */
const GArray *image_unwind_starts(const Image *image);

/* Whether an exception or a backtrace may pass through the code at an address. */
bool image_can_unwind(const Image *image, CodeAddress address);

/* The function that the PLT entry at this address calls, or NULL. Untrusted. */
const char *image_plt_name(const Image *image, CodeAddress address);

/* Finds a Cortex-M vector table at the program's lowest loaded address: a stack pointer, then
 * handlers. */
bool image_vector_table(const Image *image, uint32_t *address);

/* Chip makers keep data in these, such as a checksum, the image's length or a pointer to its
 * properties. That does not end the table. */
static inline bool vector_is_reserved(unsigned number)
{
    return (number >= 7 && number <= 10) || number == 13;
}

/* ---- Line information ---- */

/* "fir.c:12", or NULL without line information. Holds only printable characters. */
char *image_source_line(const Image *image, uint32_t address);

/* The same as the whole path, which is untrusted, and the number. */
const char *image_source_path(const Image *image, uint32_t address, unsigned *line_number);

/* A new sorted array of the addresses (uint32_t, no Thumb bit) at which code of a line begins.
 * file is the last components of the source's path. */
GArray *image_line_addresses(const Image *image, const char *file, unsigned line);
