/* The workflow that `init` gives a project: one of the examples, filled in. */
#ifndef CI_STARTER_H
#define CI_STARTER_H

#include "ci/environment.h"

/* The examples' stand-in for the repository that benchgate is installed from, and its tag. */
#define STARTER_REPOSITORY "OWNER/benchgate"
#define STARTER_REF "v1"

struct starter {
    enum forge_kind forge;
    const char *repository; /* of benchgate, on GitHub */
    const char *ref;
    const char *branch;   /* the project's default one */
    const char *folder;   /* of benchgate.ini, from the top; "" for the top itself */
    const char *image;    /* for GitLab */
    const char *packages; /* of Debian; may be empty */
};

/* By origin's address, else by the CI files that the project has, else GitHub. */
enum forge_kind starter_guess_forge(struct arena *arena, const char *top);

const char *starter_text(struct arena *arena, const struct starter *starter);

/* From the top. `must_include` says that the project's own pipeline has yet to include the file. */
const char *starter_path(struct arena *arena, const char *top, const struct starter *starter,
                         bool *must_include);

#endif
