-- Dropping old samples, pull-request runs and verdicts.

-- The runs of a pull request with an acceptance stay, because they are how its merge is recognised.
CREATE OR REPLACE FUNCTION benchgate.find_prunable(
    repo_key int, request jsonb, most int, OUT whole int[], OUT thinned int[], OUT verdict_ids int[])
LANGUAGE plpgsql STABLE AS $$
DECLARE
    before timestamptz := request ->> 'before';
    pull_requests boolean := request ->> 'pull_requests';
    with_samples boolean := request ->> 'samples';
    with_verdicts boolean := request ->> 'verdicts';
BEGIN
    SELECT coalesce(array_agg(id) FILTER (WHERE is_whole), '{}'),
           coalesce(array_agg(id) FILTER (WHERE NOT is_whole), '{}')
    INTO whole, thinned
    FROM (SELECT r.id, is_whole FROM benchgate.runs r, LATERAL (
              SELECT pull_requests AND NOT r.is_baseline AND NOT r.dirty AND NOT EXISTS (
                  SELECT FROM benchgate.acceptances a
                  WHERE a.repo_id = repo_key AND a.pr = r.pr AND a.revoked_at IS NULL)
          ) goes (is_whole)
          WHERE r.repo_id = repo_key AND r.run_at < before
            AND (is_whole OR with_samples AND EXISTS (
                    SELECT FROM benchgate.sample_sets s
                    WHERE s.repo_id = repo_key AND s.run_key = r.id))
          LIMIT most) batch;
    verdict_ids := ARRAY(SELECT id FROM benchgate.verdicts
                         WHERE repo_id = repo_key AND with_verdicts AND decided_at < before
                         LIMIT most);
END $$;
COMMENT ON FUNCTION benchgate.find_prunable IS
    'The runs that go whole, those that lose their samples, and the verdicts that go.';

CREATE OR REPLACE FUNCTION benchgate.count_pruning(
    repo_key int, whole int[], thinned int[], verdict_ids int[])
RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN jsonb_build_object(
        'runs', cardinality(whole),
        'rows', (SELECT count(*) FROM benchgate.measurements
                 WHERE repo_id = repo_key AND run_key = ANY (whole)),
        'thinned_runs', cardinality(thinned),
        'sample_bytes', (SELECT coalesce(sum(pg_column_size(samples)), 0) FROM benchgate.sample_sets
                         WHERE repo_id = repo_key AND run_key = ANY (thinned)),
        'verdicts', cardinality(verdict_ids),
        'verdict_bytes', (SELECT coalesce(sum(pg_column_size(report) + pg_column_size(results)), 0)
                          FROM benchgate.verdicts
                          WHERE repo_id = repo_key AND id = ANY (verdict_ids)));
END $$;
COMMENT ON FUNCTION benchgate.count_pruning IS 'How much goes with some runs and verdicts.';

CREATE OR REPLACE FUNCTION benchgate.plan_pruning(jsonb) RETURNS jsonb
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    repo_key int := benchgate.readable_repo($1 ->> 'repo');
BEGIN
    IF repo_key IS NULL THEN
        RAISE 'nothing is stored for repository "%"', $1 ->> 'repo' USING ERRCODE = 'BG400',
            HINT = 'name the repository with --repo';
    END IF;
    RETURN benchgate.count_pruning(repo_key, whole, thinned, verdict_ids)
    FROM benchgate.find_prunable(repo_key, $1, NULL);
END $$;
COMMENT ON FUNCTION benchgate.plan_pruning IS
    'Counts what prune would remove: {repo, before, samples, pull_requests, verdicts}.';

CREATE OR REPLACE FUNCTION benchgate.prune(jsonb) RETURNS jsonb
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    -- Uploads wait for the lock, so each call is short.
    most_in_a_call CONSTANT int := 50;
    repo_key int := benchgate.lock_repo($1 ->> 'repo', 'owner');
    whole int[];
    thinned int[];
    verdict_ids int[];
    counts jsonb;
BEGIN
    SELECT * INTO whole, thinned, verdict_ids
    FROM benchgate.find_prunable(repo_key, $1, most_in_a_call);
    counts := benchgate.count_pruning(repo_key, whole, thinned, verdict_ids);
    DELETE FROM benchgate.sample_sets WHERE repo_id = repo_key AND run_key = ANY (thinned);
    DELETE FROM benchgate.measurements WHERE repo_id = repo_key AND run_key = ANY (whole);
    DELETE FROM benchgate.runs WHERE repo_id = repo_key AND id = ANY (whole);
    DELETE FROM benchgate.verdicts WHERE repo_id = repo_key AND id = ANY (verdict_ids);
    RETURN counts;
END $$;
COMMENT ON FUNCTION benchgate.prune IS
    'Prunes a little and counts what went; call it until nothing does. Takes what plan_pruning does.';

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
