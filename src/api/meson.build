core_sources += files(
  'batch.c',
  'chance.c',
  'game.c',
  'machine.c',
  'play.c',
  'report.c',
  'search.c',
  'state.c',
  'version.c',
  'workbench.c',
)
