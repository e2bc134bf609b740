#include "explain/totals.h"
#include "report/json/json.h"

static void put_benchmark(struct json_writer *json, const struct row *row)
{
    json_put_string(json, "source", row ? row->source : NULL);
    json_put_string(json, "scenario", row ? row->scenario : NULL);
    json_put_string(json, "name", row ? row->name : NULL);
    json_put_string(json, "runtime", row ? row->runtime : NULL);
}

static void put_insight(struct json_writer *json, const struct insight *insight)
{
    const struct insight_type *type = insight_type(insight->kind);

    json_open_object(json, NULL);
    json_put_string(json, "kind", type->id);
    json_put_string(json, "title", type->title);
    put_benchmark(json, insight->row);
    json_put_bool(json, "casts_doubt", type->casts_doubt);
    json_put_string(json, "evidence", insight->evidence);
    json_open_object(json, "facts");
    for (const struct fact *fact = insight->facts; fact && fact->name; fact++)
        json_put_number(json, fact->name, fact->value);
    json_close_object(json);
    json_put_string(json, "advice", type->advice);
    json_close_object(json);
}

static void put_frame(struct json_writer *json, const struct frame *frame)
{
    json_put_string(json, "function", frame->function);
    json_put_string(json, "file", frame->file);
    if (frame->line)
        json_put_integer(json, "line", frame->line);
    else
        json_put_null(json, "line");
}

static void put_step(struct json_writer *json, const char *key, const struct ranking *ranking,
                     const struct path_step *step)
{
    json_open_object(json, key);
    put_frame(json, step->site->frame);
    json_put_bool(json, "own", step->is_own);
    json_put_bool(json, "changed", step->site->is_changed);
    json_put_number(json, "share", ranking_share(ranking, step->value));
    json_close_object(json);
}

static void put_target(struct arena *arena, struct json_writer *json, const struct ranking *ranking,
                       const struct target *target)
{
    json_open_object(json, NULL);
    put_frame(json, target->site->frame);
    json_put_bool(json, "own", target->site->is_own);
    json_put_bool(json, "changed", target->site->is_changed);
    json_put_string(json, "theme", text_or(target->category, PLAIN_CATEGORY));
    json_put_number(json, "share", ranking_share(ranking, target->head - target->base));
    json_put_number(json, "cost", target->head);
    json_put_number(json, "self", target->self);
    if (ranking->sides[BASE].profile) {
        json_put_number(json, "base_cost", target->base);
        json_put_number(json, "growth", target->head - target->base);
        json_put_number(json, "line_growth", target->head - target->base);
    }
    json_put_string(json, "summary", target_sentence(arena, ranking, target));
    json_put_string(json, "advice", target->advice);
    put_step(json, "spent_in", ranking, &target->path[target->spent_index]);
    json_put_integer(json, "path_count", (int64_t)target->path_count);
    json_open_array(json, "path");
    for (size_t i = 0; i < target->path_depth; i++)
        put_step(json, NULL, ranking, &target->path[i]);
    json_close_array(json);
    json_close_object(json);
}

static void put_totals(struct json_writer *json, const char *key, const struct profile *profile,
                       enum grouping grouping)
{
    struct arena scratch = { 0 };
    struct totals totals = profile_totals(&scratch, profile, grouping);

    json_open_array(json, key);
    for (size_t i = 0; i < totals.count; i++) {
        json_open_object(json, NULL);
        if (grouping == BY_LINE)
            put_frame(json, totals.items[i].frame);
        else
            json_put_string(json, "function", totals.items[i].frame->function);
        json_put_number(json, "flat", totals.items[i].flat);
        json_put_number(json, "cumulative", totals.items[i].cumulative);
        json_close_object(json);
    }
    json_close_array(json);
    arena_release(&scratch);
}

static void put_side(struct json_writer *json, const char *key, const struct profile *profile)
{
    if (!profile) {
        json_put_null(json, key);
        return;
    }
    json_open_object(json, key);
    json_put_string(json, "name", profile->name);
    json_put_string(json, "format", profile->format);
    json_put_string(json, "sample_type", profile->sample_type);
    json_put_string(json, "unit", profile->unit);
    json_put_integer(json, "records", (int64_t)profile->records);
    json_put_number(json, "total", profile->total);
    put_totals(json, "functions", profile, BY_FUNCTION);
    put_totals(json, "lines", profile, BY_LINE);
    json_close_object(json);
}

static void put_analysis(struct arena *arena, struct json_writer *json,
                         const struct analysis *analysis)
{
    static const char *const bases[] = {
        [BASIS_EQUAL_WORK] = "total",
        [BASIS_COUNTED] = "per-operation",
        [BASIS_MEASURED] = "measured",
    };
    const struct ranking *ranking = &analysis->ranking;

    json_open_object(json, NULL);
    json_put_string(json, "kind", ranking->sides[HEAD].profile->kind);
    put_benchmark(json, analysis->row);
    json_put_string(json, "basis", bases[ranking->basis]);
    json_put_string(json, "unit", ranking->unit);
    json_open_array(json, "targets");
    for (size_t i = 0; i < ranking->count; i++)
        put_target(arena, json, ranking, &ranking->targets[i]);
    json_close_array(json);
    json_put_strings(json, "notes", &ranking->notes);
    put_side(json, "base", ranking->sides[BASE].profile);
    put_side(json, "head", ranking->sides[HEAD].profile);
    json_close_object(json);
}

void explanation_json(struct arena *arena, const struct explanation *explanation, struct buf *out)
{
    struct json_writer json = json_open_report(out);
    struct headline headline = explanation_headline(arena, explanation);

    json_put_string(&json, "headline", headline.sentence);
    json_put_string(&json, "advice", headline.advice);
    json_put_string(&json, "base", explanation->base);
    json_put_string(&json, "head", explanation->head);
    json_put_integer(&json, "benchmarks", (int64_t)explanation->insights.benchmark_count);
    json_open_array(&json, "insights");
    for (size_t i = 0; i < explanation->insights.count; i++)
        put_insight(&json, &explanation->insights.items[i]);
    json_close_array(&json);
    json_open_array(&json, "profiles");
    for (size_t i = 0; i < explanation->analysis_count; i++)
        put_analysis(arena, &json, &explanation->analyses[i]);
    json_close_array(&json);
    json_close_report(&json);
}
