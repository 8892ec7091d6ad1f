#include "format/pieces.h"

#include "syntax/unicode.h"

bool fy_piece_among(const fy_pieces *pieces, uint32_t index, const char *words) {
    fy_span span = pieces->items[index].span;
    for (const char *word = words + 1; *word != '\0'; word += strcspn(word, " ") + 1)
        if (strcspn(word, " ") == fy_span_length(span) &&
            memcmp(word, pieces->source->text + span.start, fy_span_length(span)) == 0)
            return true;
    return false;
}

char fy_piece_initial(const fy_pieces *pieces, uint32_t index) {
    return pieces->source->text[pieces->items[index].span.start];
}

char fy_piece_final(const fy_pieces *pieces, uint32_t index) {
    return pieces->source->text[pieces->items[index].span.end - 1];
}

fy_span fy_comment_before(const fy_pieces *pieces, uint32_t index, uint32_t comment) {
    fy_span span = pieces->tree->comments.items[pieces->items[index].first_comment + comment];
    while (strchr(" \t\v\f", pieces->source->text[span.end - 1]))
        span.end--;
    return span;
}

fy_rank fy_loosest_rank(const fy_pieces *pieces, fy_range range) {
    fy_rank rank = FY_RANK_NONE;
    for (uint32_t i = range.first; i < range.end; i = pieces->items[i].after)
        rank = FY_MIN(rank, pieces->items[i].rank);
    return rank;
}

uint32_t fy_find_separator(const fy_pieces *pieces, fy_range range, fy_rank rank) {
    uint32_t i = range.first;
    while (i < range.end && pieces->items[i].rank != rank)
        i = pieces->items[i].after;
    return i;
}

uint32_t fy_sentence_end(const fy_pieces *pieces, uint32_t first) {
    bool complete = false;
    for (uint32_t i = first;; i = pieces->items[i].after) {
        const fy_piece *piece = &pieces->items[i];
        if (piece->role == FY_TOKEN_STOP || piece->role == FY_TOKEN_END)
            return i;
        bool continues = piece->role == FY_TOKEN_BINARY || (piece->arguments && fy_piece_initial(pieces, i) == '(');
        if (complete && !continues && pieces->tree->syntax != FY_SYNTAX_PROLOG)
            return i;
        complete = piece->role == FY_TOKEN_OPERAND || piece->role == FY_TOKEN_OPEN;
    }
}

static bool opens_arguments(const fy_pieces *pieces, uint32_t index) {
    const fy_piece *piece = &pieces->items[index];
    if (pieces->tree->syntax == FY_SYNTAX_KIF)
        return false;
    if (fy_piece_initial(pieces, index) == '[' || fy_span_length(piece->span) > 1)
        return true;
    return pieces->tree->syntax == FY_SYNTAX_INFIX && index > 0 && piece[-1].role == FY_TOKEN_OPERAND &&
           piece[-1].node->kind != FY_NODE_VARIABLE;
}

/* Whether the file has declared it an operator that binds more loosely than a comma. */
static bool is_loose(const fy_pieces *pieces, const fy_node *node) {
    const fy_map_entry *entry = node ? fy_map_find(&pieces->tree->operators, node->symbol->id) : NULL;
    const fy_operator_set *declared = entry ? entry->pointer : NULL;
    return declared && declared->placed[FY_INFIX].priority > FY_ARGUMENT_PRIORITY + 1;
}

/* `bracket` is the innermost that is open, if any is. */
static fy_rank rank_of(const fy_pieces *pieces, uint32_t index, const uint32_t *bracket) {
    static const char *const separators[] = {
        [FY_RANK_NECK] = " :- --> => :: ",
        [FY_RANK_EFFECT] = " ==> ",
        [FY_RANK_CHOICE] = " ; | -> *-> ",
        [FY_RANK_CONJUNCTION] = " , & ",
        [FY_RANK_RELATION] = " ",
        [FY_RANK_OPERATION] = " + - * / // mod rem div rdiv xor /\\ \\/ << >> ** ^ : ! ",
    };
    bool prolog = pieces->tree->syntax == FY_SYNTAX_PROLOG;
    if (bracket && pieces->items[*bracket].arguments &&
        fy_piece_among(pieces, index, prolog && fy_piece_initial(pieces, *bracket) == '[' ? " , | " : " , "))
        return FY_RANK_ARGUMENT;
    if (is_loose(pieces, pieces->items[index].node))
        return FY_RANK_NECK;
    if (prolog && fy_piece_among(pieces, index, " :: ==> & "))
        return FY_RANK_RELATION;
    for (fy_rank rank = FY_RANK_NECK; rank < FY_RANK_NONE; rank++)
        if (fy_piece_among(pieces, index, separators[rank]))
            return rank;
    return FY_RANK_RELATION;
}

