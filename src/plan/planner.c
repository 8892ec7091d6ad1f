/* Keeps the procedures, and plans each from its rules. A recursive call is presumed safe while its procedure is being
 * planned; if that proves wrong, whatever was planned meanwhile is planned again. */
#include "plan/draft.h"
#include "plan/project.h"

#include <math.h>
#include <string.h>

enum {
    DEEPEST = 64,       /* Beyond this many nested calls, planning is postponed rather than recursive. */
    MOST_TRIALS = 16,   /* Of one relation's procedures; the others are planned only once they are chosen. */
    SHORTEST_TABLE = 4, /* This many facts in a row, among rules, get an index. */
    USUAL_VARIETY = 8,
};

void *fy_planner_keep(fy_planner *planner, const void *result) {
    if (!result && !fy_planner_failed(planner))
        fy_out_of_memory(&planner->failure);
    return (void *)result;
}

const fy_term_vector *fy_stored_rows(const fy_planner *planner, const fy_request *request) {
    const fy_relation *relation = request->relation;
    if (request->only_rule || request->open || request->listing == FY_PROOFS)
        return NULL;
    if (relation == planner->program->keywords[FY_TRUE])
        return planner->facts;
    if (relation == planner->program->keywords[FY_DOES])
        return planner->moves;
    if (relation->index >= planner->statics->count) /* A query made it. */
        return NULL;
    const fy_static_table *table = &planner->statics->tables[relation->index];
    return table->known && (relation->only_facts || !request->ordered) ? &table->rows : NULL;
}

static fy_procedure *new_procedure(fy_planner *planner, const fy_request *request) {
    size_t width = strlen(request->mode);
    fy_procedure *procedure = FY_NEW(&planner->arena, fy_procedure, 1);
    uint16_t *slots = FY_NEW(&planner->arena, uint16_t, 2 * width);
    char *mode = fy_arena_string(&planner->arena, request->mode, width);
    fy_openness *openness = request->open ? FY_NEW(&planner->arena, fy_openness, width) : NULL;
    if (!procedure || !slots || !mode || (request->open && !openness))
        return fy_planner_keep(planner, NULL);
    *procedure = (fy_procedure){request->relation, request->pattern, mode, .inputs = slots, .outputs = slots + width};
    procedure->ordered = request->ordered;
    procedure->listing = request->listing;
    procedure->openness = openness;
    procedure->only_rule = request->only_rule;
    procedure->scope = request->relation ? request->relation->scope : FY_PER_MOVE;
    procedure->slot_count = (uint32_t)width;
    for (uint16_t slot = 0; mode[slot]; slot++) {
        if (mode[slot] == FY_GIVEN)
            procedure->inputs[procedure->input_count++] = slot;
        if (mode[slot] == FY_WANTED)
            procedure->outputs[procedure->output_count++] = slot;
    }
    return procedure;
}

/* A variable takes no more values than the narrowest stored column that it is in. */
static void estimate_variety(fy_draft *draft) {
    for (size_t slot = 0; slot < draft->first_own_slot + draft->rule->variable_count; slot++)
        draft->variety[slot] = INFINITY;
    for (const fy_subgoal *subgoal = draft->body.parts; subgoal < draft->body.parts + draft->body.part_count;
         subgoal++) {
        fy_call_site site;
        if (subgoal->goal->kind != FY_GOAL_CALL || subgoal->term->ground ||
            !fy_stored_rows(draft->planner, &(fy_request){.relation = subgoal->goal->relation}) ||
            !fy_call_site_of(draft, subgoal, &(fy_setting){.live = subgoal->mentions}, &site))
            continue;
        for (uint32_t i = 0; i < site.callee->output_count; i++) {
            float *variety = &draft->variety[site.parts[site.callee->outputs[i]]->variable];
            *variety = fminf(*variety, fmaxf((float)site.callee->variety[site.callee->outputs[i]], 1));
        }
    }
    for (size_t slot = 0; slot < draft->first_own_slot + draft->rule->variable_count; slot++)
        if (isinf(draft->variety[slot]))
            draft->variety[slot] = USUAL_VARIETY;
}

static bool assess_body(fy_draft *draft, bool open) {
    draft->open = open;
    const fy_procedure *procedure = draft->procedure;
    fy_setting setting = {.live = draft->answered, .ordered = procedure->ordered};
    setting.counting = procedure->listing == FY_PROOFS ? FY_COUNTED_BY_CALLER : FY_UNCOUNTED;
    for (uint32_t i = 0; i < procedure->input_count; i++)
        fy_include(&setting.bound, procedure->inputs[i]);
    if (!fy_assess(draft, &draft->body, &setting))
        return false;
    const fy_outlook *outlook = &draft->body.outlook;
    fy_variables known = procedure->listing == FY_CHECKED ? FY_USABLE(outlook) : outlook->bound;
    if (outlook->certainty == FY_NEVER_HOLDS || (draft->open && procedure->openness) || fy_within(setting.live, known))
        return true;
    fy_blame_blank(draft, draft->rule->head_span, setting.live, known, outlook->partial);
    draft->blame.in_head = true;
    return false;
}

