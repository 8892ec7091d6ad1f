core_sources += files(
  'binding.c',
  'call_site.c',
  'compile.c',
  'estimate.c',
  'inline.c',
  'instance.c',
  'order.c',
  'partial.c',
  'planner.c',
  'project.c',
)
