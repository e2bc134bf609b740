-- An upload is one call of upload(). One that is too large for that first sends all its parts but
-- the last to stage(), where nobody can read them.

CREATE OR REPLACE FUNCTION benchgate.drop_old_parts() RETURNS void
LANGUAGE sql AS $$
    DELETE FROM benchgate.staged_parts WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM benchgate.staged_parts WHERE staged_at < now() - interval '1 day'
        FOR UPDATE SKIP LOCKED))
$$;
COMMENT ON FUNCTION benchgate.drop_old_parts IS 'Removes what finished or abandoned uploads left.';

CREATE OR REPLACE FUNCTION benchgate.stage(jsonb) RETURNS jsonb
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM benchgate.authorize($1 ->> 'repo', 'writer');
    INSERT INTO benchgate.staged_parts (token, number, repo, part)
    VALUES ($1 ->> 'token', ($1 ->> 'number')::int, $1 ->> 'repo', $1)
    ON CONFLICT DO NOTHING;
    RETURN jsonb_build_object('staged', $1 -> 'number');
END $$;
COMMENT ON FUNCTION benchgate.stage IS
    'Keeps a part of an upload: {repo, token, number} and its lists.';

-- Without statistics a query on the views can take minutes, and autovacuum comes late to a database
-- that was just filled, and never to its smallest tables.
CREATE OR REPLACE FUNCTION benchgate.analyze_if_grown() RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    too_few_pages CONSTANT int := 5;
    growth CONSTANT int := 4;
BEGIN
    PERFORM FROM pg_class WHERE oid = 'benchgate.measurements'::regclass
        AND pg_relation_size(oid) / current_setting('block_size')::int
            > too_few_pages + growth * relpages::bigint;
    IF FOUND THEN
        ANALYZE (SKIP_LOCKED) benchgate.repos, benchgate.runs, benchgate.hosts, benchgate.uploads,
                              benchgate.series, benchgate.measurements;
    END IF;
END $$;
COMMENT ON FUNCTION benchgate.analyze_if_grown IS
    'Refreshes the planner''s statistics if the measurements have far outgrown them.';

-- The planner settings here and on the reading functions make every look-up an index probe on its
-- whole key. Left to its statistics, which know nothing yet of a new repository or of the rows that
-- this very call adds, the planner would scan a table once for each row. For the same reason a list
-- of ids is joined laterally: "= ANY" may become a filter on a scan of the whole repository.
CREATE OR REPLACE FUNCTION benchgate.upload(jsonb) RETURNS jsonb
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_mergejoin = off
SET jit = off SET work_mem = '64MB' SET extra_float_digits = 3 AS $$
DECLARE
    upload_token text := $1 ->> 'token';
    last_number int := $1 ->> 'number';
    staged_repos text[] := ARRAY(SELECT repo FROM benchgate.staged_parts
                                 WHERE token = upload_token AND staged_by = benchgate.caller());
    content jsonb;
    written record;
    stored int := 0;
    replaced int := 0;
    profiles int := 0;
BEGIN
    IF cardinality(staged_repos) <> last_number - 1 THEN
        RAISE 'only % of the upload''s % parts have arrived', cardinality(staged_repos) + 1,
              last_number USING HINT = 'nothing was stored; upload again';
    END IF;
    -- In one order for everyone, so that two uploads never wait for each other.
    PERFORM benchgate.lock_repo(repo, 'writer')
    FROM (SELECT DISTINCT unnest(staged_repos || ($1 ->> 'repo')) ORDER BY 1) named (repo);

    FOR place IN 1 .. last_number LOOP
        content := $1;
        IF place < last_number THEN
            -- The concatenation fetches the value once, instead of at each use.
            SELECT part || '{}' INTO content FROM benchgate.staged_parts
            WHERE token = upload_token AND staged_by = benchgate.caller() AND number = place;
        END IF;
        -- It was published by an earlier try, whose reply was lost.
        CONTINUE WHEN content IS NULL;
        written := benchgate.store_part(content, ($1 ->> 'replace')::boolean);
        stored := stored + written.stored;
        replaced := replaced + written.replaced;
        profiles := profiles + written.profiles;
    END LOOP;

    IF last_number > 1 THEN
        UPDATE benchgate.staged_parts SET part = NULL
        WHERE token = upload_token AND staged_by = benchgate.caller();
    END IF;
    PERFORM benchgate.drop_old_parts();
    PERFORM benchgate.analyze_if_grown();
    RETURN jsonb_build_object('stored', stored, 'replaced', replaced, 'profiles', profiles);
END $$;
COMMENT ON FUNCTION benchgate.upload IS
    'Stores the staged parts and the last one, all or nothing: {repo, token, number, replace}.';

INSERT INTO benchgate.writer_functions VALUES ('stage'), ('upload');
