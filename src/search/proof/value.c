/* The search plays for the lead, whereas a role plays for its goal. The two agree in two cases. One is a lead that is
 * the greatest possible, since the role that can force it could want nothing more. The other is a game whose goals
 * always add up to 100. Failing both, a lead still shows the least that its role gets. */
#include "search/proof/value.h"

#include "search/core/expand.h"
#include "search/core/trail.h"

/* Guesses. The games and the work are for each lane. */
enum { GUESSING_GAMES = 4, LONGEST_GAME = 200, DISTANCE_WORK = 500, DISTANCE_SHARE = 16 };
enum { FIRST_TURN_WORK = 8, DEEPENING_SHARE = 2 };

static int greatest_lead(const fy_prover *prover, size_t role) {
    return prover->endings.ranges[role].most - prover->endings.ranges[!role].least;
}

static uint8_t leader_of(const fy_proven_value *proof) {
    return proof->leads[1] > proof->leads[0];
}

static bool is_outright(const fy_prover *prover, const fy_proven_value *proof) {
    return proof->leads[leader_of(proof)] == greatest_lead(prover, leader_of(proof));
}

/* The role that random play favours is asked about first, since one yes may settle the game. */
static fy_status guess_leader(fy_prover *prover, const uint64_t *root, uint8_t *role, fy_error *error) {
    int64_t sums[2] = {0};
    fy_playouts playouts = {root, 1, GUESSING_GAMES * prover->engine->lanes, LONGEST_GAME, .goal_sums = sums};
    FY_TRY(fy_machine_playouts(prover->machine, &playouts, error));
    *role = sums[1] > sums[0];
    return FY_OK;
}

static bool is_open(const fy_proven_value *proof) {
    return proof->leads[0] + proof->leads[1] < 0;
}

/* *raised says whether the answer raised the lead that some role is sure of. */
static fy_status ask_for_lead(fy_prover *prover, const uint64_t *root, fy_proof_question question,
                              const fy_proof_limits *limits, fy_proven_value *proof, bool *raised, fy_error *error) {
    fy_proof_answer answer = {0};
    FY_TRY(fy_prover_ask(prover, root, question, limits, &answer, raised, error));
    fy_guarantee sure = answer.guarantee;
    *raised &= (sure.lead > 0 || sure.moves == FY_FOR_EVER) && sure.lead > proof->leads[sure.role];
    if (*raised)
        proof->leads[sure.role] = sure.lead;
    if (*raised && sure.lead > 0)
        proof->most_moves = sure.moves;
    return FY_OK;
}

/* Each answer raises the lead that one role is sure of, until the two are opposite. */
static fy_status narrow_leads(fy_prover *prover, const uint64_t *root, uint8_t role, const fy_proof_limits *limits,
                              fy_proven_value *proof, fy_error *error) {
    const int *leads = proof->leads;
    if (leads[0] < 0 && leads[1] < 0) { /* After a no the other role must be asked about, and its yes would do alone. */
        fy_proof_limits hopeful = *limits;
        hopeful.wants_yes = true;
        bool raised;
        FY_TRY(ask_for_lead(prover, root, (fy_proof_question){role, 1, FY_LONGEST_PROOF}, &hopeful, proof, &raised,
                            error));
        if (!raised && fy_prover_gives_up(prover, limits))
            return FY_OK;
        role ^= !raised;
    }
    for (bool raised = true; raised && is_open(proof);) {
        if (leads[!role] >= 0)
            role = !role;
        int wanted = leads[role] > 0 ? (leads[role] - leads[!role] + 1) / 2 : 1;
        FY_TRY(ask_for_lead(prover, root, (fy_proof_question){role, wanted, FY_LONGEST_PROOF}, limits, proof, &raised,
                            error));
    }
    return FY_OK;
}

/* Asks whether either role can do better within ever more moves. */
static fy_status deepen(fy_prover *prover, const uint64_t *root, const fy_proof_limits *limits, fy_proven_value *proof,
                        fy_error *error) {
    const int *leads = proof->leads;
    for (uint32_t moves = 2; moves < FY_LONGEST_PROOF; moves += 1 + moves / 4)
        for (uint8_t role = 0; role < 2; role++)
            for (bool raised = true; raised && is_open(proof) && leads[!role] < 0;) {
                if (fy_prover_gives_up(prover, limits))
                    return FY_OK;
                fy_proof_question question = {role, FY_MAX(leads[role], 0) + 1, moves};
                FY_TRY(ask_for_lead(prover, root, question, limits, proof, &raised, error));
            }
    return FY_OK;
}

