core_sources += files(
  'isa.c',
)
