-- A branch's regressions: keeping them, deciding on them, and announcing each once.

CREATE OR REPLACE FUNCTION benchgate.regressions_revision(repo_key int) RETURNS int
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN coalesce(max(revision), 0) FROM benchgate.regressions WHERE repo_id = repo_key;
END $$;
COMMENT ON FUNCTION benchgate.regressions_revision IS
    'A number that rises whenever a regression of the repository is written.';

CREATE OR REPLACE FUNCTION benchgate.read_regressions(jsonb) RETURNS json
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp
SET extra_float_digits = 3 SET TimeZone = 'UTC' AS $$
DECLARE
    repo_key int := benchgate.readable_repo($1 ->> 'repo');
BEGIN
    RETURN json_build_object('revision', coalesce(max(revision), 0),
                             'regressions', json_agg(r ORDER BY id))
    FROM benchgate.regressions r WHERE repo_id = repo_key;
END $$;
COMMENT ON FUNCTION benchgate.read_regressions IS 'Every regression, and their revision: {repo}.';

CREATE OR REPLACE FUNCTION benchgate.put_regression(repo_key int, revision int, item jsonb)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    given benchgate.regressions := jsonb_populate_record(NULL::benchgate.regressions, item);
    stored benchgate.regressions;
BEGIN
    DELETE FROM benchgate.regressions WHERE repo_id = repo_key AND id = given.id
    RETURNING * INTO stored;
    IF NOT FOUND THEN
        given.id := coalesce(max(id), 0) + 1 FROM benchgate.regressions WHERE repo_id = repo_key;
    END IF;
    -- A writer may notice the fix of what an owner left open, and overrules an owner no further.
    given.is_set_by_hand := stored.is_set_by_hand IS TRUE
                            AND (stored.state, given.state) <> ('open', 'fixed');
    IF given.is_set_by_hand THEN
        given.state := stored.state;
        given.state_by := stored.state_by;
        given.state_at := stored.state_at;
        given.reason := stored.reason;
    END IF;
    given.repo_id := repo_key;
    given.revision := revision;
    given.detected_at := coalesce(stored.detected_at, now());
    given.commented_at := stored.commented_at;
    given.notified_at := stored.notified_at;
    given.comment_claimed_at := stored.comment_claimed_at;
    given.webhook_claimed_at := stored.webhook_claimed_at;
    INSERT INTO benchgate.regressions VALUES (given.*);
END $$;
COMMENT ON FUNCTION benchgate.put_regression IS 'Rewrites a regression, or adds one that has no id.';

CREATE OR REPLACE FUNCTION benchgate.keep_regressions(jsonb) RETURNS jsonb
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    repo_key int := benchgate.lock_repo($1 ->> 'repo', 'writer');
    revision int := benchgate.regressions_revision(repo_key);
    item jsonb;
BEGIN
    IF revision IS DISTINCT FROM ($1 ->> 'revision')::int THEN
        RETURN '{"kept": false}';
    END IF;
    FOR item IN SELECT jsonb_array_elements($1 -> 'regressions') LOOP
        PERFORM benchgate.put_regression(repo_key, revision + 1, item);
    END LOOP;
    RETURN '{"kept": true}';
END $$;
COMMENT ON FUNCTION benchgate.keep_regressions IS
    'Writes regressions, unless any was written since they were read: {repo, revision, regressions}.';

INSERT INTO benchgate.writer_functions VALUES ('keep_regressions');

CREATE OR REPLACE FUNCTION benchgate.set_regression_state(jsonb) RETURNS jsonb
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    repo_key int := benchgate.lock_repo($1 ->> 'repo', 'owner');
    next_revision int := benchgate.regressions_revision(repo_key) + 1;
    given_id bigint := $1 ->> 'id';
    given_state text := $1 ->> 'state';
    who text := $1 ->> 'who';
    why text := $1 ->> 'reason';
    moment timestamptz := now();
BEGIN
    UPDATE benchgate.regressions
    SET revision = next_revision, state = given_state, is_set_by_hand = true, state_by = who,
        reason = why, state_at = moment, acceptance_id = NULL
    WHERE repo_id = repo_key AND id = given_id;
    IF NOT FOUND THEN
        RAISE 'repository "%" has no regression %', $1 ->> 'repo', given_id
        USING ERRCODE = 'BG400', HINT = '"benchgate regressions --all" lists them';
    END IF;
    RETURN jsonb_build_object('id', given_id);
END $$;
COMMENT ON FUNCTION benchgate.set_regression_state IS
    'Records what a person decided about a regression: {repo, id, state, who, reason}.';

-- Of jobs that race, the one that gets the claim announces. A job that dies loses it in time.
CREATE OR REPLACE FUNCTION benchgate.claim_announcements(jsonb) RETURNS jsonb
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    repo_key int := benchgate.lock_repo($1 ->> 'repo', 'writer');
    is_comment boolean := $1 ->> 'channel' = 'comment';
    asked int[] := ARRAY(SELECT jsonb_array_elements_text($1 -> 'ids')::int);
    moment timestamptz := now();
    lapsed timestamptz := moment - interval '10 minutes';
    claimed int[] := ARRAY(
        SELECT id FROM benchgate.regressions
        WHERE repo_id = repo_key AND id = ANY (asked)
          AND CASE WHEN is_comment
                   THEN commented_at IS NULL AND comment_claimed_at > lapsed IS NOT TRUE
                   ELSE notified_at IS NULL AND webhook_claimed_at > lapsed IS NOT TRUE END);
BEGIN
    UPDATE benchgate.regressions
    SET comment_claimed_at = CASE WHEN is_comment THEN moment ELSE comment_claimed_at END,
        webhook_claimed_at = CASE WHEN is_comment THEN webhook_claimed_at ELSE moment END
    WHERE repo_id = repo_key AND id = ANY (claimed);
    RETURN jsonb_build_object('ids', claimed);
