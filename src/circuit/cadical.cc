#include <cadical.hpp>
#include <new>

extern "C" {
#include "circuit/cadical.h"
}

struct fy_cadical final : CaDiCaL::Terminator, CaDiCaL::Learner {
    CaDiCaL::Solver solver;
    const fy_cadical_search *search = nullptr; /* The latest. */

    fy_cadical() {
        solver.set("quiet", 1);
        solver.connect_terminator(this);
        solver.connect_learner(this);
    }

    bool terminate() override {
        return search->must_stop(search->context);
    }

    /* The size is all that is wanted of a clause. */
    bool learning(int size) override {
        search->learnt(search->context, size);
        return false;
    }

    void learn(int /* literal */) override {
    }
};

bool fy_cadical_solve(fy_cadical **solver, const fy_cadical_search *search, int *result) try {
    fy_cadical *self = *solver = *solver != nullptr ? *solver : new fy_cadical;
    self->search = search;
    for (size_t i = 0; i < search->added_count; i++)
        self->solver.add(search->added[i]);
    for (size_t i = 0; i < search->assumed_count; i++)
        self->solver.assume(search->assumed[i]);
    self->solver.limit("conflicts", search->conflicts);
    *result = self->solver.solve();
    return true;
} catch (const std::bad_alloc &) {
    return false;
}

bool fy_cadical_value(fy_cadical *solver, int variable) {
    return solver->solver.val(variable) > 0;
}

void fy_cadical_free(fy_cadical *solver) {
    delete solver;
}
