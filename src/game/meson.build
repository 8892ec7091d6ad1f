core_sources += files(
  'batch_playouts.c',
  'by_rules.c',
  'circuit_backend.c',
  'engine.c',
  'engine_cache.c',
  'game.c',
  'handover.c',
  'line.c',
  'machine.c',
  'position.c',
  'results.c',
  'rules_backend.c',
)
