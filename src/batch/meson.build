core_sources += files(
  'batch.c',
  'by_circuit.c',
  'by_rules.c',
  'numbering.c',
  'percepts.c',
  'rows.c',
  'step.c',
)
