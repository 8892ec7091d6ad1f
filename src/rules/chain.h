/* Chains of calls, over rules whose heads unify with each call, for messages that say how one thing depends on another.
 * Private to this folder. */
#ifndef FY_RULES_CHAIN_H
#define FY_RULES_CHAIN_H

#include "base/text.h"
#include "rules/analysis.h"

typedef FY_VECTOR(const fy_use *) fy_chain;

/* Both leave a shortest chain in *chain, empty if there is none, and are false when memory runs out. */
/* From `call` back to the rule that makes it. */
bool fy_find_cycle(const fy_analysis *analysis, const fy_use *call, fy_chain *chain);
/* From a rule of `relation` to a call of true/1 or does/2 whose scope is at least `scope`. */
bool fy_find_dependence(const fy_analysis *analysis, const fy_relation *relation, fy_scope scope, fy_chain *chain);

/* Reports an error at the first call: `problem`, then the chain spelled out, with a note for each later call. */
void fy_report_chain(const fy_analysis *analysis, const fy_chain *chain, const char *problem, const char *help);

#endif
