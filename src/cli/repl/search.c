/* The commands that look ahead. Each opens an engine from the present position, and lets it go afterwards. */
#include "cli/repl/repl.h"

#include "cli/commands/check.h"
#include "cli/commands/graph.h"
#include "cli/commands/solve.h"
#include "cli/limits/interrupt.h"
#include "cli/limits/memory.h"
#include "cli/options/arguments.h"
#include "search/graph/rank.h"
#include "search/solve/solve.h"

#include <histedit.h>
#include <limits.h>
#include <string.h>

enum { HINT_SECONDS = 3, SOLVE_SECONDS = 10, EXPECT_SECONDS = 60, HINT_STATES = 2000000 };

typedef fy_status search_command(fy_repl *repl, fy_options *options);

/* NULL at the start of the game, which spares an engine from treating it as an edited position. */
static const fy_term_vector *start_of(const fy_repl *repl) {
    const fy_history *history = &repl->desk->history;
    return history->taken > 0 ? fy_history_now(history) : NULL;
}

static fy_status parse_words(fy_repl *repl, Tokenizer *tokenizer, size_t most_operands, fy_options *options) {
    int count = 0;
    const char **words = NULL;
    if (tok_str(tokenizer, repl->argument, &count, &words) != 0)
        return FY_REFUSE(repl, "a quotation mark is not closed");
    FY_TRY(fy_parse_options((char *const *)words, repl->command->name, options, &repl->error));
    if (options->help || options->version)
        return FY_REFUSE(repl, "try 'help %s'", repl->command->name);
    if (options->operands.count > most_operands)
        return FY_REFUSE(repl, "unexpected argument '%s'", options->operands.items[most_operands]);
    return FY_OK;
}

/* A search may fill the budget with terms, and the session must go on. The desk keeps none of them, but its player may
 * have been making some meanwhile. */
static void forget_terms(fy_repl *repl, const fy_terms_mark *mark) {
    if (!fy_terms_crowded(repl->game->terms, mark, repl->budget.cap))
        return;
    fy_player_free(repl->desk->player);
    repl->desk->player = NULL;
    fy_terms_rewind(repl->game->terms, mark);
}

/* The session's options are the defaults. */
static fy_status with_options(fy_repl *repl, size_t most_operands, search_command *run) {
    fy_options options = *repl->options;
    options.operands = (fy_word_vector){0};
    options.json = false;
    options.game_shared = repl->desk->player != NULL;
    Tokenizer *tokenizer = tok_init(NULL);
    FY_NEED(tokenizer, &repl->error);
    fy_terms_mark mark = fy_terms_now(repl->game->terms);
    fy_status status = parse_words(repl, tokenizer, most_operands, &options);
    if (status == FY_OK)
        status = run(repl, &options);
    else if (status == FY_INVALID)
        repl->verdict = FY_EXIT_USAGE;
    forget_terms(repl, &mark);
    fy_options_free(&options);
    tok_end(tokenizer);
    return status;
}

static fy_status open_engine(fy_repl *repl, const fy_options *options, const fy_budget *budget, fy_engine **engine) {
    fy_engine_options wanted = fy_engine_options_from(options, budget);
    wanted.start = start_of(repl);
    wanted.alone = !repl->desk->player;
    return fy_engine_open(repl->game, &wanted, engine, &repl->error);
}

typedef struct {
    size_t role;
    fy_graph_options options;
    fy_ranking ranking;
    double deadline; /* For the whole hint, or 0. */
} hint_job;

static fy_status rank(const fy_engine *engine, void *context, fy_error *error) {
    hint_job *job = context;
    return fy_rank_moves(engine, job->role, HINT_STATES, &job->options, &job->ranking, error);
}

static void show_worth(fy_text *out, const fy_valuation *ranked) {
    if (ranked->outcome == FY_ENDLESS)
        fy_text_format(out, "%3.10g, as play never ends", ranked->utility);
    else
        fy_text_format(out, "%3.10g in %u", ranked->utility, ranked->distance);
    fy_text_add(out, ranked->outcome == FY_ESTIMATED ? "  (estimate)\n"
                     : ranked->exact                 ? "\n"
                     : ranked->proven                ? "  (the distance is an estimate)\n"
                                                     : "  (not proven)\n");
}

