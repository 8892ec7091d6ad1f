" Whether the buffer is KIF. Prolog style and infix are alike enough to be treated as one.
function! gdl#is_kif() abort
  let first = getline(nextnonblank(1))
  return first =~# '\S' ? first =~# '^\s*[;(]' : expand('%:e') ==? 'kif'
endfunction

" Unlike 'formatprg', this leaves the buffer alone when ferry refuses it.
function! gdl#format() abort
  let messages = tempname()
  let text = system('(ferry fmt - 2>' . shellescape(messages) . ')', getline(1, '$') + [''])
  let [failed, said] = [v:shell_error, readfile(messages)]
  call delete(messages)
  if failed
    echohl ErrorMsg
    for line in said
      echomsg line
    endfor
    echohl None
    return
  endif
  let lines = split(text, "\n")
  if lines !=# getline(1, '$')
    call setline(1, lines)
    silent call deletebufline('%', len(lines) + 1, '$')
  endif
endfunction
