-- An export's records other than rows, which arrive as an upload. Each function adds what is
-- missing and changes nothing else. An id is kept unless something else has it.

CREATE OR REPLACE FUNCTION benchgate.import_series(repo_key int, item jsonb) RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
    given benchgate.series := jsonb_populate_record(NULL::benchgate.series, item);
BEGIN
    -- Where this database pairs the name or the slug otherwise, the upload settles it.
    IF EXISTS (SELECT FROM benchgate.stored_scenario(repo_key, given.source, given.name) known
               WHERE known <> given.scenario)
       OR EXISTS (SELECT FROM benchgate.stored_name(repo_key, given.source, given.scenario) holder
                  WHERE holder <> given.name) THEN
        RETURN false;
    END IF;
    given.repo_id := repo_key;
    given.id := coalesce(max(id), 0) + 1 FROM benchgate.series WHERE repo_id = repo_key;
    INSERT INTO benchgate.series VALUES (given.*) ON CONFLICT DO NOTHING;
    RETURN FOUND;
END $$;
COMMENT ON FUNCTION benchgate.import_series IS 'Gives a series its slug, and says whether it is new.';

CREATE OR REPLACE FUNCTION benchgate.import_commit(repo_key int, item jsonb) RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
    is_new boolean := NOT EXISTS (SELECT FROM benchgate.commits
                                  WHERE repo_id = repo_key AND sha = item ->> 'sha');
BEGIN
    PERFORM benchgate.add_commits(repo_key, jsonb_build_array(item));
    RETURN is_new;
END $$;
COMMENT ON FUNCTION benchgate.import_commit IS 'Records a commit, and says whether it is new.';

CREATE OR REPLACE FUNCTION benchgate.import_run(repo_key int, item jsonb) RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
    given benchgate.runs := jsonb_populate_record(NULL::benchgate.runs, item);
    last_key int := coalesce(max(id), 0) FROM benchgate.runs WHERE repo_id = repo_key;
    run_key int := benchgate.find_or_add_run(repo_key, jsonb_build_object('run', item));
BEGIN
    UPDATE benchgate.runs
    SET (set_aside_at, set_aside_by, set_aside_reason)
        = (given.set_aside_at, given.set_aside_by, given.set_aside_reason)
    WHERE repo_id = repo_key AND id = run_key AND set_aside_at IS NULL
      AND given.set_aside_at IS NOT NULL;
    RETURN FOUND OR run_key > last_key;
END $$;
COMMENT ON FUNCTION benchgate.import_run IS
    'Records a run and that it is set aside, and says whether either is new.';

CREATE OR REPLACE FUNCTION benchgate.import_acceptance(repo_key int, item jsonb) RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
    given benchgate.acceptances := jsonb_populate_record(NULL::benchgate.acceptances, item);
    stored_key int := min(id) FROM benchgate.acceptances a
        WHERE a.repo_id = repo_key AND a.accepted_at = given.accepted_at
          AND a.host IS NOT DISTINCT FROM given.host
          AND (a.pr, a.sha, a.source, a.scenario, a.runtime, a.metric, a.max_ratio, a.who, a.reason)
              IS NOT DISTINCT FROM (given.pr, given.sha, given.source, given.scenario, given.runtime,
                                    given.metric, given.max_ratio, given.who, given.reason);
BEGIN
    IF stored_key IS NOT NULL THEN
        UPDATE benchgate.acceptances SET revoked_at = given.revoked_at
        WHERE repo_id = repo_key AND id = stored_key AND revoked_at IS NULL
          AND given.revoked_at IS NOT NULL;
        RETURN FOUND;
    END IF;
    given.repo_id := repo_key;
    given.id := greatest(given.id, max(id) + 1) FROM benchgate.acceptances WHERE repo_id = repo_key;
    INSERT INTO benchgate.acceptances VALUES (given.*);
    RETURN true;
END $$;
COMMENT ON FUNCTION benchgate.import_acceptance IS
    'Records an acceptance and that it was revoked, and says whether either is new.';

CREATE OR REPLACE FUNCTION benchgate.import_verdict(repo_key int, item jsonb) RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
    given benchgate.verdicts := jsonb_populate_record(NULL::benchgate.verdicts, item);
BEGIN
    IF EXISTS (SELECT FROM benchgate.verdicts
               WHERE repo_id = repo_key AND (sha = given.sha OR (sha IS NULL AND given.sha IS NULL))
                 AND decided_at = given.decided_at
                 AND context IS NOT DISTINCT FROM given.context) THEN
        RETURN false;
    END IF;
    given.repo_id := repo_key;
    given.id := greatest(given.id, max(id) + 1) FROM benchgate.verdicts WHERE repo_id = repo_key;
    INSERT INTO benchgate.verdicts VALUES (given.*);
    RETURN true;
END $$;
COMMENT ON FUNCTION benchgate.import_verdict IS 'Records a verdict, and says whether it is new.';

CREATE OR REPLACE FUNCTION benchgate.import_profile(repo_key int, item jsonb) RETURNS boolean
LANGUAGE sql AS $$ SELECT benchgate.put_profile(repo_key, item, false) $$;
COMMENT ON FUNCTION benchgate.import_profile IS 'Stores a profile, and says whether it is new.';

CREATE OR REPLACE FUNCTION benchgate.import_records(jsonb) RETURNS jsonb
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
DECLARE
    repo_key int := benchgate.lock_repo($1 ->> 'repo', 'owner');
    kind text := $1 ->> 'kind';
    added int;
BEGIN
    EXECUTE format('SELECT count(*) FROM jsonb_array_elements($2) item WHERE benchgate.%I($1, item)',
                   'import_' || kind)
    INTO added USING repo_key, $1 -> 'items';
    RETURN jsonb_build_object('added', added);
EXCEPTION WHEN integrity_constraint_violation OR data_exception THEN
    RAISE 'a record of kind "%" is damaged: %', kind, SQLERRM USING ERRCODE = 'BG400';
END $$;
COMMENT ON FUNCTION benchgate.import_records IS
    'Adds records of one kind, and counts those that changed anything: {repo, kind, items}.';

CREATE OR REPLACE FUNCTION benchgate.hosts_of_runs(jsonb) RETURNS json
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    repo_name text := benchgate.stored_repo($1 ->> 'repo');
    repo_key int := id FROM benchgate.repos WHERE name = repo_name;
BEGIN
    PERFORM benchgate.authorize(repo_name, 'writer');
    RETURN json_build_object('hosts', json_object_agg(run_id, label)) FROM (
        SELECT r.run_id, min(h.label) AS label
        FROM benchgate.runs r
        JOIN benchgate.uploads u ON (u.repo_id, u.run_key) = (r.repo_id, r.id)
        JOIN benchgate.hosts h ON (h.repo_id, h.id) = (u.repo_id, u.host_id)
        WHERE r.repo_id = repo_key
          AND r.run_id IN (SELECT jsonb_array_elements_text($1 -> 'run_ids'))
        GROUP BY r.run_id HAVING count(DISTINCT h.label) = 1) known;
END $$;
COMMENT ON FUNCTION benchgate.hosts_of_runs IS
    'The host of each of the runs that is stored and has only one: {repo, run_ids}.';

INSERT INTO benchgate.writer_functions VALUES ('hosts_of_runs');
