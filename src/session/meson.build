front_sources += files(
  'history.c',
  'match_record.c',
  'measure.c',
  'names.c',
)
