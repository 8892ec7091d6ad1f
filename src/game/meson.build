core_sources += files(
  'circuit_backend.c',
  'engine.c',
  'engine_cache.c',
  'game.c',
  'line.c',
  'machine.c',
  'position.c',
  'results.c',
  'rules_backend.c',
)
