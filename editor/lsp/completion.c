/* The words that could stand at the cursor: the names in scope, and what starts a statement. */
#include "base/text.h"
#include "disk/basic_tokens.h"
#include "editor/lsp/requests.h"
#include "editor/lsp/words.h"
#include "lexer/keywords.h"
#include "verify/reports/json.h"

#include <stdlib.h>

/* The protocol's CompletionItemKind. */
enum {
    ITEM_FUNCTION = 3,
    ITEM_VARIABLE = 6,
    ITEM_KEYWORD = 14,
    ITEM_LABEL = 18,
    ITEM_CONSTANT = 21
};

struct completion {
    const struct syntax *syntax;
    struct lsp_location word; /* that an item replaces: from its start to the cursor */
    bool starts_statement;
    bool is_lower_case;
    struct names labels; /* of the items so far */
    json_t *items;
};

static void add_item(struct completion *completion, const char *label, int kind,
                     const struct xref_definition *definition)
{
    size_t count = completion->labels.count;
    names_intern_text(&completion->labels, label);
    if (completion->labels.count == count) {
        return;
    }
    json_t *text = json_from_text(label);
    json_t *item = json_pack("{sOsis{soso}}", "label", text, "kind", kind, "textEdit", "range",
                             lsp_range_json(completion->word), "newText", text);
    if (definition && definition->value_type != XREF_NO_VALUE) {
        struct buffer value = {0};
        lsp_add_value(&value, definition);
        json_object_set_new(item, "detail", json_from_text(buffer_text(&value)));
        buffer_free(&value);
    }
    json_array_append_new(completion->items, item);
}

/* An inner name comes before a global one that it hides. */
static void add_symbols(struct completion *completion, const struct lsp_index *index, place_t place)
{
    static const int kinds[] = {
        [XREF_LABEL] = ITEM_LABEL,       [XREF_CONSTANT] = ITEM_CONSTANT,
        [XREF_VARIABLE] = ITEM_VARIABLE, [XREF_PARAMETER] = ITEM_VARIABLE,
        [XREF_BUILT_IN] = ITEM_CONSTANT, [XREF_MACRO] = ITEM_FUNCTION,
    };
    bool *is_open = index_scopes_at(index, place);
    for (int wants_global = 0; wants_global <= 1; wants_global++) {
        VECTOR_EACH (symbol, index->symbols) {
            const struct xref_definition *definition = symbol->definition;
            bool fits = index->analysis->is_listing ||
                        completion->starts_statement == (definition->kind == XREF_MACRO);
            bool is_whole_name = definition->kind < COUNT_OF(kinds);
            if (fits && is_whole_name && is_open[definition->scope] &&
                wants_global == (definition->scope == XREF_GLOBAL_SCOPE)) {
                add_item(completion, definition->name, kinds[definition->kind], definition);
            }
        }
    }
    free(is_open);
}

static void add_keywords(struct completion *completion)
{
    struct arena arena = {0};
    const char *keyword;
    for (size_t i = 0; (keyword = keywords_spelling(completion->syntax, i)); i++) {
        char *text = arena_copy(&arena, keyword, strlen(keyword));
        for (char *at = text; *at; at++) {
            *at = (char)(completion->is_lower_case ? tolower(*at) : toupper(*at));
        }
        add_item(completion, text, ITEM_KEYWORD, NULL);
    }
    arena_free(&arena);
}

static void add_basic_keywords(struct completion *completion)
{
    for (int token = FIRST_TOKEN; token <= UINT8_MAX; token++) {
        if (token_keyword(token)) {
            add_item(completion, token_keyword(token), ITEM_KEYWORD, NULL);
        }
    }
}

/* Any other Zilog word in the first column is taken for a label without its colon. */
static bool is_never_label(const struct syntax *syntax, const char *text, size_t length)
{
    struct word word = words_look_up(syntax, text, length);
    return word.mnemonic >= 0 ||
           (word.directive && !(word.directive->flags & KEYWORD_MAY_BE_LABEL));
}

/* Whether nothing but a label comes between the word and the start of its statement. */
static bool starts_statement(const struct syntax *syntax, const char *line, const char *word)
{
    const char *end = text_trim_end(line, word);
    if (end == line || strchr(":{}", end[-1])) {
        return true;
    }
    const char *start = end;
    while (start > line && words_is_letter(start[-1])) {
        start--;
    }
    if (syntax->family == SYNTAX_ZILOG) {
        return start == line && end < word && !is_never_label(syntax, line, end - line);
    }
    return end < word && start > line && start[-1] == '.' &&
           (start - 1 == line || !words_is_letter(start[-2]));
}

static bool is_in_string(const char *line, const char *cursor)
{
    bool is_quoted = false;
    for (; line < cursor; line++) {
        is_quoted ^= *line == '"';
    }
    return is_quoted;
}

/* False if the cursor is in a comment or a string. */
static bool read_context(struct completion *completion, const struct lsp_request *request)
{
    const struct lsp_analysis *analysis = request->analysis;
    const char *text = buffer_text(&request->document->text);
    size_t length = request->document->text.length;
    size_t start =
        lsp_position_offset(text, length, (struct lsp_position){request->position.line, 0});
    size_t before = lsp_position_offset(text, length, request->position) - start;
    struct buffer copy = {0};
    buffer_add(&copy, text + start, before);
    buffer_add_byte(&copy, '\n');
    const char *line = buffer_text(&copy);
    const char *cursor = line + before;
    const char *word = cursor;
    while (word > line && (words_is_letter(word[-1]) || word[-1] == '@' ||
                           (word[-1] == '.' && !analysis->is_listing))) {
        word--;
    }
    word += *word == '.' && analysis->syntax.family == SYNTAX_ACORN;
    completion->word.start = completion->word.end = request->position;
    completion->word.start.character = lsp_count_characters(line, word);
    completion->word.end.character = lsp_count_characters(line, cursor);
    completion->starts_statement = starts_statement(&analysis->syntax, line, word);
    completion->is_lower_case = islower((uint8_t)*word);
    bool is_code = !is_in_string(line, cursor) &&
                   (analysis->is_listing ? !strstr(line, "REM")
                                         : words_code_end(&analysis->syntax, line) >= cursor);
    buffer_free(&copy);
    return is_code;
}

json_t *lsp_completion(struct lsp_request *request)
{
    struct lsp_analysis *analysis = request->analysis;
    struct lsp_analysis *last_good = request->document->program->last_good;
    struct completion completion = {.syntax = &analysis->syntax, .items = json_array()};
    if (!read_context(&completion, request)) {
        return completion.items;
    }
    add_symbols(&completion, index_of(analysis), request->place);
    if (last_good) {
        add_symbols(&completion, index_of(last_good),
                    analysis_place(last_good, request->document->file, request->position));
    }
    if (analysis->is_listing) {
        add_basic_keywords(&completion);
    } else if (completion.starts_statement) {
        add_keywords(&completion);
    }
    names_free(&completion.labels);
    return completion.items;
}
