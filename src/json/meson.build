front_sources += files(
  'values.c',
)
