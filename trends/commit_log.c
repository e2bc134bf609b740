#include "trends/commit_log.h"

void commit_log_add(struct arena *arena, struct commit_log *log, const struct commits *others)
{
    for (size_t i = 0; i < others->count; i++) {
        size_t index;

        if (log->commits.count == 0 || !map_get(&log->indexes, others->items[i].sha, &index)) {
            map_put(arena, &log->indexes, others->items[i].sha, log->commits.count);
            *ARENA_PUSH(arena, log->commits.items, log->commits.count) = others->items[i];
        } else if (!log->commits.items[index].subject) {
            log->commits.items[index].subject = others->items[i].subject;
            log->commits.items[index].merged_pr = others->items[i].merged_pr;
        }
    }
}

struct commit_log commit_log_of(struct arena *arena, const struct commits *ancestry)
{
    struct commit_log log = { 0 };

    commit_log_add(arena, &log, ancestry);
    log.ancestry_count = log.commits.count;
    return log;
}

const struct commit *commit_log_find(const struct commit_log *log, const char *sha)
{
    size_t index;

    return sha && map_get(&log->indexes, sha, &index) ? &log->commits.items[index] : NULL;
}

const char *commit_log_subject(const struct commit_log *log, const char *sha)
{
    const struct commit *commit = commit_log_find(log, sha);

    return commit ? commit->subject : NULL;
}

bool commit_log_depth(const struct commit_log *log, const char *sha, size_t *out)
{
    return sha && map_get(&log->indexes, sha, out) && *out < log->ancestry_count;
}

struct commits commit_log_between(struct arena *arena, const struct commit_log *log,
                                  const char *from, const char *to)
{
    enum { OF_TO = 1, OF_FROM = 2 };
    struct commits between = { 0 };
    size_t older;
    size_t newer;

    if (!commit_log_depth(log, from, &older) || !commit_log_depth(log, to, &newer))
        return between;

    unsigned char *marks = ARENA_ARRAY(arena, unsigned char, log->ancestry_count);
    size_t furthest = newer; /* that only `to` may reach */

    marks[newer] |= OF_TO;
    marks[older] |= OF_FROM;
    for (size_t i = newer < older ? newer : older; i <= furthest; i++) {
        const struct commit *commit = &log->commits.items[i];
        size_t parent;

        if (marks[i] == OF_TO)
            *ARENA_PUSH(arena, between.items, between.count) = *commit;
        for (size_t k = 0; k < commit->parents.count; k++) {
            if (!commit_log_depth(log, commit->parents.items[k], &parent))
                continue;
            marks[parent] |= marks[i];
            if (marks[i] == OF_TO && parent > furthest)
                furthest = parent;
        }
    }
    return between;
}

size_t commit_log_count(const struct commit_log *log, const char *from, const char *to,
                        size_t measured)
{
    struct arena scratch = { 0 };
    size_t count = commit_log_between(&scratch, log, from, to).count;

    arena_release(&scratch);
    return count > measured ? count : measured;
}
