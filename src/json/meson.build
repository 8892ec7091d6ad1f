core_sources += files(
  'check.c',
  'explanation.c',
  'graph.c',
  'match.c',
  'results.c',
  'strategy.c',
  'values.c',
)
