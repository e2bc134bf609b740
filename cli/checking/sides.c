#include "cli/checking/sides.h"

#include "ci/git.h"
#include "cli/console.h"
#include "measure/fetch.h"
#include "measure/patterns.h"
#include "store/open.h"

/* Failing to fetch matters only if the base cannot be found without. */
static void fetch_base_name(struct context *context, struct sides *sides, const char *named,
                            struct error *unfetched)
{
    struct arena *arena = context->arena;
    struct invocation *here = &sides->sources.here;
    struct policy policy;

    if (named) {
        if (!git_resolve(arena, named) && !git_branch_tip(arena, named))
            fetch_name(arena, sides->top, text_or(text_after(named, "origin/"), named), unfetched);
        return;
    }
    if (here->run.dirty || !policy_read(arena, sides->own.config, &policy, unfetched))
        return;
    if (!base_branch_of(here, &policy))
        here->base_branch = fetch_default_branch(arena, sides->top);

    const char *branch = base_branch_of(here, &policy);

    if (branch && !git_branch_tip(arena, branch) && !here->base_sha)
        fetch_name(arena, sides->top, branch, unfetched);
}

static bool has_enough_history(struct arena *arena, const struct sides *sides, const char *named)
{
    const struct base_commit *base = &sides->base.commit;

    if (named && !git_resolve(arena, named) && !git_branch_tip(arena, named))
        return false;
    if (base->is_guess)
        return false;
    /* Where a named commit has no merge base with the head, the commit itself stands in. */
    return !named || git_merge_base(arena, base->sha, sides->revisions[SIDE_HEAD].sha);
}

static bool find_base(struct context *context, const char *named, struct sides *sides,
                      struct error *err)
{
    struct arena *arena = context->arena;
    const struct sources *sources = &sides->sources;
    struct base_commit *base = &sides->base.commit;
    struct error unfetched = { 0 };
    bool ok;

    fetch_base_name(context, sides, named, &unfetched);
    for (int step = 0;; step++) {
        ok = base_find(sources, &sources->here.run, named, &sides->own, &sides->base, err);
        if (!ok || step > FETCH_LAST_STEP || !git_is_shallow() ||
            has_enough_history(arena, sides, named))
            break;
        console_step("fetching more of this shallow clone's history");
        if (!fetch_deeper(arena, sides->top,
                          git_branch_tip(arena, base->branch) ? base->branch : NULL, step,
                          &unfetched))
            break;
    }
    if (ok && base->is_guess) {
        error_record(err, ERROR_USAGE, "cannot tell where this commit left %s%s%s",
                     text_or(base->branch, "the base branch"), unfetched.message ? ": " : "",
                     text_or(unfetched.message, ""));
        ok = error_hint(err, "name the base with --base, or set base_branch under [gate]");
    }
    error_clear(&unfetched);
    return ok;
}

/*
 * A check at one's desk is to give the pull request's verdict, so the base's rules apply there too.
 * The exceptions are the base branch itself, --config, and a file that is being edited.
 */
static bool apply_base_policy(struct arena *arena, const char *named, struct sides *sides,
                              struct error *err)
{
    struct provenance proposed = sides->sources.here.run;
    const char *path = sides->own.config->path;
    bool is_on_base = text_equal(proposed.event, "release") ||
                      text_equal(proposed.branch, sides->base.commit.branch);

    if (sides->base.policy.is_of_base || !sides->base.commit.sha || (is_on_base && !named) ||
        sides->own.is_named ||
        (path && git_answer(arena, ARGUMENTS("status", "--porcelain", "--", path))))
        return true;
    proposed.event = "pull_request";
    return base_policy_apply(&sides->sources, &proposed, &sides->own, &sides->base.commit,
                             &sides->base.policy, err);
}

bool sides_find(struct context *context, const char *named_base, struct sides *out,
                struct error *err)
{
    struct arena *arena = context->arena;
    struct store *store;

    *out = (struct sides){ .top = git_top_folder(arena) };
    if (!context_sources(context, &out->sources, err) ||
        !context_policy_file(context, &out->own, err))
        return false;

    const char *head = out->sources.here.run.sha;

    if (!out->top || !head) {
        error_record(err, ERROR_USAGE, "there is no git commit here to measure");
        return error_hint(err, "to compare two commands, use \"benchgate ab\"");
    }
    out->revisions[SIDE_HEAD] =
        (struct revision){ head, !context->shared.overrides.sha &&
                                     text_equal(git_resolve(arena, "HEAD"), head) };
    out->sources.here.run.dirty &= out->revisions[SIDE_HEAD].with_edits;
    if (!store_is_named(context->shared.db))
        out->sources.store = NULL;
    if ((out->sources.store && !context_store(context, &store, err)) ||
        !fetch_commit(arena, out->top, head, err) || !find_base(context, named_base, out, err))
        return false;

    const char *base = out->base.commit.sha;

    out->revisions[SIDE_BASE].sha = base;
    if (base && !git_resolve(arena, base)) {
        console_step("fetching the base, %.10s", base);
        /* Its policy may have been out of reach until now. */
        if (!fetch_commit(arena, out->top, base, err) ||
            !base_find(&out->sources, &out->sources.here.run, named_base, &out->own, &out->base,
                       err))
            return false;
    }
    return apply_base_policy(arena, named_base, out, err);
}

const char *sides_current_folder(struct arena *arena)
{
    return path_within(
        arena, text_or(git_answer(arena, ARGUMENTS("rev-parse", "--show-prefix")), ""), ".");
}

/* From the repository's top. A change may have deleted the file that its base has. */
static const char *config_path(struct arena *arena, const struct sides *sides)
{
    const char *base = sides->revisions[SIDE_BASE].sha;
    const char *path = sides->own.path;

    for (const char *at = path; at && !sides->own.is_named;
         at = path_within(arena, at, "../../" CONFIG_FILE_NAME))
        if (path_exists(path_join(arena, sides->top, at)) || (base && git_file_at(arena, base, at)))
            return at;
    return text_or(path, CONFIG_FILE_NAME);
}

/* Where the base has no file at `path`, its policy is that of the nearest one above. */
static const char *path_on_base(struct arena *arena, const struct sides *sides, const char *path)
{
    const char *base = sides->revisions[SIDE_BASE].sha;

    for (const char *at = path; at && base && sides->base.policy.is_of_base && !sides->own.is_named;
         at = path_within(arena, at, "../../" CONFIG_FILE_NAME))
        if (git_file_at(arena, base, at))
            return at;
    return path;
}

bool sides_read_suites(struct arena *arena, const struct sides *sides, struct suite_configs *out,
                       struct suite_configs own[SIDE_COUNT], struct error *err)
{
    const char *base = sides->revisions[SIDE_BASE].sha;
    const char *path = config_path(arena, sides);
    const char *folder = path_within(arena, path, "..");

    own[SIDE_BASE] = base ? suite_configs_at(arena, base, path_on_base(arena, sides, path))
                          : (struct suite_configs){ 0 };
    if (!suite_configs_read(arena, sides->own.config, folder, &own[SIDE_HEAD], err) ||
        !suite_configs_read(arena, sides->base.policy.config, folder, out, err))
        return false;
    /* The base's suites start from the folder of its file. */
    for (size_t i = 0; i < out->count && sides->base.policy.is_of_base; i++) {
        const struct suite_config *of_base =
            suite_configs_find(&own[SIDE_BASE], out->items[i].name);

        if (of_base)
            out->items[i] = *of_base;
    }
    return true;
}
