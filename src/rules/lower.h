/* From trees to rules. Private to this folder. */
#ifndef FY_RULES_LOWER_H
#define FY_RULES_LOWER_H

#include "rules/builder.h"

/* goals.c */
const fy_goal *fy_lower_goal(fy_builder *builder, const fy_node *node);
const fy_goal *fy_lower_conjunction(fy_builder *builder, fy_span span, size_t count, fy_node *const *nodes);
/* A goal that is run by a negation, a condition or an aggregate, so that a cut within it goes no further. */
const fy_goal *fy_lower_enclosed(fy_builder *builder, const fy_node *node);
/* A copy of `goal` that explanations show as `node`. */
const fy_goal *fy_with_wording(fy_builder *builder, const fy_goal *goal, const fy_node *node);
/* Whether `head` is a control construct, which no game may redefine. */
bool fy_is_reserved(fy_syntax syntax, const fy_node *head);
bool fy_is_built_in(fy_syntax syntax, const fy_node *literal);

/* cuts.c: the same goal with its cuts turned into conditions. */
const fy_goal *fy_confine_cuts(fy_builder *builder, const fy_goal *goal);

/* branches.c: a conjunction of `parts`, which it may change. */
const fy_goal *fy_join_goals(fy_builder *builder, fy_span span, size_t count, const fy_goal **parts);

/* lists.c */
const fy_goal *fy_lower_append_all(fy_builder *builder, const fy_node *node);

/* aggregates.c */
const fy_goal *fy_lower_collection(fy_builder *builder, const fy_node *node); /* findall, bagof and setof. */
const fy_goal *fy_lower_aggregate_all(fy_builder *builder, const fy_node *node);
const fy_goal *fy_lower_delete(fy_builder *builder, const fy_node *node);
const fy_goal *fy_lower_countofall(fy_builder *builder, const fy_node *node);
/* If `nodes[0]` collects a list only so that a later one can count, sum or sort it, lowers the two as one aggregate
 * into *goal and returns the position of the later. Otherwise returns 0. */
size_t fy_lower_summary(fy_builder *builder, size_t count, fy_node *const *nodes, const fy_goal **goal);

/* directives.c */
void fy_run_directive(fy_builder *builder, const fy_node *goal);
/* Of the name before the colon in Module:Goal. */
bool fy_is_own_module(const fy_builder *builder, const fy_node *name);
bool fy_is_library(const fy_node *name);

/* files.c: refuses a relation that two separately loaded files define. */
void fy_check_files(fy_builder *builder, const fy_tree *tree);

/* tables.c: what follows `:- table`. */
void fy_lower_table(fy_builder *builder, const fy_node *specification);

/* sentences.c */
void fy_lower_sentences(fy_builder *builder, const fy_tree *tree);
void fy_lower_sentence(fy_builder *builder, const fy_node *sentence); /* Anything but an operation. */
/* `rule` has its spans, and its relation unless that is the one that the head names. */
void fy_lower_rule(fy_builder *builder, const fy_node *sentence, fy_rule rule);
/* NULL if the sentence defines no relation: it is a directive, or an operation. */
const fy_node *fy_sentence_head(fy_syntax syntax, const fy_node *sentence);
/* Reports an error unless `node` can name a relation. `place` is such as "the head of a rule". */
bool fy_require_literal(fy_builder *builder, const fy_node *node, const char *place);

/* expand/: goals as values, grammar rules and the prelude, which are all Prolog's. */
bool fy_start_expansion(fy_builder *builder);
void fy_end_expansion(fy_builder *builder);
/* These two replace the sentences of *tree, which is a copy that owns nothing. */
bool fy_translate_grammar(fy_builder *builder, fy_tree *tree);
void fy_find_generics(fy_builder *builder, fy_tree *tree); /* Once the relations are marked as defined. */
const fy_node *fy_prepare_query(fy_builder *builder, const fy_node *goal);
const fy_goal *fy_lower_call(fy_builder *builder, const fy_node *node);
const fy_goal *fy_lower_lambda(fy_builder *builder, const fy_node *node);
const fy_goal *fy_lower_phrase(fy_builder *builder, const fy_node *node);
bool fy_is_in_prelude(fy_builder *builder, const fy_node *goal);
/* False if `node` calls neither the prelude nor a relation that takes goals. */
bool fy_lower_defined(fy_builder *builder, const fy_node *node, const fy_goal **goal);
/* Adds the rules that those calls need, when no rule is open. */
void fy_lower_instances(fy_builder *builder);
/* Reports, once, that expansion has passed its limits. Always false. */
bool fy_exhaust(fy_builder *builder, fy_span span);
bool fy_expansion_exhausted(const fy_builder *builder);

/* operations.c */
bool fy_is_operation(fy_syntax syntax, const fy_node *sentence);
/* Lowers a whole operator-style game, once its relations are marked as defined. */
void fy_lower_operator_game(fy_builder *builder, const fy_tree *tree);

#endif
