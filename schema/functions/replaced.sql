-- What --replace overwrites is kept. The program restores it by uploading it again.

CREATE OR REPLACE FUNCTION benchgate.keep_replaced(given benchgate.replaced) RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
    latest benchgate.replaced;
BEGIN
    SELECT * INTO latest FROM benchgate.replaced
    WHERE repo_id = given.repo_id AND run_key = given.run_key ORDER BY replacement DESC LIMIT 1;
    given.replacement := CASE WHEN latest.replaced_at = given.replaced_at THEN latest.replacement
                              ELSE coalesce(latest.replacement, 0) + 1 END;
    -- What one transaction wrote and then replaced was never there for anyone else.
    INSERT INTO benchgate.replaced VALUES (given.*) ON CONFLICT DO NOTHING;
    RETURN FOUND;
END $$;
COMMENT ON FUNCTION benchgate.keep_replaced IS 'Adds to a run''s latest replacement, or a new one.';

CREATE OR REPLACE FUNCTION benchgate.remove_row(repo_key int, run int, series int) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    gone benchgate.measurements;
    content json;
BEGIN
    DELETE FROM benchgate.measurements
    WHERE repo_id = repo_key AND run_key = run AND series_id = series RETURNING * INTO gone;
    IF NOT FOUND THEN
        RETURN;
    END IF;
    SELECT row_to_json(fields) INTO content
    FROM (SELECT s.source, s.name, s.scenario, s.runtime, s.metric, gone.value, gone.unit,
                 gone.better, gone.n, gone.stddev, set.samples, set.launch_sizes, own.meta
          FROM benchgate.series s
          LEFT JOIN benchgate.sample_sets set
                 ON set.repo_id = repo_key AND set.id = coalesce(gone.sample_set_id, 0)
          LEFT JOIN benchgate.metas own
                 ON own.repo_id = repo_key AND own.id = coalesce(gone.meta_id, 0)
          WHERE s.repo_id = repo_key AND s.id = series) fields;
    PERFORM benchgate.keep_replaced((
        repo_key, run, NULL, series, '', now(), benchgate.caller(),
        benchgate.exported_context(repo_key, gone.upload_id, gone.file_id), content));
END $$;
COMMENT ON FUNCTION benchgate.remove_row IS 'Moves a stored row to the replaced ones.';

CREATE OR REPLACE FUNCTION benchgate.read_replaced(jsonb) RETURNS json
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    repo_key int;
    given_id text := $1 ->> 'run_id';
    attempt int := $1 ->> 'run_attempt';
    chosen int := $1 ->> 'replacement';
    items json;
BEGIN
    PERFORM benchgate.authorize($1 ->> 'repo', 'owner');
    repo_key := benchgate.readable_repo($1 ->> 'repo');
    -- A benchmark either failed or was measured, and the earliest row says which.
    SELECT json_agg(earliest) INTO items FROM (
        SELECT DISTINCT ON (run_attempt, source, name, runtime, metric, kind)
               run_attempt, source, name, runtime, kind, context, content
        FROM (SELECT r.run_attempt, s.source, s.name, s.runtime, x.replacement, x.context, x.content,
                     nullif(x.profile_kind, '') AS kind,
                     CASE x.profile_kind WHEN '' THEN s.metric END AS metric,
                     min(x.replacement) OVER (PARTITION BY r.id, s.source, s.name, s.runtime,
                                                           x.profile_kind) AS first_of_benchmark,
                     min(x.replacement) OVER (PARTITION BY r.id, s.source, s.name, s.runtime,
                                                           x.profile_kind, s.metric = 'error')
                         AS first_of_outcome
              FROM benchgate.runs r
              JOIN benchgate.replaced x ON (x.repo_id, x.run_key) = (r.repo_id, r.id)
              JOIN benchgate.series s ON (s.repo_id, s.id) = (x.repo_id, x.series_id)
              WHERE r.repo_id = repo_key AND r.run_id = given_id
                AND r.run_attempt = coalesce(attempt, r.run_attempt)
                AND x.replacement = coalesce(chosen, x.replacement)) kept
        WHERE first_of_outcome = first_of_benchmark
        ORDER BY run_attempt, source, name, runtime, metric, kind, replacement) earliest;
    IF items IS NULL THEN
        RAISE 'repository "%" has nothing that was replaced in run "%"%', $1 ->> 'repo', given_id,
              concat(', attempt ' || attempt, ', by replacement ' || chosen)
        USING ERRCODE = 'BG400', HINT = '"benchgate query replaced" lists the replacements';
    END IF;
    RETURN json_build_object('items', items);
END $$;
COMMENT ON FUNCTION benchgate.read_replaced IS
    'A run''s replaced rows and profiles as they were first stored, or those that one replacement '
    'overwrote: {repo, run_id, run_attempt, replacement}.';

