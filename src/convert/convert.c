/* Walks the rules and the comments in file order, and keeps the author's paragraphs. */
#include "convert/converter.h"

#include "syntax/parse.h"
#include "syntax/render.h"

#include <string.h>

static const fy_dialect dialects[] = {
    [FY_SYNTAX_PROLOG] = {"Prolog", ",", ";", "\\+", "\\==", '%'},
    [FY_SYNTAX_KIF] = {"KIF", "and", "or", "not", "distinct", ';'},
    [FY_SYNTAX_INFIX] = {"infix", "&", "|", "~", "distinct", '%'},
};

typedef enum { NOTHING, COMMENT, FACT, SHORT_RULE, LONG_RULE } item_kind;

typedef struct {
    fy_converter converter;
    fy_diagnostics *diagnostics;
    const fy_term_vector *roles;
    const fy_term_vector *start; /* The position that takes the place of init's, or NULL. */
    fy_tree tree;                /* For its comments. */
    fy_diagnostics reparsing;    /* Repeats what loading has said. */
    size_t comments_written;
    uint32_t position; /* In the source: the end of what has been written. */
    uint32_t reported; /* The end of the latest goal that could not be expressed. */
    item_kind last;
    size_t line_start; /* In the output. */
    fy_text item;
} writer;

/* How many lines of the source end between what has been written and `offset`, up to a blank one. */
static int lines_before(const writer *to, uint32_t offset) {
    const char *text = to->converter.source->text;
    int lines = 0;
    for (uint32_t at = to->position; at < offset && lines < 2; at++)
        lines += text[at] == '\n';
    return lines;
}

/* Writes `to->item`, which stands for `span` of the source. */
static void place_item(writer *to, item_kind kind, fy_span span) {
    enum { FACTS_WIDTH = 100 };
    fy_text *out = to->converter.out;
    const fy_source *source = to->converter.source;
    int lines = span.start >= to->position ? lines_before(to, span.start) : 1;
    if (span.end > 0 && fy_source_part_at(source, span.start) != fy_source_part_at(source, to->position)) {
        to->position = span.start;
        lines = 2; /* Each file's rules stand apart. */
    }
    bool fits = out->length - to->line_start + to->item.length < FACTS_WIDTH;
    bool beside = lines == 0 && (kind == COMMENT ? to->last != COMMENT : kind == FACT && to->last == FACT && fits);
    bool apart = lines == 2 || to->last == LONG_RULE || (kind == LONG_RULE && to->last != COMMENT);
    if (to->last != NOTHING)
        fy_text_add(out, beside ? " " : apart ? "\n\n" : "\n");
    if (!beside)
        to->line_start = out->length;
    fy_text_add_bytes(out, to->item.bytes, to->item.length);
    out->failed |= to->item.failed;
    fy_text_truncate(&to->item, 0);
    to->position = FY_MAX(to->position, span.end);
    to->last = kind;
}

static void add_comment_text(writer *to, const char *text, size_t length) {
    for (size_t at = 0, run; at < length; at += run + 1) {
        for (run = 0; at + run < length && text[at + run] != '\t' && text[at + run] != '\n';)
            run++;
        fy_render_harmless(&to->item, text + at, run);
        if (at + run < length)
            fy_text_add_char(&to->item, text[at + run]);
        if (at + run < length && text[at + run] == '\n')
            fy_text_add_char(&to->item, to->converter.dialect->comment);
    }
}

static void write_comment(writer *to, fy_span span) {
    const char *text = to->converter.source->text + span.start;
    size_t length = span.end - span.start;
    bool is_block = text[0] == '/';
    size_t marks = is_block ? 2 : strspn(text, (char[]){text[0], '\0'});
    for (size_t i = is_block; i < marks; i++)
        fy_text_add_char(&to->item, to->converter.dialect->comment);
    length -= is_block ? strlen("*/") : 0;
    while (length > marks && strchr(" \t\n", text[length - 1]))
        length--;
    add_comment_text(to, text + marks, length - marks);
    place_item(to, COMMENT, span);
}

/* Comments within a rule come out above it, since its goals may change places. */
static void write_comments_before(writer *to, fy_span rule) {
    for (; to->comments_written < to->tree.comments.count; to->comments_written++) {
        fy_span comment = to->tree.comments.items[to->comments_written];
        if (rule.end != UINT32_MAX && !fy_source_precedes(to->converter.source, comment.start, rule.end))
            return;
        bool within = comment.start > rule.start && comment.start < rule.end;
        if (within && to->position < rule.start && to->last != NOTHING)
            fy_text_add(to->converter.out, lines_before(to, rule.start) == 2 ? "\n" : "");
        if (within)
            to->position = comment.end;
        write_comment(to, comment);
    }
}

