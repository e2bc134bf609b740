-- Pruning, and setting runs aside.

-- The runs of a pull request with an acceptance stay, because they are how its merge is recognised.
CREATE FUNCTION benchgate.prunable_runs(repo_key int, request jsonb)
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

CREATE FUNCTION benchgate.tally_pruning(repo_key int, whole int[], thinned int[]) RETURNS jsonb
LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object(
        'runs', cardinality(whole),
        'rows', (SELECT count(*) FROM benchgate.measurements
                 WHERE repo_id = repo_key AND run_key = ANY (whole)),
        'thinned_runs', cardinality(thinned),
        'sample_bytes', (SELECT coalesce(sum(pg_column_size(samples)), 0) FROM benchgate.sample_sets
                         WHERE repo_id = repo_key AND run_key = ANY (thinned)))
$$;
COMMENT ON FUNCTION benchgate.tally_pruning IS 'How much goes with some runs.';

CREATE FUNCTION benchgate.plan_pruning(jsonb) RETURNS jsonb
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    repo_key int := benchgate.readable_repo($1 ->> 'repo');
BEGIN
    IF repo_key IS NULL THEN
        RAISE 'nothing is stored for repository "%"', $1 ->> 'repo' USING ERRCODE = 'BG400',
            HINT = 'name the repository with --repo';
    END IF;
    RETURN benchgate.tally_pruning(repo_key,
                                   coalesce(array_agg(run_key) FILTER (WHERE is_whole), '{}'),
                                   coalesce(array_agg(run_key) FILTER (WHERE NOT is_whole), '{}'))
    FROM benchgate.prunable_runs(repo_key, $1);
END $$;
COMMENT ON FUNCTION benchgate.plan_pruning IS
    'Counts what prune would remove: {repo, before, samples, pull_requests}.';

CREATE FUNCTION benchgate.prune(jsonb) RETURNS jsonb
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    -- Uploads wait for the lock, so each call is short.
    runs_in_a_call CONSTANT int := 50;
    repo_key int := benchgate.lock_repo($1 ->> 'repo', 'owner');
    whole int[];
    thinned int[];
    tally jsonb;
BEGIN
    SELECT coalesce(array_agg(run_key) FILTER (WHERE is_whole), '{}'),
           coalesce(array_agg(run_key) FILTER (WHERE NOT is_whole), '{}')
    INTO whole, thinned
    FROM (SELECT * FROM benchgate.prunable_runs(repo_key, $1) LIMIT runs_in_a_call) batch;
    tally := benchgate.tally_pruning(repo_key, whole, thinned);
    DELETE FROM benchgate.sample_sets WHERE repo_id = repo_key AND run_key = ANY (thinned);
    DELETE FROM benchgate.measurements WHERE repo_id = repo_key AND run_key = ANY (whole);
    DELETE FROM benchgate.runs WHERE repo_id = repo_key AND id = ANY (whole);
    RETURN tally;
END $$;
COMMENT ON FUNCTION benchgate.prune IS
    'Prunes a few runs and counts what went; call it until none do. Takes what plan_pruning does.';

CREATE FUNCTION benchgate.prune_metas(jsonb) RETURNS jsonb
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    repo_key int := benchgate.lock_repo($1 ->> 'repo', 'owner');
BEGIN
    DELETE FROM benchgate.metas WHERE repo_id = repo_key AND id = ANY (ARRAY(
        SELECT id FROM benchgate.metas WHERE repo_id = repo_key
        EXCEPT SELECT unnest(ARRAY[meta_id, file_id])
        FROM (SELECT DISTINCT meta_id, file_id FROM benchgate.measurements
              WHERE repo_id = repo_key) used));
    RETURN '{}';
END $$;
COMMENT ON FUNCTION benchgate.prune_metas IS 'Removes the metas that no row refers to: {repo}.';

CREATE FUNCTION benchgate.set_aside(jsonb) RETURNS jsonb
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    repo_key int := benchgate.lock_repo($1 ->> 'repo', 'owner');
    given_id text := $1 ->> 'run_id';
    attempt int := $1 ->> 'run_attempt';
    reason text := $1 ->> 'reason';
    run_keys int[] := ARRAY(SELECT id FROM benchgate.runs
                            WHERE repo_id = repo_key AND run_id = given_id
                              AND run_attempt = coalesce(attempt, run_attempt));
    changed int;
BEGIN
    IF run_keys = '{}' THEN
        RAISE 'repository "%" has no run "%"%', $1 ->> 'repo', given_id,
              coalesce(' with attempt ' || attempt, '')
        USING ERRCODE = 'BG400', HINT = (
            SELECT coalesce('the runs of that commit are ' || string_agg(DISTINCT run_id, ', '),
                            '"benchgate query runs" lists the runs')
            FROM benchgate.runs
            WHERE repo_id = repo_key AND length(given_id) >= 7 AND starts_with(sha, given_id));
    END IF;
    UPDATE benchgate.runs
    SET set_aside_reason = reason,
        set_aside_at = CASE WHEN reason IS NOT NULL THEN now() END,
        set_aside_by = CASE WHEN reason IS NOT NULL THEN $1 ->> 'who' END
    WHERE repo_id = repo_key AND id = ANY (run_keys) AND set_aside_reason IS DISTINCT FROM reason;
    GET DIAGNOSTICS changed = ROW_COUNT;
    RETURN jsonb_build_object('attempts', cardinality(run_keys), 'changed', changed);
END $$;
COMMENT ON FUNCTION benchgate.set_aside IS
    'Keeps a run out of baselines and verdicts, or with no reason lets it back in: '
    '{repo, run_id, run_attempt, reason, who}.';
