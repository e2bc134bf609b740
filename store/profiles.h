/* Profiles kept with their runs. They are stored by store_upload. */
#ifndef STORE_PROFILES_H
#define STORE_PROFILES_H

#include "base/json_writer.h"
#include "base/row.h"
#include "store/store.h"

struct profile_upload {
    const struct row *row; /* names the run and the benchmark */
    const char *kind;
    const char *content; /* a JSON object */
};

struct profile_uploads {
    struct profile_upload *items;
    size_t count;
};

/* As the schema takes it, in a part of an upload. */
void profile_upload_put(struct json_writer *json, const struct profile_upload *profile);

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
