-- Dropping old samples and pull-request runs.

-- The runs of a pull request with an acceptance stay, because they are how its merge is recognised.
CREATE OR REPLACE FUNCTION benchgate.prunable_runs(repo_key int, request jsonb)
RETURNS TABLE (run_key int, is_whole boolean) LANGUAGE sql STABLE AS $$
    SELECT r.id, goes.whole
    FROM benchgate.runs r, LATERAL (
        SELECT (request ->> 'pull_requests')::boolean AND NOT r.is_baseline AND NOT r.dirty
               AND NOT EXISTS (SELECT FROM benchgate.acceptances a
                               WHERE a.repo_id = repo_key AND a.pr = r.pr AND a.revoked_at IS NULL)
    ) goes (whole)
    WHERE r.repo_id = repo_key AND r.run_at < (request ->> 'before')::timestamptz
      AND (goes.whole OR (request ->> 'samples')::boolean AND EXISTS (
              SELECT FROM benchgate.sample_sets s WHERE s.repo_id = repo_key AND s.run_key = r.id))
$$;
COMMENT ON FUNCTION benchgate.prunable_runs IS 'The runs that go whole, and those that lose samples.';

CREATE OR REPLACE FUNCTION benchgate.count_pruning(repo_key int, whole int[], thinned int[])
RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object(
        'runs', cardinality(whole),
        'rows', (SELECT count(*) FROM benchgate.measurements
                 WHERE repo_id = repo_key AND run_key = ANY (whole)),
        'thinned_runs', cardinality(thinned),
        'sample_bytes', (SELECT coalesce(sum(pg_column_size(samples)), 0) FROM benchgate.sample_sets
                         WHERE repo_id = repo_key AND run_key = ANY (thinned)))
$$;
COMMENT ON FUNCTION benchgate.count_pruning IS 'How much goes with some runs.';

CREATE OR REPLACE FUNCTION benchgate.plan_pruning(jsonb) RETURNS jsonb
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    repo_key int := benchgate.readable_repo($1 ->> 'repo');
BEGIN
    IF repo_key IS NULL THEN
        RAISE 'nothing is stored for repository "%"', $1 ->> 'repo' USING ERRCODE = 'BG400',
            HINT = 'name the repository with --repo';
    END IF;
    RETURN benchgate.count_pruning(repo_key,
                                   coalesce(array_agg(run_key) FILTER (WHERE is_whole), '{}'),
                                   coalesce(array_agg(run_key) FILTER (WHERE NOT is_whole), '{}'))
    FROM benchgate.prunable_runs(repo_key, $1);
END $$;
COMMENT ON FUNCTION benchgate.plan_pruning IS
    'Counts what prune would remove: {repo, before, samples, pull_requests}.';

CREATE OR REPLACE FUNCTION benchgate.prune(jsonb) RETURNS jsonb
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    -- Uploads wait for the lock, so each call is short.
    runs_in_a_call CONSTANT int := 50;
    repo_key int := benchgate.lock_repo($1 ->> 'repo', 'owner');
    whole int[];
    thinned int[];
    counts jsonb;
BEGIN
    SELECT coalesce(array_agg(run_key) FILTER (WHERE is_whole), '{}'),
           coalesce(array_agg(run_key) FILTER (WHERE NOT is_whole), '{}')
    INTO whole, thinned
    FROM (SELECT * FROM benchgate.prunable_runs(repo_key, $1) LIMIT runs_in_a_call) batch;
    counts := benchgate.count_pruning(repo_key, whole, thinned);
    DELETE FROM benchgate.sample_sets WHERE repo_id = repo_key AND run_key = ANY (thinned);
    DELETE FROM benchgate.measurements WHERE repo_id = repo_key AND run_key = ANY (whole);
    DELETE FROM benchgate.runs WHERE repo_id = repo_key AND id = ANY (whole);
    RETURN counts;
END $$;
COMMENT ON FUNCTION benchgate.prune IS
    'Prunes a few runs and counts what went; call it until none do. Takes what plan_pruning does.';

CREATE OR REPLACE FUNCTION benchgate.prune_metas(jsonb) RETURNS jsonb
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    repo_key int := benchgate.lock_repo($1 ->> 'repo', 'owner');
BEGIN
    DELETE FROM benchgate.metas WHERE repo_id = repo_key AND id = ANY (ARRAY(
        SELECT id FROM benchgate.metas WHERE repo_id = repo_key
        EXCEPT SELECT unnest(ARRAY[meta_id, file_id])
        FROM (SELECT DISTINCT meta_id, file_id FROM benchgate.measurements
              WHERE repo_id = repo_key) used));
    RETURN '{"pruned": true}';
END $$;
COMMENT ON FUNCTION benchgate.prune_metas IS 'Removes the metas that no row refers to: {repo}.';
