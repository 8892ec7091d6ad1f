/* libferry: loads, plays and solves games written in the Game Description Language. */
#ifndef FERRY_H
#define FERRY_H

#ifdef __cplusplus
extern "C" {
#endif

#define FERRY_API __attribute__((visibility("default")))

/* The library's version, such as "0.1.0". */
FERRY_API const char *ferry_version(void);

#ifdef __cplusplus
}
#endif

#endif
