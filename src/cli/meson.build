cli_sources = files(
  'arguments.c',
  'commands.c',
  'console.c',
  'files.c',
  'help.c',
  'interrupt.c',
  'json.c',
  'load.c',
  'options.c',
  'shelf.c',
)
