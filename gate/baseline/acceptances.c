#include "gate/baseline/acceptances.h"

#include "gate/baseline/head_runs.h"

enum {
    BRANCH_COMMITS = 250,
    COMMENTED_COMMITS = 5, /* of the base branch, whose requests' comments are read */
    COPY_QUESTIONS = 5,    /* accepted commits, newest first, whose copies git is asked for */
    FORGE_QUESTIONS = 3    /* commits to ask the forge about, when their messages name no request */
};

static void add_unseen(struct arena *arena, struct commits *commits, struct map *seen,
                       const struct commit *commit)
{
    if (commit->sha && !map_get(seen, commit->sha, NULL)) {
        map_put(arena, seen, commit->sha, 0);
        *ARENA_PUSH(arena, commits->items, commits->count) = *commit;
    }
}

/* The head's own commits, then the base's ancestors, then what the baseline found by time. */
static struct commits whole_ancestry(struct arena *arena, const struct commits *own,
                                     const struct commits *ancestors, const struct rows *baseline)
{
    struct commits commits = { 0 };
    struct map seen = { 0 };
    struct map of_base = { 0 };

    for (size_t i = 0; i < ancestors->count; i++)
        map_put(arena, &of_base, ancestors->items[i].sha, 0);
    for (size_t i = 0; i < own->count; i++)
        if (!map_get(&of_base, own->items[i].sha, NULL))
            add_unseen(arena, &commits, &seen, &own->items[i]);
    for (size_t i = 0; i < ancestors->count; i++)
        add_unseen(arena, &commits, &seen, &ancestors->items[i]);
    for (size_t i = baseline->count; i-- > 0;)
        add_unseen(arena, &commits, &seen, &(struct commit){ .sha = baseline->items[i].run->sha });
    return commits;
}

/* A rebase, or a squash with an edited title, leaves only the forge knowing the pull request. */
static void ask_forge_for_requests(const struct sources *sources, struct commit *commits,
                                   size_t count)
{
    struct error err = { 0 };

    for (size_t i = 0; i < count && i < FORGE_QUESTIONS && !err.message; i++)
        if (!commits[i].merged_pr &&
            !sources->forge->merged_pr(sources->data, commits[i].sha, &commits[i].merged_pr, &err))
            sources->warn("could not learn which pull request merged %.10s: %s", commits[i].sha,
                          err.message);
    error_clear(&err);
}

/* The index of the first commit that the base branch has; a proposal's own come before. */
static size_t first_merged(const struct provenance *head, const struct base_commit *base,
                           const struct commits *commits)
{
    size_t first = 0;

    if (run_is_on_base_branch(head, base->branch) || (!head->pr && !head->branch))
        return 0;
    while (first < commits->count && !text_equal(commits->items[first].sha, base->sha))
        first++;
    /* With the base unknown, only the commit under test is surely the proposal's. */
    return first < commits->count ? first : commits->count > 0;
}

static const struct acceptance *acceptance_of_request(const struct acceptances *all, int pr)
{
    for (size_t i = 0; pr && i < all->count; i++)
        if (all->items[i].pr == pr)
            return &all->items[i];
    return NULL;
}

/* The forge knows; without one, a merge must touch a file that the request was seen to change. */
static bool has_merged(const struct sources *sources, const struct acceptance *acceptance,
                       const struct commit *commit)
{
    struct error err = { 0 };
    int pr;

    if (sources->forge && sources->forge->merged_pr(sources->data, commit->sha, &pr, &err))
        return pr == acceptance->pr;
    if (err.message)
        sources->warn("could not learn which pull request merged %.10s: %s", commit->sha,
                      err.message);
    error_clear(&err);
    return sources->git->may_have_merged(sources->arena, commit->sha, &acceptance->commits);
}

/*
 * Anyone can write "(#42)" in a subject. It counts only on the base branch, and the nearest such
 * commits are checked. Those ahead in a merge queue are the forge's own, but not merged yet.
 */
static void doubt_subjects(const struct sources *sources, const struct provenance *head,
                           const struct acceptances *all, size_t first, struct commits *commits)
{
    size_t questions = text_equal(head->event, "merge_group") ? FORGE_QUESTIONS : 0;

    for (size_t i = 0; i < commits->count; i++) {
        struct commit *commit = &commits->items[i];
        const struct acceptance *acceptance = acceptance_of_request(all, commit->merged_pr);

        if (i < first ||
            (acceptance && !acceptance_has_commit(acceptance, commit) &&
             questions++ < FORGE_QUESTIONS && !has_merged(sources, acceptance, commit)))
            commit->merged_pr = 0;
    }
}

/*
 * Those of the request under test, and of the requests merged last: a history needs them until it
 * has a few runs at the new level. With no history, only those after the base matter.
 */
static void add_commented(const struct sources *sources, const struct provenance *head,
                          const struct base_commit *base, const struct rows *baseline,
                          struct commits *commits, struct acceptances *all)
{
    struct error err = { 0 };
    size_t first = first_merged(head, base, commits);
    size_t end;

    for (end = first; end < commits->count && end < first + COMMENTED_COMMITS; end++)
        if (baseline->count == 0 && text_equal(commits->items[end].sha, base->sha))
            break;
    if (end > first)
        ask_forge_for_requests(sources, commits->items + first, end - first);

