/* Comes first in all C++ that Verilator's runtime and models are built from, and is precompiled.
 * Left alone, the runtime would print on standard output, which is the simulated program's, and
 * abort the process. bridge.cpp has the replacements. */
#ifndef BINHLS_PRELUDE
#define BINHLS_PRELUDE

int bridge_printf(const char *format, ...);
void bridge_charge(unsigned iterations, unsigned ports, unsigned recurrences,
                   unsigned memory_order);

#define VL_PRINTF bridge_printf
#define VL_USER_FATAL
#define VL_USER_STOP

#include "verilated.h"
#include "verilated_vcd_c.h"

/* Each region adds two triggers, which a model scans a dozen times in a cycle. This version of
 * Verilator goes byte by byte, and so spends a third of a run on them. Later ones go by words. */
#if VERILATOR_VERSION_INTEGER == 5006000
template <size_t COUNT> class WordwiseTriggers
{
    static constexpr size_t WORDS = (COUNT + 7) / 8;
    uint64_t words[WORDS] = {};

  public:
    VL_ATTR_ALWINLINE uint8_t &at(size_t index)
    {
        return reinterpret_cast<uint8_t *>(words)[index];
    }
    void clear()
    {
        memset(words, 0, sizeof words);
    }
    bool any() const
    {
        uint64_t found = 0;
        for (size_t i = 0; i < WORDS; i++)
            found |= words[i];
        return found != 0;
    }
    void set(const WordwiseTriggers &other)
    {
        for (size_t i = 0; i < WORDS; i++)
            words[i] |= other.words[i];
    }
    void andNot(const WordwiseTriggers &a, const WordwiseTriggers &b)
    {
        for (size_t i = 0; i < WORDS; i++)
            words[i] = a.words[i] & ~b.words[i];
    }
};
#define VlTriggerVec WordwiseTriggers
#endif

#endif
