/* The checker, explanations, hints, drawings and conversion in their public form. */
#include "api/objects.h"
#include "convert/convert.h"
#include "json/reports.h"

#include <ferry/workbench.h>

enum { HINT_SECONDS = 3 };

/* What the calls lend. */
struct fy_api_workbench {
    fy_check_report checked;
    FY_VECTOR(ferry_finding) finding_list;
    fy_text json;
    ferry_findings findings;

    fy_explanation explained; /* Its arena holds the public reasons too. */
    fy_text reasons;
    ferry_explanation explanation;

    FY_VECTOR(ferry_hint) hints;

    fy_text drawn;
    ferry_drawing drawing;

    fy_text converted;
};

typedef struct fy_api_workbench workbench;

static void forget_findings(workbench *self) {
    for (size_t i = 0; i < self->finding_list.count; i++)
        ferry_report_free((ferry_report *)self->finding_list.items[i].report);
    self->finding_list.count = 0;
    fy_check_report_free(&self->checked);
    self->checked = (fy_check_report){0};
    fy_text_free(&self->json);
}

static void forget_explanation(workbench *self) {
    fy_explanation_free(&self->explained);
    self->explained = (fy_explanation){0};
    fy_text_free(&self->reasons);
}

void fy_api_workbench_free(workbench *self) {
    if (!self)
        return;
    forget_findings(self);
    forget_explanation(self);
    free(self->finding_list.items);
    free(self->hints.items);
    fy_text_free(&self->drawn);
    fy_text_free(&self->converted);
    free(self);
}

static bool need_workbench(ferry_machine *machine) {
    if (!machine->workbench)
        machine->workbench = FY_ALLOCATE(workbench, 1);
    return machine->workbench != NULL;
}

/* The state is not looked at, since one in which a rule fails can still be drawn, explained and checked. */
static fy_status begin(ferry_machine *machine, const ferry_state *state, size_t role, fy_error *error) {
    FY_TRY(fy_api_begin(machine, state, role, error));
    FY_NEED(need_workbench(machine), error);
    machine->positioned = false;
    return fy_history_start_at(&machine->session.history, &state->facts, error);
}

static void limit_time(ferry_machine *machine, double seconds) {
    if (machine->seconds <= 0)
        machine->session.budget.deadline = fy_wall_seconds() + seconds;
}

static ferry_status result(const ferry_machine *machine, fy_status status, const fy_error *cause, ferry_error *error) {
    return fy_api_result(machine->game->rules->source, status, cause, error);
}

static ferry_report *report_on(const fy_game *game, const fy_finding *finding) {
    fy_diagnostics entries = {0};
    bool listed = FY_PUSH(&entries.list, finding->diagnostic);
    for (size_t i = 0; listed && i < finding->notes.count; i++)
        listed = FY_PUSH(&entries.list, finding->notes.items[i]);
    ferry_report *report = listed ? fy_api_report(game->source, &entries) : NULL;
    free(entries.list.items);
    return report;
}

static fy_status check(ferry_machine *machine, const ferry_state *start, fy_error *error) {
    const fy_game *game = machine->game->rules;
    FY_TRY(begin(machine, start, 0, error));
    workbench *self = machine->workbench;
    forget_findings(self);
    limit_time(machine, FY_DEFAULT_CHECK_SECONDS);
    FY_TRY(fy_session_check(&machine->session, (fy_check_options){0}, &self->checked, error));
    FY_TRY(fy_json_write(&self->json, fy_json_check_report(game, &self->checked), error));

    size_t count = self->checked.findings.list.count;
    FY_NEED(FY_RESERVE(&self->finding_list, count), error);
    for (size_t i = 0; i < count; i++) {
        const fy_finding *found = &self->checked.findings.list.items[i];
        ferry_finding *finding = &self->finding_list.items[self->finding_list.count++];
        *finding = (ferry_finding){.next = i + 1 < count ? finding + 1 : NULL,
                                   .report = report_on(game, found),
                                   .played = found->played,
                                   .length = found->line.count / game->roles.count,
                                   .line = found->line.items};
        FY_NEED(finding->report, error);
    }
    self->findings = (ferry_findings){.first = count > 0 ? self->finding_list.items : NULL,
                                      .exhaustive = self->checked.explored.end == FY_EXPLORED_COMPLETE,
                                      .states = self->checked.explored.states,
                                      .json = fy_text_string(&self->json)};
    return FY_OK;
}

ferry_status ferry_check(ferry_machine *machine, const ferry_state *start, const ferry_findings **findings,
                         ferry_error *error) {
    fy_error cause;
    fy_status status = check(machine, start, &cause);
    *findings = status == FY_OK ? &machine->workbench->findings : NULL;
    return result(machine, status, &cause, error);
}

/* Sets *link to a copy of a reason and those after it. False when memory runs out. */
static bool copy_reasons(fy_arena *arena, const fy_source *source, const fy_reason *reason, const ferry_reason **link) {
    for (; reason; reason = reason->next) {
        ferry_reason *copy = FY_NEW(arena, ferry_reason, 1);
        if (!copy)
            return false;
        const char *remark = reason->same_as ? "explained elsewhere in the tree" : reason->remark;
        *copy = (ferry_reason){.text = reason->text,
                               .remark = remark ? remark : "",
                               .line = reason->rule.end > 0 ? fy_source_locate(source, reason->rule).line : 0,
                               .is_goal = reason->is_goal,
                               .holds = reason->holds,
                               .unfinished = reason->unfinished,
                               .file = fy_source_locate(source, reason->rule).file};
        *link = copy;
        link = &copy->next;
        if (!copy_reasons(arena, source, reason->first_child, &copy->first_child))
            return false;
    }
    return true;
}

