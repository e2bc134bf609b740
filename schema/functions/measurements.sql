-- One part of an upload: rows of one repository, with the lists that they refer to.
-- "rows" is an object of columns. Each is an array literal in a string, which parses faster than
-- JSON and keeps every bit of a number, where jsonb would lose the sign of zero. References are
-- places counted from 1, so 0 stands for none, as do an n of 0 and a stddev of NaN.

CREATE OR REPLACE FUNCTION benchgate.add_measurements(
    repo_key int, part jsonb, run_keys int[], series_ids int[], places int[])
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    columns jsonb := part -> 'rows';
    upload_of int[] := columns ->> 'upload';
    series_of int[] := columns ->> 'series';
    value_of float8[] := columns ->> 'value';
    stddev_of float8[] := columns ->> 'stddev';
    n_of bigint[] := columns ->> 'n';
    unit_of int[] := columns ->> 'unit';
    better_of int[] := columns ->> 'better';
    meta_of int[] := columns ->> 'meta';
    file_of int[] := columns ->> 'file';
    samples_of int[] := columns ->> 'samples';
    units text[] := ARRAY(SELECT jsonb_array_elements_text(part -> 'units'));
    upload_ids int[] := ARRAY(
        SELECT benchgate.find_or_add_upload(repo_key, run_keys[place], upload)
        FROM jsonb_array_elements(part -> 'uploads') WITH ORDINALITY g (upload, place));
    meta_ids int[] := benchgate.find_or_add_metas(repo_key, part -> 'metas');
    samples_base bigint := benchgate.add_sample_sets(repo_key, run_keys, part -> 'sample_sets');
BEGIN
    -- In the key's order, which fills the index's pages and keeps a range of series together.
    INSERT INTO benchgate.measurements
    SELECT value_of[p], nullif(stddev_of[p], 'NaN'), nullif(n_of[p], 0),
           samples_base + nullif(samples_of[p], 0), repo_key, run_keys[upload_of[p]],
           series_ids[series_of[p]], upload_ids[upload_of[p]], meta_ids[meta_of[p]],
           meta_ids[file_of[p]], units[unit_of[p]], (ARRAY['lower', 'higher'])[better_of[p]]
    FROM (SELECT p FROM unnest(places) p
          ORDER BY run_keys[upload_of[p]]::bigint << 32 | series_ids[series_of[p]]) ordered;
END $$;
COMMENT ON FUNCTION benchgate.add_measurements IS
    'Writes the rows at the places, and all the uploads, metas and samples of the part.';

CREATE OR REPLACE FUNCTION benchgate.drop_unused(repo_key int, run int) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    unused bigint;
BEGIN
    FOR unused IN
        SELECT id FROM benchgate.sample_sets WHERE repo_id = repo_key AND run_key = run
        EXCEPT SELECT sample_set_id FROM benchgate.measurements
               WHERE repo_id = repo_key AND run_key = run
    LOOP
        DELETE FROM benchgate.sample_sets WHERE repo_id = repo_key AND id = unused;
    END LOOP;
    FOR unused IN
        SELECT id FROM benchgate.uploads WHERE repo_id = repo_key AND run_key = run
        EXCEPT SELECT upload_id FROM benchgate.measurements
               WHERE repo_id = repo_key AND run_key = run
    LOOP
        DELETE FROM benchgate.uploads WHERE repo_id = repo_key AND id = unused;
    END LOOP;
END $$;
COMMENT ON FUNCTION benchgate.drop_unused IS
    'Removes the samples and uploads of a run that none of its rows refers to.';

CREATE OR REPLACE FUNCTION benchgate.has_rows(
    repo_key int, run_keys int[], first_series int, last_series int)
RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN EXISTS (SELECT FROM unnest(run_keys) run, LATERAL (
        SELECT FROM benchgate.measurements
        WHERE repo_id = repo_key AND run_key = run AND series_id BETWEEN first_series AND last_series
        LIMIT 1) found);
END $$;
COMMENT ON FUNCTION benchgate.has_rows IS 'Whether any of the runs has a row in a range of series.';

CREATE OR REPLACE FUNCTION benchgate.store_part(
    part jsonb, replacing boolean, OUT stored int, OUT replaced int, OUT profiles int)
LANGUAGE plpgsql AS $$
DECLARE
    repo_key int := benchgate.lock_repo(part ->> 'repo', 'writer');
    run_keys int[] := ARRAY(SELECT benchgate.find_or_add_run(repo_key, upload)
                            FROM jsonb_array_elements(part -> 'uploads') upload);
    series_ids int[] := benchgate.find_or_add_series(repo_key, part -> 'series');
    row_count int := part ->> 'row_count';
    places int[] := ARRAY(SELECT generate_series(1, row_count));
    replacements int[] := '{}';
BEGIN
    PERFORM benchgate.add_commits(repo_key, part -> 'commits');

    -- A new run, or a matrix job with series of its own, has nothing to be compared with.
    IF benchgate.has_rows(repo_key, run_keys, 1, 2147483647) THEN
        IF benchgate.has_rows(repo_key, run_keys, (SELECT min(id) FROM unnest(series_ids) id),
                              (SELECT max(id) FROM unnest(series_ids) id)) THEN
            SELECT * INTO places, replacements
            FROM benchgate.make_room(repo_key, part, run_keys, series_ids, replacing);
        END IF;
        IF EXISTS (SELECT FROM benchgate.series WHERE repo_id = repo_key AND metric = 'error') THEN
            replacements := ARRAY(
                SELECT unnest(replacements) UNION
                SELECT benchgate.clear_opposites(repo_key, part, run_keys, series_ids, replacing));
        END IF;
    END IF;

    stored := cardinality(places);
    replaced := cardinality(replacements);
    IF stored > 0 THEN
        PERFORM benchgate.add_measurements(repo_key, part, run_keys, series_ids, places);
    END IF;
    IF replaced > 0 OR stored BETWEEN 1 AND row_count - 1 THEN
        PERFORM benchgate.drop_unused(repo_key, run)
        FROM (SELECT DISTINCT unnest(run_keys)) touched (run);
        stored := count(*) FROM (SELECT unnest(places) EXCEPT SELECT unnest(replacements)) new;
    END IF;
    profiles := count(*) FROM jsonb_array_elements(part -> 'profiles') given
                WHERE benchgate.put_profile(repo_key, given, replacing);
END $$;
COMMENT ON FUNCTION benchgate.store_part IS 'Stores one part, and counts what it wrote.';
