project(
  'ferry',
  ['c', 'cpp'],
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: ['c_std=c11', 'cpp_std=c++17', 'buildtype=debugoptimized', 'warning_level=3'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_POSIX_C_SOURCE=200809L',
  cc.get_supported_arguments('-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla', '-Wformat=2'),
  '-ffunction-sections',
  language: 'c',
)
# The one C++ file must link into C programs, which have no run time for these checks.
add_project_arguments(
  meson.get_compiler('cpp').get_supported_arguments('-fno-sanitize=function', '-fno-sanitize=vptr'),
  language: 'cpp',
)
# The shared library leaves out what only the program uses.
add_project_link_arguments(cc.get_supported_link_arguments('-Wl,--gc-sections'), language: ['c', 'cpp'])
if get_option('fuzz')
  # Counters alone cost so little that the tests can share the build.
  add_project_arguments('-fsanitize-coverage=inline-8bit-counters,pc-table', '-fno-sanitize-recover=all', language: 'c')
endif

curl = dependency('libcurl', required: get_option('curl'))
microhttpd = dependency('libmicrohttpd', required: get_option('microhttpd'))

# The program looks for its games through a link in the build folder, and then relative to where it is installed.
games_folder = get_option('datadir') / 'ferry' / 'games'
manual_folder = get_option('datadir') / 'doc' / 'ferry'
games_link = 'bundled-games'
run_command('ln', '-sfn', meson.project_source_root() / 'games', meson.project_build_root() / games_link, check: true)

# Up from the program's folder to what the two paths share, and down again.
bindir_parts = (get_option('prefix') / get_option('bindir')).strip('/').split('/')
games_parts = (get_option('prefix') / games_folder).strip('/').split('/')
common = 0
games_from_bindir = []
foreach part : bindir_parts
  if games_from_bindir.length() == 0 and part == games_parts.get(common, '')
    common += 1
  elif part not in ['', '.']
    games_from_bindir += '..'
  endif
endforeach
foreach index : range(common, games_parts.length())
  games_from_bindir += games_parts[index]
endforeach

config = configuration_data()
config.set_quoted('FY_VERSION', meson.project_version())
config.set_quoted('FY_GAMES_LINK_IN_BUILD', games_link)
config.set_quoted('FY_GAMES_FROM_BINDIR', '/'.join(games_from_bindir))
config.set_quoted('FY_GAMES_INSTALLED', get_option('prefix') / games_folder)
config.set10('FY_HAVE_CURL', curl.found())
config.set10('FY_HAVE_MICROHTTPD', microhttpd.found())
configure_file(output: 'config.h', configuration: config)

includes = include_directories('.', 'include', 'src')
core_dependencies = [
  dependency('threads'),
  dependency('icu-i18n'),
  dependency('icu-uc'),
  dependency('jansson'),
  dependency('nauty', include_type: 'system'),
  meson.get_compiler('cpp').find_library('cadical', has_headers: 'cadical.hpp'),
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
subdir('src/kernel')
subdir('src/game')
subdir('src/batch')
subdir('src/search')
subdir('src/explain')
subdir('src/view')
subdir('src/check')
subdir('src/design')
subdir('src/convert')
subdir('src/format')
subdir('src/session')
subdir('src/json')
subdir('src/api')

core = static_library(
  'ferry',
  core_sources,
  include_directories: includes,
  dependencies: core_dependencies,
  link_whole: core_parts,
  gnu_symbol_visibility: 'hidden',
  install: not get_option('python'),
)
if get_option('python')
  subdir('python')
  subdir_done()
endif

shared = shared_library(
  'ferry',
  link_whole: core,
  include_directories: 'include', # For ferry-uninstalled.pc.
  link_args: cc.get_supported_link_arguments('-Wl,--exclude-libs,libcadical.a'),
  version: meson.project_version(),
  soversion: 0,
  install: true,
)
core_dependency = declare_dependency(link_with: core, include_directories: includes, dependencies: core_dependencies)

# The front end: everything of the program but main, so that tests can link it too.
front_sources = []
subdir('src/net')
subdir('src/lsp')
subdir('src/page')
subdir('src/cli')

front_dependencies = [core_dependency, dependency('libedit'), curl, microhttpd]
front = static_library('front', front_sources, dependencies: front_dependencies)
front_dependency = declare_dependency(link_with: front, dependencies: front_dependencies)

program = declare_dependency(
  sources: ['src/cli/limits/allocator.c', 'src/cli/program.c'],
  compile_args: '-DFY_SANITIZED=@0@'.format((get_option('b_sanitize') != 'none').to_int()),
  link_args: '-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc',
  dependencies: front_dependency,
)
ferry = executable('ferry', 'src/cli/main.c', dependencies: program, install: true)

mpi = dependency('mpi', language: 'c', include_type: 'system', required: get_option('mpi'))
ferry_mpi = []
if mpi.found()
  ferry_mpi = executable(
    'ferry-mpi',
    'src/cli/mpi/main.c',
    'src/cli/mpi/transport.c',
    dependencies: [program, mpi],
    install: true,
  )
endif

pkgconfig = import('pkgconfig')
pkgconfig.generate(
  name: 'ferry',
  description: 'Plays and solves games written in the Game Description Language',
  libraries: shared,
  requires_private: ['icu-i18n', 'icu-uc', 'jansson', 'nauty'],
  libraries_private: ['-lcadical', '-lstdc++', '-pthread', '-lm'],
)
install_headers('include/ferry/batch.h', 'include/ferry/ferry.h', 'include/ferry/workbench.h', subdir: 'ferry')
install_subdir('games', install_dir: games_folder, strip_directory: true)
install_subdir('docs', install_dir: manual_folder / 'docs', strip_directory: true)
subdir('editors')
install_data('README.md', 'LICENSE', install_dir: manual_folder)
install_data('examples/player.c', 'examples/self_play.py', install_dir: manual_folder / 'examples')

# The program writes these from its tables of commands and options.
recipes = {
  'ferry.1': [['help', '--man'], get_option('mandir') / 'man1'],
  'ferry.bash': [['completions', 'bash'], get_option('datadir') / 'bash-completion' / 'completions'],
  '_ferry': [['completions', 'zsh'], get_option('datadir') / 'zsh' / 'site-functions'],
}
generated_files = []
foreach name, recipe : meson.can_run_host_binaries() ? recipes : {}
  generated_files += custom_target(
    output: name,
    command: [ferry, recipe[0]],
    capture: true,
    install: true,
    install_dir: recipe[1],
  )
endforeach

subdir('tests')
if get_option('fuzz')
  subdir('tests/fuzz')
endif
