core_sources += files(
  'convert.c',
  'declarations.c',
  'join.c',
  'layout.c',
  'naming.c',
  'order.c',
  'standard.c',
  'translate.c',
)
