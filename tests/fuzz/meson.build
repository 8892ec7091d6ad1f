# One libFuzzer program for each syntax. docs/installing.md says how to run them.
foreach syntax : ['prolog', 'kif', 'infix']
  executable(
    'fuzz_' + syntax,
    'load.c',
    c_args: '-DFUZZ_SYNTAX=FY_SYNTAX_' + syntax.to_upper(),
    link_args: '-fsanitize=fuzzer',
    dependencies: core_dependency,
  )
endforeach
