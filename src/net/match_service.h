/* The player's side of the match protocol, apart from HTTP: it plays one match at a time, and answers every message
 * within its clock. Any number of threads may ask it at once. */
#ifndef FY_NET_MATCH_SERVICE_H
#define FY_NET_MATCH_SERVICE_H

#include "net/match_worker.h"

typedef struct fy_match_service fy_match_service;

fy_match_service *fy_match_service_new(const fy_match_worker_options *options); /* NULL when memory runs out. */
/* Ends any match and takes no more, so that every call of fy_match_service_answer returns soon. */
void fy_match_service_close(fy_match_service *service);
void fy_match_service_free(fy_match_service *service); /* Once those calls have returned. */

/* Appends the reply to a message that arrived at `received`, on the clock of fy_wall_seconds. On failure the reply is
 * (error "why"), and any match is as it was. */
fy_status fy_match_service_answer(fy_match_service *service, fy_slice text, double received, fy_text *reply);

#endif
