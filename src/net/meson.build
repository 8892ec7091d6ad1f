front_sources += files(
  'match_service.c',
  'match_state.c',
  'match_worker.c',
  'protocol.c',
  'referee.c',
  'respell.c',
  'seat.c',
  curl.found() ? 'http_client.c' : 'http_client_absent.c',
)
if microhttpd.found()
  front_sources += files('http_server.c')
endif