static fy_status show_ranking(fy_repl *repl, const hint_job *job) {
    const fy_ranking *ranking = &job->ranking;
    fy_desk *desk = repl->desk;
    if (ranking->moves.count == 0)
        return FY_REFUSE(repl, "no move can be made, since some role has none that is legal");
    FY_NEED(FY_RESIZE(&desk->listing, ranking->moves.count), &repl->error);
    int width = 0;
    bool estimated = false;
    for (size_t i = 0; i < ranking->moves.count; i++) {
        desk->listing.items[i] = (fy_listed_move){job->role, ranking->moves.items[i].move};
        width = FY_MAX(width, (int)strlen(fy_repl_brief(repl, ranking->moves.items[i].move).text));
        estimated |= ranking->moves.items[i].value.outcome == FY_ESTIMATED;
    }
    if (repl->game->roles.count > 1)
        fy_text_format(&repl->out, "For %s:\n", fy_repl_brief(repl, repl->game->roles.items[job->role]).text);
    for (size_t i = 0; i < ranking->moves.count; i++) {
        if (fy_repl_uses_numbers(repl))
            fy_text_format(&repl->out, "%3zu.", i + 1);
        fy_text_format(&repl->out, " %-*s  ", width, fy_repl_brief(repl, ranking->moves.items[i].move).text);
        show_worth(&repl->out, &ranking->moves.items[i].value);
    }
    if (estimated)
        fy_text_format(&repl->out, "Estimates come from looking %u move%s ahead, at %s states.\n", ranking->depth,
                       fy_plural(ranking->depth), fy_grouped(ranking->states).text);
    /* In a large game the estimates may all be equal, and then random games tell more. */
    const fy_term *choice = NULL;
    if (ranking->moves.items[0].value.outcome == FY_ESTIMATED && !fy_interrupted() &&
        fy_repl_choose(repl, job->role, job->deadline, &choice) == FY_OK)
        fy_text_format(&repl->out, "The player would choose %s.\n", fy_repl_brief(repl, choice).text);
    return FY_OK;
}

/* The first role with a choice, and for preference one that is played by hand. */
static size_t role_to_advise(const fy_repl *repl) {
    size_t advised = 0;
    int best = 0;
    for (size_t role = 0; role < repl->game->roles.count; role++) {
        int score = fy_history_legal(&repl->desk->history, role).count > 1 ? 2 - repl->desk->automatic[role] : 0;
        if (score > best) {
            best = score;
            advised = role;
        }
    }
    return advised;
}

static fy_status hint(fy_repl *repl, fy_options *options) {
    FY_TRY(fy_repl_check_playable(repl));
    hint_job job = {.role = role_to_advise(repl), .options.threads = (unsigned)options->threads};
    if (options->operands.count > 0)
        FY_TRY(fy_repl_find_role(repl, options->operands.items[0], &job.role));
    fy_progress("searching");
    fy_engine *engine = NULL;
    fy_budget budget = fy_budget_from(options, 0), opening = budget;
    job.deadline = fy_budget_with_grace(&budget).deadline;
    opening.deadline = job.deadline > 0 ? job.deadline : repl->budget.deadline;
    FY_TRY(open_engine(repl, options, &opening, &engine));
    if (job.deadline == 0)
        budget = fy_budget_from(options, HINT_SECONDS);
    job.options.budget = &budget;
    fy_status status = fy_engine_run(&engine, rank, &job, &budget, &repl->error);
    fy_engine_free(engine);
    if (status == FY_OK)
        status = show_ranking(repl, &job);
    free(job.ranking.moves.items);
    return status;
}

fy_status fy_repl_hint(fy_repl *repl) {
    return with_options(repl, 1, hint);
}

/* That there is no winning line is an answer, not a failure. */
static fy_status solve(fy_repl *repl, fy_options *options) {
    if (options->seconds == 0)
        options->seconds = SOLVE_SECONDS;
    fy_exit verdict = fy_solve_game(repl->game, start_of(repl), options);
    return fy_repl_status_for(repl, verdict == FY_EXIT_NO ? FY_EXIT_YES : verdict);
}

fy_status fy_repl_solve(fy_repl *repl) {
    return with_options(repl, 0, solve);
}

