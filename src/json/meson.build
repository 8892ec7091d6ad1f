core_sources += files(
  'check.c',
  'design.c',
  'explanation.c',
  'graph.c',
  'match.c',
  'results.c',
  'strategy.c',
  'values.c',
)
