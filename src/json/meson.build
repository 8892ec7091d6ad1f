core_sources += files(
  'values.c',
)
