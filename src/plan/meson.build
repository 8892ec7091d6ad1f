core_sources += files(
  'binding.c',
  'call_site.c',
  'compile.c',
  'estimate.c',
  'instance.c',
  'order.c',
  'partial.c',
  'planner.c',
)