-- The JSON travels as text, which keeps every bit of its numbers.
CREATE OR REPLACE FUNCTION benchgate.export_replacement(repo_key int, after text, bounds jsonb)
RETURNS TABLE (key text, item json) LANGUAGE plpgsql STABLE AS $$
DECLARE
    last_run int := bounds ->> 'last_run';
    seen benchgate.replaced := jsonb_populate_record(NULL::benchgate.replaced, coalesce(
        after, '{"run_key": 0, "replacement": 0, "series_id": 0, "profile_kind": ""}')::jsonb);
BEGIN
    RETURN QUERY
    SELECT jsonb_build_object('run_key', x.run_key, 'replacement', x.replacement,
                              'series_id', x.series_id, 'profile_kind', x.profile_kind)::text,
           to_json(fields)
    FROM (SELECT * FROM benchgate.replaced
          WHERE repo_id = repo_key AND run_key <= last_run
            AND (run_key, replacement, series_id, profile_kind)
                > (seen.run_key, seen.replacement, seen.series_id, seen.profile_kind)
          ORDER BY run_key, replacement, series_id, profile_kind LIMIT 100) x
    JOIN benchgate.runs r ON r.repo_id = repo_key AND r.id = x.run_key
    JOIN benchgate.series s ON s.repo_id = repo_key AND s.id = x.series_id,
         LATERAL (SELECT run_id, run_attempt, source, name, runtime, metric, profile_kind,
                         replaced_at, replaced_by, context::text, content::text) fields
    ORDER BY x.run_key, x.replacement, x.series_id, x.profile_kind;
END $$;
COMMENT ON FUNCTION benchgate.export_replacement IS 'The next replaced rows after a key.';

CREATE OR REPLACE FUNCTION benchgate.import_replacement(repo_key int, item jsonb) RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
    given benchgate.replaced := jsonb_populate_record(NULL::benchgate.replaced, item);
    series_ids int[] := benchgate.series_of_benchmark(repo_key, item);
BEGIN
    given.repo_id := repo_key;
    given.context := item ->> 'context';
    given.content := item ->> 'content';
    given.series_id := id FROM benchgate.series
        WHERE repo_id = repo_key AND id = ANY (series_ids) AND metric = item ->> 'metric';
    given.run_key := id FROM benchgate.runs
        WHERE repo_id = repo_key AND run_id = item ->> 'run_id'
          AND run_attempt = (item ->> 'run_attempt')::int;
    IF EXISTS (SELECT FROM benchgate.replaced x
               WHERE x.repo_id = repo_key AND x.run_key = given.run_key
                 AND x.series_id = given.series_id AND x.profile_kind = given.profile_kind
                 AND x.replaced_at = given.replaced_at) THEN
        RETURN false;
    END IF;
    RETURN benchgate.keep_replaced(given);
END $$;
COMMENT ON FUNCTION benchgate.import_replacement IS
    'Records a replaced row or profile, and says whether it is new.';

CREATE OR REPLACE VIEW benchgate.perf_replaced AS
SELECT repo.name AS repo, r.run_id, r.run_attempt, r.sha COLLATE "default" AS sha, r.branch,
       x.replacement, x.replaced_at, x.replaced_by, s.source, s.name, s.scenario, s.runtime,
       old.metric, old.value, old.unit, old.better, old.n, old.stddev, old.samples,
       old.launch_sizes, old.meta, x.context ->> 'host' AS host, m.value AS current_value,
       nullif(x.profile_kind, '') AS profile_kind,
       CASE WHEN x.profile_kind <> '' THEN x.content::jsonb END AS profile
FROM benchgate.repos repo
JOIN benchgate.replaced x ON x.repo_id = repo.id
JOIN benchgate.runs r ON (r.repo_id, r.id) = (x.repo_id, x.run_key)
JOIN benchgate.series s ON (s.repo_id, s.id) = (x.repo_id, x.series_id)
LEFT JOIN benchgate.measurements m
       ON (m.repo_id, m.run_key, m.series_id) = (x.repo_id, x.run_key, x.series_id)
      AND x.profile_kind = '',
     json_to_record(CASE x.profile_kind WHEN '' THEN x.content ELSE '{}' END)
         old (metric text, value float8, unit text, better text, n bigint, stddev float8,
              samples float8[], launch_sizes int[], meta jsonb);

COMMENT ON VIEW benchgate.perf_replaced IS
    'A result or a profile that an upload overwrote. "benchgate restore" brings it back.';
COMMENT ON COLUMN benchgate.perf_replaced.replacement IS
    'Counts the uploads that replaced something in the run, from 1.';
COMMENT ON COLUMN benchgate.perf_replaced.replaced_by IS 'The database role that uploaded.';
COMMENT ON COLUMN benchgate.perf_replaced.value IS 'The old value.';
COMMENT ON COLUMN benchgate.perf_replaced.current_value IS
    'What perf_results has now; null if the benchmark now counts as failed, or no longer does.';
COMMENT ON COLUMN benchgate.perf_replaced.profile_kind IS 'Null for a result.';
