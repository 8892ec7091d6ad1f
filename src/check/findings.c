#include "check/findings.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MOST_OF_A_KIND = 50 };

static const char *const codes[FY_FINDING_KIND_COUNT] = {
    [FY_NO_LEGAL_MOVE] = "no-legal-move",     [FY_NO_GOAL] = "no-goal",
    [FY_MANY_GOALS] = "many-goals",           [FY_GOAL_OUT_OF_RANGE] = "goal-out-of-range",
    [FY_UNWINNABLE] = "unwinnable",           [FY_RULE_ERROR] = "rule-error",
    [FY_UNSEEN_LEGALITY] = "unseen-legality", [FY_MAY_NOT_END] = "may-not-end",
    [FY_UNUSED_RELATION] = "unused-relation", [FY_UNUSED_RULE] = "unused-rule",
    [FY_NEVER_TRUE] = "never-true",           [FY_SINGLETON_VARIABLE] = "singleton-variable",
    [FY_ARITY_MISMATCH] = "arity-mismatch",   [FY_NOT_A_ROLE] = "not-a-role",
    [FY_BAD_DECLARATION] = "bad-declaration", [FY_UNDECLARED_MOVE] = "undeclared-move",
    [FY_UNDECLARED_FACT] = "undeclared-fact", [FY_ORDER_DEPENDENT] = "order-dependent",
    [FY_UNUSED_CONTROL] = "unused-control",   [FY_FROM_LOADING] = "load-warning",
};

static void release(fy_finding *finding) {
    free(finding->notes.items);
    free((void *)finding->line.items);
    free((void *)finding->other_line.items);
}

/* Takes over what `finding` owns. */
static fy_finding *keep(fy_findings *findings, fy_finding finding) {
    if (finding.kind != FY_FROM_LOADING && findings->counts[finding.kind] >= MOST_OF_A_KIND) {
        findings->omitted++;
    } else if (FY_PUSH(&findings->list, finding)) {
        findings->counts[finding.kind]++;
        return &findings->list.items[findings->list.count - 1];
    } else {
        findings->failed = true;
    }
    release(&findings->discarded);
    findings->discarded = finding;
    return &findings->discarded;
}

FY_VPRINTF(3)
static fy_diagnostic compose(fy_severity severity, fy_span span, const char *format, va_list arguments) {
    fy_diagnostic diagnostic = {.severity = severity};
    char message[2 * sizeof diagnostic.detail.message];
    vsnprintf(message, sizeof message, format, arguments);
    fy_fail(&diagnostic.detail, severity == FY_ERROR ? FY_INVALID : FY_OK, span, "%s", message);
    return diagnostic;
}

fy_finding *fy_add_finding(fy_findings *findings, fy_finding_kind kind, fy_span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fy_diagnostic diagnostic = compose(kind < FY_MAY_NOT_END ? FY_ERROR : FY_WARNING, span, format, arguments);
    va_end(arguments);
    diagnostic.code = codes[kind];
    return keep(findings, (fy_finding){.kind = kind, .diagnostic = diagnostic});
}

fy_finding *fy_add_rule_error(fy_findings *findings, fy_finding_kind kind, const fy_error *cause) {
    return keep(findings, (fy_finding){.kind = kind, .diagnostic = {FY_ERROR, codes[kind], *cause}});
}

void fy_add_note(fy_findings *findings, fy_finding *finding, fy_span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fy_diagnostic note = compose(FY_NOTE, span, format, arguments);
    va_end(arguments);
    findings->failed |= !FY_PUSH(&finding->notes, note);
}

/* Drops `latest`, or the earlier finding that it repeats. */
static void drop_repeat(fy_findings *findings, fy_finding *latest) {
    if (latest == &findings->discarded)
        return;
    for (fy_finding *earlier = findings->list.items; earlier < latest; earlier++) {
        if (earlier->kind != latest->kind || !earlier->played || earlier->subject != latest->subject)
            continue;
        findings->counts[latest->kind]--;
        findings->list.count--;
        bool better = latest->line.count < earlier->line.count + latest->shortest;
        release(better ? earlier : latest);
        if (better)
            *earlier = *latest;
        return;
    }
}

void fy_set_witness(fy_findings *findings, fy_finding *finding, fy_witness witness) {
    finding->played = true;
    finding->shortest = witness.shortest;
    finding->subject = witness.subject;
    findings->failed |= !FY_ASSIGN(&finding->line, witness.line);
    drop_repeat(findings, finding);
}

void fy_findings_merge(fy_findings *findings, fy_findings *others) {
    for (size_t i = 0; i < others->list.count; i++)
        drop_repeat(findings, keep(findings, others->list.items[i]));
    findings->failed |= others->failed;
    others->list.count = 0;
    fy_findings_free(others);
}

const char *fy_finding_code(const fy_diagnostic *diagnostic) {
    if (diagnostic->code)
        return diagnostic->code;
    if (diagnostic->severity != FY_ERROR)
        return codes[FY_FROM_LOADING];
    return diagnostic->detail.status == FY_INVALID ? "cannot-load" : "limit";
}

void fy_findings_import(fy_findings *findings, const fy_diagnostics *warnings) {
    fy_finding *latest = &findings->discarded;
    for (size_t i = 0; i < warnings->list.count; i++) {
        fy_diagnostic diagnostic = warnings->list.items[i];
        if (diagnostic.severity == FY_NOTE) {
            findings->failed |= !FY_PUSH(&latest->notes, diagnostic);
            continue;
        }
        diagnostic.code = fy_finding_code(&diagnostic);
        latest = keep(findings, (fy_finding){.kind = FY_FROM_LOADING, .diagnostic = diagnostic});
    }
    findings->omitted += warnings->omitted;
}

void fy_findings_drop(fy_findings *findings, fy_finding_kind kind) {
    size_t kept = 0;
    for (size_t i = 0; i < findings->list.count; i++) {
        if (findings->list.items[i].kind == kind)
            release(&findings->list.items[i]);
        else
            findings->list.items[kept++] = findings->list.items[i];
    }
    findings->list.count = kept;
    findings->counts[kind] = 0;
}

static int compare_findings(const void *left_item, const void *right_item) {
    const fy_finding *left = left_item, *right = right_item;
    const fy_error *first = &left->diagnostic.detail, *second = &right->diagnostic.detail;
    if (first->span.start != second->span.start)
        return first->span.start < second->span.start ? -1 : 1;
    return left->kind != right->kind ? (int)left->kind - (int)right->kind : strcmp(first->message, second->message);
}

void fy_findings_sort(fy_findings *findings) {
    FY_SORT(&findings->list, compare_findings);
}

size_t fy_findings_count(const fy_findings *findings, fy_severity severity) {
    size_t count = severity == FY_WARNING ? findings->omitted : 0;
    for (size_t i = 0; i < findings->list.count; i++)
        count += findings->list.items[i].diagnostic.severity == severity;
    return count;
}

void fy_findings_free(fy_findings *findings) {
    for (size_t i = 0; i < findings->list.count; i++)
        release(&findings->list.items[i]);
    release(&findings->discarded);
    free(findings->list.items);
    *findings = (fy_findings){0};
}