END $$;
COMMENT ON FUNCTION benchgate.claim_announcements IS
    'Those of some regressions that the caller is now to announce: {repo, channel, ids}.';

INSERT INTO benchgate.writer_functions VALUES ('claim_announcements');

CREATE OR REPLACE FUNCTION benchgate.settle_announcements(jsonb) RETURNS jsonb
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    repo_key int := benchgate.lock_repo($1 ->> 'repo', 'writer');
    claimed int[] := ARRAY(SELECT jsonb_array_elements_text($1 -> 'ids')::int);
    delivered_at timestamptz := CASE WHEN ($1 ->> 'delivered')::boolean THEN now() END;
BEGIN
    IF $1 ->> 'channel' = 'comment' THEN
        UPDATE benchgate.regressions
        SET commented_at = coalesce(commented_at, delivered_at), comment_claimed_at = NULL
        WHERE repo_id = repo_key AND id = ANY (claimed);
    ELSE
        UPDATE benchgate.regressions
        SET notified_at = coalesce(notified_at, delivered_at), webhook_claimed_at = NULL
        WHERE repo_id = repo_key AND id = ANY (claimed);
    END IF;
    RETURN jsonb_build_object('ids', claimed);
END $$;
COMMENT ON FUNCTION benchgate.settle_announcements IS
    'Ends a claim, so that what was not delivered is tried again: {repo, channel, ids, delivered}.';

INSERT INTO benchgate.writer_functions VALUES ('settle_announcements');

CREATE OR REPLACE FUNCTION benchgate.export_regression(repo_key int, after text, bounds jsonb)
RETURNS TABLE (key text, item json) LANGUAGE plpgsql STABLE AS $$
DECLARE
    last_id int := coalesce(after::int, 0);
BEGIN
    RETURN QUERY
    SELECT r.id::text,
           (to_jsonb(r) - '{repo_id,revision,comment_claimed_at,webhook_claimed_at}'::text[])::json
    FROM benchgate.regressions r
    WHERE r.repo_id = repo_key AND r.id > last_id ORDER BY r.id LIMIT 200;
END $$;
COMMENT ON FUNCTION benchgate.export_regression IS 'The next regressions after a key.';

-- One that both databases found by themselves is the same too, and takes the later decision.
CREATE OR REPLACE FUNCTION benchgate.import_regression(repo_key int, item jsonb) RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
    given benchgate.regressions := jsonb_populate_record(NULL::benchgate.regressions, item);
    stored_key int := min(id) FROM benchgate.regressions r
        WHERE r.repo_id = repo_key
          AND (r.branch, r.source, r.name, r.runtime, r.metric) IS NOT DISTINCT FROM
              (given.branch, given.source, given.name, given.runtime, given.metric)
          AND (r.id = given.id AND r.detected_at = given.detected_at
               OR (r.kind, r.host, r.members, r.run_id) IS NOT DISTINCT FROM
                  (given.kind, given.host, given.members, given.run_id));
BEGIN
    given.revision := benchgate.regressions_revision(repo_key) + 1;
    IF stored_key IS NOT NULL THEN
        UPDATE benchgate.regressions
        SET revision = given.revision, state = given.state, is_set_by_hand = true,
            state_by = given.state_by, reason = given.reason, state_at = given.state_at
        WHERE repo_id = repo_key AND id = stored_key AND given.is_set_by_hand
          AND (NOT is_set_by_hand AND fixed_at IS NULL OR state_at < given.state_at);
        RETURN FOUND;
    END IF;
    given.repo_id := repo_key;
    given.id := greatest(given.id, max(id) + 1) FROM benchgate.regressions WHERE repo_id = repo_key;
    INSERT INTO benchgate.regressions VALUES (given.*);
    RETURN true;
END $$;
COMMENT ON FUNCTION benchgate.import_regression IS
    'Records a regression and what a person decided about it, and says whether either is new.';

CREATE OR REPLACE VIEW benchgate.perf_regressions AS
SELECT repo.name AS repo, r.id, r.branch, r.state, r.kind, r.source, r.scenario, r.name, r.runtime,
       r.metric, r.unit, r.benchmark_version, r.host, r.members, r.before, r.after, r.ratio,
       r.ci_low, r.ci_high, r.share_left, r.note, r.sha, r.subject, r.pr, r.run_id, r.run_url,
       r.began_at, r.from_sha, r.to_sha, r.commits, r.bisection, r.bisected_at, r.detected_at,
       r.state_by, r.state_at, r.reason, r.fixed_sha, r.fixed_at, r.commented_at, r.notified_at
FROM benchgate.repos repo JOIN benchgate.regressions r ON r.repo_id = repo.id;

COMMENT ON VIEW benchgate.perf_regressions IS
    'A lasting slowdown, crash or disappearance on a branch, as "regressions --update" last saw it.';
COMMENT ON COLUMN benchgate.perf_regressions.state IS 'open, fixed, accepted or environment.';
COMMENT ON COLUMN benchgate.perf_regressions.kind IS 'step, drift, crash or vanished.';
COMMENT ON COLUMN benchgate.perf_regressions.members IS
    'The benchmarks that changed together, where name is null.';
COMMENT ON COLUMN benchgate.perf_regressions.ratio IS
    'After over before, so below 1 for a throughput.';
COMMENT ON COLUMN benchgate.perf_regressions.share_left IS
    'How much of it later gains have left: the series is still at ratio ^ share_left.';
COMMENT ON COLUMN benchgate.perf_regressions.commits IS 'How many commits may be the cause.';
