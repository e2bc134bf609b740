-- An upload's commits, runs and hosts. The caller holds the repository's lock.

CREATE OR REPLACE FUNCTION benchgate.add_commits(repo_key int, given jsonb) RETURNS void
LANGUAGE sql AS $$
    INSERT INTO benchgate.commits AS stored
    SELECT DISTINCT ON (c.sha)
           repo_key, c.sha, c.parents, c.tree, c.subject, c.committed_at, c.merged_pr
    FROM jsonb_populate_recordset(NULL::benchgate.commits, given) c
    ORDER BY c.sha, cardinality(c.parents) DESC
    ON CONFLICT (repo_id, sha) DO UPDATE SET
        parents = CASE stored.parents WHEN '{}' THEN excluded.parents ELSE stored.parents END,
        tree = coalesce(stored.tree, excluded.tree),
        subject = coalesce(stored.subject, excluded.subject),
        committed_at = coalesce(stored.committed_at, excluded.committed_at),
        merged_pr = coalesce(stored.merged_pr, excluded.merged_pr)
    WHERE (stored.parents = '{}' AND excluded.parents <> '{}')
       OR (stored.tree IS NULL AND excluded.tree IS NOT NULL)
       OR (stored.subject IS NULL AND excluded.subject IS NOT NULL)
       OR (stored.committed_at IS NULL AND excluded.committed_at IS NOT NULL)
       OR (stored.merged_pr IS NULL AND excluded.merged_pr IS NOT NULL)
$$;
COMMENT ON FUNCTION benchgate.add_commits IS
    'Records commits. Of a known one it only fills in what was missing.';

CREATE OR REPLACE FUNCTION benchgate.run_subject(run benchgate.runs) RETURNS text
LANGUAGE sql IMMUTABLE AS $$
    SELECT coalesce('commit ' || run.sha, 'no commit')
        || CASE WHEN run.dirty THEN ' with uncommitted changes' ELSE '' END
        || CASE WHEN run.pr IS NOT NULL THEN ' in pull request ' || run.pr::text
                WHEN NOT run.is_baseline AND NOT run.dirty THEN ' in a pull request'
                ELSE '' END
$$;
COMMENT ON FUNCTION benchgate.run_subject IS
    'What a run measured, in words. All the uploads of a run must agree on it.';

CREATE OR REPLACE FUNCTION benchgate.find_or_add_run(repo_key int, upload jsonb) RETURNS int
LANGUAGE plpgsql AS $$
DECLARE
    given benchgate.runs := jsonb_populate_record(NULL::benchgate.runs, upload -> 'run');
    stored benchgate.runs;
BEGIN
    SELECT * INTO stored FROM benchgate.runs
    WHERE repo_id = repo_key AND run_id = given.run_id AND run_attempt = given.run_attempt;

    IF NOT FOUND THEN
        INSERT INTO benchgate.runs
        SELECT repo_key, coalesce(max(id), 0) + 1, given.run_id, given.run_attempt, given.workflow,
               given.event, given.branch, given.sha, given.head_sha, given.dirty, given.pr,
               given.run_url, coalesce(given.run_at, now()), given.is_baseline
        FROM benchgate.runs WHERE repo_id = repo_key
        RETURNING * INTO stored;
    ELSIF benchgate.run_subject(stored) <> benchgate.run_subject(given) THEN
        RAISE 'run "%" (attempt %) measured %, but these rows are of %', given.run_id,
              given.run_attempt, benchgate.run_subject(stored), benchgate.run_subject(given)
        USING ERRCODE = 'BG400',
              HINT = 'a run has one commit; make this another run with --repeat N or --run-id ID';
    END IF;
    RETURN stored.id;
END $$;
COMMENT ON FUNCTION benchgate.find_or_add_run IS 'The key of an upload''s run.';

CREATE OR REPLACE FUNCTION benchgate.find_or_add_host(repo_key int, description jsonb) RETURNS int
LANGUAGE plpgsql AS $$
DECLARE
    host benchgate.hosts := jsonb_populate_record(NULL::benchgate.hosts, description);
BEGIN
    host.repo_id := repo_key;
    host.fingerprint := benchgate.hash(jsonb_strip_nulls(description)::text);
    host.id := id FROM benchgate.hosts WHERE repo_id = repo_key AND fingerprint = host.fingerprint;
    IF host.id IS NULL THEN
        host.id := coalesce(max(id), 0) + 1 FROM benchgate.hosts WHERE repo_id = repo_key;
        INSERT INTO benchgate.hosts VALUES (host.*);
    END IF;
    RETURN host.id;
END $$;
COMMENT ON FUNCTION benchgate.find_or_add_host IS 'The id of a machine''s description.';

CREATE OR REPLACE FUNCTION benchgate.find_or_add_upload(repo_key int, run_key int, given jsonb)
RETURNS int LANGUAGE plpgsql AS $$
DECLARE
    upload benchgate.uploads := jsonb_populate_record(NULL::benchgate.uploads, given);
BEGIN
    upload.repo_id := repo_key;
    upload.run_key := run_key;
    upload.host_id := benchgate.find_or_add_host(repo_key, given -> 'host');
    upload.run_url := given #>> '{run,run_url}';
    upload.run_at := coalesce((given #>> '{run,run_at}')::timestamptz, now());
    SELECT u.id INTO upload.id FROM benchgate.uploads u
    WHERE u.repo_id = repo_key AND u.run_key = upload.run_key AND u.run_at = upload.run_at
      AND (u.host_id, u.variant, u.runtime_version, u.benchmark_version, u.run_url)
          IS NOT DISTINCT FROM (upload.host_id, upload.variant, upload.runtime_version,
                                upload.benchmark_version, upload.run_url);
    IF NOT FOUND THEN
        upload.id := coalesce(max(id), 0) + 1 FROM benchgate.uploads WHERE repo_id = repo_key;
        INSERT INTO benchgate.uploads
        VALUES (repo_key, upload.id, upload.run_key, upload.host_id, upload.variant,
                upload.runtime_version, upload.benchmark_version, upload.run_url, upload.run_at);
        UPDATE benchgate.runs SET run_at = upload.run_at
        WHERE repo_id = repo_key AND id = upload.run_key AND run_at > upload.run_at;
    END IF;
    RETURN upload.id;
END $$;
COMMENT ON FUNCTION benchgate.find_or_add_upload IS
    'The id of an upload. Its run takes the time of its earliest one.';
