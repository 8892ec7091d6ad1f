/* Where a space goes between two tokens on one line. */
#include "format/pieces.h"

#include "syntax/names.h"
#include "syntax/unicode.h"

static bool is_sign(const fy_source *source, uint32_t offset) {
    char character[5] = "";
    memcpy(character, source->text + offset, fy_utf8_next(source->text + offset, source->size - offset).length);
    return fy_starts_with_sign(character);
}

/* Whether two tokens would run together into one, as the signs of `a- -1` would. */
static bool would_merge(const fy_pieces *pieces, uint32_t right) {
    uint32_t last = pieces->items[right - 1].span.end - 1;
    while (fy_utf8_continues(pieces->source->text[last]))
        last--;
    return pieces->tree->syntax == FY_SYNTAX_PROLOG && is_sign(pieces->source, last) &&
           is_sign(pieces->source, pieces->items[right].span.start);
}

static bool was_spaced(const fy_piece *piece) {
    return piece[-1].span.end < piece->span.start;
}

static bool spaced_after_prefix(const fy_pieces *pieces, uint32_t index) {
    if (pieces->tree->syntax == FY_SYNTAX_INFIX)
        return fy_piece_initial(pieces, index - 1) != '~';
    char initial = fy_piece_initial(pieces, index);
    /* `- 1` is no number, and `- (a, b)` has one argument. */
    if (!fy_piece_among(pieces, index - 1, " - + \\ ") || initial == '(' || initial == '{')
        return true;
    return initial >= '0' && initial <= '9' ? was_spaced(&pieces->items[index]) : would_merge(pieces, index);
}

static bool spaced_by_default(const fy_pieces *pieces, uint32_t index) {
    const fy_piece *piece = &pieces->items[index], *before = piece - 1;
    bool infix = pieces->tree->syntax == FY_SYNTAX_INFIX;
    if (piece->role == FY_TOKEN_STOP) /* A name of infix may take in a dot that touches it. */
        return infix ? before->role != FY_TOKEN_CLOSE && was_spaced(piece) : would_merge(pieces, index);
    if (before->role == FY_TOKEN_OPEN || piece->role == FY_TOKEN_CLOSE)
        return false;
    if (before->role == FY_TOKEN_PREFIX)
        return spaced_after_prefix(pieces, index);
    if (piece->role == FY_TOKEN_BINARY)
        return piece->rank != FY_RANK_ARGUMENT && fy_piece_initial(pieces, index) != ',';
    if (before->rank == FY_RANK_ARGUMENT)
        return fy_piece_initial(pieces, index - 1) == ',';
    return !(infix && piece->arguments && fy_piece_initial(pieces, index) == '(');
}

/* Whether the range has a separator of that rank which is, or is not, among `words`. */
static bool has_separator(const fy_pieces *pieces, fy_range range, fy_rank rank, const char *words, bool among) {
    for (uint32_t i = range.first; i < range.end; i = pieces->items[i].after)
        if (pieces->items[i].rank == rank && fy_piece_among(pieces, i, words) == among)
            return true;
    return false;
}

static void space_range(fy_pieces *pieces, fy_range range, bool arithmetic);

/* Arithmetic is spaced, as in `X is Row - 1`, and a term that only holds things together is not, as in `Row-Column`. */
static void space_operations(fy_pieces *pieces, fy_range range, bool arithmetic) {
    arithmetic |= has_separator(pieces, range, FY_RANK_OPERATION, " - / // : ^ ** >> ! ", false);
    for (uint32_t i = range.first; i < range.end; i = pieces->items[i].after) {
        fy_piece *piece = &pieces->items[i];
        if (piece->rank == FY_RANK_OPERATION && (!arithmetic || fy_piece_among(pieces, i, " : ^ ** ! ")))
            piece[0].spaced = piece[1].spaced = would_merge(pieces, i) || would_merge(pieces, i + 1);
        if (piece->role != FY_TOKEN_OPEN)
            continue;
        char bracket = fy_piece_final(pieces, i);
        fy_range inside = {i + 1, piece->after - 1};
        if (bracket == '{' && inside.end - inside.first != 1)
            piece[1].spaced = pieces->items[inside.end].spaced = true;
        space_range(pieces, inside, arithmetic && bracket == '(');
    }
}

static void space_range(fy_pieces *pieces, fy_range range, bool arithmetic) {
    fy_rank rank = fy_loosest_rank(pieces, range);
    if (rank >= FY_RANK_OPERATION) {
        space_operations(pieces, range, arithmetic);
        return;
    }
    if (rank != FY_RANK_ARGUMENT)
        arithmetic = has_separator(pieces, range, rank, " is =:= =\\= < > =< >= ", true);
    while (range.first < range.end) {
        uint32_t end = fy_find_separator(pieces, range, rank);
        space_range(pieces, (fy_range){range.first, end}, arithmetic);
        range.first = end + 1;
    }
}

void fy_space_pieces(fy_pieces *pieces) {
    for (uint32_t i = 1; i + 1 < pieces->count; i++)
        pieces->items[i].spaced = spaced_by_default(pieces, i);
    for (uint32_t first = 0; first + 1 < pieces->count;) {
        uint32_t end = fy_sentence_end(pieces, first);
        space_range(pieces, (fy_range){first, end}, false);
        first = FY_MAX(end, first + 1);
    }
}
