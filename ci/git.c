#include "ci/git.h"

#include <stdlib.h>
#include <string.h>

#include "base/timestamp.h"
#include "ci/commit.h"
#include "ci/git_command.h"

/* Git would take anything else for an option, or for a commit to leave out. */
static bool is_revision(const char *text)
{
    return !text_is_empty(text) && text[0] != '-' && text[0] != '^';
}

/* In porcelain v2, the path follows 8, 9 or 10 fields: for an edit, a rename and a conflict. */
static const char *path_of_change(const char *entry)
{
    int fields = entry[0] == '1' ? 8 : entry[0] == '2' ? 9 : 10;

    for (const char *space; fields > 0 && (space = strchr(entry, ' ')); fields--)
        entry = space + 1;
    return entry;
}

struct checkout git_checkout(struct arena *arena)
{
    struct checkout checkout = { 0 };
    struct process_result result;

    if (!git_run(arena,
                 ARGUMENTS("status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind",
                           "--untracked-files=no", "--ignore-submodules=untracked"),
                 &result)) {
        checkout.is_refused = result.errors.data && strstr(result.errors.data, "safe.directory");
        return checkout;
    }
    for (const char *entry = result.out.data;
         entry < result.out.data + result.out.size && !checkout.edited;
         entry += strlen(entry) + 1) {
        const char *sha = text_after(entry, "# branch.oid ");
        const char *branch = text_after(entry, "# branch.head ");

        if (sha && !text_equal(sha, "(initial)"))
            checkout.sha = sha;
        if (branch && !text_equal(branch, "(detached)"))
            checkout.branch = branch;
        if (entry[0] != '#')
            checkout.edited = path_of_change(entry);
    }
    return checkout;
}

const char *git_top_folder(struct arena *arena)
{
    return git_answer(arena, ARGUMENTS("rev-parse", "--show-toplevel"));
}

static void cut_suffix(char *text, const char *suffix)
{
    while (text_ends_with(text, suffix))
        text[strlen(text) - strlen(suffix)] = '\0';
}

/* The path on the server, from "scheme://user@host/path" or "user@host:path"; NULL for a folder. */
static const char *remote_path(const char *url)
{
    const char *scheme_end = strstr(url, "://");
    const char *credentials_end = strrchr(url, '@');

    if (text_starts_with(url, "file://") || url[strcspn(url, ":/")] != ':')
        return NULL;

    const char *host = credentials_end ? credentials_end + 1 : scheme_end ? scheme_end + 3 : url;
    const char *path = host + strcspn(host, scheme_end ? "/" : ":");

    return path + strspn(path, ":/");
}

const char *git_repo_name_of_url(struct arena *arena, const char *url)
{
    if (!url)
        return NULL;

    const char *remote = remote_path(url);
    char *path =
        remote ? arena_strndup(arena, remote, strcspn(remote, "?#")) : arena_strdup(arena, url);

    cut_suffix(path, "/");
    cut_suffix(path, ".git");
    cut_suffix(path, "/");
    if (!remote)
        return text_ends_with(path, ".") ? NULL : text_or(path_base_name(path), NULL);

    /* Azure Repos has ORGANISATION/PROJECT/_git/NAME, and v3/ORGANISATION/PROJECT/NAME over SSH. */
    struct strings parts = text_split(arena, path, '/');
    size_t last = parts.count - 1;

    if (last >= 2 && text_equal(parts.items[last - 1], "_git"))
        return path_join(arena, parts.items[last - 2], parts.items[last]);
    if (last == 3 && text_equal(parts.items[0], "v3"))
        return path_join(arena, parts.items[last - 1], parts.items[last]);
    return text_or(path, NULL);
}

const char *git_repo_name(struct arena *arena)
{
    const char *origin = git_answer(arena, ARGUMENTS("config", "--get", "remote.origin.url"));
    const char *name = git_repo_name_of_url(arena, origin);

    if (name)
        return name;

    const char *folders =
        git_answer(arena, ARGUMENTS("rev-parse", "--show-toplevel", "--git-common-dir"));
    struct strings lines = text_split(arena, text_or(folders, ""), '\n');

    /* Only in a linked working tree is the shared folder's path absolute. */
    if (lines.count == 2 && lines.items[1][0] == '/')
        return git_repo_name_of_url(arena, lines.items[1]);
    return text_or(path_base_name(lines.items[0]), NULL);
}

