/* The series that the recent baseline gates, which the runs under test should therefore have. */
#ifndef GATE_EXPECTED_H
#define GATE_EXPECTED_H

#include "gate/input.h"

/* One job's metric of a benchmark, on whichever of its machines it ran. */
struct expected {
    const struct series **members; /* one for each host, unit and version; `head` is of the base */
    size_t member_count;
    const struct series *newest;
    size_t job;
    unsigned commits; /* bit 0 for the newest measured commit, bit 1 for the one before... */
    size_t machines;  /* how many measured it side by side, as in a matrix of hosts */
};

struct expectations {
    struct expected *items;
    size_t count;
    struct strings jobs; /* each an OS, architecture and variant */
};

struct expectations expectations_of(struct arena *arena, const struct gate_input *input);

bool rows_share_job(const struct row *a, const struct row *b);
bool rows_share_machine(const struct row *a, const struct row *b);

/* The distinct workflows of the rows, with "" for none. */
struct strings workflows_of(struct arena *arena, const struct rows *rows);

#endif