static void match_brackets(fy_pieces *pieces) {
    uint32_t brackets[FY_MAX_NESTING] = {0}, depth = 0;
    for (uint32_t i = 0; i < pieces->count; i++) {
        fy_piece *piece = &pieces->items[i];
        piece->after = i + 1;
        piece->rank = FY_RANK_NONE;
        if (piece->role == FY_TOKEN_BINARY) {
            piece->rank = rank_of(pieces, i, depth > 0 ? &brackets[depth - 1] : NULL);
        } else if (piece->role == FY_TOKEN_OPEN) {
            piece->arguments = opens_arguments(pieces, i);
            brackets[depth++] = i;
        } else if (piece->role == FY_TOKEN_CLOSE && depth > 0) {
            pieces->items[brackets[--depth]].after = i + 1;
        }
    }
}

/* Whether a line may end before this piece, which is not the first. */
static bool may_break(const fy_pieces *pieces, const fy_piece *piece) {
    const fy_piece *before = piece - 1;
    if (piece->role == FY_TOKEN_CLOSE || piece->role == FY_TOKEN_STOP)
        return false;
    if (pieces->tree->syntax == FY_SYNTAX_KIF)
        return before->role != FY_TOKEN_OPEN && (before == pieces->items || before[-1].role != FY_TOKEN_OPEN);
    if (piece->role == FY_TOKEN_BINARY || before->role == FY_TOKEN_BINARY)
        return FY_MIN(piece->rank, before->rank) != FY_RANK_OPERATION || piece->spaced;
    return before->arguments;
}

/* A token or a comment of several lines fits on none. */
static uint32_t width_of(const fy_pieces *pieces, fy_span span) {
    if (memchr(pieces->source->text + span.start, '\n', fy_span_length(span)))
        return FY_LINE_WIDTH + 1;
    return (uint32_t)fy_display_width(pieces->source->text + span.start, fy_span_length(span));
}

static void measure(fy_pieces *pieces) {
    uint32_t column = 0, breaks = 0, comment = 0, offset = 0;
    for (uint32_t i = 0; i < pieces->count; i++) {
        fy_piece *piece = &pieces->items[i];
        const fy_tree *tree = pieces->tree;
        piece->first_comment = comment;
        for (; comment < tree->comments.count && tree->comments.items[comment].start < piece->span.start; comment++)
            column += width_of(pieces, tree->comments.items[comment]) + 1;
        piece->comment_count = comment - piece->first_comment;
        piece->broken = i > 0 && memchr(pieces->source->text + offset, '\n', piece->span.start - offset) &&
                        (piece->comment_count > 0 || may_break(pieces, piece));
        piece->breaks = breaks += piece->broken;
        piece->left = column + piece->spaced;
        piece->right = column = piece->left + width_of(pieces, piece->span);
        offset = piece->span.end;
    }
    for (uint32_t i = pieces->count - 1; i > 0; i--) {
        fy_piece *piece = &pieces->items[i];
        bool closes = piece->role == FY_TOKEN_CLOSE || piece->role == FY_TOKEN_STOP;
        bool trails = piece->rank != FY_RANK_NONE && piece->rank != FY_RANK_EFFECT && piece->rank != FY_RANK_CHOICE;
        if (closes || trails)
            piece[-1].trail = piece->spaced + piece->right - piece->left + (closes ? piece->trail : 0);
    }
}

bool fy_pieces_make(fy_pieces *pieces, const fy_source *source, const fy_tree *tree, const fy_token_vector *tokens) {
    *pieces = (fy_pieces){source, tree, FY_ALLOCATE(fy_piece, tokens->count + 1), (uint32_t)tokens->count};
    if (!pieces->items)
        return false;
    for (uint32_t i = 0; i < pieces->count; i++) {
        fy_token token = tokens->items[i];
        pieces->items[i] = (fy_piece){.role = token.role, .span = token.span, .node = token.node};
    }
    fy_token last = tokens->items[tokens->count - 1];
    if (last.role != FY_TOKEN_END)
        pieces->items[pieces->count++] =
            (fy_piece){.role = FY_TOKEN_END, .span = {last.span.end, (uint32_t)source->size}};
    match_brackets(pieces);
    fy_space_pieces(pieces);
    measure(pieces);
    return true;
}
