autocmd BufNewFile,BufRead *.gdl,*.kif,*.hrf setlocal filetype=gdl
