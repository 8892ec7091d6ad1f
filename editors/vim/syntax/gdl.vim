" The Game Description Language, in KIF, Prolog style or Stanford's infix notation.
if exists('b:current_syntax')
  finish
endif

syntax keyword gdlTodo contained TODO FIXME

if gdl#is_kif()
  syntax case ignore
  syntax iskeyword 33-39,42-58,60-126,128-255
  syntax keyword gdlOperator <= not or and distinct
  syntax match gdlVariable /\<?\k*/
  syntax match gdlNumber /\<-\=\d\+\>/
  syntax match gdlComment /;.*/ contains=gdlTodo,@Spell
else
  syntax case match
  syntax keyword gdlOperator not is mod rem div xor distinct
  syntax match gdlOperator /[-+*\/\\^<>=~:?@#&$;|!]/
  syntax match gdlOperator /=\.\./
  syntax match gdlDirective /^:-\s*\l\k*/
  syntax match gdlVariable /\<[[:upper:]_]\k*/
  syntax match gdlNumber /\<\d\k*\%(\.\d\+\%([eE][-+]\=\d\+\)\=\)\=/
  syntax match gdlNumber /\<\d\+'\w\+/
  syntax match gdlNumber /\<0'\%(\\\%(x\x\+\|\o\+\)\\\=\|\\.\|''\|.\)/
  syntax match gdlEscape /\\\%(\%(x\x\+\|\o\+\)\\\=\|.\)/ contained
  syntax region gdlString start=/'/ end=/'/ end=/\\\@1<!$/ contains=gdlEscape
  syntax region gdlString start=/"/ end=/"/ end=/\\\@1<!$/ contains=gdlEscape
  syntax region gdlString start=/`/ end=/`/ end=/\\\@1<!$/ contains=gdlEscape
  syntax match gdlComment /%.*\|^#!\/.*/ contains=gdlTodo,@Spell
  syntax region gdlBlockComment matchgroup=gdlComment start=/\/\*/ end=/\*\// contains=gdlBlockComment,gdlTodo,@Spell
  syntax sync minlines=500
endif

syntax keyword gdlKeyword role init true legal does next terminal goal sees base input action view view_colour move_label utility cycles_intended

highlight default link gdlBlockComment Comment
highlight default link gdlComment Comment
highlight default link gdlDirective PreProc
highlight default link gdlEscape SpecialChar
highlight default link gdlKeyword Keyword
highlight default link gdlNumber Number
highlight default link gdlOperator Operator
highlight default link gdlString String
highlight default link gdlTodo Todo
highlight default link gdlVariable Identifier

let b:current_syntax = 'gdl'
