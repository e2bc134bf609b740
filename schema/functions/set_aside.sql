-- Keeping a run out of baselines without deleting it.

CREATE OR REPLACE FUNCTION benchgate.set_aside(jsonb) RETURNS jsonb
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    repo_key int := benchgate.lock_repo($1 ->> 'repo', 'owner');
    given_id text := $1 ->> 'run_id';
    attempt int := $1 ->> 'run_attempt';
    reason text := $1 ->> 'reason';
    run_keys int[] := ARRAY(SELECT id FROM benchgate.runs
                            WHERE repo_id = repo_key AND run_id = given_id
                              AND run_attempt = coalesce(attempt, run_attempt));
    moment timestamptz := CASE WHEN reason IS NOT NULL THEN now() END;
    who text := CASE WHEN reason IS NOT NULL THEN $1 ->> 'who' END;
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
    SET set_aside_reason = reason, set_aside_at = moment, set_aside_by = who
    WHERE repo_id = repo_key AND id = ANY (run_keys) AND set_aside_reason IS DISTINCT FROM reason;
    GET DIAGNOSTICS changed = ROW_COUNT;
    RETURN jsonb_build_object('attempts', cardinality(run_keys), 'changed', changed);
END $$;
COMMENT ON FUNCTION benchgate.set_aside IS
    'Keeps a run out of baselines and verdicts, or with no reason lets it back in: '
    '{repo, run_id, run_attempt, reason, who}.';
