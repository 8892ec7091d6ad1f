core_sources += files(
  'aggregate.c',
  'calls.c',
  'eval.c',
  'formula.c',
  'limits.c',
  'questions.c',
  'safety.c',
  'statics.c',
  'steps.c',
  'table.c',
)
