core_sources += files(
  'arithmetic.c',
  'builtin.c',
  'characters.c',
  'format.c',
  'lists.c',
  'numbers.c',
  'partial.c',
  'sets.c',
  'substrings.c',
  'terms.c',
  'text.c',
  'write.c',
)