    bool ok = !head->pr || sources->forge->acceptances(sources->data, head->pr, all, &err);

    for (size_t i = first; ok && i < end; i++) {
        int pr = commits->items[i].merged_pr;

        if (pr && (i == first || pr != commits->items[i - 1].merged_pr))
            ok = sources->forge->acceptances(sources->data, pr, all, &err);
    }
    if (!ok)
        sources->warn("could not read the acceptances in comments: %s", err.message);
    error_clear(&err);
}

/* A squash of an accepted commit has its tree. */
static void add_trees(const struct sources *sources, struct acceptances *all)
{
    struct arena *arena = sources->arena;

    for (size_t i = 0; i < all->count; i++) {
        struct acceptance *acceptance = &all->items[i];

        if (!acceptance->sha || acceptance->trees.count)
            continue;

        struct commits found = sources->git->ancestors(arena, acceptance->sha, 1);

        if (found.count)
            strings_add(arena, &acceptance->trees, found.items[0].tree);
    }
}

static bool is_placed(const struct placed_acceptances *placed, const struct acceptance *acceptance)
{
    for (size_t i = 0; i < placed->count; i++)
        if (placed->items[i].acceptance == acceptance)
            return true;
    return false;
}

/* Where the base branch had moved on, a squash or rebase has another tree. Gives whether any did.
 */
static bool add_copies(const struct sources *sources, const struct placed_acceptances *placed,
                       const char *tip, struct acceptances *all)
{
    struct arena *arena = sources->arena;
    const char *asked = NULL;
    const char *copy = NULL;
    size_t questions = 0;
    bool found = false;

    for (size_t i = all->count; tip && i-- > 0;) {
        struct acceptance *acceptance = &all->items[i];

        if (!acceptance->sha || is_placed(placed, acceptance))
            continue;
        if (!text_equal(acceptance->sha, asked)) {
            if (questions++ == COPY_QUESTIONS)
                break;
            asked = acceptance->sha;
            copy = sources->git->copy_of(arena, asked, tip);
        }
        if (copy)
            strings_add(arena, &acceptance->commits, copy);
        found |= copy != NULL;
    }
    return found;
}

bool acceptances_find(const struct sources *sources, const struct provenance *head,
                      const struct base_commit *base, const struct rows *baseline,
                      struct placed_acceptances *out, struct error *err)
{
    struct arena *arena = sources->arena;
    struct acceptances all = { 0 };
    struct ancestry own = { 0 };
    bool reads_comments = sources->forge && sources->forge->acceptances;

    *out = (struct placed_acceptances){ 0 };
    if (sources->store && !sources->store->acceptances(sources->data, &all, err))
        return false;
    if (all.count == 0 && !reads_comments)
        return true;
    if (head->sha && !ancestry_find(sources, head->sha, BRANCH_COMMITS, &own, err))
        return false;

    struct commits commits = whole_ancestry(arena, &own.commits, &base->ancestry.commits, baseline);
    size_t first = first_merged(head, base, &commits);

    if (reads_comments)
        add_commented(sources, head, base, baseline, &commits, &all);
    add_trees(sources, &all);
    doubt_subjects(sources, head, &all, first, &commits);
    *out = acceptances_place(arena, &all, head, base->sha, &commits);
    if (add_copies(sources, out, head->sha, &all))
        *out = acceptances_place(arena, &all, head, base->sha, &commits);
    if (out->count < all.count && commits.count && sources->forge) {
        ask_forge_for_requests(sources, commits.items + first, commits.count - first);
        *out = acceptances_place(arena, &all, head, base->sha, &commits);
    }
    return true;
}

static void check_pattern(const struct sources *sources, const struct acceptance *wanted,
                          const struct rows *rows)
{
    struct selector selector = acceptance_selector(wanted);

    for (size_t i = 0; i < rows->count; i++)
        if (selector_matches(&selector, &rows->items[i]))
            return;
    sources->warn("the pattern matches no series of commit %.10s", rows->items[0].run->sha);
}

bool acceptance_choose_subject(const struct sources *sources, struct acceptance *wanted,
                               struct error *err)
{
    const struct invocation *here = &sources->here;
    struct provenance run = here->run;
    struct error unmeasured = { 0 };
    struct rows rows;

    if (here->sha_is_named)
        run.pr = here->named_pr;
    if (head_runs_read(sources, &rows, &unmeasured)) {
        int pr = run.pr;

        run = *rows.items[rows.count - 1].run;
        run.pr = pr ? pr : run.pr;
        if (wanted->max_ratio > RATIO_OF_ABSENCE)
            check_pattern(sources, wanted, &rows);
    }
    error_clear(&unmeasured);
    wanted->pr = run.pr;
    wanted->sha = run.pr ? NULL : run.sha;
    if (!run.pr && !run.sha)
        return error_set(err, ERROR_USAGE,
                         "there is no commit here: name one with --sha, or use --pr");
    if (!run.pr && run.dirty) {
        error_record(err, ERROR_INPUT, "cannot accept a slowdown of uncommitted changes");
        return error_hint(err, "commit them and ingest the results again, or use --pr");
    }
    if (!run.pr)
        sources->note("this is tied to one commit, which CI may not have after a rebase; --pr N "
                      "outlasts that");
    return true;
}
