core_sources += files(
  'circuit_backend.c',
  'engine.c',
  'game.c',
  'machine.c',
  'position.c',
  'rules_backend.c',
)
