/* cargo-criterion's messages, one JSON object a line. */
#include "base/words.h"
#include "ingester/format.h"
#include "ingester/formats/criterion.h"

#define MEASURED "benchmark-complete"

struct stream {
    bool has_result;
};

/* Cargo's own messages are taken too, so that a stream of nothing else gets an explanation. */
static bool recognises(const cJSON *document)
{
    const char *reason = text_or(json_string(document, "reason"), "");

    return words_contain(MEASURED "|group-complete|compiler-artifact|compiler-message|"
                                  "build-script-executed|build-finished",
                         reason);
}

static bool read_result(struct reader *reader, const cJSON *message, struct error *err)
{
    const char *unit = NULL;
    struct summary summary;

    if (!json_need_string(message, "unit", &unit, err) ||
        !criterion_samples(reader->scratch, message, "iteration_count", "measured_values", &summary,
                           err))
        return false;
    if (!text_equal(unit, "ns")) {
        criterion_write_untimed(reader, &summary, unit);
        return true;
    }
    reader_timing(reader, &summary);
    measure_time(reader, "slope_ns", json_number(json_object(message, "slope"), "estimate"));
    measure_time(reader, "mad_ns", json_number(json_object(message, "median_abs_dev"), "estimate"));
    JSON_EACH (throughput, json_array(message, "throughput")) {
        criterion_write_rate(reader, text_or(json_string(throughput, "unit"), "elements"),
                             json_number(throughput, "per_iteration"), summary.median);
    }
    return true;
}

static bool parse(struct reader *reader, const cJSON *message, struct error *err)
{
    struct stream *stream = reader_state(reader, sizeof(*stream));
    const char *name = NULL;

    if (!text_equal(json_string(message, "reason"), MEASURED))
        return true;
    if (!json_need_string(message, "id", &name, err))
        return false;
    stream->has_result = true;
    reader_begin(reader, name);
    return read_result(reader, message, err) || error_wrap(err, "benchmark \"%s\"", name);
}

static bool finish(struct reader *reader, struct error *err)
{
    const struct stream *stream = reader_state(reader, sizeof(*stream));

    if (stream->has_result)
        return true;
    error_record(err, ERROR_INPUT, "there are messages from cargo, but no \"" MEASURED "\" line");
    error_advise(err, "run \"cargo criterion --message-format=json\", or run plain \"cargo "
                      "bench\" and ingest target/criterion");
    return reader_decline(reader);
}

const struct format cargo_criterion_format = {
    .name = "cargo-criterion",
    .source = "criterion",
    .title = "cargo-criterion messages",
    .command = "cargo criterion --message-format=json > results.jsonl",
    .recognises_json = recognises,
    .parse_json = parse,
    .finish_json = finish,
};
