net_sources += files(
  'bout.c',
  'contestant.c',
  'entrant.c',
  'message.c',
  'referee.c',
  'respell.c',
  'thinker.c',
  curl.found() ? 'remote.c' : 'remote_absent.c',
)
if microhttpd.found()
  net_sources += files('server.c')
endif
