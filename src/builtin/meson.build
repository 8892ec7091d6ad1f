core_sources += files(
  'arithmetic.c',
  'builtin.c',
  'lists.c',
  'numbers.c',
  'sets.c',
  'terms.c',
)
