/* A verdict as a self-contained page. */
#ifndef CLI_JUDGING_PAGE_H
#define CLI_JUDGING_PAGE_H

#include "cli/judging/judging.h"

/* `path` may be "-". `runtime_pair` is --runtimes and `commit_url` is --commit-url, or NULL. */
bool write_verdict_page(struct context *context, const struct judgement *judgement,
                        const char *path, const char *runtime_pair, const char *commit_url,
                        struct error *err);

#endif
