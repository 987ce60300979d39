#include "runtime/veal/cells.h"

enum { ROWS = 4, SIGNALS = VEAL_CCA_INPUTS + VEAL_CCA_CELLS };

/* A signal is an input of the group, or after those a member. Rows count from 1. */
typedef struct {
    uint8_t row;      /* that makes it; 0 for an input */
    uint8_t last_row; /* that has to hold it */
    uint8_t in[2];
    uint8_t uses;     /* by members */
    uint8_t position; /* in the row that was last laid out */
} Signal;

static unsigned input_signal(VealGroup *group, unsigned value, unsigned carried)
{
    for (unsigned i = 0; i < VEAL_CCA_INPUTS; i++) {
        if (group->in[i] == VEAL_NONE) {
            group->in[i] = (uint8_t)value;
            group->carried |= carried << i;
        }
        if (group->in[i] == value && (group->carried >> i & 1) == carried)
            return i;
    }
    return VEAL_NONE;
}

static unsigned signal_of(const Members *members, VealGroup *group, const VealOp *op, unsigned i)
{
    unsigned carried = op->carried >> i & 1;
    for (unsigned m = 0; m < members->count && !carried; m++)
        if (members->ops[m] == op->in[i])
            return VEAL_CCA_INPUTS + m;
    return input_signal(group, op->in[i], carried);
}

/* Each member goes in the first row that can do it. */
static bool choose_rows(const Hinter *hinter, const Members *members, VealGroup *group,
                        Signal *signals)
{
    for (unsigned m = 0; m < members->count; m++) {
        const VealOp *op = &hinter->ops[members->ops[m]];
        Signal *own = &signals[VEAL_CCA_INPUTS + m];
        unsigned row = 1;
        for (unsigned i = 0; i < 2; i++) {
            own->in[i] = (uint8_t)signal_of(members, group, op, i);
            if (own->in[i] == VEAL_NONE)
                return false;
            if (signals[own->in[i]].row >= row)
                row = signals[own->in[i]].row + 1U;
        }
        row += op->code > VEAL_OP_XOR && row % 2 == 0;
        if (row > ROWS)
            return false;
        own->row = own->last_row = (uint8_t)row;
        for (unsigned i = 0; i < 2; i++) {
            Signal *operand = &signals[own->in[i]];
            operand->uses++;
            if (operand->last_row < row - 1)
                operand->last_row = (uint8_t)(row - 1);
        }
    }
    return true;
}

static bool choose_outputs(const Hinter *hinter, const Members *members, const uint8_t *user_counts,
                           VealGroup *group, Signal *signals)
{
    unsigned count = 0;
    for (unsigned m = 0; m < members->count; m++) {
        unsigned op = members->ops[m];
        Signal *own = &signals[VEAL_CCA_INPUTS + m];
        if (own->uses == user_counts[op] && !hinter->ops[op].is_result)
            continue;
        if (count == VEAL_CCA_OUTPUTS)
            return false;
        group->out[count++] = (uint8_t)op;
        own->last_row = ROWS;
    }
    return count;
}

/* A cell is a byte: the opcode, then two positions in the row before. */
static bool fill_row(const Hinter *hinter, const Members *members, unsigned row, Signal *signals,
                     uint8_t *cells, unsigned width)
{
    unsigned position_bits = row == 2 ? 3 : 2;
    uint8_t held[SIGNALS];
    unsigned count = 0;
    for (unsigned s = 0; s < VEAL_CCA_INPUTS + members->count; s++) {
        const Signal *signal = &signals[s];
        if (signal->row > row || signal->last_row < row)
            continue;
        if (count == width)
            return false;
        bool is_made = signal->row == row;
        unsigned code = is_made ? hinter->ops[members->ops[s - VEAL_CCA_INPUTS]].code : VEAL_OP_OR;
        unsigned a = signals[is_made ? signal->in[0] : s].position;
        unsigned b = signals[is_made ? signal->in[1] : s].position;
        cells[count] = (uint8_t)((code << position_bits | a) << position_bits | b);
        held[count++] = (uint8_t)s;
    }
    for (unsigned position = 0; position < width; position++) {
        if (position < count)
            signals[held[position]].position = (uint8_t)position;
        else
            cells[position] = 0;
    }
    return true;
}

bool cells_lay_out(const Hinter *hinter, const Members *members, const uint8_t *user_counts,
                   VealGroup *group)
{
    static const uint8_t widths[ROWS] = {6, 4, 3, 2};
    Signal signals[SIGNALS];
    for (unsigned s = 0; s < VEAL_CCA_INPUTS + members->count; s++) {
        signals[s].row = signals[s].last_row = signals[s].uses = 0;
        signals[s].position = (uint8_t)s;
    }
    for (unsigned i = 0; i < VEAL_CCA_INPUTS; i++)
        group->in[i] = VEAL_NONE;
    group->out[1] = VEAL_NONE;
    group->carried = group->cells[VEAL_CCA_CELLS] = 0;
    group->size = (uint8_t)members->count;
    if (!choose_rows(hinter, members, group, signals) ||
        !choose_outputs(hinter, members, user_counts, group, signals))
        return false;
    uint8_t *cells = group->cells;
    for (unsigned row = 1; row <= ROWS; cells += widths[row++ - 1])
        if (!fill_row(hinter, members, row, signals, cells, widths[row - 1]))
            return false;
    return true;
}
