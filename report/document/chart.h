/* The data of charts. Values are finite. A writer that cannot draw a kind leaves it out. */
#ifndef REPORT_DOCUMENT_CHART_H
#define REPORT_DOCUMENT_CHART_H

#include "base/row.h"

enum tone { TONE_PLAIN, TONE_STRONG, TONE_MUTED, TONE_BAD, TONE_WARNING, TONE_GOOD };

enum chart_kind { CHART_HISTORY, CHART_SPARKLINE, CHART_DISTRIBUTIONS, CHART_RATIO, CHART_FLAME };

/* A change that begins with a run. */
struct chart_mark {
    size_t run;
    const char *label;
    const char *description;
    enum tone tone;
};

/* Where most runs fall, from one run until the next band's. */
struct chart_band {
    size_t run;
    double low;
    double level;
    double high;
};

struct commit_log;

/* One series, oldest first. */
struct chart_runs {
    const struct row **rows;
    size_t count;
    size_t head_count; /* the last ones, which are under test */
    struct chart_mark *marks;
    size_t mark_count;
    struct chart_band *bands;
    size_t band_count;
    /* For a page: tags, which are strong, and changes of host, which are muted. */
    struct chart_mark *events;
    size_t event_count;
    const struct commit_log *log; /* for the commits' subjects; may be NULL */
};

struct chart_sample {
    const char *label;
    const double *values;
    size_t count;
};

/* A line of a forest plot, on one scale with the rest of its table. NaN where unknown. */
struct chart_ratio {
    double value;
    double low;
    double high;
};

struct ranking;

struct chart {
    enum chart_kind kind;
    const char *unit;
    union {
        struct chart_runs runs;       /* a history or a sparkline */
        struct chart_sample sides[2]; /* the distributions of base and head */
        struct chart_ratio ratio;
        const struct ranking *ranking; /* a flame graph */
    };
    enum better better;
    /* On a site: the script that has its data, from the top. It is loaded once the chart shows. */
    const char *script;
};

#endif
