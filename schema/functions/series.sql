-- An upload's series, metas and samples. The caller holds the repository's lock.
-- Series arrive as columns: "name", "scenario" (null where it is the name) and "kind", an array
-- literal of places in "kinds", which lists each [source, runtime, metric] once.

CREATE OR REPLACE FUNCTION benchgate.kinds_column(given jsonb, field int) RETURNS text[]
LANGUAGE sql IMMUTABLE AS $$
    SELECT ARRAY(SELECT kind ->> field FROM jsonb_array_elements(given -> 'kinds') kind)
$$;
COMMENT ON FUNCTION benchgate.kinds_column IS 'The sources (0), runtimes (1) or metrics (2).';

-- Probing the index for a series costs about as much as hashing four stored ones.
CREATE OR REPLACE FUNCTION benchgate.find_series(repo_key int, given jsonb) RETURNS int[]
LANGUAGE plpgsql STABLE AS $$
DECLARE
    sources text[] := benchgate.kinds_column(given, 0);
    runtimes text[] := benchgate.kinds_column(given, 1);
    metrics text[] := benchgate.kinds_column(given, 2);
    kind_of int[] := given ->> 'kind';
    stored_count int := coalesce(max(id), 0) FROM benchgate.series WHERE repo_id = repo_key;
BEGIN
    IF stored_count > 3 * cardinality(kind_of) THEN
        RETURN ARRAY(
            SELECT (SELECT s.id FROM benchgate.series s
                    WHERE s.repo_id = repo_key AND benchgate.hash(s.name) = benchgate.hash(g.name)
                      AND benchgate.kind_hash(s.source, s.runtime, s.metric)
                          = benchgate.kind_hash(sources[g.kind], runtimes[g.kind], metrics[g.kind])
                      AND (s.name, s.source, s.runtime, s.metric)
                          = (g.name, sources[g.kind], runtimes[g.kind], metrics[g.kind]))
            FROM ROWS FROM (jsonb_array_elements_text(given -> 'name'), unnest(kind_of))
                 WITH ORDINALITY g (name, kind, place)
            ORDER BY g.place);
    END IF;

    -- A full join is never a nested loop. The stored series that were not given sort last.
    RETURN (ARRAY(
        SELECT s.id
        FROM ROWS FROM (jsonb_array_elements_text(given -> 'name'), unnest(kind_of))
             WITH ORDINALITY g (name, kind, place)
        FULL JOIN (SELECT * FROM benchgate.series WHERE repo_id = repo_key) s
          ON (s.name, s.source, s.runtime, s.metric)
             = (g.name, sources[g.kind], runtimes[g.kind], metrics[g.kind])
        ORDER BY g.place))[1 : cardinality(kind_of)];
END $$;
COMMENT ON FUNCTION benchgate.find_series IS 'The ids of the given series in order; null if new.';

CREATE OR REPLACE FUNCTION benchgate.stored_scenario(repo_key int, source text, name text)
RETURNS SETOF text LANGUAGE sql STABLE AS $$
    SELECT s.scenario FROM benchgate.series s
    WHERE s.repo_id = $1 AND benchgate.hash(s.name) = benchgate.hash($3)
      AND s.source = $2 AND s.name = $3
    LIMIT 1
$$;
COMMENT ON FUNCTION benchgate.stored_scenario IS 'The slug that a name has, if it is known.';

CREATE OR REPLACE FUNCTION benchgate.stored_name(repo_key int, source text, scenario text)
RETURNS SETOF text LANGUAGE sql STABLE AS $$
    SELECT s.name FROM benchgate.series s
    WHERE s.repo_id = $1 AND benchgate.hash(s.scenario) = benchgate.hash($3)
      AND s.source = $2 AND s.scenario = $3
    LIMIT 1
$$;
COMMENT ON FUNCTION benchgate.stored_name IS 'The name that has a slug, if it is taken.';