static bool allows_holes(const fy_planner *planner) {
    return planner->program->syntax == FY_SYNTAX_PROLOG && !planner->ground_only;
}

/* Ground terms are much faster, so they are tried first, in an order that nobody could tell from Prolog's. Partial
 * terms come next. But if the rule seems to count on its tests waiting, then any order on ground terms is better. */
static bool assess_rule(fy_draft *draft) {
    estimate_variety(draft);
    if (strchr(draft->procedure->mode, FY_PARTIAL))
        return assess_body(draft, true);
    if (assess_body(draft, false))
        return true;
    if (!allows_holes(draft->planner) || fy_is_projection(draft->planner, draft->rule))
        return false;
    fy_blame first = draft->blame;
    bool safe = assess_body(draft, true);
    bool runs = safe || (draft->blame.in_head && draft->blame.rule == draft->rule);
    fy_blame blame = draft->blame.is_blank && first.rule ? first : draft->blame; /* The first found what left it so. */
    if (!runs)
        draft->doubt = FY_GRAVE_DOUBT;
    if (draft->doubt != FY_NO_DOUBT && assess_body(draft, false))
        return true;
    draft->blame = blame;
    return safe && (draft->open || assess_body(draft, true));
}

/* A procedure's plan as it grows, clause by clause. */
typedef struct {
    fy_planner *planner;
    fy_procedure *procedure;
    fy_step **last;
    double answers, cost;
    bool closed; /* A clause is sure to reach its cut, so no later one is tried. */
} clause_list;

static void append_clause(clause_list *list, fy_step *first, const fy_rule *rule) {
    if (first && *list->last) {
        fy_step *either = fy_planner_keep(list->planner, FY_NEW(&list->planner->arena, fy_step, 1));
        if (!either)
            return;
        *either = (fy_step){FY_STEP_EITHER, .next = *list->last, .rule = rule, .span = rule->head_span};
        *list->last = either;
        list->last = &either->otherwise;
    }
    if (first)
        *list->last = first;
}

static bool cannot_fail(const fy_subgoal *subgoal) {
    for (int side = 0; subgoal->goal->kind == FY_GOAL_UNIFY && side < 2; side++) {
        const fy_term *term = subgoal->term->args[side];
        if (term->kind == FY_VARIABLE && !fy_has(&subgoal->setting.bound, term->variable) && !subgoal->open)
            return true;
    }
    return subgoal->outlook.certainty == FY_ALWAYS_HOLDS;
}

static bool always_cuts(const fy_subgoal *body) {
    const fy_subgoal *subgoal = body->first;
    while (subgoal && cannot_fail(subgoal))
        subgoal = subgoal->following;
    return subgoal && subgoal->goal->kind == FY_GOAL_CUT;
}

static bool append_rule(clause_list *list, const fy_rule *rule) {
    fy_procedure *procedure = list->procedure;
    fy_draft draft = {list->planner, procedure, rule, .first_own_slot = (uint32_t)strlen(procedure->mode)};
    bool applies = fy_instantiate(&draft);
    bool safe = !applies || assess_rule(&draft);
    if (applies && safe) {
        append_clause(list, fy_compile(&draft), rule);
        procedure->slot_count = FY_MAX(procedure->slot_count, draft.slot_count);
        procedure->uses_holes |= draft.uses_holes;
        procedure->uses_dif |= draft.uses_dif;
        procedure->needs_values |= draft.open && draft.needs_values;
        procedure->endless |= draft.open && draft.endless;
        if (procedure->openness)
            fy_note_openness(&draft, procedure);
        list->closed = always_cuts(&draft.body);
        list->answers += draft.body.outlook.solutions;
        list->cost += draft.body.outlook.cost;
    }
    procedure->blame = draft.blame;
    fy_arena_free(&draft.arena);
    return safe && !fy_planner_failed(list->planner);
}

/* The parts of a projected rule may each need what another binds, where the rule as written does not. */
static bool append_projected(clause_list *list, const fy_rule *rule) {
    bool is_set = list->procedure->listing == FY_ANSWERS && !list->procedure->ordered && !list->procedure->openness;
    const fy_rule *projected = list->planner->relaxed && is_set ? fy_project(list->planner, rule) : rule;
    return (projected != rule && append_rule(list, projected)) || append_rule(list, rule);
}

