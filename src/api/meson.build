core_sources += files(
  'game.c',
  'machine.c',
  'play.c',
  'report.c',
  'search.c',
  'state.c',
  'version.c',
)
