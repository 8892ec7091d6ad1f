front_sources += files(
  'analysis.c',
  'completion.c',
  'document.c',
  'jobs.c',
  'navigation.c',
  'occurrences.c',
  'server.c',
  'transport.c',
  'workspace.c',
)
