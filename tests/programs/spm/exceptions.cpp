// Exceptions that pass through hot code, its destructors and its catches. The argument says how
// often one is thrown; with 0, never.
#include <cstdio>
#include <cstdlib>

#define APART __attribute__((noipa))

static unsigned period, destroyed;

struct Guard {
    unsigned weight;
    ~Guard()
    {
        destroyed += weight;
    }
};

APART static unsigned leaf(unsigned value)
{
    for (unsigned i = 0; i < 8; i++)
        value = value * 31 + i;
    if (period && value % period == 0)
        throw value;
    return value;
}

APART static unsigned middle(unsigned depth, unsigned value)
{
    Guard guard{depth};
    return depth ? middle(depth - 1, value + depth) + leaf(value ^ depth) : leaf(value);
}

APART static unsigned rethrowing(unsigned value)
{
    try {
        return middle(3, value);
    } catch (unsigned thrown) {
        if (thrown % 2)
            throw;
        return thrown >> 1;
    }
}

int main(int argc, char **argv)
{
    period = argc > 1 ? std::atoi(argv[1]) : 0;
    unsigned sum = 0, caught = 0;
    for (unsigned i = 0; i < 200; i++) {
        try {
            sum += rethrowing(sum + i);
        } catch (unsigned thrown) {
            sum ^= thrown;
            caught++;
        }
    }
    std::printf("%08x, %u caught, %u destroyed\n", sum, caught, destroyed);
}
