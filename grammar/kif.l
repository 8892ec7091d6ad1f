/* The tokens of KIF: brackets, and runs of anything else that is not blank. */
%option reentrant prefix="fy_kif_" extra-type="fy_reader *"
%option 8bit nodefault never-interactive warn
%option noyywrap noinput nounput noyyalloc noyyrealloc noyyfree

%{
#include "kif.tab.h"
#include "scanner.h"
%}

blank   [ \t\n\v\f]
any     [^ \t\n\v\f();]
/* What needs neither folding nor checking. */
plain   [!-~]{-}[A-Z();]

%%

{blank}+    ;
";".*       fy_reader_comment(yyextra);

"("{blank}*"<="{blank} {
    /* A rule at the margin is a new sentence, whatever the brackets say. */
    KEEP(1);
    size_t open_count = yyextra->brackets.count;
    if (open_count == 0 || yyextra->phrases || !fy_at_margin(yyextra, yyextra->match))
        return TOKEN(OPEN, NULL, '(');
    TOKEN(FAULT, NULL, 0);
    fy_fault_unclosed(yyextra, open_count);
    yyextra->resume = yyextra->match.start;
    return KIF_FY_KIF_error;
}
"("         return TOKEN(OPEN, NULL, '(');
")"         return TOKEN(CLOSE, NULL, ')');

"&"("lt"|"#60"|"#x3"[cC])";=" {
    fy_fault(yyextra, yyextra->match, "write '<=', or download the raw file", "this is '<=' as HTML escapes it");
    return TOKEN(OPERAND, LEAF(CONSTANT), KIF_NAME);
}
"?"{plain}* return TOKEN(OPERAND, LEAF(VARIABLE), KIF_VARIABLE);
"?"{any}+   return TOKEN(OPERAND, fy_kif_word(yyextra, FY_NODE_VARIABLE), KIF_VARIABLE);
{plain}+    return TOKEN(OPERAND, fy_reader_constant(yyextra, yytext, (size_t)yyleng), KIF_NAME);
{any}+      return TOKEN(OPERAND, fy_kif_word(yyextra, FY_NODE_CONSTANT), KIF_NAME);

<<EOF>>     return TOKEN(END, NULL, KIF_END);

%%

const fy_grammar fy_kif_grammar = {yylex_init_extra, yylex, fy_kif_parse};
