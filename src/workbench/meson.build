core_sources += files(
  'board.c',
  'view.c',
  'view_text.c',
)
