/* Telling the pull request and the runner about a verdict. */
#ifndef CI_POST_H
#define CI_POST_H

#include "ci/environment.h"

/* Bytes of Markdown that fit a comment or a check run, and a step summary. */
enum { POST_COMMENT_LIMIT = 60000, POST_SUMMARY_LIMIT = 900000 };

/* In place of a verdict, when what was to settle one has crashed. */
#define POST_GAVE_UP "gave-up"

struct annotation {
    bool is_error; /* else a warning */
    const char *title;
    const char *message;
};

/* Markdown arrives safe and within its limit; every other text is plain and escaped here. */
struct post {
    const char *context; /* names the status, the check run and the comment */
    bool as_check_run;
    const char *verdict;  /* "pass", "fail", "inconclusive" or "no-baseline" */
    const char *sentence; /* most important words first, since a status cuts it */
    const char *comment;  /* NULL leaves the comment as it is */
    const char *summary;
    struct annotation *annotations; /* worst first */
    size_t annotation_count;
    struct strings outputs; /* step outputs, each "name=value" */
};

/* Step summary, step outputs and annotations (on stderr). Does nothing outside GitHub Actions. */
bool post_to_runner(const struct environment *environment, const struct post *post,
                    struct error *err);

/*
 * The status or check run, and the one comment. Tries both even when one fails.
 * A missing token, and a fork's read-only one, is a note and not an error.
 */
bool post_to_forge(struct arena *arena, const struct environment *environment,
                   const struct post *post, bool *has_posted_status, struct strings *notes,
                   struct error *err);

#endif
