if exists('b:did_ftplugin')
  finish
endif
let b:did_ftplugin = 1

setlocal autoindent expandtab shiftwidth=4 softtabstop=4
if gdl#is_kif()
  setlocal comments=:;;;,:;;,:; commentstring=;\ %s iskeyword=33-39,42-58,60-126,128-255
else
  setlocal comments=s1:/*,mb:*,ex:*/,:%%%,:%%,:% commentstring=%\ %s
endif
command! -buffer -bar FerryFormat call gdl#format()

let b:undo_ftplugin = 'setlocal autoindent< expandtab< shiftwidth< softtabstop< comments< commentstring< iskeyword<'
let b:undo_ftplugin .= ' | delcommand FerryFormat'
