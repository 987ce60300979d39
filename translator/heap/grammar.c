#include "translator/heap/grammar.h"

#include "common/array.h"
#include "common/text_file.h"

#include <string.h>

enum { WRAPS = 2, MAX_EXPANSIONS = 1024, MAX_DERIVED_BYTES = 4096 };

#define NAME "<[\\w-]+>"

typedef struct {
    char *name; /* with its brackets */
    unsigned line;
    GPtrArray *choices; /* GStrv: text and names in turn, text first */
} Rule;

struct Grammar {
    char *origin;
    GPtrArray *rules;
    GHashTable *named;
    GRegex *name_pattern;
};

static void rule_free(void *data)
{
    Rule *rule = data;
    g_free(rule->name);
    g_ptr_array_unref(rule->choices);
    g_free(rule);
}

void grammar_free(Grammar *grammar)
{
    g_free(grammar->origin);
    g_ptr_array_unref(grammar->rules);
    g_hash_table_unref(grammar->named);
    g_regex_unref(grammar->name_pattern);
    g_free(grammar);
}

static Rule *add_rule(Grammar *grammar, const char *name, unsigned line)
{
    Rule *rule = g_new(Rule, 1);
    *rule =
        (Rule){g_strdup(name), line, g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev)};
    g_ptr_array_add(grammar->rules, rule);
    g_hash_table_insert(grammar->named, rule->name, rule);
    return rule;
}

static void add_choices(const Grammar *grammar, Rule *rule, const char *text)
{
    g_autofree char *padded = g_strconcat(text, " ", NULL);
    g_auto(GStrv) choices = g_strsplit(padded, "|", -1);
    for (char **choice = choices; *choice; choice++)
        g_ptr_array_add(rule->choices,
                        g_regex_split(grammar->name_pattern, g_strstrip(*choice), 0));
}

static bool read_line(Grammar *grammar, char *text, unsigned line, GError **error)
{
    GPtrArray *rules = grammar->rules;
    if (*text == '|' && rules->len > 0) {
        add_choices(grammar, rules->pdata[rules->len - 1], text + 1);
        return true;
    }
    if (!g_regex_match_simple("^" NAME "\\s*::=", text, 0, 0))
        return fail(error, "%s:%u: expected `<name> ::= choices`, or `|` and further choices",
                    grammar->origin, line);
    const char *choices = strstr(text, "::=") + strlen("::=");
    g_autofree char *name = g_strndup(text, strchr(text, '>') + 1 - text);
    if (g_hash_table_contains(grammar->named, name))
        return fail(error, "%s:%u: %s has a rule already; join them with `|`", grammar->origin,
                    line, name);
    add_choices(grammar, add_rule(grammar, name, line), choices);
    return true;
}

Grammar *grammar_parse(const char *text, const char *origin, GError **error)
{
    g_autoptr(Grammar) grammar = g_new(Grammar, 1);
    *grammar =
        (Grammar){g_strdup(origin), g_ptr_array_new_with_free_func(rule_free),
                  g_hash_table_new(g_str_hash, g_str_equal), g_regex_new("(" NAME ")", 0, 0, NULL)};
    g_auto(GStrv) lines = text_file_lines(text);
    for (unsigned i = 0; lines[i]; i++) {
        *strchrnul(lines[i], '#') = '\0';
        g_autofree char *line = text_trimmed(lines[i]);
        if (*line && !read_line(grammar, line, i + 1, error))
            return NULL;
    }
    if (grammar->rules->len > 0)
        return g_steal_pointer(&grammar);
    fail(error, "%s has no rule; begin with `<allocator> ::= tlsf`", origin);
    return NULL;
}

/* The first rule that uses a name for which there is no rule: `wanted`, or any if that is NULL. */
static const Rule *find_missing(const Grammar *grammar, const char *wanted, const char **name)
{
    for (unsigned r = 0; r < grammar->rules->len; r++) {
        const Rule *rule = grammar->rules->pdata[r];
        for (unsigned c = 0; c < rule->choices->len; c++) {
            char **parts = rule->choices->pdata[c];
            for (unsigned i = 0; parts[i]; i++) {
                *name = parts[i];
                if (i % 2 && !g_hash_table_contains(grammar->named, *name) &&
                    (!wanted || g_str_equal(*name, wanted)))
                    return rule;
            }
        }
    }
    return NULL;
}

void grammar_supply(Grammar *grammar, const char *name, const GArray *numbers)
{
    const char *found;
    if (!find_missing(grammar, name, &found))
        return;
    Rule *rule = add_rule(grammar, name, 0);
    FOR_EACH (uint32_t, number, numbers) {
        g_autofree char *text = g_strdup_printf("%u", *number);
        add_choices(grammar, rule, text);
    }
}

bool grammar_check(const Grammar *grammar, GError **error)
{
    const char *name;
    const Rule *user = find_missing(grammar, NULL, &name);
    return !user ||
           fail(error, "%s:%u: there is no rule for %s", grammar->origin, user->line, name);
}

char *grammar_print(const Grammar *grammar)
{
    enum { WIDTH = 100 };
    GString *text = g_string_new("");
    for (unsigned r = 0; r < grammar->rules->len; r++) {
        const Rule *rule = grammar->rules->pdata[r];
        size_t line_start = text->len;
        g_string_append_printf(text, "%s ::=", rule->name);
        for (unsigned c = 0; c < rule->choices->len; c++) {
            g_autofree char *choice = g_strjoinv("", rule->choices->pdata[c]);
            if (c > 0 && text->len - line_start + strlen(choice) > WIDTH) {
                line_start = text->len;
                g_string_append(text, "\n   ");
            }
            g_string_append_printf(text, "%s%s%s", c ? " |" : "", *choice ? " " : "", choice);
        }
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, FALSE);
}

typedef struct {
    const Grammar *grammar;
    const uint16_t *codons;
    unsigned count, used, expansions;
    GString *text;
} Derivation;

static bool expand(Derivation *derivation, const Rule *rule)
{
    bool chooses = rule->choices->len > 1;
    if (++derivation->expansions > MAX_EXPANSIONS || derivation->text->len > MAX_DERIVED_BYTES ||
        (chooses && derivation->used == WRAPS * derivation->count))
        return false;
    unsigned codon = chooses ? derivation->codons[derivation->used++ % derivation->count] : 0;
    char **parts = rule->choices->pdata[codon % rule->choices->len];
    for (unsigned i = 0; parts[i]; i++) {
        if (i % 2 == 0)
            g_string_append(derivation->text, parts[i]);
        else if (!expand(derivation, g_hash_table_lookup(derivation->grammar->named, parts[i])))
            return false;
    }
    return true;
}

char *grammar_derive(const Grammar *grammar, const uint16_t *codons, unsigned count, unsigned *used)
{
    Derivation derivation = {grammar, codons, count, 0, 0, g_string_new("")};
    bool is_whole = expand(&derivation, grammar->rules->pdata[0]);
    *used = MIN(derivation.used, count);
    return g_string_free(derivation.text, !is_whole);
}
