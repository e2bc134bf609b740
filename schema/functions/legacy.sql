-- The table public.perf_results of js2il's ingester. Its columns' types, and whether it has those
-- of the host, differ between databases. These functions run with the caller's own rights.

CREATE OR REPLACE FUNCTION benchgate.need_legacy_table() RETURNS void
LANGUAGE plpgsql STABLE AS $$
DECLARE
    missing text := string_agg(needed, ', ')
        FROM unnest('{run_id,run_attempt,source,scenario,runtime,metric,value,run_at}'::text[]) needed
        WHERE NOT EXISTS (SELECT FROM pg_attribute
                          WHERE attrelid = to_regclass('public.perf_results') AND attname = needed);
BEGIN
    IF NOT benchgate.has_legacy_table() THEN
        RAISE 'the database has no table public.perf_results of js2il''s' USING ERRCODE = 'BG400',
            HINT = CASE WHEN to_regclass('public.perf_results_legacy') IS NULL
                        THEN 'copy the table into this database first'
                        ELSE 'it has been imported and renamed to perf_results_legacy' END;
    ELSIF missing IS NOT NULL THEN
        RAISE 'table public.perf_results is not js2il''s: it has no column %', missing
        USING ERRCODE = 'BG400';
    END IF;
END $$;
COMMENT ON FUNCTION benchgate.need_legacy_table IS 'Raises an error unless js2il''s table is there.';

-- With row_security off, a policy that would hide rows gives an error instead.
CREATE OR REPLACE FUNCTION benchgate.fetch_legacy_rows(after text) RETURNS SETOF json
LANGUAGE plpgsql STABLE SET row_security = off AS $$
DECLARE
    runs_in_a_page CONSTANT int := 10;
BEGIN
    RETURN QUERY EXECUTE format(
        'SELECT json_build_object(''run_id'', run_id::text, ''is_last'', false, ''row'', old)
         FROM public.perf_results old
         WHERE run_id = ANY (ARRAY(SELECT DISTINCT run_id FROM public.perf_results WHERE %s
                                   ORDER BY 1 LIMIT %s))
         ORDER BY old.run_id, run_attempt, run_at, source, scenario, runtime, metric',
        CASE WHEN after IS NULL THEN 'run_id IS NOT NULL' ELSE format('run_id > %L', after) END,
        runs_in_a_page);
    IF FOUND THEN
        RETURN;
    END IF;
    -- Rows that were sent with no run id: each further value of a key counts as another run.
    RETURN QUERY
        SELECT json_build_object('is_last', true, 'row', old, 'run_id', concat(
                   'legacy-', to_json(old) ->> 'sha', '-',
                   row_number() OVER (PARTITION BY to_json(old) ->> 'sha', source, scenario, runtime,
                                                   metric ORDER BY run_at, value)))
        FROM public.perf_results old WHERE run_id IS NULL ORDER BY run_at;
END $$;
COMMENT ON FUNCTION benchgate.fetch_legacy_rows IS 'The rows of the next few runs in js2il''s table.';

CREATE OR REPLACE FUNCTION benchgate.read_legacy_page(jsonb) RETURNS json
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET extra_float_digits = 3
SET TimeZone = 'UTC' SET jit = off AS $$
DECLARE
    page json[];
    run_ids text[];
    last_item json;
BEGIN
    PERFORM benchgate.need_legacy_table();
    page := ARRAY(SELECT benchgate.fetch_legacy_rows($1 ->> 'after'));
    run_ids := ARRAY(SELECT DISTINCT item ->> 'run_id' FROM unnest(page) item);
    last_item := page[cardinality(page)];
    RETURN json_build_object(
        'items', page,
        'after', CASE last_item ->> 'is_last' WHEN 'false' THEN last_item ->> 'run_id' END,
        'stored', ARRAY(
            SELECT json_build_array(repo.name, r.run_id, r.run_attempt::text, s.source, s.scenario,
                                    s.runtime, s.metric)
            FROM benchgate.repos repo JOIN benchgate.runs r ON r.repo_id = repo.id,
                 LATERAL (SELECT series_id FROM benchgate.measurements
                          WHERE repo_id = r.repo_id AND run_key = r.id OFFSET 0) m,
                 LATERAL (SELECT * FROM benchgate.series
                          WHERE repo_id = r.repo_id AND id = m.series_id LIMIT 1) s
            WHERE r.run_id = ANY (run_ids)));
END $$;
COMMENT ON FUNCTION benchgate.read_legacy_page IS
    'Some runs of js2il''s table, and the keys that benchgate has for those runs already: {after}.';

CREATE OR REPLACE FUNCTION benchgate.retire_legacy_table(jsonb) RETURNS jsonb
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM benchgate.need_legacy_table();
    ALTER TABLE public.perf_results RENAME TO perf_results_legacy;
    PERFORM benchgate.refresh_access();
    RETURN '{"renamed": true}';
END $$;
COMMENT ON FUNCTION benchgate.retire_legacy_table IS
    'Renames js2il''s table to perf_results_legacy, and gives its name to the view: {}.';
