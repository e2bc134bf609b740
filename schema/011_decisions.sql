-- What people and the gate decided.

CREATE TABLE benchgate.acceptances (
    repo_id int NOT NULL REFERENCES benchgate.repos,
    id int NOT NULL,
    pr int,
    sha text,
    source text,
    scenario text,
    runtime text,
    metric text,
    max_ratio float8,
    who text,
    reason text,
    accepted_at timestamptz NOT NULL,
    revoked_at timestamptz,
    PRIMARY KEY (repo_id, id),
    CHECK (pr IS NOT NULL OR sha IS NOT NULL)
);
COMMENT ON TABLE benchgate.acceptances IS 'An intended slowdown in a pull request or a commit.';

CREATE FUNCTION benchgate.accept(jsonb) RETURNS jsonb
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    repo_key int := benchgate.lock_repo($1 ->> 'repo', 'owner');
    given benchgate.acceptances := jsonb_populate_record(NULL::benchgate.acceptances, $1);
BEGIN
    SELECT a.id INTO given.id FROM benchgate.acceptances a
    WHERE a.repo_id = repo_key AND a.revoked_at IS NULL
      AND (a.pr, a.sha, a.source, a.scenario, a.runtime, a.metric, a.max_ratio, a.who, a.reason)
          IS NOT DISTINCT FROM (given.pr, given.sha, given.source, given.scenario, given.runtime,
                                given.metric, given.max_ratio, given.who, given.reason);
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

CREATE FUNCTION benchgate.revoke_acceptance(jsonb) RETURNS jsonb
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    repo_key int := benchgate.lock_repo($1 ->> 'repo', 'owner');
BEGIN
    UPDATE benchgate.acceptances SET revoked_at = coalesce(revoked_at, now())
    WHERE repo_id = repo_key AND id = ($1 ->> 'id')::bigint;
    IF NOT FOUND THEN
        RAISE 'repository "%" has no acceptance %', $1 ->> 'repo', $1 ->> 'id'
        USING ERRCODE = 'BG400';
    END IF;
    RETURN '{}';
END $$;
COMMENT ON FUNCTION benchgate.revoke_acceptance IS
    'Ends an acceptance, which stays on record: {repo, id}.';

CREATE FUNCTION benchgate.read_acceptances(jsonb) RETURNS json
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp
SET extra_float_digits = 3 AS $$
DECLARE
    repo_key int := benchgate.readable_repo($1 ->> 'repo');
BEGIN
    RETURN json_build_object('acceptances', (
        SELECT json_agg(applying ORDER BY applying.id) FROM (
            SELECT a.id, a.pr, a.sha, a.source, a.scenario, a.runtime, a.metric, a.max_ratio, a.who,
                   a.reason, benchgate.microseconds(a.accepted_at) AS accepted_at, measured.*
            FROM benchgate.acceptances a, LATERAL (
                SELECT array_agg(DISTINCT tested) AS commits, array_agg(DISTINCT c.tree) AS trees
                FROM benchgate.runs r CROSS JOIN unnest(ARRAY[r.sha, r.head_sha]) tested
                LEFT JOIN benchgate.commits c ON c.repo_id = repo_key AND c.sha = tested
                WHERE r.repo_id = repo_key AND r.pr = a.pr AND NOT r.dirty) measured
            WHERE a.repo_id = repo_key AND a.revoked_at IS NULL) applying));
END $$;
COMMENT ON FUNCTION benchgate.read_acceptances IS
    'The acceptances that apply, with the commits and trees of their pull requests: {repo}.';

CREATE TABLE benchgate.verdicts (
    repo_id int NOT NULL REFERENCES benchgate.repos,
    id int NOT NULL,
    context text,
    sha text,
    decided_at timestamptz NOT NULL DEFAULT now(),
    policy text,
    report jsonb NOT NULL,
    results jsonb NOT NULL,
    PRIMARY KEY (repo_id, id)
);
CREATE INDEX ON benchgate.verdicts (repo_id, sha);
COMMENT ON TABLE benchgate.verdicts IS
    'A JSON report of the gate. Its results lie apart, so that a listing need not read them.';

-- The default compression would take longer than the gate does.
DO $$
BEGIN
    ALTER TABLE benchgate.verdicts ALTER results SET COMPRESSION lz4;
    ALTER TABLE benchgate.sample_sets ALTER samples SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN
    NULL;
END $$;

CREATE FUNCTION benchgate.keep_verdict(jsonb) RETURNS jsonb
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    repo_key int := benchgate.lock_repo($1 ->> 'repo', 'writer');
    given_context text := $1 ->> 'context';
    given_sha text := $1 #>> '{report,head,sha}';
    given_report jsonb := ($1 -> 'report') - 'results';
    given_results jsonb := coalesce($1 #> '{report,results}', '[]');
BEGIN
    -- Only the latest counts as the same: a verdict that comes back after another is news.
    PERFORM FROM (SELECT * FROM benchgate.verdicts
                  WHERE repo_id = repo_key AND context IS NOT DISTINCT FROM given_context
                    AND (sha = given_sha OR (sha IS NULL AND given_sha IS NULL))
                  ORDER BY id DESC LIMIT 1) latest
    WHERE policy IS NOT DISTINCT FROM $1 ->> 'policy' AND report = given_report
      AND results = given_results;
    IF NOT FOUND THEN
        INSERT INTO benchgate.verdicts (repo_id, id, context, sha, policy, report, results)
        SELECT repo_key, coalesce(max(id), 0) + 1, given_context, given_sha, $1 ->> 'policy',
               given_report, given_results
        FROM benchgate.verdicts WHERE repo_id = repo_key;
    END IF;
    RETURN '{}';
END $$;
COMMENT ON FUNCTION benchgate.keep_verdict IS
    'Keeps a report of the gate: {repo, context, report, policy}.';

INSERT INTO benchgate.writer_functions VALUES ('keep_verdict');
