core_sources += files(
  'ask.c',
  'history.c',
  'measure.c',
  'names.c',
  'player.c',
  'replay.c',
  'rule_file.c',
  'search.c',
  'session.c',
  'solve.c',
  'standing.c',
  'terms.c',
)
