-- An upload's series, metas and samples. The caller holds the repository's lock.
-- Series arrive as an object of equally long arrays: source, name, scenario, runtime and metric.

CREATE FUNCTION benchgate.find_series(repo_key int, given jsonb) RETURNS int[]
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN ARRAY(
        SELECT (SELECT s.id FROM benchgate.series s
                WHERE s.repo_id = repo_key AND benchgate.hash(s.name) = benchgate.hash(g.name)
                  AND benchgate.kind_hash(s.source, s.runtime, s.metric)
                      = benchgate.kind_hash(g.source, g.runtime, g.metric)
                  AND (s.name, s.source, s.runtime, s.metric)
                      = (g.name, g.source, g.runtime, g.metric))
        FROM ROWS FROM (jsonb_array_elements_text(given -> 'source'),
                        jsonb_array_elements_text(given -> 'name'),
                        jsonb_array_elements_text(given -> 'runtime'),
                        jsonb_array_elements_text(given -> 'metric'))
             WITH ORDINALITY g (source, name, runtime, metric, place)
        ORDER BY g.place);
END $$;
COMMENT ON FUNCTION benchgate.find_series IS 'The ids of the given series in order; null if new.';

CREATE FUNCTION benchgate.stored_scenario(repo_key int, source text, name text) RETURNS SETOF text
LANGUAGE sql STABLE AS $$
    SELECT s.scenario FROM benchgate.series s
    WHERE s.repo_id = $1 AND benchgate.hash(s.name) = benchgate.hash($3)
      AND s.source = $2 AND s.name = $3
    LIMIT 1
$$;
COMMENT ON FUNCTION benchgate.stored_scenario IS 'The slug that a name has, if it is known.';

CREATE FUNCTION benchgate.stored_name(repo_key int, source text, scenario text) RETURNS SETOF text
LANGUAGE sql STABLE AS $$
    SELECT s.name FROM benchgate.series s
    WHERE s.repo_id = $1 AND benchgate.hash(s.scenario) = benchgate.hash($3)
      AND s.source = $2 AND s.scenario = $3
    LIMIT 1
$$;
COMMENT ON FUNCTION benchgate.stored_name IS 'The name that has a slug, if it is taken.';

-- Each round stores the series whose slug is known or free, and gives the others a hash of their
-- name for the next. Ids follow the metric, so that the gated series form few ranges of the key.
CREATE FUNCTION benchgate.find_or_add_series(repo_key int, given jsonb) RETURNS int[]
LANGUAGE plpgsql AS $$
DECLARE
    ids int[] := benchgate.find_series(repo_key, given);
    hashes int := 0;
    last_id int;
BEGIN
    WHILE array_position(ids, NULL) IS NOT NULL LOOP
        last_id := coalesce(max(id), 0) FROM benchgate.series WHERE repo_id = repo_key;
        WITH missing AS (
            SELECT source, name, runtime, metric,
                   min(scenario) OVER (PARTITION BY source, name)
                       || repeat('-' || left(encode(sha256(convert_to(name, 'UTF8')), 'hex'), 6),
                                 hashes) AS asked
            FROM ROWS FROM (unnest(ids),
                            jsonb_array_elements_text(given -> 'source'),
                            jsonb_array_elements_text(given -> 'name'),
                            jsonb_array_elements_text(given -> 'scenario'),
                            jsonb_array_elements_text(given -> 'runtime'),
                            jsonb_array_elements_text(given -> 'metric'))
                 g (id, source, name, scenario, runtime, metric)
            WHERE id IS NULL
        ), claims AS (
            SELECT m.*, known,
                   m.name = min(m.name COLLATE "C") FILTER (WHERE known IS NULL)
                                OVER (PARTITION BY m.source, m.asked)
                       AND holder IS NULL AS is_free
            FROM missing m
            LEFT JOIN LATERAL benchgate.stored_scenario(repo_key, m.source, m.name) known ON true
            LEFT JOIN LATERAL benchgate.stored_name(repo_key, m.source, m.asked) holder ON true
        )
        INSERT INTO benchgate.series
        SELECT repo_key, last_id + row_number() OVER (ORDER BY source, runtime, metric, name),
               source, name, coalesce(known, asked), runtime, metric
        FROM claims WHERE known IS NOT NULL OR is_free;

        ids := benchgate.find_series(repo_key, given);
        hashes := hashes + 1;
    END LOOP;
    RETURN ids;
END $$;
COMMENT ON FUNCTION benchgate.find_or_add_series IS 'The ids of the given series, in order.';

CREATE FUNCTION benchgate.find_or_add_metas(repo_key int, given jsonb, needed int[]) RETURNS int[]
LANGUAGE plpgsql AS $$
DECLARE
    ids int[] := array_fill(NULL::int, ARRAY[jsonb_array_length(given)]);
    last_id int := coalesce(max(id), 0) FROM benchgate.metas WHERE repo_id = repo_key;
    place int;
    content jsonb;
    meta_key int;
BEGIN
    FOR place IN SELECT DISTINCT p FROM unnest(needed) p WHERE p > 0 ORDER BY p LOOP
        content := given -> (place - 1);
        SELECT id INTO meta_key FROM benchgate.metas
        WHERE repo_id = repo_key AND benchgate.hash(meta::text) = benchgate.hash(content::text)
          AND meta = content;
        IF NOT FOUND THEN
            last_id := last_id + 1;
            meta_key := last_id;
            INSERT INTO benchgate.metas VALUES (repo_key, meta_key, content);
        END IF;
        ids[place] := meta_key;
    END LOOP;
    RETURN ids;
END $$;
COMMENT ON FUNCTION benchgate.find_or_add_metas IS
    'The ids of the given metas at the needed places, which count from 1.';

CREATE FUNCTION benchgate.add_sample_sets(repo_key int, run_keys int[], given jsonb, needed int[])
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    base bigint;
BEGIN
    UPDATE benchgate.repos SET last_sample_set_id = last_sample_set_id + jsonb_array_length(given)
    WHERE id = repo_key AND given <> '[]'
    RETURNING last_sample_set_id - jsonb_array_length(given) INTO base;

    INSERT INTO benchgate.sample_sets
    SELECT repo_key, run_keys[(given -> (place - 1) ->> 'upload')::int], base + place,
           (given -> (place - 1) ->> 'samples')::float8[],
           (given -> (place - 1) ->> 'launch_sizes')::int[]
    FROM (SELECT DISTINCT p FROM unnest(needed) p WHERE p > 0 ORDER BY p) wanted (place);
    RETURN base;
END $$;
COMMENT ON FUNCTION benchgate.add_sample_sets IS
    'Stores the given sets at the needed places. The id of each is the result plus its place.';
