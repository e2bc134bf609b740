/* Profiles kept with their runs. Each function is one round trip. */
#ifndef STORE_PROFILES_H
#define STORE_PROFILES_H

#include "base/row.h"
#include "store/store.h"

struct profile_upload {
    const struct row *row; /* names the run and the benchmark */
    const char *kind;
    const char *content; /* a JSON object */
};

/* All of one repository. */
struct profile_uploads {
    struct profile_upload *items;
    size_t count;
};

/* To be asked before their rows are stored: other content for a stored one is an ERROR_INPUT. */
bool store_check_profiles(struct store *store, struct arena *arena,
                          const struct profile_uploads *profiles, struct error *err);

/* Stores all or none, after their rows. The same again changes nothing; other content replaces. */
bool store_put_profiles(struct store *store, struct arena *arena,
                        const struct profile_uploads *profiles, size_t *written, struct error *err);

/* Rows of one benchmark in the runs that would do, oldest first. There is at least one. */
struct profile_request {
    const struct row *const *rows;
    size_t count;
};

struct found_profile {
    size_t request;        /* the index of the request that it answers */
    const struct row *row; /* that request's row of the run that it is from */
    const cJSON *content;
};

struct found_profiles {
    struct found_profile *items;
    size_t count;
};

/* For each request and each kind of profile, the one of the newest run that has it. */
bool store_read_profiles(struct store *store, struct arena *arena, const char *repo,
                         const struct profile_request *requests, size_t count,
                         struct found_profiles *out, struct error *err);

#endif
