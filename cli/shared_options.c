#include "cli/shared_options.h"

#include <limits.h>

#define SHARED struct shared_options

static const struct option db_options[] = {
    TEXT_OPTION("db", SHARED, db, "URL", "the database, or \"local\" (default: BENCHGATE_DB)"),
    TEXT_OPTION("repo", SHARED, overrides.repo, "OWNER/NAME", "the repository in the database"),
    END_OF_OPTIONS,
};

static const struct option config_options[] = {
    TEXT_OPTION("config", SHARED, config, "FILE", "the policy (default: benchgate.ini)"),
    END_OF_OPTIONS,
};

static const struct option commit_options[] = {
    TEXT_OPTION("sha", SHARED, overrides.sha, "SHA", "the commit (default: from CI or git)"),
    TEXT_OPTION("branch", SHARED, overrides.branch, "NAME", "its branch"),
    INTEGER_OPTION("pr", SHARED, overrides.pr, 1, INT_MAX, "its pull request"),
    END_OF_OPTIONS,
};

static const struct option run_options[] = {
    TEXT_OPTION("run-id", SHARED, overrides.run_id, "ID", "the CI run"),
    INTEGER_OPTION("attempt", SHARED, overrides.run_attempt, 1, INT_MAX, "its attempt"),
    INTEGER_OPTION("repeat", SHARED, overrides.repeat, 1, INT_MAX,
                   "numbers another measurement within one CI run"),
    END_OF_OPTIONS,
};

static const struct option input_options[] = {
    TEXT_OPTION("source", SHARED, source, "NAME", "the harness (default: go by content)"),
    TEXT_OPTION("host", SHARED, overrides.host, "LABEL", "the class of machine that measured"),
    TEXT_OPTION("runtime", SHARED, runtime, "NAME", "what ran the benchmarks"),
    TEXT_OPTION("variant", SHARED, overrides.variant, "NAME",
                "the matrix job; extends the runtime"),
    TEXT_OPTION("benchmark-version", SHARED, benchmark_version, "V",
                "the suite's version; a new one starts new series"),
    CHOICE_OPTION("better", SHARED, better, "lower|higher",
                  "the direction of custom metrics that state none"),
    END_OF_OPTIONS,
};

static const struct option encoding_options[] = {
    TEXT_OPTION("encoding", SHARED, encoding, "NAME",
                "of the input, such as cp1252 (default: UTF-8)"),
    END_OF_OPTIONS,
};

struct option_sets option_sets_of(struct arena *arena, const struct command *command, void *own,
                                  struct shared_options *shared)
{
    static const struct {
        unsigned bit;
        const struct option *options;
    } groups[] = {
        { TAKES_INPUT, input_options },   { TAKES_INPUT | TAKES_ENCODING, encoding_options },
        { TAKES_COMMIT, commit_options }, { TAKES_RUN, run_options },
        { TAKES_DB, db_options },         { TAKES_CONFIG, config_options },
    };
    struct option_sets sets = { 0 };

    *ARENA_PUSH(arena, sets.items, sets.count) = (struct option_set){ command->options, own };
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        if (command->takes & groups[i].bit)
            *ARENA_PUSH(arena, sets.items, sets.count) =
                (struct option_set){ groups[i].options, shared };
    return sets;
}
