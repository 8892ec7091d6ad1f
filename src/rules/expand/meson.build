core_sources += files(
  'choices.c',
  'generics.c',
  'grammar.c',
  'instances.c',
  'lambdas.c',
  'nodes.c',
  'positions.c',
  'prelude.c',
)

# The prelude's paragraphs as C strings, without their comments.
literals = []
foreach paragraph : import('fs').read('prelude.pl').split('\n\n')
  text = ''
  foreach line : paragraph.strip().split('\n')
    if not line.startswith('%')
      text += line.replace('\\', '\\\\').replace('"', '\\"') + '\\n'
    endif
  endforeach
  if text != ''
    literals += '"' + text + '"'
  endif
endforeach
configure_file(output: 'prelude_text.h', configuration: {'FY_PRELUDE_PARAGRAPHS': ', '.join(literals)})
