#include "hls/circuit/selector.h"

typedef struct {
    const char *value, *select;
    unsigned select_count;
    unsigned varying_bits; /* 0 for a constant */
    uint32_t constant;
} Input;

Selector selector_new(unsigned bits)
{
    return (Selector){bits, ARRAY_OF(Input)};
}

void selector_clear(Selector *selector)
{
    g_array_unref(selector->inputs);
}

void selector_offer(Selector *selector, Signals *signals, const char *select, Signal value,
                    unsigned bits)
{
    if (bits < value.width.bits && value.name) {
        value.name = signals_slice(signals, value, 0, bits);
        value.width = (Width){(uint8_t)bits, false};
    }
    const char *text = signals_slice(signals, value, 0, selector->bits);
    FOR_EACH (Input, input, selector->inputs) {
        if (input->value == text) {
            input->select = signals_text(signals, "%s || %s", input->select, select);
            input->select_count++;
            return;
        }
    }
    unsigned varying =
        value.width.is_signed ? selector->bits : MIN(selector->bits, value.width.bits);
    APPEND(selector->inputs, Input,
           {text, select, 1, value.name ? varying : 0,
            value.constant & bits_low_mask(selector->bits)});
}

const char *selector_any(const Selector *selector, Signals *signals)
{
    g_autoptr(GString) any = g_string_new(NULL);
    FOR_EACH (Input, input, selector->inputs)
        g_string_append_printf(any, "%s%s", any->len ? " || " : "", input->select);
    return signals_text(signals, "%s", any->str);
}

static bool is_zero(const Input *input)
{
    return input->varying_bits == 0 && input->constant == 0;
}

const char *selector_value(const Selector *selector, Signals *signals, const char *indent)
{
    g_autoptr(GString) sum = g_string_new(NULL);
    FOR_EACH (Input, input, selector->inputs) {
        if (is_zero(input))
            continue;
        if (sum->len)
            g_string_append_printf(sum, "\n%s| ", indent);
        if (selector->bits > 1)
            g_string_append_printf(sum, "({%u{%s}} & %s)", selector->bits, input->select,
                                   input->value);
        else if (input->varying_bits)
            g_string_append_printf(sum, "((%s) && %s)", input->select, input->value);
        else
            g_string_append_printf(sum, "(%s)", input->select);
    }
    return signals_text(signals, "%s", sum->len ? sum->str : "'0");
}

const char *selector_value_if_any(const Selector *selector, Signals *signals, const char *indent)
{
    const Input *first = AT(selector->inputs, Input, 0);
    if (selector->inputs->len == 1)
        return first->value;
    if (selector->inputs->len == 2)
        return signals_text(signals, "%s ? %s : %s", first->select, first->value, first[1].value);
    return selector_value(selector, signals, indent);
}

unsigned selector_luts(const Selector *selector, bool zero_if_none)
{
    /* In thirds of a LUT: a gated bit takes two inputs, and a LUT has three to spare. */
    unsigned thirds = 0;
    unsigned widest = 0;
    FOR_EACH (Input, input, selector->inputs) {
        thirds += input->select_count - 1;
        thirds += input->varying_bits ? 2 * input->varying_bits
                                      : (unsigned)__builtin_popcount(input->constant) / 2;
        widest = MAX(widest, input->varying_bits);
    }
    if (!zero_if_none && selector->inputs->len <= 2)
        return selector->inputs->len == 2 ? widest : 0;
    return thirds / 3;
}