static void write_clause(writer *to, fy_clause clause, fy_span span) {
    fy_write_clause(&to->converter, clause, &to->item);
    item_kind kind = strchr(fy_text_string(&to->item), '\n') ? LONG_RULE : SHORT_RULE;
    place_item(to, clause.body ? kind : FACT, span);
}

static void leave_out(writer *to, const fy_rule *rule) {
    const fy_error *obstacle = &to->converter.obstacle;
    bool repeated = obstacle->span.end == to->reported; /* Each effect of an operation repeats its condition. */
    to->reported = obstacle->span.end;
    if (rule->relation->in_play && !(repeated && to->diagnostics->errors > 0))
        fy_report(to->diagnostics, obstacle);
    if (rule->relation->in_play)
        return;
    fy_report_warning(to->diagnostics, NULL, obstacle->span,
                      "%s; play does not need this rule, so it becomes a comment", obstacle->message);
    fy_text_format(&to->item, "%c ", to->converter.dialect->comment);
    add_comment_text(to, to->converter.source->text + rule->span.start, rule->span.end - rule->span.start);
    place_item(to, COMMENT, rule->span);
}

static void write_rule(writer *to, const fy_rule *rule) {
    fy_converter *converter = &to->converter;
    write_comments_before(to, rule->span);
    fy_clause clause = fy_translate_rule(converter, rule);
    if (!converter->out_of_memory)
        fy_name_variables(converter, rule, clause);
    if (converter->out_of_memory)
        return;
    if (converter->obstacle.status != FY_OK) {
        leave_out(to, rule);
        return;
    }
    write_clause(to, clause, rule->span);
    for (size_t i = 0; i < converter->helpers.count; i++)
        write_clause(to, converter->helpers.items[i], FY_NOWHERE);
}

/* Other engines read the roles off the text, so in KIF each is one fact. They all take the place of the first rule. */
static void write_roles(writer *to, const fy_rule *rule) {
    fy_converter *converter = &to->converter;
    for (size_t i = 0; rule == rule->relation->rules.items[0] && i < to->roles->count; i++) {
        fy_rule fact = *rule;
        fact.head = FY_APPLY(converter, "role", to->roles->items[i]);
        fact.body = NULL;
        if (fact.head)
            write_rule(to, &fact);
    }
}

static void write_rules(writer *to, size_t first, size_t end) {
    const fy_program *program = to->converter.program;
    const fy_relation *roles = program->keywords[FY_ROLE];
    bool lists_roles =
        to->converter.target == FY_SYNTAX_KIF && (!roles->only_facts || roles->rules.count != to->roles->count);
    for (size_t i = first; i < end && !to->converter.out_of_memory; i++) {
        const fy_rule *rule = program->rules.items[i];
        if (to->start && rule->relation == program->keywords[FY_INIT])
            continue;
        if (!rule->relation->library && !rule->relation->specialised) /* Otherwise its caller is refused. */
            (lists_roles && rule->relation == roles ? write_roles : write_rule)(to, rule);
    }
}

static void write_heading(writer *to, const char *heading) {
    fy_text_format(&to->item, "%c %s", to->converter.dialect->comment, heading);
    to->last = LONG_RULE;
    place_item(to, COMMENT, FY_NOWHERE);
}

static const fy_term *pair(fy_converter *converter, const fy_term *name, const fy_term *left, const fy_term *right) {
    return fy_checked(converter, fy_compound(converter->program->terms, name, 2, (const fy_term *[]){left, right}));
}

/* The game's own goal/2 has been renamed, so that this one can ask whether it has an answer. */
static void write_default_goal(writer *to) {
    fy_converter *converter = &to->converter;
    const fy_program *program = converter->program;
    const fy_relation *own = program->keywords[FY_GOAL], *roles = program->keywords[FY_ROLE];
    const fy_term *role = fy_variable(program->terms, 0);
    fy_goal scores = {FY_GOAL_CALL, .term = pair(converter, own->name, role, fy_variable(program->terms, 1)),
                      .relation = own};
    fy_goal is_role = {FY_GOAL_CALL, .term = fy_checked(converter, fy_compound(program->terms, roles->name, 1, &role)),
                       .relation = roles};
    fy_goal no_score = {FY_GOAL_NOT, .part_count = 1, .parts = (const fy_goal *[]){&scores}};
    fy_goal role_scores = {FY_GOAL_AND, .part_count = 2, .parts = (const fy_goal *[]){&is_role, &scores}};
    fy_goal role_has_none = {FY_GOAL_AND, .part_count = 2, .parts = (const fy_goal *[]){&is_role, &no_score}};
    const fy_term *zero = pair(converter, own->name, role, fy_integer(program->terms, 0));
    if (converter->out_of_memory)
        return;
    fy_relation keyword = {.name = own->name, .pure = true};
    fy_rule rule = {scores.term, &role_scores, &keyword, .variable_count = 2,
                    .variable_names = (const char *[]){"Role", "Value"}};
    write_heading(to, "A role with no goal scores 0.");
    write_rule(to, &rule);
    rule.head = zero;
    rule.body = &role_has_none;
    write_rule(to, &rule);
}

