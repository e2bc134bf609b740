-- Reading the series that match patterns, along a lineage as baseline.sql has it.

CREATE OR REPLACE FUNCTION benchgate.matching_series(repo_key int, filter jsonb) RETURNS int[]
LANGUAGE plpgsql STABLE AS $$
DECLARE
    exact text := filter ->> 'exact_scenario';
    source_like text := filter ->> 'source';
    scenario_like text := filter ->> 'scenario';
    runtime_like text := filter ->> 'runtime';
    metric_like text := filter ->> 'metric';
BEGIN
    RETURN ARRAY(
        SELECT id FROM (
            SELECT * FROM benchgate.series WHERE repo_id = repo_key AND exact IS NULL
            UNION ALL SELECT * FROM benchgate.series
            WHERE repo_id = repo_key AND benchgate.hash(name) = benchgate.hash(exact) AND name = exact
            UNION ALL SELECT * FROM benchgate.series
            WHERE repo_id = repo_key AND benchgate.hash(scenario) = benchgate.hash(exact)
              AND scenario = exact) s
        WHERE source LIKE source_like AND runtime LIKE runtime_like AND metric LIKE metric_like
          AND (scenario ILIKE scenario_like OR name ILIKE scenario_like));
END $$;
COMMENT ON FUNCTION benchgate.matching_series IS 'The ids of the series that match LIKE patterns.';

-- The nearest runs always have their meta, which says whether a benchmark had another name before.
CREATE OR REPLACE FUNCTION benchgate.read_history(jsonb) RETURNS json
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off
SET work_mem = '64MB' AS $$
DECLARE
    repo_key int := benchgate.readable_repo($1 ->> 'repo');
    directed_only boolean := $1 ->> 'directed_only';
    with_meta boolean := $1 ->> 'with_meta';
    wanted int4multirange := benchgate.id_ranges(benchgate.matching_series(repo_key, $1 -> 'like'));
    host_ids int[] := ARRAY(SELECT id FROM benchgate.hosts
                            WHERE repo_id = repo_key AND label LIKE (SELECT $1 #>> '{like,host}'));
    candidates refcursor := benchgate.open_candidates(repo_key, $1 -> 'lineage');
    taken record := benchgate.take_runs(repo_key, candidates, wanted, host_ids, NULL,
                                        ($1 ->> 'run_limit')::int, NULL);
BEGIN
    CLOSE candidates;
    RETURN benchgate.rows_reply(repo_key, taken.upload_ids, ARRAY(
        SELECT (b.series_id, b.unit, b.better, b.uploads, b.numbers, b.spreads, b.details,
                b.meta_ids, NULL, NULL)::benchgate.block
        FROM unnest(benchgate.pack(repo_key, taken.upload_ids, wanted,
                                   CASE WHEN with_meta THEN taken.run_keys ELSE taken.run_keys[1 : 3] END)) b
        WHERE b.better IS NOT NULL OR NOT directed_only));
END $$;
COMMENT ON FUNCTION benchgate.read_history IS
    'Rows of the nearest runs: {repo, lineage, like, directed_only, with_meta, run_limit}.';
