core_sources += files(
  'pattern.c',
  'term.c',
)
