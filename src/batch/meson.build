core_sources += files(
  'batch.c',
  'by_circuit.c',
  'by_rules.c',
  'numbering.c',
  'percepts.c',
  'pieces.c',
  'rows.c',
  'step.c',
)
