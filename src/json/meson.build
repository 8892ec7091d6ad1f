core_sources += files(
  'check.c',
  'explanation.c',
  'graph.c',
  'values.c',
)
