/* The suites that `init` proposes for a project. A new kind is one file here and one table row. */
#ifndef MEASURE_PROJECTS_PROPOSAL_H
#define MEASURE_PROJECTS_PROPOSAL_H

#include "measure/suites.h"

/* Where a harness writes its report, in a scratch checkout. */
#define RESULTS_FILE "benchgate-results.json"

struct proposal {
    const char *name;
    const char *description; /* "Cargo, with criterion" */
    struct recipe recipe;    /* without `folder` */
    struct strings benchmark_files;
    const char *lacking;  /* what to add, if the project has no benchmarks yet; else NULL */
    const char *helper;   /* an embedded file that the commands need beside them, or NULL */
    const char *image;    /* a Debian-based container that has the toolchain */
    const char *packages; /* of Debian, that the build needs besides; or NULL */
};

struct proposals {
    struct proposal *items;
    size_t count;
};

/* For the current folder: the suites that have benchmarks, else the first that has none yet. */
struct proposals proposals_find(struct arena *arena);

/* As sections of benchgate.ini. */
const char *proposals_text(struct arena *arena, const struct proposals *proposals);

/* Each adds nothing unless the folder is of its kind. */
void propose_cargo(struct arena *arena, struct proposals *out);
void propose_go(struct arena *arena, struct proposals *out);
void propose_npm(struct arena *arena, struct proposals *out);
void propose_pytest(struct arena *arena, struct proposals *out);
void propose_cmake(struct arena *arena, struct proposals *out);
void propose_dotnet(struct arena *arena, struct proposals *out);

#endif
