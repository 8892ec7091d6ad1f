core_sources += files(
  'derivation.c',
  'explain.c',
  'failure.c',
  'goals.c',
  'library.c',
  'nearest.c',
  'obstacle.c',
  'proof.c',
  'question.c',
  'reasons.c',
  'solutions.c',
  'wording.c',
)
