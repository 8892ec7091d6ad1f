core_sources += files(
  'board.c',
  'chart.c',
  'dot.c',
  'text.c',
  'view.c',
)
