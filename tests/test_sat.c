/* Our use of the SAT solver, against exhaustive search and on formulas whose answers are known. */
#include "harness.h"

#include "base/random.h"
#include "circuit/sat.h"

enum { VARIABLES = 10, CLAUSES = 60, WIDTH = 3 };

static fy_sat_answer solve(fy_sat *sat, uint64_t max_conflicts) {
    fy_sat_answer answer;
    fy_error error;
    ASSERT_OK(fy_sat_solve(sat, max_conflicts, NULL, &answer, &error), error);
    return answer;
}

static fy_sat *with_variables(size_t count) {
    fy_sat *sat = fy_sat_new();
    for (size_t i = 1; i <= count; i++)
        ck_assert_uint_eq(fy_sat_variable(sat), fy_wire_of(i));
    return sat;
}

/* Bit i of an assignment is variable i, and variable 0 is false. */
static bool satisfies(uint32_t assignment, const fy_wire *clauses, size_t count) {
    for (const fy_wire *clause = clauses; clause < clauses + count * WIDTH; clause += WIDTH) {
        bool met = false;
        for (size_t i = 0; i < WIDTH; i++)
            met |= (assignment >> fy_wire_node(clause[i]) & 1) != fy_wire_negated(clause[i]);
        if (!met)
            return false;
    }
    return true;
}

START_TEST(agrees_with_exhaustive_search_after_each_clause) {
    fy_random random = {1};
    for (size_t round = 0; round < 40; round++) {
        fy_sat *sat = with_variables(VARIABLES);
        fy_wire clauses[CLAUSES * WIDTH];
        uint32_t witness = 0;
        for (size_t count = 1; count <= CLAUSES; count++) {
            fy_wire *clause = clauses + (count - 1) * WIDTH;
            for (size_t i = 0; i < WIDTH; i++)
                clause[i] = fy_random_below(&random, 2 * (VARIABLES + 1));
            fy_sat_require(sat, clause, WIDTH);
            while (witness < 2U << VARIABLES && !satisfies(witness, clauses, count))
                witness += 2;
            bool possible = witness < 2U << VARIABLES;
            ck_assert_int_eq(solve(sat, UINT64_MAX), possible ? FY_SATISFIABLE : FY_UNSATISFIABLE);
            uint32_t model = 0;
            for (size_t i = 0; possible && i <= VARIABLES; i++)
                model |= (uint32_t)fy_sat_value(sat, fy_wire_of(i)) << i;
            ck_assert(!possible || satisfies(model, clauses, count));
        }
        fy_sat_free(sat);
    }
}
END_TEST

/* Hard enough to meet the limit on conflicts, and to be carried on afterwards. */
START_TEST(finds_no_room_for_eight_pigeons_in_seven_holes) {
    enum { HOLES = 7, PIGEONS = HOLES + 1 };
    fy_sat *sat = with_variables((size_t)PIGEONS * HOLES);
    for (size_t pigeon = 0; pigeon < PIGEONS; pigeon++) {
        fy_wire somewhere[HOLES];
        for (size_t hole = 0; hole < HOLES; hole++) {
            somewhere[hole] = fy_wire_of(1 + pigeon * HOLES + hole);
            for (size_t other = 0; other < pigeon; other++)
                FY_SAT_REQUIRE(sat, fy_not(somewhere[hole]), fy_not(fy_wire_of(1 + other * HOLES + hole)));
        }
        fy_sat_require(sat, somewhere, HOLES);
    }
    ck_assert_int_eq(solve(sat, 100), FY_UNDECIDED);
    ck_assert_int_eq(solve(sat, UINT64_MAX), FY_UNSATISFIABLE);
    fy_sat_free(sat);
}
END_TEST

START_TEST(a_gate_follows_its_inputs) {
    fy_sat *sat = with_variables(2);
    fy_wire left = fy_wire_of(1), right = fy_wire_of(2);
    ck_assert_uint_eq(fy_sat_and(sat, (fy_wire[]){left, FY_LOW}, 2), FY_LOW);
    ck_assert_uint_eq(fy_sat_and(sat, (fy_wire[]){left, FY_HIGH}, 2), left);
    fy_wire gate = fy_sat_and(sat, (fy_wire[]){left, right}, 2);
    FY_SAT_REQUIRE(sat, left ^ (_i & 1));
    FY_SAT_REQUIRE(sat, right ^ (_i >> 1));
    FY_SAT_REQUIRE(sat, _i == 0 ? fy_not(gate) : gate);
    ck_assert_int_eq(solve(sat, UINT64_MAX), FY_UNSATISFIABLE);
    fy_sat_free(sat);
}
END_TEST

void test_cases(TCase *tests) {
    tcase_add_test(tests, agrees_with_exhaustive_search_after_each_clause);
    tcase_add_test(tests, finds_no_room_for_eight_pigeons_in_seven_holes);
    tcase_add_loop_test(tests, a_gate_follows_its_inputs, 0, 4);
}
