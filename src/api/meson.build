core_sources += files(
  'batch.c',
  'game.c',
  'machine.c',
  'play.c',
  'report.c',
  'search.c',
  'state.c',
  'version.c',
  'workbench.c',
)