static fy_status explain(ferry_machine *machine, const ferry_state *state, const char *goal, fy_inquiry *inquiry,
                         fy_error *error) {
    FY_TRY(begin(machine, state, 0, error));
    FY_TRY(fy_api_ask(machine, goal, inquiry, error));
    workbench *self = machine->workbench;
    forget_explanation(self);
    FY_TRY(fy_session_explain(&machine->session, inquiry, &self->explained, error));
    fy_draw_explanation(&self->reasons, &self->explained, false);
    self->explanation = (ferry_explanation){inquiry->answers.count > 0, .text = fy_text_string(&self->reasons)};
    FY_NEED(!self->reasons.failed && copy_reasons(&self->explained.arena, machine->game->rules->source,
                                                  self->explained.first, &self->explanation.first),
            error);
    return FY_OK;
}

ferry_status ferry_explain(ferry_machine *machine, const ferry_state *state, const char *goal,
                           const ferry_explanation **explanation, ferry_error *error) {
    fy_error cause;
    fy_inquiry inquiry = {0};
    fy_status status = explain(machine, state, goal, &inquiry, &cause);
    fy_inquiry_free(&inquiry);
    *explanation = status == FY_OK ? &machine->workbench->explanation : NULL;
    return result(machine, status, &cause, error);
}

static fy_status hint(ferry_machine *machine, const ferry_state *state, size_t role, fy_ranking *ranking,
                      fy_error *error) {
    fy_session *session = &machine->session;
    FY_TRY(begin(machine, state, role, error));
    FY_TRY(fy_history_look(&session->history, error));
    for (size_t mover = 0; mover < session->game->roles.count; mover++)
        FY_TRY(fy_position_require_move(&session->history.position, mover, error));
    fy_api_drop_lanes(machine);
    FY_TRY(fy_session_need_engine(session, &state->facts, false, error));
    limit_time(machine, HINT_SECONDS);
    FY_TRY(fy_session_hint(session, role, ranking, error));

    size_t count = ranking->moves.count;
    FY_NEED(FY_RESIZE(&machine->workbench->hints, count), error);
    ferry_hint *hints = machine->workbench->hints.items;
    for (size_t i = 0; i < count; i++) {
        const fy_valuation *value = &ranking->moves.items[i].value;
        hints[i] = (ferry_hint){.next = i + 1 < count ? &hints[i + 1] : NULL,
                                .move = ranking->moves.items[i].move,
                                .value = value->utility,
                                .proven = value->proven,
                                .distance = value->exact ? value->distance : 0};
    }
    return FY_OK;
}

ferry_status ferry_hints(ferry_machine *machine, const ferry_state *state, size_t role, const ferry_hint **best,
                         ferry_error *error) {
    fy_error cause;
    fy_ranking ranking = {0};
    fy_status status = hint(machine, state, role, &ranking, &cause);
    *best = status == FY_OK && ranking.moves.count > 0 ? machine->workbench->hints.items : NULL;
    free(ranking.moves.items);
    return result(machine, status, &cause, error);
}

static fy_status draw(ferry_machine *machine, const ferry_state *state, fy_error *error) {
    FY_TRY(begin(machine, state, 0, error));
    workbench *self = machine->workbench;
    const fy_view *view;
    fy_text_free(&self->drawn);
    FY_TRY(fy_session_draw(&machine->session, 0, &self->drawn, error));
    FY_NEED(!self->drawn.failed, error);
    FY_TRY(fy_session_view(&machine->session, &view, error));
    self->drawing = (ferry_drawing){.text = fy_text_string(&self->drawn),
                                    .rows = view->rows,
                                    .columns = view->columns,
                                    .cells = view->cells,
                                    .row_names = view->row_names,
                                    .column_names = view->column_names,
                                    .other_facts = {view->rest.items, view->rest.count}};
    return FY_OK;
}

ferry_status ferry_draw(ferry_machine *machine, const ferry_state *state, const ferry_drawing **drawing,
                        ferry_error *error) {
    fy_error cause;
    fy_status status = draw(machine, state, &cause);
    *drawing = status == FY_OK ? &machine->workbench->drawing : NULL;
    return result(machine, status, &cause, error);
}

static fy_status convert(ferry_machine *machine, ferry_syntax syntax, fy_diagnostics *diagnostics, fy_error *error) {
    if (syntax != FERRY_SYNTAX_PROLOG && syntax != FERRY_SYNTAX_KIF)
        return fy_fail(error, FY_INVALID, FY_NOWHERE, "rules can be written only in Prolog or KIF");
    FY_NEED(need_workbench(machine), error);
    fy_text *text = &machine->workbench->converted;
    fy_text_free(text);
    fy_syntax target = syntax == FERRY_SYNTAX_KIF ? FY_SYNTAX_KIF : FY_SYNTAX_PROLOG;
    if (fy_convert(machine->game->rules, target, text, diagnostics) != FY_OK || text->failed)
        return fy_api_first_error(diagnostics, error);
    return FY_OK;
}

ferry_status ferry_convert(ferry_machine *machine, ferry_syntax syntax, const char **text, ferry_error *error) {
    fy_error cause;
    fy_diagnostics diagnostics = {0};
    fy_status status = convert(machine, syntax, &diagnostics, &cause);
    fy_diagnostics_free(&diagnostics);
    *text = status == FY_OK ? fy_text_string(&machine->workbench->converted) : NULL;
    return result(machine, status, &cause, error);
}
