project('host', 'c')

# tools/parts/install.sh puts Tenon in subprojects/, and fit_line.c here.
executable('shared', 'fit_line.c', dependencies: dependency('tenon', fallback: 'tenon'))
executable('static', 'fit_line.c', dependencies: dependency('tenon', static: true))
