/* The time that a CI service puts before each line of its log. */
#ifndef INGESTER_LOG_PREFIX_H
#define INGESTER_LOG_PREFIX_H

#include "base/file.h"

/* What follows the text's time of day or timestamp and its blank; the text, if it has none. */
const char *after_timestamp(const char *text);

/*
 * Removes the prefixes where they are a log's, and not the start of some names. `has_header`, which
 * may be NULL, is asked about the lines without one: a table whose header has none is no log.
 */
void log_prefixes_remove(struct bytes *bytes, bool (*has_header)(const char *text, size_t size));

#endif