/* Where play can cycle, a search without a limit on the moves may wander for ever, though only it can show a draw. So
 * there the two kinds take turns, each twice as long as the last. */
static fy_status take_turns(fy_prover *prover, const uint64_t *root, const fy_proof_limits *limits,
                            fy_proven_value *proof, fy_error *error) {
    uint8_t leader;
    FY_TRY(guess_leader(prover, root, &leader, error));
    fy_proof_limits turn = *limits;
    for (uint64_t work = fy_prover_work(prover, FIRST_TURN_WORK);; work *= 2) {
        turn.most_cyclic_work = prover->work + work;
        FY_TRY(narrow_leads(prover, root, leader, &turn, proof, error));
        if (!is_open(proof) || fy_prover_gives_up(prover, limits) || !fy_prover_gives_up(prover, &turn))
            return FY_OK;
        turn.most_cyclic_work = prover->work + DEEPENING_SHARE * work;
        FY_TRY(deepen(prover, root, &turn, proof, error));
    }
}

static void bound_goals(const fy_prover *prover, fy_proven_value *proof) {
    const fy_goal_range *ranges = prover->endings.ranges;
    for (size_t role = 0; role < 2; role++) {
        fy_goal_range *bounds = &proof->bounds[role];
        *bounds = ranges[role];
        if (prover->seen.ambiguous)
            continue;
        bounds->least = FY_MAX(bounds->least, proof->leads[role] + ranges[!role].least);
        if (prover->zero_sum)
            *bounds = (fy_goal_range){FY_MAX(bounds->least, (FY_WIN + proof->leads[role]) / 2),
                                      FY_MIN(bounds->most, (FY_WIN - proof->leads[!role]) / 2)};
        if (proof->leads[!role] == greatest_lead(prover, !role))
            bounds->most = bounds->least;
    }
    proof->proven = !prover->seen.ambiguous && proof->leads[0] + proof->leads[1] == 0 &&
                    (prover->zero_sum || is_outright(prover, proof));
}

static fy_status find_leads(fy_prover *prover, const uint64_t *root, const fy_proof_limits *limits,
                            fy_proven_value *proof, fy_error *error) {
    fy_status status = take_turns(prover, root, limits, proof, error);
    bool informative = proof->leads[0] > -greatest_lead(prover, 1) || proof->leads[1] > -greatest_lead(prover, 0);
    if ((status != FY_OK && status != FY_STOPPED) || !informative || is_outright(prover, proof) ||
        prover->zero_sum_asked || prover->seen.other_sums)
        return status;
    fy_budget grace = fy_budget_with_grace(limits->budget);
    FY_TRY(fy_prove_zero_sum(prover->engine, &grace, &prover->zero_sum, error));
    prover->zero_sum_asked = prover->zero_sum || !fy_budget_spent(&grace);
    return status;
}

static fy_status find_goals(fy_prover *prover, const uint64_t *root, const fy_proof_limits *limits,
                            fy_proven_value *proof, fy_error *error) {
    *proof = (fy_proven_value){.line = {proof->line.items, 0, proof->line.capacity},
                               .leads = {-greatest_lead(prover, 1), -greatest_lead(prover, 0)}};
    fy_prover_limit(prover, limits->budget);
    fy_survey survey = {0};
    fy_status status = fy_machine_survey(prover->machine, root, 1, &survey, error);
    bool playable = status == FY_OK && fy_turn_in(&survey, 2, 0).widest > 0;
    fy_survey_free(&survey);
    if (playable)
        status = find_leads(prover, root, limits, proof, error);
    bound_goals(prover, proof);
    proof->fewest_moves = proof->proven && is_outright(prover, proof);
    return status;
}

typedef struct {
    fy_prover *prover;
    const fy_proven_value *proof;
    bool exact;
    fy_survey survey;
    fy_u64_vector states; /* Room for two, which take turns as parent and child. */
    fy_term_vector line;
    bool ends;
} follower;

/* The question whose answer has a move that keeps the value. The leader must also keep to the moves that are left, or
 * it could go round a cycle of won positions for ever. */
static fy_proof_question question_for(const follower *self, uint8_t mover, uint32_t moves_left) {
    const int *leads = self->proof->leads;
    if (leads[mover] > 0)
        return (fy_proof_question){mover, leads[mover], moves_left};
    if (is_outright(self->prover, self->proof))
        return (fy_proof_question){!mover, leads[!mover], moves_left - self->exact};
    return (fy_proof_question){!mover, leads[!mover] + 1, FY_LONGEST_PROOF};
}

