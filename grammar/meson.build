bison = find_program('bison')
flex = find_program('flex')

generated = []
foreach name : ['prolog', 'kif', 'infix']
  generated += custom_target(
    name + '_parser',
    input: name + '.y',
    output: [name + '.tab.c', name + '.tab.h'],
    command: [bison, '-Wall', '--output=@OUTPUT0@', '--header=@OUTPUT1@', '@INPUT@'],
  )
  generated += custom_target(
    name + '_scanner',
    input: name + '.l',
    output: name + '.lex.c',
    command: [flex, '--outfile=@OUTPUT@', '@INPUT@'],
  )
endforeach

core_parts += static_library(
  'grammar',
  generated,
  # Bison's own code sets a variable that it does not use.
  c_args: cc.get_supported_arguments('-Wno-unused-but-set-variable'),
  include_directories: includes,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
