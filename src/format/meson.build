core_sources += files(
  'format.c',
  'layout.c',
  'pieces.c',
  'restore.c',
  'spacing.c',
  'writer.c',
)
