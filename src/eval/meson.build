core_sources += files(
  'aggregate.c',
  'best.c',
  'calls.c',
  'eval.c',
  'formula.c',
  'limits.c',
  'proofs.c',
  'questions.c',
  'safety.c',
  'statics.c',
  'steps.c',
  'table.c',
)
