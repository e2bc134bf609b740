#include "tests/unit/support/made_project.h"

#include <math.h>
#include <string.h>

#include "tests/unit/support/unit.h"

struct named_text {
    const char *name;
    const char *text;
};

static struct project {
    struct sources sources;
    struct commits commits; /* parents before children */
    struct named_text *branches;
    size_t branch_count;
    struct named_text *policies;
    size_t policy_count;
    struct rows rows;
    struct acceptances acceptances;
    const char *only_cloned;
    const char *merge;
    int merged_pr;
} project;

static const char *look_up(const struct named_text *items, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (text_equal(items[i].name, name))
            return items[i].text;
    return NULL;
}

static const char *commit_named(const char *name)
{
    const char *branch = text_or(text_after(name, "refs/remotes/origin/"),
                                 text_or(text_after(name, "refs/heads/"), name));

    if (text_equal(name, "HEAD"))
        return project.sources.here.run.sha;
    for (size_t i = 0; i < project.commits.count; i++)
        if (text_equal(project.commits.items[i].sha, name))
            return name;
    return look_up(project.branches, project.branch_count, branch);
}

static struct commits all_ancestors(const char *sha, size_t limit)
{
    struct arena *arena = project.sources.arena;
    struct strings reached = { 0 };
    struct commits found = { 0 };

    strings_add(arena, &reached, sha);
    for (size_t i = project.commits.count; i-- > 0 && found.count < limit;) {
        const struct commit *commit = &project.commits.items[i];

        if (!strings_contain(&reached, commit->sha))
            continue;
        *ARENA_PUSH(arena, found.items, found.count) = *commit;
        for (size_t j = 0; j < commit->parents.count; j++)
            strings_add(arena, &reached, commit->parents.items[j]);
    }
    return found;
}

static const char *common_ancestor(const char *a, const char *b)
{
    struct commits of_a = all_ancestors(a, SIZE_MAX);
    struct commits of_b = all_ancestors(b, SIZE_MAX);

    for (size_t i = 0; i < of_a.count; i++)
        for (size_t j = 0; j < of_b.count; j++)
            if (text_equal(of_a.items[i].sha, of_b.items[j].sha))
                return of_a.items[i].sha;
    return NULL;
}

static const char *git_resolve(struct arena *arena, const char *revision)
{
    const char *sha = commit_named(revision);

    (void)arena;
    return !project.only_cloned || text_equal(sha, project.only_cloned) ? sha : NULL;
}

static const char *git_merge_base(struct arena *arena, const char *a, const char *b)
{
    (void)arena;
    return project.only_cloned ? NULL : common_ancestor(a, b);
}

static const char *git_copy_of(struct arena *arena, const char *sha, const char *tip)
{
    (void)arena, (void)sha, (void)tip;
    return NULL;
}

static bool git_may_have_merged(struct arena *arena, const char *sha, const struct strings *tips)
{
    (void)arena, (void)sha, (void)tips;
    return true;
}

static const char *git_file_at(struct arena *arena, const char *sha, const char *path)
{
    assert_string_equal(path, CONFIG_FILE_NAME);
    return look_up(project.policies, project.policy_count, git_resolve(arena, sha));
}

static struct commits git_ancestors(struct arena *arena, const char *sha, size_t limit)
{
    return all_ancestors(git_resolve(arena, sha), project.only_cloned ? 1 : limit);
}

static bool git_is_shallow(void)
{
    return project.only_cloned;
}

static bool forge_ancestors(void *data, const char *sha, size_t limit, struct commits *out,
                            struct error *err)
{
    (void)data, (void)err;
    *out = all_ancestors(sha, limit);
    return true;
}

static bool forge_merge_base(void *data, const char *base, const char *head, const char **out,
                             struct error *err)
{
    (void)data, (void)err;
    *out = common_ancestor(commit_named(base), head);
    return true;
}

static bool forge_file_at(void *data, const char *ref, const char *path, const char **text,
                          struct error *err)
{
    (void)data, (void)path, (void)err;
    *text = look_up(project.policies, project.policy_count, commit_named(ref));
    return true;
}

static bool forge_merged_pr(void *data, const char *sha, int *pr, struct error *err)
{
    (void)data, (void)err;
    *pr = text_equal(sha, project.merge) ? project.merged_pr : 0;
    return true;
}

static bool store_commit(void *data, const char *sha, struct rows *out, struct error *err)
{
    (void)data, (void)err;
    for (size_t i = 0; i < project.rows.count; i++)
        if (text_equal(project.rows.items[i].run->sha, sha))
            rows_add(project.sources.arena, out, &project.rows.items[i]);
    return true;
}

static bool store_ancestors(void *data, const char *sha, size_t limit, struct commits *out,
                            struct error *err)
{
    (void)data, (void)sha, (void)limit, (void)err;
    *out = (struct commits){ 0 };
    return true;
}

