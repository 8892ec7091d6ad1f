core_sources += files(
  'board.c',
  'chart.c',
  'colour.c',
  'dot.c',
  'text.c',
  'view.c',
)
