core_sources += files(
  'derivation.c',
  'draw.c',
  'explain.c',
  'failure.c',
  'goals.c',
  'library.c',
  'nearest.c',
  'obstacle.c',
  'proof.c',
  'question.c',
  'solutions.c',
  'wording.c',
)