static bool is_in_range(const struct provenance *run, const struct run_range *range)
{
    if (range->ancestors.count)
        return strings_contain(&range->ancestors, run->sha);
    return (!range->branch || text_equal(run->branch, range->branch)) &&
           (!range->before || run->run_at < range->before) &&
           !text_equal(run->sha, range->except_sha);
}

static bool store_history(void *data, const struct run_range *range, const void *filter,
                          struct rows *out, struct error *err)
{
    (void)data, (void)filter, (void)err;
    for (size_t i = project.rows.count; i-- > 0 && out->count < range->limit;) {
        const struct row *row = &project.rows.items[i];

        if (provenance_is_baseline(row->run) && is_in_range(row->run, range))
            rows_add(project.sources.arena, out, row);
    }
    return true;
}

static bool store_baseline(void *data, const struct run_range *range, const struct rows *wanted,
                           const struct strings *workflows, struct rows *out, struct error *err)
{
    (void)wanted, (void)workflows;
    return store_history(data, range, NULL, out, err);
}

static bool store_acceptances(void *data, struct acceptances *out, struct error *err)
{
    (void)data, (void)err;
    *out = project.acceptances;
    return true;
}

static void say_nothing(const char *format, ...)
{
    (void)format;
}

struct sources *made_project(struct arena *arena)
{
    static const struct git_source git = {
        .resolve = git_resolve,
        .branch_tip = git_resolve,
        .merge_base = git_merge_base,
        .copy_of = git_copy_of,
        .may_have_merged = git_may_have_merged,
        .file_at = git_file_at,
        .ancestors = git_ancestors,
        .is_shallow = git_is_shallow,
    };
    static const struct store_source store = {
        .commit = store_commit,
        .ancestors = store_ancestors,
        .baseline = store_baseline,
        .history = store_history,
        .acceptances = store_acceptances,
    };

    project = (struct project){ .sources = { .arena = arena,
                                             .here = { .run.repo = "made", .base_branch = "main" },
                                             .git = &git,
                                             .store = &store,
                                             .note = say_nothing,
                                             .warn = say_nothing } };
    return &project.sources;
}

struct commit *made_commit(const char *sha, const char *parents)
{
    struct arena *arena = project.sources.arena;
    struct commit *commit = ARENA_PUSH(arena, project.commits.items, project.commits.count);

    commit->sha = sha;
    commit->committed_at = (int64_t)project.commits.count;
    if (*parents)
        commit->parents = text_split(arena, parents, ' ');
    return commit;
}

void made_branch(const char *name, const char *sha)
{
    *ARENA_PUSH(project.sources.arena, project.branches, project.branch_count) =
        (struct named_text){ name, sha };
}

void made_policy(const char *sha, const char *text)
{
    *ARENA_PUSH(project.sources.arena, project.policies, project.policy_count) =
        (struct named_text){ sha, text };
}

struct provenance *made_run(const char *sha, const char *branch, double value)
{
    static const struct host host = { .label = "desk" };
    struct arena *arena = project.sources.arena;
    struct provenance *run = ARENA_NEW(arena, struct provenance);

    *run = (struct provenance){ .run_id = arena_printf(arena, "%zu", project.rows.count),
                                .run_attempt = 1,
                                .sha = sha,
                                .branch = branch,
                                .run_at = (int64_t)project.rows.count + 1 };
    rows_add(arena, &project.rows,
             &(struct row){ .run = run,
                            .host = &host,
                            .source = "custom",
                            .name = "parse",
                            .scenario = "parse",
                            .runtime = "default",
                            .metric = "mean_ns",
                            .unit = "ns",
                            .better = BETTER_LOWER,
                            .value = value,
                            .stddev = NAN });
    return run;
}

struct acceptance *made_acceptance(int pr, double max_ratio)
{
    struct acceptance *acceptance =
        ARENA_PUSH(project.sources.arena, project.acceptances.items, project.acceptances.count);

    *acceptance =
        (struct acceptance){ .pr = pr, .max_ratio = max_ratio, .who = "owner", .reason = "meant" };
    return acceptance;
}

void made_shallow(const char *sha)
{
    project.only_cloned = sha;
}

void made_forge(const char *sha, int pr)
{
    static const struct forge_source forge = {
        .ancestors = forge_ancestors,
        .merge_base = forge_merge_base,
        .file_at = forge_file_at,
        .merged_pr = forge_merged_pr,
    };

    project.sources.forge = &forge;
    project.merge = sha;
    project.merged_pr = pr;
}

struct policy_file made_policy_file(const char *sha)
{
    struct config *config = ARENA_NEW(project.sources.arena, struct config);
    const char *text = look_up(project.policies, project.policy_count, sha);
    struct error err = { 0 };

    assert_true(!text || config_parse(project.sources.arena, CONFIG_FILE_NAME, text, strlen(text),
                                      config, &err));
    return (struct policy_file){ .config = config, .path = CONFIG_FILE_NAME };
}
