-- Functions and views of earlier releases. They stay for as long as an analyst's view needs them.

CREATE OR REPLACE FUNCTION benchgate.retired_objects() RETURNS TABLE (kind text, signature text)
LANGUAGE sql STABLE AS $$
    SELECT 'view', oid::regclass::text FROM pg_class JOIN benchgate.definitions ON name = relname
    WHERE is_retired AND relnamespace = 'benchgate'::regnamespace AND relkind = 'v'
    UNION ALL
    SELECT 'function', oid::regprocedure::text
    FROM pg_proc JOIN benchgate.definitions ON name = proname
    WHERE is_retired AND pronamespace = 'benchgate'::regnamespace
$$;
COMMENT ON FUNCTION benchgate.retired_objects IS 'What benchgate once made and no longer defines.';

CREATE OR REPLACE FUNCTION benchgate.drop_retired() RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    object record;
    dropped_any boolean := true;
BEGIN
    -- Each one that goes may set another free.
    WHILE dropped_any LOOP
        dropped_any := false;
        FOR object IN SELECT * FROM benchgate.retired_objects() LOOP
            BEGIN
                EXECUTE format('DROP %s %s', object.kind, object.signature);
                dropped_any := true;
            EXCEPTION WHEN dependent_objects_still_exist THEN
                NULL;
            END;
        END LOOP;
    END LOOP;
    DELETE FROM benchgate.definitions WHERE is_retired AND name NOT IN (
        SELECT substring(signature FROM '\.(\w+)') FROM benchgate.retired_objects());
END $$;
COMMENT ON FUNCTION benchgate.drop_retired IS 'Drops the retired objects that nothing depends on.';
