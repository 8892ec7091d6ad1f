project(
  'ferry',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: ['c_std=c11', 'buildtype=debugoptimized', 'warning_level=3'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_POSIX_C_SOURCE=200809L',
  cc.get_supported_arguments('-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla', '-Wformat=2'),
  language: 'c',
)

includes = include_directories('include', 'src')
core_dependencies = [
  dependency('threads'),
  dependency('libxxhash').partial_dependency(compile_args: true, includes: true),
  cc.find_library('m', required: false),
]

# Each folder adds to these. Includes point only towards the top of the list below.
core_sources = []
core_parts = []

subdir('src/base')
subdir('grammar')
subdir('src/syntax')
subdir('src/builtin')
subdir('src/rules')
subdir('src/plan')
subdir('src/eval')
subdir('src/circuit')
subdir('src/game')
subdir('src/search')
subdir('src/workbench')
subdir('src/convert')
subdir('src/api')

core = static_library(
  'ferry',
  core_sources,
  include_directories: includes,
  dependencies: core_dependencies,
  link_whole: core_parts,
  gnu_symbol_visibility: 'hidden',
)
core_dependency = declare_dependency(link_with: core, include_directories: includes, dependencies: core_dependencies)
