core_sources += files(
  'board.c',
  'chart.c',
  'colour.c',
  'dot.c',
  'svg.c',
  'text.c',
  'view.c',
)
