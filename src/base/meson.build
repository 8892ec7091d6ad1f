core_sources += files(
  'arena.c',
  'budget.c',
  'diagnostics.c',
  'error.c',
  'hash.c',
  'map.c',
  'parallel.c',
  'spelling.c',
  'stack.c',
  'text.c',
  'vector.c',
)