-- Each round stores the series whose slug is known or free, and gives the others a hash of their
-- name for the next. Ids follow the metric, so that the gated series form few ranges of the key.
CREATE OR REPLACE FUNCTION benchgate.find_or_add_series(repo_key int, given jsonb) RETURNS int[]
LANGUAGE plpgsql AS $$
DECLARE
    ids int[] := benchgate.find_series(repo_key, given);
    sources text[] := benchgate.kinds_column(given, 0);
    runtimes text[] := benchgate.kinds_column(given, 1);
    metrics text[] := benchgate.kinds_column(given, 2);
    hashes int := 0;
    last_id int;
BEGIN
    WHILE array_position(ids, NULL) IS NOT NULL LOOP
        last_id := coalesce(max(id), 0) FROM benchgate.series WHERE repo_id = repo_key;
        WITH missing AS (
            SELECT place, name, kind, sources[kind] AS source,
                   min(coalesce(scenario, name)) OVER (PARTITION BY sources[kind], name)
                       || repeat('-' || left(encode(sha256(convert_to(name, 'UTF8')), 'hex'), 6),
                                 hashes) AS asked
            FROM ROWS FROM (unnest(ids), unnest((given ->> 'kind')::int[]),
                            jsonb_array_elements_text(given -> 'name'),
                            jsonb_array_elements_text(given -> 'scenario'))
                 WITH ORDINALITY g (id, kind, name, scenario, place)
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
        SELECT repo_key, last_id + row_number() OVER (ORDER BY kind, place),
               source, name, coalesce(known, asked), runtimes[kind], metrics[kind]
        FROM claims WHERE known IS NOT NULL OR is_free;

        ids := benchgate.find_series(repo_key, given);
        hashes := hashes + 1;
    END LOOP;
    RETURN ids;
END $$;
COMMENT ON FUNCTION benchgate.find_or_add_series IS 'The ids of the given series, in order.';

CREATE OR REPLACE FUNCTION benchgate.find_or_add_metas(repo_key int, given jsonb) RETURNS int[]
LANGUAGE plpgsql AS $$
DECLARE
    last_id int := coalesce(max(id), 0) FROM benchgate.metas WHERE repo_id = repo_key;
    ids int[];
BEGIN
    WITH found AS MATERIALIZED (
        SELECT g.*, (SELECT m.id FROM benchgate.metas m
                     WHERE m.repo_id = repo_key AND m.meta = g.meta
                       AND benchgate.hash(m.meta::text) = benchgate.hash(g.meta::text) LIMIT 1)
        FROM jsonb_array_elements(given) WITH ORDINALITY g (meta, place)
    )
    SELECT array_agg(id ORDER BY place) INTO ids
    FROM (SELECT place, coalesce(id, last_id + count(*) FILTER (WHERE id IS NULL)
                                                        OVER (ORDER BY place)) AS id
          FROM found) numbered;
    INSERT INTO benchgate.metas
    SELECT repo_key, id, meta FROM ROWS FROM (unnest(ids), jsonb_array_elements(given)) g (id, meta)
    WHERE id > last_id;
    RETURN ids;
END $$;
COMMENT ON FUNCTION benchgate.find_or_add_metas IS 'The ids of the given metas, in order.';

CREATE OR REPLACE FUNCTION benchgate.add_sample_sets(repo_key int, run_keys int[], given jsonb)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    set_count int := jsonb_array_length(given);
    base bigint;
BEGIN
    IF given = '[]' THEN
        RETURN NULL;
    END IF;
    UPDATE benchgate.counters SET last_sample_set_id = last_sample_set_id + set_count
    WHERE repo_id = repo_key RETURNING last_sample_set_id - set_count INTO base;

    INSERT INTO benchgate.sample_sets
    SELECT repo_key, run_keys[(item ->> 'upload')::int], base + place,
           (item ->> 'samples')::float8[], (item ->> 'launch_sizes')::int[]
    FROM jsonb_array_elements(given) WITH ORDINALITY g (item, place);
    RETURN base;
END $$;
COMMENT ON FUNCTION benchgate.add_sample_sets IS
    'Stores the given sets. The id of each is the result plus its place.';
