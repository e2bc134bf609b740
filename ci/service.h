/* Reading a CI service's variables. A new service is one file under services/ and one table row. */
#ifndef CI_SERVICE_H
#define CI_SERVICE_H

#include "ci/environment.h"

/*
 * A reader fills in the environment as the service describes it, with `run.sha` the commit that
 * the service would check out and `run.head_sha` the pull request's tip, where it says.
 * Both are checked against git afterwards.
 */
struct reading {
    struct arena *arena;
    struct environment *environment;
    bool is_test_merge;     /* of `run.sha`: its parents are the base and the pull request's tip */
    const char *target_sha; /* a checkout of this commit is not the code that was measured */
};

void github_read(struct reading *reading);
void gitlab_read(struct reading *reading);
void buildkite_read(struct reading *reading);
void circleci_read(struct reading *reading);
void jenkins_read(struct reading *reading);
void azure_read(struct reading *reading);

/* A branch's name from its name or its full ref; NULL for a tag or any other ref. */
const char *branch_of_ref(const char *ref);

/* The positive number that a variable holds, else 0. */
int env_number(const char *name);
bool env_is_true(const char *name);

#endif
