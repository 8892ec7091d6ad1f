front_sources += files(
  'catalog.c',
  'circuit.c',
  'html.c',
  'page.c',
  'readout.c',
  'strategy.c',
  'table.c',
)

# The page's modules become one script by losing their imports, each of which is a line, and their comments. So a
# module follows those that it imports, and no two declare the same name.
modules = [
  'random',
  'tasks',
  'table',
  'gates',
  'circuit',
  'game',
  'picture',
  'knowledge',
  'position',
  'puzzle',
  'monte_carlo',
  'advice',
  'notation',
  'gestures',
  'keys',
  'words',
  'match',
  'controls',
  'dom',
  'looks',
  'board',
  'graph',
  'screen',
  'main',
]
fs = import('fs')
web = meson.project_source_root() / 'web' / 'src'
script = []
foreach module : modules
  foreach line : fs.read(web / module + '.js').split('\n')
    code = line.strip()
    opens_comment = code.startswith('/**') and (code.endswith('*/') or not code.contains('*/'))
    is_comment = opens_comment or code.startswith('* ') or code == '*/' or code.startswith('//')
    if not (code == '' or is_comment or line.startswith('import '))
      script += line.startswith('export ') ? line.substring(7) : line
    endif
  endforeach
endforeach

style = []
foreach sheet : ['page', 'board', 'graph']
  style += fs.read(web / sheet + '.css').strip().split('\n')
endforeach

parts = {'{{style}}': style, '{{script}}': script}
literals = []
foreach outer : fs.read(web / 'page.html').strip().split('\n')
  foreach line : parts.get(outer, [outer])
    # A question mark could begin a trigraph.
    literals += '"' + line.replace('\\', '\\\\').replace('"', '\\"').replace('?', '\\?') + '"'
  endforeach
endforeach
configure_file(output: 'page_text.h', configuration: {'FY_PAGE_LINES': ', '.join(literals)})
