# A topic is a file test_TOPIC.c that defines `test_cases`; see harness.h. Run one with `meson test -C build TOPIC`.
topics = [
  'allocation',
  'allocation_jobs',
  'answers',
  'arguments',
  'batch',
  'bench',
  'breadth',
  'budgets',
  'chance',
  'check',
  'convert',
  'circuit',
  'claims',
  'compare',
  'endings',
  'editors',
  'engines',
  'evaluator',
  'explain',
  'explore',
  'files',
  'format',
  'generate',
  'graph_values',
  'grounding',
  'handover',
  'heuristics',
  'host',
  'includes',
  'install',
  'invariants',
  'joins',
  'kernel',
  'levels',
  'library',
  'lost',
  'lsp',
  'match',
  'patterns',
  'patterns_threads',
  'page',
  'percepts',
  'picture',
  'player',
  'playouts',
  'proof',
  'repl',
  'replay',
  'rules',
  'sat',
  'scripts',
  'secrets',
  'solve',
  'symmetry',
  'syntax',
  'terminal',
  'text',
  'transcripts',
  'traps',
  'view',
  'wary_moves',
]
if mpi.found()
  topics += 'mpi'
endif
if microhttpd.found()
  topics += 'serve'
endif

# These run under ThreadSanitizer too.
threaded_topics = [
  'bench',
  'breadth',
  'check',
  'explore',
  'handover',
  'heuristics',
  'library',
  'match',
  'patterns_threads',
  'player',
  'serve',
  'solve',
]

check = dependency('check', required: get_option('tests'))
if not check.found()
  subdir_done()
endif

test_dependencies = [front_dependency, check]
harness = static_library(
  'harness',
  'game_pair.c',
  'graph_game.c',
  'harness.c',
  'load.c',
  'planted_game.c',
  'run.c',
  'terminal.c',
  c_args: [
    '-DTEST_SOURCE_ROOT="@0@"'.format(meson.project_source_root()),
    '-DTEST_BUILD_ROOT="@0@"'.format(meson.project_build_root()),
  ],
  dependencies: test_dependencies,
  build_by_default: false,
)

# What a few topics need besides.
sanitized = get_option('b_sanitize') != 'none'
compiler = cc.cmd_array() + (sanitized ? ['-fsanitize=' + get_option('b_sanitize')] : [])
say_if_sanitized = '-DTEST_SANITIZED=@0@'.format(sanitized.to_int())
compile_arguments = {
  'allocation': say_if_sanitized,
  'allocation_jobs': say_if_sanitized,
  'budgets': say_if_sanitized,
  'engines': say_if_sanitized,
  'host': say_if_sanitized,
  'install': [
    '-DTEST_PREFIX="@0@"'.format(get_option('prefix')),
    '-DTEST_CC="@0@"'.format(' '.join(compiler)),
    say_if_sanitized,
  ],
}
sweeps = ['allocation', 'allocation_jobs']
wrap_allocator = '-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc,--wrap=strdup,--wrap=free'
environment = {'CK_TAP_LOG_FILE_NAME': '-', 'CK_VERBOSITY': 'silent'}
# Meson has malloc fill every block. A sweep makes large, sparsely used tables thousands of times.
unfilled = {'MALLOC_PERTURB_': '0'}
prerequisites = {'install': [shared, generated_files, ferry_mpi], 'mpi': ferry_mpi}

foreach topic : topics
  program = executable(
    'test_' + topic,
    'test_@0@.c'.format(topic),
    topic in sweeps ? 'failing_allocator.c' : [],
    c_args: compile_arguments.get(topic, []),
    link_args: topic in sweeps ? wrap_allocator : [],
    link_with: harness,
    dependencies: test_dependencies,
    build_by_default: false,
  )
  test(
    topic,
    program,
    depends: [ferry, prerequisites.get(topic, [])],
    protocol: 'tap',
    env: environment + (topic in sweeps ? unfilled : {}),
    suite: topic in threaded_topics ? ['threaded'] : [],
    timeout: 600,
  )
endforeach