static fy_status check(fy_repl *repl, fy_options *options) {
    return fy_repl_status_for(repl, fy_check_file(&repl->desk->file, start_of(repl), options));
}

fy_status fy_repl_check(fy_repl *repl) {
    return with_options(repl, 0, check);
}

static fy_status graph(fy_repl *repl, fy_options *options) {
    fy_text path = {0};
    if (options->output) {
        fy_repl_resolve_path(repl, options->output, strlen(options->output), &path);
        options->output = fy_text_string(&path);
    }
    fy_status status = path.failed ? fy_out_of_memory(&repl->error)
                                   : fy_repl_status_for(repl, fy_graph_game(repl->game, start_of(repl), options));
    fy_text_free(&path);
    return status;
}

fy_status fy_repl_graph(fy_repl *repl) {
    return with_options(repl, 0, graph);
}

static void describe_line(fy_repl *repl, const fy_solution *solution) {
    size_t roles = repl->game->roles.count;
    for (size_t ply = 0; ply < solution->length; ply++) {
        fy_text_format(&repl->details, "%3zu.", ply + 1);
        for (size_t role = 0; role < roles; role++)
            fy_text_format(&repl->details, " %s", fy_repl_brief(repl, solution->lines.items[ply * roles + role]).text);
        fy_text_add_char(&repl->details, '\n');
    }
}

static fy_status judge_solution(fy_repl *repl, const fy_solution *solution, int goal, int length) {
    bool any_length = length == FY_NOT_GIVEN;
    bool settled = solution->endless || (any_length ? solution->proven : solution->length_proven);
    bool stopped = solution->end != FY_SEARCH_FINISHED;
    if (settled && solution->found && solution->goals.items[0] == goal &&
        (any_length || solution->length == (size_t)length))
        return FY_OK;
    repl->verdict = FY_EXIT_NO;
    if (!solution->found)
        return FY_REFUSE(repl, "expected %s, but %s", repl->argument,
                         settled   ? "no line ends the game"
                         : stopped ? "the search was stopped before it found a line"
                                   : "the search found no line");
    describe_line(repl, solution);
    return FY_REFUSE(repl, "expected %s, but %s %d in %zu", repl->argument,
                     settled   ? "the best line gives"
                     : stopped ? "the search was stopped before it could prove"
                               : "the search cannot prove",
                     solution->goals.items[0], solution->length);
}

static fy_status read_expectation(fy_repl *repl, int *goal, int *length) {
    char words[4][16];
    int count = sscanf(repl->argument, "%15s %15s %15s %15s", words[0], words[1], words[2], words[3]);
    *length = FY_NOT_GIVEN;
    if (count != 1 && (count != 3 || strcmp(words[1], "in") != 0))
        return FY_REFUSE(repl, "usage: expect solve VALUE [in MOVES]");
    bool negative = words[0][0] == '-';
    FY_TRY(fy_parse_number("VALUE", words[0] + negative, 0, INT_MAX, goal, &repl->error));
    *goal *= negative ? -1 : 1;
    return count == 3 ? fy_parse_number("MOVES", words[2], 0, INT_MAX, length, &repl->error) : FY_OK;
}

fy_status fy_repl_expect_solution(fy_repl *repl) {
    int goal = 0;
    int length = 0;
    if (read_expectation(repl, &goal, &length) != FY_OK) {
        repl->verdict = FY_EXIT_USAGE;
        return FY_INVALID;
    }
    fy_budget budget = fy_start_budget(repl->options, EXPECT_SECONDS);
    fy_solve_options options = {.depth = FY_ANY_DEPTH,
                                .threads = (unsigned)repl->options->threads,
                                .seed = repl->options->seed,
                                .budget = &budget};
    fy_terms_mark mark = fy_terms_now(repl->game->terms);
    fy_engine *engine = NULL;
    FY_TRY(open_engine(repl, repl->options, &budget, &engine));
    fy_solution solution = {0};
    fy_status status = fy_solve_widening(&engine, &options, &solution, &repl->error);
    fy_engine_free(engine);
    if (status == FY_OK)
        status = judge_solution(repl, &solution, goal, length);
    fy_solution_free(&solution);
    forget_terms(repl, &mark);
    return status;
}