static void write_equality(writer *to) {
    fy_converter *converter = &to->converter;
    const fy_term *variable = fy_variable(converter->program->terms, 0);
    fy_clause clause = {pair(converter, converter->same, variable, variable), NULL};
    converter->variable_names[0] = "X";
    write_heading(to, "Stands for Prolog's =.");
    if (clause.head)
        write_clause(to, clause, FY_NOWHERE);
}

static void write_stand_in(writer *to, const fy_relation *keyword) {
    fy_converter *converter = &to->converter;
    fy_terms *terms = converter->program->terms;
    const fy_term *args[] = {fy_variable(terms, 0), fy_variable(terms, 1)};
    fy_clause clause = {
        fy_checked(converter, fy_compound(terms, keyword->name, keyword->arity, args)),
        fy_checked(converter, fy_compound(terms, fy_relation_name(converter, keyword), keyword->arity, args))};
    converter->variable_names[0] = "?x";
    converter->variable_names[1] = "?y";
    write_heading(to, "This keyword may not stand in the body of a rule.");
    if (!converter->out_of_memory)
        write_clause(to, clause, FY_NOWHERE);
}

static void write_start(writer *to) {
    fy_converter *converter = &to->converter;
    fy_relation *init = converter->program->relations.items[FY_INIT]; /* The keywords come first. */
    fy_span line = fy_source_get(converter->source, converter->source->more.count).span;
    write_heading(to, "The position to begin at.");
    for (size_t i = 0; i < to->start->count && !converter->out_of_memory; i++) {
        fy_rule fact = {FY_APPLY(converter, "init", to->start->items[i]), .relation = init, .span = line,
                        .head_span = line};
        if (fact.head)
            write_rule(to, &fact);
    }
}

static void write_game(writer *to) {
    fy_converter *converter = &to->converter;
    const fy_program *program = converter->program;
    fy_name_relations(converter);
    fy_find_inputs(converter);
    if (converter->target == FY_SYNTAX_PROLOG) {
        fy_write_declarations(converter);
        fy_text_add_char(converter->out, '\n');
    }
    /* Lowering appends the frame of an operator-style game, starting with the rules for legal/2. */
    size_t written =
        program->operator_style ? program->keywords[FY_LEGAL]->rules.items[0]->index : program->rules.count;
    write_rules(to, 0, written);
    write_comments_before(to, (fy_span){UINT32_MAX, UINT32_MAX});
    if (to->start)
        write_start(to);
    if (program->operator_style) {
        write_heading(to, "The role in control moves, and a fact persists until it is deleted.");
        write_rules(to, written, program->rules.count);
        write_default_goal(to);
    }
    for (int i = 0; i < FY_KEYWORD_COUNT; i++)
        if (fy_needs_stand_in(converter, program->keywords[i]))
            write_stand_in(to, program->keywords[i]);
    if (converter->same)
        write_equality(to);
    fy_text_add_char(converter->out, '\n');
}

fy_status fy_convert(const fy_game *game, fy_syntax target, fy_text *out, fy_diagnostics *diagnostics) {
    const fy_program *program = &game->program;
    writer to = {{program, game->source, target, &dialects[target], .out = out},
                 .diagnostics = diagnostics,
                 .roles = &game->roles,
                 .start = game->start_given ? &game->initial : NULL};
    const fy_rule *caller = to.start ? fy_first_caller(program, program->keywords[FY_INIT]) : NULL;
    if (caller) {
        fy_suggest(fy_report_error(diagnostics, caller->span,
                                   "this rule asks for `init`, so another start cannot take its place"),
                   "leave out --start, or give those facts a relation of their own");
        return diagnostics->status;
    }
    /* The normal form of Prolog's control constructs and of infix's operations is not what their author wrote. */
    bool copies = target == program->syntax && target != FY_SYNTAX_KIF;
    if (copies && game->source->more.count == 0)
        fy_text_add_bytes(out, game->source->text, game->source->size);
    else if (fy_parse_rules(game->source, program->syntax, game->terms, &to.tree, &to.reparsing) != FY_OK)
        to.converter.out_of_memory = true; /* It has been parsed before. */
    else if (copies)
        fy_join_files(game, &to.tree, out);
    else
        write_game(&to);
    fy_diagnostics_free(&to.reparsing);
    fy_tree_free(&to.tree);
    fy_text_free(&to.item);
    fy_map_free(&to.converter.names);
    fy_map_free(&to.converter.taken);
    fy_map_free(&to.converter.constants);
    fy_map_free(&to.converter.recursive);
    free(to.converter.inputs);
    free(to.converter.given);
    free(to.converter.helpers.items);
    return to.converter.out_of_memory || out->failed ? fy_report_out_of_memory(diagnostics) : diagnostics->status;
}
