core_sources += files(
  'allocate.c',
  'code.c',
  'isa.c',
  'kernel.c',
  'lower.c',
  'schedule.c',
  'x86/assembler.c',
  'x86/executable.c',
  'x86/registers.c',
)

vector_sources = files(
  'vector/choose.c',
  'vector/fields.c',
  'vector/permute.c',
  'vector/play.c',
  'vector/run.c',
  'vector/transpose.c',
)

# Meson has no flags for single files, so each width is a library of its own.
widths = {'portable': {'bytes': 16, 'flags': []}}
if host_machine.cpu_family() == 'x86_64'
  widths += {
    'avx2': {'bytes': 32, 'flags': ['-mavx2', '-mpopcnt']},
    'avx512': {'bytes': 64, 'flags': ['-mavx512f', '-mpopcnt']},
  }
endif

foreach name, width : widths
  core_parts += static_library(
    'kernel_' + name,
    vector_sources,
    c_args: width['flags'] + ['-DFY_KERNEL=' + name, '-DFY_VECTOR_BYTES=@0@'.format(width['bytes'])],
    include_directories: includes,
    gnu_symbol_visibility: 'hidden',
    pic: true,
  )
endforeach
