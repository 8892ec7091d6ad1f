#include "syntax/operators.h"

#include <string.h>

static const fy_operator prolog_binary[] = {
    {",", 1000, FY_XFY},  {":-", 1200, FY_XFX},  {"-->", 1200, FY_XFX}, {"=>", 1200, FY_XFX},   {"|", 1105, FY_XFY},
    {";", 1100, FY_XFY},  {"->", 1050, FY_XFY},  {"*->", 1050, FY_XFY}, {"=", 700, FY_XFX},     {"\\=", 700, FY_XFX},
    {"==", 700, FY_XFX},  {"\\==", 700, FY_XFX}, {"@<", 700, FY_XFX},   {"@>", 700, FY_XFX},    {"@=<", 700, FY_XFX},
    {"@>=", 700, FY_XFX}, {"=..", 700, FY_XFX},  {"=@=", 700, FY_XFX},  {"\\=@=", 700, FY_XFX}, {"is", 700, FY_XFX},
    {"as", 700, FY_XFX},  {"=:=", 700, FY_XFX},  {"=\\=", 700, FY_XFX}, {"<", 700, FY_XFX},     {">", 700, FY_XFX},
    {"=<", 700, FY_XFX},  {">=", 700, FY_XFX},   {":", 600, FY_XFY},    {"+", 500, FY_YFX},     {"-", 500, FY_YFX},
    {"/\\", 500, FY_YFX}, {"\\/", 500, FY_YFX},  {"xor", 400, FY_YFX},  {"*", 400, FY_YFX},     {"/", 400, FY_YFX},
    {"//", 400, FY_YFX},  {"mod", 400, FY_YFX},  {"rem", 400, FY_YFX},  {"div", 400, FY_YFX},   {"rdiv", 400, FY_YFX},
    {"<<", 400, FY_YFX},  {">>", 400, FY_YFX},   {"**", 200, FY_XFX},   {"^", 200, FY_XFY},     {0},
};

static const fy_operator prolog_unary[] = {
    {":-", 1200, FY_FX},
    {"?-", 1200, FY_FX},
    {"dynamic", 1150, FY_FX},
    {"discontiguous", 1150, FY_FX},
    {"initialization", 1150, FY_FX},
    {"meta_predicate", 1150, FY_FX},
    {"multifile", 1150, FY_FX},
    {"table", 1150, FY_FX},
    {"thread_local", 1150, FY_FX},
    {"\\+", 900, FY_FY},
    {"not", 900, FY_FY},
    {"-", 200, FY_FY},
    {"+", 200, FY_FY},
    {"\\", 200, FY_FY},
    {0},
};

static const fy_operator infix_binary[] = {
    {"::", 1200, FY_XFX}, {":-", 1200, FY_XFX}, {"==>", 1100, FY_XFX}, {"|", 950, FY_XFY}, {"&", 900, FY_XFY}, {0},
};

static const fy_operator infix_unary[] = {{"~", 800, FY_FY}, {0}};

const fy_operator *fy_operator_find(fy_syntax syntax, const char *name, size_t length, size_t arity) {
    static const fy_operator *const tables[FY_SYNTAX_INFIX + 1][3] = {
        [FY_SYNTAX_PROLOG] = {NULL, prolog_unary, prolog_binary},
        [FY_SYNTAX_INFIX] = {NULL, infix_unary, infix_binary},
    };
    for (const fy_operator *row = arity <= 2 ? tables[syntax][arity] : NULL; row && row->name; row++)
        if (row->name[0] == name[0] && strlen(row->name) == length && memcmp(row->name, name, length) == 0)
            return row;
    return NULL;
}

const fy_operator *fy_operator_among(const fy_operator_set *declared, fy_syntax syntax, const char *name,
                                     fy_placement placement) {
    if (declared && syntax == FY_SYNTAX_PROLOG && declared->placed[placement].name)
        return declared->placed[placement].priority > 0 ? &declared->placed[placement] : NULL;
    return placement == FY_POSTFIX ? NULL : fy_operator_find(syntax, name, strlen(name), placement == FY_INFIX ? 2 : 1);
}
