-- Intended slowdowns.

CREATE OR REPLACE FUNCTION benchgate.accept(jsonb) RETURNS jsonb
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    repo_key int := benchgate.lock_repo($1 ->> 'repo', 'owner');
    given benchgate.acceptances := jsonb_populate_record(NULL::benchgate.acceptances, $1);
BEGIN
    SELECT a.id INTO given.id FROM benchgate.acceptances a
    WHERE a.repo_id = repo_key AND a.revoked_at IS NULL
      AND (a.pr, a.sha, a.source, a.scenario, a.runtime, a.metric, a.host, a.max_ratio, a.who,
           a.reason)
          IS NOT DISTINCT FROM (given.pr, given.sha, given.source, given.scenario, given.runtime,
                                given.metric, given.host, given.max_ratio, given.who, given.reason);
    IF NOT FOUND THEN
        given.repo_id := repo_key;
        given.id := coalesce(max(id), 0) + 1 FROM benchgate.acceptances WHERE repo_id = repo_key;
        given.accepted_at := coalesce(given.accepted_at, now());
        INSERT INTO benchgate.acceptances VALUES (given.*);
    END IF;
    RETURN jsonb_build_object('id', given.id);
END $$;
COMMENT ON FUNCTION benchgate.accept IS
    'Records an acceptance, unless the same one applies already: {repo} and its columns.';

CREATE OR REPLACE FUNCTION benchgate.revoke_acceptance(jsonb) RETURNS jsonb
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    repo_key int := benchgate.lock_repo($1 ->> 'repo', 'owner');
    given_id bigint := $1 ->> 'id';
    moment timestamptz := now();
BEGIN
    UPDATE benchgate.acceptances SET revoked_at = coalesce(revoked_at, moment)
    WHERE repo_id = repo_key AND id = given_id;
    IF NOT FOUND THEN
        RAISE 'repository "%" has no acceptance %', $1 ->> 'repo', $1 ->> 'id'
        USING ERRCODE = 'BG400';
    END IF;
    RETURN jsonb_build_object('id', $1 -> 'id');
END $$;
COMMENT ON FUNCTION benchgate.revoke_acceptance IS
    'Ends an acceptance, which stays on record: {repo, id}.';

CREATE OR REPLACE FUNCTION benchgate.read_acceptances(jsonb) RETURNS json
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp
SET extra_float_digits = 3 AS $$
DECLARE
    repo_key int := benchgate.readable_repo($1 ->> 'repo');
BEGIN
    RETURN json_build_object('acceptances', (
        SELECT json_agg(applying ORDER BY applying.id) FROM (
            SELECT a.id, a.pr, a.sha, a.source, a.scenario, a.runtime, a.metric, a.host, a.max_ratio,
                   a.who, a.reason, benchgate.microseconds(a.accepted_at) AS accepted_at, measured.*
            FROM benchgate.acceptances a, LATERAL (
                SELECT array_agg(DISTINCT tested) AS commits, array_agg(DISTINCT c.tree) AS trees
                FROM benchgate.runs r CROSS JOIN unnest(ARRAY[r.sha, r.head_sha]) tested
                LEFT JOIN benchgate.commits c ON c.repo_id = repo_key AND c.sha = tested
                WHERE r.repo_id = repo_key AND r.pr = a.pr AND NOT r.dirty) measured
            WHERE a.repo_id = repo_key AND a.revoked_at IS NULL) applying));
END $$;
COMMENT ON FUNCTION benchgate.read_acceptances IS
    'The acceptances that apply, with the commits and trees of their pull requests: {repo}.';

CREATE OR REPLACE VIEW benchgate.perf_acceptances AS
SELECT repo.name AS repo, a.id AS acceptance_id, a.pr, a.sha, a.source, a.scenario, a.runtime,
       a.metric, a.max_ratio, a.who, a.reason, a.accepted_at, a.revoked_at, a.host
FROM benchgate.repos repo JOIN benchgate.acceptances a ON a.repo_id = repo.id;

COMMENT ON VIEW benchgate.perf_acceptances IS
    'An intended slowdown in a pull request or a commit. Source to metric are patterns.';
COMMENT ON COLUMN benchgate.perf_acceptances.max_ratio IS
    'How many times worse the series may be, so above 1 for a throughput too.';
COMMENT ON COLUMN benchgate.perf_acceptances.host IS
    'A pattern for the host or its runner label; null for all.';
COMMENT ON COLUMN benchgate.perf_acceptances.revoked_at IS 'Null while it applies.';
