/* What rules mean. Each file under answers/ is a game whose comments hold queries, each followed by its answers:
 *
 *   %? member(X, [a, b])
 *   %= X = a ; X = b
 *
 * Answers are compared without their spaces. An expected error need only begin the message. */
#include "harness.h"

#include "syntax/parse.h"
#include "syntax/print.h"

#include <stdio.h>

static const char *const files[] = {"aggregates", "arithmetic", "control", "differences", "grammar",  "idioms",
                                    "infix",      "kif",        "library", "lists",       "notation", "partial",
                                    "passing",    "reading",    "repeats", "terms",       "text"};

static void print_answers(fy_text *out, const fy_rule *query, const fy_term_vector *answers, fy_syntax syntax) {
    fy_text_add(out, answers->count == 0 ? "false" : "");
    for (size_t i = 0; i < answers->count; i++) {
        fy_text_add(out, i > 0 ? " ; " : "");
        fy_text_add(out, query->head->arity == 0 ? "true" : "");
        for (uint32_t arg = 0; arg < query->head->arity; arg++) {
            fy_text_format(out, "%s%s = ", arg > 0 ? ", " : "",
                           query->variable_names[query->head->args[arg]->variable]);
            fy_print_term(out, answers->items[i]->args[arg], syntax, NULL);
        }
    }
}

static void run_query(fy_text *out, const fy_game *game, const fy_rule *query) {
    fy_eval *eval = fy_game_evaluator(game);
    fy_term_vector answers = {0};
    fy_error error;
    if (fy_eval_rule(eval, query, NULL, &answers, &error) == FY_OK)
        print_answers(out, query, &answers, game->program.syntax);
    else
        fy_text_format(out, "error: %s", error.message);
    free((void *)answers.items);
    fy_eval_free(eval);
}

static char *answer(const fy_game *game, const char *goal) {
    fy_diagnostics diagnostics = {0};
    fy_source source;
    fy_tree tree = {0};
    fy_rule query;
    fy_text out = {0};
    if (fy_source_decode(&source, "query", goal, strlen(goal), &diagnostics) == FY_OK &&
        fy_parse_phrases(&source, game->program.syntax, game->terms, &tree, &diagnostics) == FY_OK &&
        fy_program_query(&game->program, tree.sentences.items[0], &tree.arena, &query, &diagnostics) == FY_OK)
        run_query(&out, game, &query);
    else
        fy_text_format(&out, "error: %s", diagnostics.list.items[0].detail.message);
    fy_tree_free(&tree);
    fy_source_free(&source);
    fy_diagnostics_free(&diagnostics);
    return test_keep(out.bytes);
}

static bool agree(const char *actual, const char *expected) {
    if (strncmp(expected, "error:", strlen("error:")) == 0)
        return strncmp(actual, expected, strlen(expected)) == 0;
    for (;; actual++, expected++) {
        actual += strspn(actual, " ");
        expected += strspn(expected, " ");
        if (*actual != *expected || !*actual)
            return *actual == *expected;
    }
}

START_TEST(queries_have_their_answers) {
    char *text = read_text(source_path(test_format("tests/answers/%s.gdl", files[_i])));
    const fy_game *game = load_rules(text);
    size_t asked = 0, wrong = 0;
    char *rest = NULL;
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        if (strncmp(line + 1, "? ", 2) != 0)
            continue;
        const char *goal = line + 3, *expected = strtok_r(NULL, "\n", &rest) + 3, *actual = answer(game, goal);
        asked++;
        if (!agree(actual, expected))
            fprintf(stderr, "%zu. %s\n    expected: %s\n    actual:   %s\n", ++wrong, goal, expected, actual);
    }
    ck_assert_msg(asked > 0 && wrong == 0, "%s: %zu of %zu queries are wrong", files[_i], wrong, asked);
}
END_TEST

void test_cases(TCase *tests) {
    ADD_TABLE_TEST(tests, queries_have_their_answers, files);
}