const char *git_default_branch(struct arena *arena)
{
    static const char *const usual[] = { "main", "master", "trunk" };
    const char *listing =
        git_answer(arena, ARGUMENTS("for-each-ref", "--format=%(refname)%(symref)",
                                    "refs/remotes/origin/HEAD", "refs/remotes/origin/main",
                                    "refs/remotes/origin/master", "refs/remotes/origin/trunk",
                                    "refs/heads/main", "refs/heads/master", "refs/heads/trunk"));
    struct strings refs = text_split(arena, text_or(listing, ""), '\n');

    for (size_t i = 0; i < refs.count; i++) {
        const char *target = text_after(text_after(refs.items[i], "refs/remotes/origin/HEAD"),
                                        "refs/remotes/origin/");

        if (target)
            return target;
    }
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (strings_contain(&refs, arena_printf(arena, "refs/remotes/origin/%s", usual[i])) ||
            strings_contain(&refs, arena_printf(arena, "refs/heads/%s", usual[i])))
            return usual[i];
    return NULL;
}

const char *git_resolve(struct arena *arena, const char *revision)
{
    if (!is_revision(revision))
        return NULL;
    return git_answer(arena, ARGUMENTS("rev-parse", "--verify", "--quiet",
                                       arena_printf(arena, "%s^{commit}", revision)));
}

const char *git_branch_tip(struct arena *arena, const char *branch)
{
    if (!branch)
        return NULL;

    const char *tip = git_resolve(arena, arena_printf(arena, "refs/remotes/origin/%s", branch));

    return tip ? tip : git_resolve(arena, arena_printf(arena, "refs/heads/%s", branch));
}

const char *git_merge_base(struct arena *arena, const char *a, const char *b)
{
    return is_revision(a) && is_revision(b) ? git_answer(arena, ARGUMENTS("merge-base", a, b))
                                            : NULL;
}

const char *git_file_at(struct arena *arena, const char *sha, const char *path)
{
    struct process_result result;

    if (!is_revision(sha) ||
        !git_run(arena, ARGUMENTS("cat-file", "blob", arena_printf(arena, "%s:%s", sha, path)),
                 &result))
        return NULL;
    return result.out.data;
}

const char *git_diff(struct arena *arena, const char *base, const char *head)
{
    struct process_result result;

    /* The options undo whatever the user's configuration does to a diff. */
    if (!is_revision(base) || (head && !is_revision(head)) ||
        !git_run(arena,
                 ARGUMENTS("-c", "core.quotePath=false", "diff", "--unified=0", "--no-color",
                           "--no-ext-diff", "--no-textconv", "--no-relative", "--find-renames",
                           "--src-prefix=a/", "--dst-prefix=b/", base, head ? head : "--"),
                 &result))
        return NULL;
    return result.out.data;
}

const char *git_user(struct arena *arena)
{
    const char *name = git_answer(arena, ARGUMENTS("config", "--get", "user.name"));

    return name ? name : git_answer(arena, ARGUMENTS("config", "--get", "user.email"));
}

bool git_is_shallow(void)
{
    struct arena scratch = { 0 };
    bool is_shallow =
        text_equal(git_answer(&scratch, ARGUMENTS("rev-parse", "--is-shallow-repository")), "true");

    arena_release(&scratch);
    return is_shallow;
}

/* A line with the SHA, the object's own header lines, a blank line and the message. */
static struct commit read_commit(struct arena *arena, const char *record)
{
    const char *message = strstr(record, "\n\n");
    size_t header_length = message ? (size_t)(message - record) : strlen(record);
    struct strings lines = text_split(arena, arena_strndup(arena, record, header_length), '\n');
    struct commit commit = { .sha = lines.items[0] };

    for (size_t i = 1; i < lines.count; i++) {
        const char *line = lines.items[i];
        const char *address_end = strrchr(line, '>');

        if (text_starts_with(line, "tree "))
            commit.tree = text_after(line, "tree ");
        else if (text_starts_with(line, "parent "))
            strings_add(arena, &commit.parents, text_after(line, "parent "));
        else if (text_starts_with(line, "committer ") && address_end)
            commit.committed_at =
                (uint32_t)strtoul(address_end + 1, NULL, 10) * MICROSECONDS_PER_SECOND;
    }
    commit_read_message(arena, message, &commit);
    return commit;
}

/*
 * --header shows the objects as stored, so a shallow boundary keeps its parents. Git's own
 * --date-order would walk the whole history, however few commits are asked for.
 */
struct commits git_ancestors(struct arena *arena, const char *sha, size_t limit)
{
    const char *count =
        arena_printf(arena, "--max-count=%zu", limit < INT32_MAX ? limit : INT32_MAX);
    struct commits commits = { 0 };
    struct process_result result;

    if (!is_revision(sha) ||
        !git_run(arena, ARGUMENTS("rev-list", "--header", "--encoding=UTF-8", count, sha, "--"),
                 &result))
        return commits;
    for (const char *record = result.out.data; record < result.out.data + result.out.size;
         record += strlen(record) + 1)
        *ARENA_PUSH(arena, commits.items, commits.count) = read_commit(arena, record);
    commits_order(arena, &commits);
    return commits;
}
