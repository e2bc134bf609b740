/* What the files of this folder share. */
#ifndef REPORT_SITE_BUILDER_H
#define REPORT_SITE_BUILDER_H

#include "report/document/html.h"
#include "report/site/site.h"
#include "report/trends.h"

/* All the series of one source and name, which share a page. */
struct site_benchmark {
    const struct row *row;
    const char *path;
    size_t *timelines;
    size_t count;
};

struct site_builder {
    struct arena *arena;
    const struct site_content *content;
    const char *commit_url;
    const char *version; /* ends the address of each shared file, so that caches keep in step */
    struct folder_files files;
    struct run_index runs;
    const char **tags;           /* for each measured commit: those up to the next, or NULL */
    const char **series_scripts; /* for each timeline */
    const char **index_scripts;
    struct site_benchmark *benchmarks;
    size_t benchmark_count;
    struct map benchmark_numbers;
};

/* Takes the text and leaves the buffer empty. */
void site_add_file(struct site_builder *site, const char *path, struct buf *text);

/* Sorts the timelines into benchmarks, and writes the script of each and of each index. */
void site_add_data(struct site_builder *site);

/* NULL for a benchmark that has no page. */
const struct site_benchmark *site_benchmark_of(const struct site_builder *site, const char *source,
                                               const char *name);

struct node *site_document(const struct site_builder *site, struct arena *arena, const char *title);
void site_add_page(struct site_builder *site, const char *path, const struct node *root);

void site_fill_overview(const struct site_builder *site, struct node *root);
void site_fill_benchmark(const struct site_builder *site, struct node *root,
                         const struct site_benchmark *benchmark);

/* In pages.c. */
void site_add_pages(struct site_builder *site);

size_t site_open_regressions(const struct site_content *content);

#endif
