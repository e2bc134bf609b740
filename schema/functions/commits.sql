-- Reading by commit: its rows and its ancestors.

CREATE OR REPLACE FUNCTION benchgate.resolve_sha(repo_key int, prefix text) RETURNS text
LANGUAGE plpgsql STABLE AS $$
DECLARE
    -- SHAs compare byte by byte, and none has a character after "~".
    beyond text := prefix || '~';
    matches text[] := ARRAY(
        SELECT sha FROM benchgate.runs WHERE repo_id = repo_key AND sha >= prefix AND sha < beyond
        UNION SELECT head_sha FROM benchgate.runs
              WHERE repo_id = repo_key AND head_sha >= prefix AND head_sha < beyond
        ORDER BY 1 LIMIT 2);
BEGIN
    IF matches[1] <> prefix AND matches[2] IS NOT NULL THEN
        RAISE 'commit "%" is ambiguous: it begins both % and %', prefix, matches[1], matches[2]
        USING ERRCODE = 'BG400', HINT = 'give more of the SHA';
    END IF;
    RETURN matches[1];
END $$;
COMMENT ON FUNCTION benchgate.resolve_sha IS 'The measured commit that a prefix names, or null.';

CREATE OR REPLACE FUNCTION benchgate.uploads_of(repo_key int, run_keys int[]) RETURNS int[]
LANGUAGE sql STABLE AS $$
    SELECT ARRAY(SELECT found.id FROM unnest(run_keys) run, LATERAL (
        SELECT id FROM benchgate.uploads WHERE repo_id = repo_key AND run_key = run OFFSET 0) found)
$$;
COMMENT ON FUNCTION benchgate.uploads_of IS 'The ids of all the uploads of some runs.';

CREATE OR REPLACE FUNCTION benchgate.pack_whole(repo_key int, run_keys int[], upload_ids int[])
RETURNS benchgate.block[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    last_id int := coalesce(max(id), 0) FROM benchgate.series WHERE repo_id = repo_key;
BEGIN
    RETURN benchgate.pack(repo_key, upload_ids, int4multirange(int4range(1, last_id + 1)), run_keys);
END $$;
COMMENT ON FUNCTION benchgate.pack_whole IS 'Every row of some runs'' uploads, as detailed blocks.';

CREATE OR REPLACE FUNCTION benchgate.read_commit(jsonb) RETURNS json
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off
SET work_mem = '64MB' AS $$
DECLARE
    repo_key int := benchgate.readable_repo($1 ->> 'repo');
    full_sha text := coalesce(
        (SELECT sha FROM benchgate.runs WHERE repo_id = repo_key AND pr = ($1 ->> 'pr')::int
         ORDER BY benchgate.microseconds(run_at) DESC, id DESC LIMIT 1),
        benchgate.resolve_sha(repo_key, $1 ->> 'sha'));
    run_keys int[] := ARRAY(
        SELECT id FROM benchgate.runs
        WHERE repo_id = repo_key AND sha = full_sha AND set_aside_at IS NULL
        UNION SELECT id FROM benchgate.runs
        WHERE repo_id = repo_key AND head_sha = full_sha AND set_aside_at IS NULL);
    upload_ids int[] := benchgate.uploads_of(repo_key, run_keys);
BEGIN
    RETURN benchgate.rows_reply(repo_key, upload_ids,
                                benchgate.pack_whole(repo_key, run_keys, upload_ids));
END $$;
COMMENT ON FUNCTION benchgate.read_commit IS
    'The rows of the runs that measured a commit or have it as their head: {repo, sha}, or '
    '{repo, pr} for the newest commit of a pull request.';

CREATE OR REPLACE FUNCTION benchgate.read_ancestors(jsonb) RETURNS json
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
DECLARE
    repo_key int := benchgate.readable_repo($1 ->> 'repo');
BEGIN
    RETURN (
        WITH RECURSIVE reached AS (
            SELECT * FROM benchgate.commits WHERE repo_id = repo_key AND sha = $1 ->> 'sha'
            UNION
            SELECT found.* FROM reached, unnest(reached.parents) parent, LATERAL (
                SELECT * FROM benchgate.commits WHERE repo_id = repo_key AND sha = parent
                LIMIT 1) found)
        SELECT json_build_object('commits', json_agg(nearest))
        FROM (SELECT sha, parents, tree, subject, merged_pr,
                     benchgate.microseconds(committed_at) AS committed_at
              FROM reached LIMIT ($1 ->> 'limit')::bigint) nearest);
END $$;
COMMENT ON FUNCTION benchgate.read_ancestors IS
    'A recorded commit and its nearest recorded ancestors, breadth first: {repo, sha, limit}.';

CREATE OR REPLACE FUNCTION benchgate.describe_commits(jsonb) RETURNS json
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    repo_key int := benchgate.readable_repo($1 ->> 'repo');
    shas text[] := ARRAY(SELECT jsonb_array_elements_text($1 -> 'shas'));
BEGIN
    RETURN json_build_object('commits', json_agg(recorded))
    FROM (SELECT sha, parents, tree, subject, merged_pr,
                 benchgate.microseconds(committed_at) AS committed_at
          FROM benchgate.commits WHERE repo_id = repo_key AND sha = ANY (shas)) recorded;
END $$;
COMMENT ON FUNCTION benchgate.describe_commits IS
    'Those of some commits that are recorded: {repo, shas}.';
