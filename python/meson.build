# The Python package, which holds the library and the bundled games. pip builds it; see pyproject.toml.
python = import('python').find_installation(pure: false)

python.extension_module(
  '_native',
  files('native/batch.c', 'native/game.c', 'native/machine.c', 'native/module.c', 'native/workbench.c'),
  include_directories: '../include',
  dependencies: [python.dependency(), core_dependencies],
  link_with: core,
  link_args: cc.get_supported_link_arguments('-Wl,--exclude-libs,ALL'),
  subdir: 'ferry',
  install: true,
)

python.install_sources(
  'ferry/__init__.py',
  'ferry/_environment.py',
  'ferry/_machine.py',
  'ferry/_native.pyi',
  'ferry/_notebook.py',
  'ferry/batch.py',
  'ferry/errors.py',
  'ferry/game.py',
  'ferry/gym.py',
  'ferry/py.typed',
  'ferry/results.py',
  'ferry/zoo.py',
  subdir: 'ferry',
)
install_subdir('../games', install_dir: python.get_install_dir() / 'ferry')