static bool append_table(clause_list *list, const fy_rule *const *facts, size_t count) {
    fy_planner *planner = list->planner;
    const fy_procedure *procedure = list->procedure;
    fy_request same = {procedure->relation, procedure->pattern, procedure->mode, .ordered = procedure->ordered};
    same.listing = procedure->listing == FY_PROOFS ? FY_PROOFS : FY_ANSWERS;
    fy_procedure *table = new_procedure(planner, &same);
    fy_term_vector *rows = FY_NEW(&planner->arena, fy_term_vector, 1);
    const fy_term **heads = FY_NEW(&planner->arena, const fy_term *, count);
    if (!table || !rows || !heads)
        return fy_planner_keep(planner, NULL);
    for (size_t i = 0; i < count; i++)
        heads[i] = facts[i]->head;
    *rows = (fy_term_vector){heads, count, count};
    table->rows = rows;
    table->scope = FY_STATIC;
    append_clause(list, fy_compile_forwarding(planner, procedure, table, facts[0]), facts[0]);
    list->answers += procedure->input_count ? 1 : (double)count;
    return !fy_planner_failed(planner);
}

static bool append_rules(clause_list *list, const fy_rule *const *rules, size_t count) {
    for (size_t i = 0; i < count && !list->closed;) {
        size_t facts = 0;
        while (!list->procedure->openness && i + facts < count && !rules[i + facts]->body &&
               rules[i + facts]->head->ground)
            facts++;
        bool as_table = facts >= SHORTEST_TABLE;
        if (!(as_table ? append_table(list, rules + i, facts) : append_projected(list, rules[i])))
            return false;
        i += as_table ? facts : 1;
    }
    return true;
}

static bool append_source(clause_list *list, fy_procedure *source) {
    fy_procedure *procedure = list->procedure;
    procedure->blame = source->blame;
    if (source->progress == FY_UNSAFE)
        return false;
    source->presumed_safe |= source->progress != FY_PLANNED;
    fy_require_plan(list->planner, source);
    procedure->slot_count = (uint32_t)strlen(source->mode);
    procedure->uses_holes = source->uses_holes;
    procedure->needs_values = source->needs_values;
    procedure->endless = source->endless;
    for (uint32_t slot = 0; procedure->openness && slot < procedure->slot_count; slot++)
        fy_raise_openness(list->planner, procedure, slot, source->openness[slot]);
    procedure->first = fy_compile_forwarding(list->planner, procedure, source, procedure->relation->rules.items[0]);
    list->answers = source->answers;
    list->cost += source->cost;
    return !fy_planner_failed(list->planner);
}

static void plan_rules(fy_planner *planner, fy_procedure *procedure) {
    procedure->progress = FY_PLANNING;
    procedure->first = NULL;
    clause_list list = {planner, procedure, &procedure->first, .cost = 2};
    fy_rule_vector rules = {0};
    bool listed = procedure->only_rule ? FY_PUSH(&rules, procedure->only_rule)
                                       : fy_rules_matching(procedure->relation, procedure->pattern, &rules);
    if (!listed || !FY_PUSH(&planner->fresh, procedure))
        fy_planner_keep(planner, NULL);
    planner->depth++;
    fy_procedure *source = rules.count > 0 ? fy_source_of(planner, procedure) : NULL;
    bool safe = !fy_planner_failed(planner) &&
                (source ? append_source(&list, source) : append_rules(&list, rules.items, rules.count));
    planner->depth--;
    free((void *)rules.items);

    procedure->progress = fy_planner_failed(planner) ? FY_UNPLANNED : safe ? FY_PLANNED : FY_UNSAFE;
    procedure->answers =
        fmin(list.answers, procedure->output_count ? pow(4 * USUAL_VARIETY, procedure->output_count) : 0.9);
    procedure->cost = fmin(list.cost, 1e12);
    planner->misled |= !safe && procedure->presumed_safe;
}

static fy_procedure *find_or_make(fy_planner *planner, const fy_request *request) {
    if (request->only_rule)
        return new_procedure(planner, request);
    fy_terms *terms = planner->program->terms;
    bool stored = fy_stored_rows(planner, request); /* Statics become so as they are derived. */
    int64_t variant =
        4 * (FY_LISTING_COUNT * (int64_t)request->relation->index + request->listing) + 2 * stored + request->ordered;
    const fy_term *parts[] = {request->pattern, fy_integer(terms, variant)};
    const fy_term *key = fy_compound(terms, fy_atom(terms, request->mode), 2, parts);
    fy_map_entry *entry = fy_planner_keep(planner, key ? fy_map_insert(&planner->procedures, FY_KEY(key)) : NULL);
    if (entry && !entry->pointer)
        entry->pointer = new_procedure(planner, request);
    return entry ? entry->pointer : NULL;
}

