/* Compares the lifter with Unicorn on random encodings of every form and on random states.
 * BINHLS_LIFT_STATES says how many states, and BINHLS_SEED which. */
#include "tests/unit/support/one_step.h"
#include "tests/unit/support/testing.h"
#include "translator/arm/decode.h"
#include "translator/arm/form.h"
#include "translator/ir/context.h"

enum { DEFAULT_STATES = 60000, MAX_REPORTS = 10 };

typedef struct {
    Decoder *decoder;
    FormIndex *index;
    Stepper *stepper;
    GRand *generator;
    GHashTable *exercised_forms;
    unsigned compared, different;
} Campaign;

static unsigned from_environment(const char *name, unsigned otherwise)
{
    const char *text = g_getenv(name);
    return text ? g_ascii_strtoull(text, NULL, 0) : otherwise;
}

/* Fields of all zeros or all ones are where the special cases are. */
static uint32_t random_encoding(GRand *generator, const Form *form)
{
    uint32_t bits = g_rand_int(generator);
    for (const char *letter = "iedntl"; *letter; letter++) {
        int choice = g_rand_int_range(generator, 0, 12);
        if (choice < 2)
            bits = (bits & ~form_bits(form, *letter)) | (choice ? form_bits(form, *letter) : 0);
    }
    if (g_rand_boolean(generator) && form_bits(form, 'c') >> 28)
        bits = (bits & 0x0fffffff) | (uint32_t)CONDITION_ALWAYS << 28;
    return (bits & ~form_bits(form, '0')) | form_bits(form, '1');
}

static StepState random_state(GRand *generator)
{
    StepState state;
    for (unsigned i = 0; i < LOC_TEMPORARY; i++) {
        uint32_t mask = context_field(i).mask;
        state.values[i] =
            mask < UINT32_MAX ? g_rand_int(generator) & mask : step_random_word(generator);
    }
    state.values[LOC_FPSCR] = 0;
    return state;
}

static Instruction *decode(Campaign *campaign, InstructionSet set, uint32_t encoding)
{
    GRand *generator = campaign->generator;
    uint32_t word = set == SET_THUMB_32 ? encoding >> 16 | encoding << 16 : encoding;
    CodeAddress address = STEP_CODE_PAGE + STEP_PAGE_BYTES / 2 + 16;
    ItState it_state = 0;
    if (set != SET_A32) {
        address += 1 + 2 * g_rand_int_range(generator, 0, 2);
        if (g_rand_int_range(generator, 0, 3) == 0)
            it_state = g_rand_int_range(generator, 0, CONDITION_ALWAYS + 1) << 4 | 8;
    }
    return decoder_decode(campaign->decoder, (uint8_t *)&word, sizeof word, address, it_state);
}

static void report(const Instruction *instruction, const StepState *before, GString *difference)
{
    transfers_print(&instruction->transfers, "    ", difference);
    for (unsigned i = 0; i < LOC_TEMPORARY; i++) {
        if (instruction->transfers.reads & LOCATION_BIT(i))
            g_string_append_printf(difference, "  %s=0x%x", location_name(i), before->values[i]);
    }
    print_error("%08x %s\n%s\n", instruction->encoding, instruction->text, difference->str);
}

/* Unicorn sets Q when the two products overflow and the accumulator brings their sum back. The
 * architecture tests only the whole sum; lift_test.c holds that case. */
static bool unicorn_is_wrong(const Instruction *instruction, const Fields *fields,
                             const StepState *before, const GString *difference)
{
    return g_str_has_prefix(instruction->text, "smlad") &&
           before->values[fields->rn] == 0x80008000 && before->values[fields->rm] == 0x80008000 &&
           g_str_equal(difference->str, "q is 0x0, but 0x1 on Unicorn\n");
}

static void try_encoding(Campaign *campaign, InstructionSet set, uint32_t encoding)
{
    g_autoptr(Instruction) instruction = decode(campaign, set, encoding);
    if (!instruction->lifted || instruction->it_length)
        return;
    if (instruction->size != (set == SET_THUMB_16 ? 2 : 4))
        return;
    Fields fields;
    gpointer form = (gpointer)form_match(campaign->index, set, instruction->encoding, &fields);

    StepState before = random_state(campaign->generator);
    StepState after = before;
    g_autoptr(GString) difference = g_string_new(NULL);
    StepOutcome outcome = stepper_compare(campaign->stepper, instruction, &after, difference);
    if (outcome == STEP_NOT_COMPARABLE)
        return;
    campaign->compared++;
    g_hash_table_add(campaign->exercised_forms, form);
    if (outcome == STEP_DIFFERENT && !unicorn_is_wrong(instruction, &fields, &before, difference) &&
        campaign->different++ < MAX_REPORTS)
        report(instruction, &before, difference);
}

/* Encodings drawn without regard to the tables catch a row that accepts too much. */
static void try_every_form(Campaign *campaign)
{
    for (InstructionSet set = 0; set < SET_COUNT; set++) {
        size_t count;
        const Form *forms = form_table(set, &count);
        for (size_t i = 0; i < count; i++) {
            try_encoding(campaign, set, random_encoding(campaign->generator, &forms[i]));
            if (i % 4 == 0)
                try_encoding(campaign, set, g_rand_int(campaign->generator));
        }
    }
}

/* IT has no effect by itself; a third of all Thumb states run under one. */
static unsigned count_unexercised(const Campaign *campaign)
{
    unsigned missed = 0;
    for (InstructionSet set = 0; set < SET_COUNT; set++) {
        size_t count;
        const Form *forms = form_table(set, &count);
        for (const Form *form = forms; form < forms + count; form++) {
            if (!form->unlifted && !g_str_equal(form->name, "it") &&
                !g_hash_table_contains(campaign->exercised_forms, form)) {
                print_error("never exercised: %s %s\n", form->name, form->pattern);
                missed++;
            }
        }
    }
    return missed;
}

static void every_form_agrees_with_unicorn(G_GNUC_UNUSED void **state)
{
    unsigned seed = from_environment("BINHLS_SEED", 1);
    unsigned states = from_environment("BINHLS_LIFT_STATES", DEFAULT_STATES);
    g_autoptr(Decoder) decoder = decoder_new();
    g_autoptr(Stepper) stepper = stepper_new();
    g_autoptr(GRand) generator = g_rand_new_with_seed(seed);
    g_autoptr(GHashTable) exercised = g_hash_table_new(NULL, NULL);
    stepper_randomise_memory(stepper, generator);
    Campaign campaign = {decoder, form_index_new(), stepper, generator, exercised, 0, 0};
    while (campaign.compared < states)
        try_every_form(&campaign);
    form_index_free(campaign.index);

    print_message("seed %u: %u states of %u forms, %u different\n", seed, campaign.compared,
                  g_hash_table_size(exercised), campaign.different);
    assert_int_equal(campaign.different, 0);
    assert_int_equal(count_unexercised(&campaign), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_form_agrees_with_unicorn)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
