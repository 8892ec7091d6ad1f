install_subdir('vim', install_dir: get_option('datadir') / 'vim' / 'vimfiles', strip_directory: true)
install_subdir('vim', install_dir: get_option('datadir') / 'nvim' / 'site', strip_directory: true)
install_subdir('textmate', install_dir: get_option('datadir') / 'ferry' / 'editors')
