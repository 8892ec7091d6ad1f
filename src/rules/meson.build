core_sources += files(
  'aggregates.c',
  'analysis.c',
  'branches.c',
  'builder.c',
  'chain.c',
  'components.c',
  'cuts.c',
  'directives.c',
  'files.c',
  'goals.c',
  'heads.c',
  'keywords.c',
  'lists.c',
  'missing.c',
  'operations.c',
  'program.c',
  'recursion.c',
  'sentences.c',
  'tables.c',
)

subdir('expand')
