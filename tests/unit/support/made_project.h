/* A project that exists only in memory, as the git, forge and store behind a struct sources. */
#ifndef TESTS_UNIT_SUPPORT_MADE_PROJECT_H
#define TESTS_UNIT_SUPPORT_MADE_PROJECT_H

#include "gate/baseline/baseline.h"

/* Starts an empty project with a whole clone, a store and no forge. One exists at a time. */
struct sources *made_project(struct arena *arena);

/* Parents are separated by spaces. The commit is in the clone and on the forge. */
struct commit *made_commit(const char *sha, const char *parents);
void made_branch(const char *name, const char *sha);
void made_policy(const char *sha, const char *text);

/* Stores one run of the benchmark "parse". */
struct provenance *made_run(const char *sha, const char *branch, double value);
struct acceptance *made_acceptance(int pr, double max_ratio);

/* Leaves the clone with this one commit and no branch. */
void made_shallow(const char *sha);

/* Adds a forge, which says that `sha` merged `pr`, and that nothing else merged anything. */
void made_forge(const char *sha, int pr);

/* The policy as a checkout of the commit has it. */
struct policy_file made_policy_file(const char *sha);

#endif
