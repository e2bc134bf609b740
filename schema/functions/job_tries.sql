-- A later try has a larger id, so a job that asks again gets the same answer.

CREATE OR REPLACE FUNCTION benchgate.job_attempt(jsonb) RETURNS jsonb
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    given benchgate.job_tries := jsonb_populate_record(NULL::benchgate.job_tries, $1);
BEGIN
    given.repo := benchgate.stored_repo(given.repo);
    given.variant := coalesce(given.variant, '');
    given.asked_at := now();
    PERFORM benchgate.authorize(given.repo, 'writer');
    DELETE FROM benchgate.job_tries
    WHERE repo = given.repo AND asked_at < given.asked_at - interval '90 days';
    INSERT INTO benchgate.job_tries VALUES (given.*) ON CONFLICT DO NOTHING;
    RETURN jsonb_build_object('attempt', (
        SELECT count(*) FROM benchgate.job_tries
        WHERE (repo, run_id, variant, job_name)
              = (given.repo, given.run_id, given.variant, given.job_name)
          AND job_id <= given.job_id));
END $$;
COMMENT ON FUNCTION benchgate.job_attempt IS
    'Which try of a job this is, from 1: {repo, run_id, variant, job_name, job_id}.';

INSERT INTO benchgate.writer_functions VALUES ('job_attempt');
