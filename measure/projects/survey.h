/* Looking through the files of the project in the current folder. */
#ifndef MEASURE_PROJECTS_SURVEY_H
#define MEASURE_PROJECTS_SURVEY_H

#include "base/file.h"

/* Regular expressions here are POSIX extended ones, and ignore case. */

/*
 * The files that have a line which matches, in byte order. `names` are patterns with "|" between
 * them, for any depth. What git ignores and what package managers install is left out.
 */
struct strings survey_files(struct arena *arena, const char *names, const char *regex);

/* Without carriage returns; empty for a file that cannot be read. */
const char *survey_text(struct arena *arena, const char *path);

/* The first group of each match; of the first match, or NULL. */
struct strings survey_matches(struct arena *arena, const char *text, const char *regex);
const char *survey_match(struct arena *arena, const char *text, const char *regex);

/*
 * Those of the files that can stand in benchmark_files: their path says that they are benchmarks,
 * and they are not all there is, in which case the code under test would be in them.
 */
struct strings survey_benchmark_files(struct arena *arena, const struct strings *files,
                                      const char *source_names);

/* A text as one word of a shell command. */
const char *survey_word(struct arena *arena, const char *text);

#endif
