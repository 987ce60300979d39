#include "translator/analysis/linear.h"

#include "translator/ir/fold.h"

#include <string.h>

static Linear linear_of_term(Term term)
{
    return (Linear){.count = 1, .terms = {term}};
}

Linear linear_of_atom(NodeId atom)
{
    return linear_of_term((Term){atom, NO_VERTEX, 1});
}

static bool comes_before(Term a, Term b)
{
    return a.loop != b.loop ? a.loop < b.loop : a.atom < b.atom;
}

bool linear_add_term(Linear *sum, Term term)
{
    Term *place = sum->terms;
    Term *end = sum->terms + sum->count;
    while (place < end && comes_before(*place, term))
        place++;
    if (place < end && !comes_before(term, *place)) {
        place->coefficient += term.coefficient;
        if (place->coefficient == 0) {
            memmove(place, place + 1, (size_t)(end - place - 1) * sizeof *place);
            sum->count--;
        }
    } else if (term.coefficient) {
        if (sum->count == LINEAR_MAX_TERMS)
            return false;
        memmove(place + 1, place, (size_t)(end - place) * sizeof *place);
        *place = term;
        sum->count++;
    }
    return true;
}

bool linear_add(Linear *sum, const Linear *addend, uint32_t factor)
{
    sum->constant += addend->constant * factor;
    for (const Term *term = addend->terms; term < addend->terms + addend->count; term++)
        if (!linear_add_term(sum, (Term){term->atom, term->loop, term->coefficient * factor}))
            return false;
    return true;
}

bool linear_same_terms(const Linear *a, const Linear *b)
{
    return a->count == b->count && memcmp(a->terms, b->terms, a->count * sizeof *a->terms) == 0;
}

bool linear_counts_loops(const Linear *form)
{
    return form->count && form->terms[0].loop != NO_VERTEX;
}

bool linear_bound_term(Term term, Bits bits, uint32_t limit, uint32_t *least, uint32_t *spread)
{
    bool is_signed = bits.mask > INT32_MAX;
    uint32_t values = is_signed ? bits_low_mask(33U - bits.sign_bits) : bits.mask;
    uint32_t lowest = is_signed ? ~bits_low_mask(32U - bits.sign_bits) : 0;
    int64_t factor = (int32_t)term.coefficient;
    uint64_t product = values * (uint64_t)ABS(factor);
    *least = term.coefficient * (factor < 0 ? lowest + values : lowest);
    *spread = (uint32_t)product;
    return product < limit;
}

NodeId linear_to_node(Graph *graph, const Linear *form)
{
    NodeId added = graph_constant(graph, 0);
    NodeId subtracted = added;
    for (const Term *term = form->terms; term < form->terms + form->count; term++) {
        g_assert(term->loop == NO_VERTEX);
        bool is_negative = (int32_t)term->coefficient < 0;
        NodeId *side = is_negative ? &subtracted : &added;
        NodeId product = fold_with(graph, OP_MUL, term->atom,
                                   is_negative ? -term->coefficient : term->coefficient);
        *side = fold_binary(graph, OP_ADD, *side, product);
    }
    return fold_with(graph, OP_ADD, fold_binary(graph, OP_SUB, added, subtracted), form->constant);
}
