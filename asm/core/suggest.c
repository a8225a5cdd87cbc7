#include "asm/core/suggest.h"

#include "asm/core/limits.h"
#include "asm/core/report.h"
#include "asm/macros/macro_table.h"
#include "asm/symbols/symbols.h"
#include "base/text.h"
#include "lexer/keywords.h"
#include "parser/parser.h"

#include <string.h>

struct suggestion suggestion_begin(const char *written)
{
    size_t length = strlen(written);
    return (struct suggestion){written, length, NULL, 1 + (length + 1) / 4};
}

bool suggestion_consider(struct suggestion *suggestion, const char *candidate, size_t length)
{
    size_t written = suggestion->length;
    size_t length_difference = length > written ? length - written : written - length;
    if (length_difference >= suggestion->distance || strcmp(candidate, suggestion->written) == 0) {
        return false;
    }
    size_t distance = text_distance(suggestion->written, candidate, suggestion->distance);
    if (distance >= suggestion->distance) {
        return false;
    }
    suggestion->best = candidate;
    suggestion->distance = distance;
    return true;
}

static const char *end_suggestion(struct reporter *reporter, const struct suggestion *suggestion)
{
    limits_charge_steps(reporter->limits, reporter->parser->lexicon->names.count);
    return suggestion->best
               ? arena_printf(reporter->parser->arena, "; did you mean '%s'?", suggestion->best)
               : "";
}

const char *suggest_symbol(struct reporter *reporter, const struct symbols *symbols,
                           const struct name *name)
{
    const struct names *names = &reporter->parser->lexicon->names;
    struct suggestion suggestion = suggestion_begin(name->text);
    for (uint32_t i = 0; i < names->count; i++) {
        const struct symbol *symbol = symbol_innermost(symbols, names->all[i]);
        if (symbol && symbol->name->key != name->key) {
            suggestion_consider(&suggestion, symbol->name->text, symbol->name->length);
        }
    }
    return end_suggestion(reporter, &suggestion);
}

const char *suggest_statement(struct reporter *reporter, const struct name *name)
{
    const struct names *names = &reporter->parser->lexicon->names;
    struct suggestion suggestion = suggestion_begin(name->text);
    for (uint32_t i = 0; i < names->count; i++) {
        const struct name *other = names->all[i];
        if (other == other->key && macro_table_find(reporter->macros, other)) {
            suggestion_consider(&suggestion, other->text, other->length);
        }
    }
    const char *keyword;
    for (size_t i = 0; (keyword = keywords_spelling(reporter->parser->syntax, i)); i++) {
        suggestion_consider(&suggestion, keyword, strlen(keyword));
    }
    return end_suggestion(reporter, &suggestion);
}

const char *suggest_for_label(struct reporter *reporter, struct name *name, place_t place)
{
    const struct keyword_row *directive =
        keywords_look_up(reporter->parser->syntax, reporter->parser->lexicon, name)->directive;
    if (!directive) {
        return suggest_statement(reporter, name);
    }
    if (sources_position(reporter->sources, place).column == 1) {
        return "; for the directive, indent it";
    }
    return directive->most_arguments ? "; for the directive, give it an operand in brackets" : "";
}
