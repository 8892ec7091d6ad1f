core_sources += files(
  'circuit_backend.c',
  'engine.c',
  'game.c',
  'machine.c',
  'rules_backend.c',
)