static fy_status follow(follower *self, const uint64_t *state, const fy_proof_limits *limits, fy_error *error) {
    fy_prover *prover = self->prover;
    size_t words = prover->engine->state_words;
    FY_NEED(FY_RESIZE(&self->states, 2 * words), error);
    uint32_t moves_left = self->proof->most_moves ? self->proof->most_moves : FY_LONGEST_PROOF;
    for (size_t ply = 0;; ply++, moves_left--) {
        FY_TRY(fy_machine_survey(prover->machine, state, 1, &self->survey, error));
        fy_turn turn = fy_turn_in(&self->survey, 2, 0);
        self->ends = self->survey.terminal.items[0];
        if (turn.widest == 0 || moves_left == 0)
            return FY_OK;
        fy_proof_question question = question_for(self, (uint8_t)turn.mover, moves_left);
        fy_proof_answer answer = {0};
        fy_choice_moves(&self->survey, 2, 0, 0, answer.moves);
        bool answered = true;
        if (turn.widest > 1 && question.moves > 0)
            FY_TRY(fy_prover_ask(prover, state, question, limits, &answer, &answered, error));
        if (!answered || (turn.widest > 1 && question.moves == FY_LONGEST_PROOF && answer.guarantee.lead <= 0 &&
                          answer.guarantee.moves != FY_FOR_EVER))
            return FY_OK;
        uint64_t *child = self->states.items + ply % 2 * words;
        FY_TRY(fy_machine_advance(prover->machine, state, answer.moves, 1, child, error));
        FY_NEED(fy_line_append(&self->line, prover->engine, answer.moves), error);
        state = child;
    }
}

static fy_status find_line(fy_prover *prover, const uint64_t *root, const fy_proof_limits *limits, bool exact,
                           fy_proven_value *proof, fy_error *error) {
    follower self = {prover, proof, .exact = exact};
    fy_prover_limit(prover, limits->budget);
    fy_status status = follow(&self, root, limits, error);
    if (self.ends || !proof->ends) {
        fy_term_vector former = proof->line;
        proof->line = self.line;
        self.line = former;
        proof->ends = self.ends;
        proof->exact = self.ends && exact;
    }
    proof->proven &= !prover->seen.ambiguous;
    free((void *)self.line.items);
    free(self.states.items);
    fy_survey_free(&self.survey);
    return status;
}

/* Only for an outright win. With any other result a role might stretch the game by giving up some of its goal. */
static fy_status find_distance(fy_prover *prover, const uint64_t *root, const fy_proof_limits *limits,
                               fy_proven_value *proof, fy_error *error) {
    if (!proof->proven || proof->fewest_moves == 0)
        return FY_OK;
    uint8_t winner = leader_of(proof);
    while (proof->fewest_moves < proof->most_moves) {
        fy_proof_question question = {winner, proof->leads[winner], (proof->fewest_moves + proof->most_moves) / 2};
        fy_proof_answer answer;
        bool answered;
        FY_TRY(fy_prover_ask(prover, root, question, limits, &answer, &answered, error));
        if (!answered)
            return FY_OK;
        if (answer.guarantee.role == winner)
            proof->most_moves = answer.guarantee.moves;
        else
            proof->fewest_moves = answer.guarantee.moves + 1U;
    }
    return find_line(prover, root, limits, true, proof, error);
}

fy_status fy_prove_value(fy_prover *prover, const uint64_t *root, const fy_proof_limits *limits,
                         const fy_budget *for_line, bool patient, fy_proven_value *proof, fy_error *error) {
    uint64_t before = prover->work;
    FY_TRY(find_goals(prover, root, limits, proof, error));
    if (!proof->proven)
        return FY_OK;
    fy_proof_limits later = {for_line, .on_trial = limits->on_trial, .progress = limits->progress, limits->context};
    FY_TRY(find_line(prover, root, &later, false, proof, error));
    if (later.on_trial && !proof->ends && fy_prover_gives_way(prover))
        return FY_OK;
    later.on_trial = false;
    later.most_work =
        patient ? 0 : prover->work + (prover->work - before) / DISTANCE_SHARE + fy_prover_work(prover, DISTANCE_WORK);
    return find_distance(prover, root, &later, proof, error);
}

fy_valuation fy_proof_valuation(const fy_prover *prover, const fy_proven_value *proof, size_t role, uint32_t earlier) {
    const int goals[] = {proof->bounds[0].least, proof->bounds[1].least};
    uint32_t distance =
        (proof->fewest_moves && !proof->ends ? proof->most_moves : (uint32_t)proof->line.count / 2) + earlier;
    return fy_valuation_claim(fy_valuation_of(&prover->endings, role, goals, FY_ENDS, distance), proof->proven,
                              proof->exact);
}
