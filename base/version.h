#ifndef BASE_VERSION_H
#define BASE_VERSION_H

/* Raise it for each release: it says whose SQL functions are newer, a database's or ours. */
#define BENCHGATE_VERSION "1.1.0"

#endif
