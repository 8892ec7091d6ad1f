/* The search plays for the lead, whereas a role plays for its goal. The two agree in two cases. One is a lead that is
 * the greatest possible, since the role that can force it could want nothing more. The other is a game whose goals
 * always add up to 100. Failing both, a lead still shows the least that its role gets. */
#include "search/proof/value.h"

#include "search/core/expand.h"
#include "search/core/trail.h"

/* Guesses. The games and the work are for each lane. */
enum { GUESSING_GAMES = 4, LONGEST_GAME = 200, DISTANCE_WORK = 500, DISTANCE_SHARE = 16 };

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
    fy_playouts playouts = {root, 1, GUESSING_GAMES * prover->playing->lanes, LONGEST_GAME, .goal_sums = sums};
    FY_TRY(fy_machine_playouts(prover->machine, &playouts, error));
    *role = sums[1] > sums[0];
    return FY_OK;
}

/* Each answer raises the lead that one role is sure of, until the two are opposite. */
static fy_status narrow_leads(fy_prover *prover, const uint64_t *root, const fy_proof_limits *limits,
                              fy_proven_value *proof, fy_error *error) {
    uint8_t role;
    FY_TRY(guess_leader(prover, root, &role, error));
    for (int *leads = proof->leads; leads[0] + leads[1] < 0;) {
        if (leads[!role] >= 0)
            role = !role;
        int wanted = leads[role] > 0 ? (leads[role] - leads[!role] + 1) / 2 : 1;
        fy_proof_answer answer;
        bool answered;
        FY_TRY(fy_prover_ask(prover, root, (fy_proof_question){role, wanted, FY_LONGEST_PROOF}, limits, &answer,
                             &answered, error));
        if (!answered || (answer.guarantee.lead <= 0 && answer.guarantee.moves != FY_FOR_EVER))
            break;
        leads[answer.guarantee.role] = answer.guarantee.lead;
        if (answer.guarantee.lead > 0)
            proof->most_moves = answer.guarantee.moves;
    }
    return FY_OK;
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
    fy_status status = narrow_leads(prover, root, limits, proof, error);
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
        bool answered = true;
        if (turn.widest > 1 && question.moves > 0)
            FY_TRY(fy_prover_ask(prover, state, question, limits, &answer, &answered, error));
        if (!answered || (turn.widest > 1 && question.moves == FY_LONGEST_PROOF && answer.guarantee.lead <= 0 &&
                          answer.guarantee.moves != FY_FOR_EVER))
            return FY_OK;
        fy_move joint_move[2];
        uint64_t *child = self->states.items + ply % 2 * words;
        fy_choice_moves(&self->survey, 2, 0, answer.choice, joint_move);
        FY_TRY(fy_machine_advance(prover->machine, state, joint_move, 1, child, error));
        FY_NEED(fy_line_append(&self->line, prover->engine, joint_move), error);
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
    fy_proof_limits later = {for_line, .progress = limits->progress, limits->context};
    FY_TRY(find_line(prover, root, &later, false, proof, error));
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