/* Weighing a join order plans its calls, most of them in vain, and a relation has exponentially many modes. */
static bool is_worth_a_trial(fy_planner *planner, const fy_procedure *procedure) {
    fy_map_entry *trials = fy_planner_keep(planner, fy_map_insert(&planner->trials, FY_KEY(procedure->relation)));
    return trials && (!procedure->relation->pure || trials->index++ < MOST_TRIALS);
}

static void start_planning(fy_planner *planner, fy_procedure *procedure, const fy_request *request) {
    procedure->rows = fy_stored_rows(planner, request);
    if (procedure->rows) {
        procedure->answers = 0;
        fy_estimate_stored(planner, procedure);
        procedure->progress = fy_planner_failed(planner) ? FY_UNPLANNED : FY_PLANNED;
        return;
    }
    /* What a caller has to go by until there is a plan. */
    procedure->answers = procedure->output_count ? pow(2, procedure->output_count) : 0.5;
    procedure->cost = 10 + 4 * procedure->answers;
    if (planner->depth == 0 || (planner->depth < DEEPEST && is_worth_a_trial(planner, procedure)))
        plan_rules(planner, procedure);
}

void fy_require_plan(fy_planner *planner, fy_procedure *procedure) {
    if (procedure->progress == FY_UNPLANNED && !FY_PUSH(&planner->postponed, procedure))
        fy_planner_keep(planner, NULL);
}

fy_procedure *fy_procedure_for(fy_planner *planner, const fy_request *request) {
    fy_procedure *procedure = find_or_make(planner, request);
    if (procedure && procedure->progress == FY_UNPLANNED)
        start_planning(planner, procedure, request);
    return fy_planner_failed(planner) ? NULL : procedure;
}

static fy_status explain(const fy_blame *blame, fy_error *error) {
    const fy_rule *rule = blame->rule;
    bool named = blame->variable < rule->variable_count;
    const char *name = named ? rule->variable_names[blame->variable] : "a variable that the caller leaves open";
    if (rule->relation && rule->relation->library) {
        fy_fail(error, FY_INVALID, blame->span, "unsafe rule: this goal needs more of its arguments to have values");
    } else if (blame->in_head) {
        fy_span span =
            named && rule->variable_spans[blame->variable].end ? rule->variable_spans[blame->variable] : blame->span;
        fy_fail(error, FY_INVALID, span, "unsafe rule: nothing gives a value to %s, which the head needs", name);
    } else {
        fy_fail(error, FY_INVALID, blame->span, "unsafe rule: nothing gives a value to %s before this goal needs it",
                name);
    }
    fy_suggest(error, "add a positive condition that lists the values it can take");
    return FY_INVALID;
}

/* Forgets the plans of this request if they cannot be trusted. A verdict of unsafe always can be. */
static void end_attempt(fy_planner *planner) {
    for (size_t i = 0; i < planner->fresh.count; i++) {
        fy_procedure *procedure = planner->fresh.items[i];
        if ((planner->misled || fy_planner_failed(planner)) && procedure->progress == FY_PLANNED)
            procedure->progress = FY_UNPLANNED;
    }
    planner->fresh.count = planner->postponed.count = 0;
}

static void plan_request(fy_planner *planner, const fy_request *request, fy_procedure **procedure) {
    do {
        planner->misled = false;
        *procedure = fy_procedure_for(planner, request);
        while (planner->postponed.count > 0 && !fy_planner_failed(planner)) {
            fy_procedure *waiting = planner->postponed.items[--planner->postponed.count];
            if (waiting->progress == FY_UNPLANNED)
                plan_rules(planner, waiting);
        }
        end_attempt(planner);
    } while (planner->misled && !fy_planner_failed(planner));
}

fy_status fy_plan(fy_planner *planner, const fy_request *request, fy_procedure **procedure, fy_error *error) {
    planner->failure.status = FY_OK;
    planner->effort = 0;
    plan_request(planner, request, procedure);
    if (*procedure && (*procedure)->progress == FY_UNSAFE && allows_holes(planner)) {
        fy_request checked = *request;
        checked.listing = FY_CHECKED;
        plan_request(planner, &checked, procedure);
    }
    if (fy_planner_failed(planner) || !*procedure) {
        *error = planner->failure;
        return error->status;
    }
    return (*procedure)->progress == FY_UNSAFE ? explain(&(*procedure)->blame, error) : FY_OK;
}

void fy_planner_free(fy_planner *planner) {
    fy_map_free(&planner->procedures);
    fy_map_free(&planner->projections);
    fy_map_free(&planner->trials);
    free((void *)planner->fresh.items);
    free((void *)planner->postponed.items);
    fy_arena_free(&planner->arena);
    *planner = (fy_planner){planner->program,
                            planner->statics,
                            planner->facts,
                            planner->moves,
                            .relaxed = planner->relaxed,
                            .ground_only = planner->ground_only};
}
