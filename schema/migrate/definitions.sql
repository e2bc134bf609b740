-- Applies functions/. The block around this one declares "files", "new_checksum" and "new_version".
--
-- Everything is replaced in place, so that privileges and analysts' views stay attached. A function
-- that cannot be is renamed. What is no longer defined is dropped once nothing depends on it.
DECLARE
    opening CONSTANT text := '^CREATE OR REPLACE (?:FUNCTION|VIEW) benchgate\.(\w+)';
    defined name[] := '{}';
    definition text;
    defined_name name;
    old record;
BEGIN
    IF benchgate.compare_definitions(new_checksum, new_version) = 'newer' THEN
        RAISE 'its functions are newer than this program' USING HINT = 'upgrade benchgate';
    END IF;
    DELETE FROM benchgate.writer_functions;

    FOR definition IN
        SELECT regexp_split_to_table(file, '\n(?=CREATE OR REPLACE )') FROM unnest(files) file
    LOOP
        defined_name := substring(definition FROM opening);
        IF defined_name = ANY (defined) THEN
            RAISE 'benchgate.% is defined twice', defined_name;
        END IF;
        defined := array_remove(defined || defined_name, NULL);
        BEGIN
            EXECUTE definition;
        -- Its result has changed. Or its arguments have, and then its COMMENT finds two.
        EXCEPTION WHEN invalid_function_definition OR ambiguous_function THEN
            FOR old IN SELECT oid, proname || '_retired_' || oid AS alias FROM pg_proc
                       WHERE pronamespace = 'benchgate'::regnamespace AND proname = defined_name
            LOOP
                EXECUTE format('ALTER FUNCTION %s RENAME TO %I', old.oid::regprocedure, old.alias);
                INSERT INTO benchgate.definitions VALUES (old.alias);
            END LOOP;
            EXECUTE definition;
        END;
    END LOOP;

    INSERT INTO benchgate.definitions SELECT unnest(defined) ON CONFLICT DO NOTHING;
    UPDATE benchgate.definitions SET is_retired = name <> ALL (defined);
    INSERT INTO benchgate.definition_versions AS known
    VALUES (new_checksum, string_to_array(new_version, '.')::int[])
    ON CONFLICT (checksum) DO UPDATE
    SET program_version = greatest(known.program_version, excluded.program_version),
        applied_at = excluded.applied_at
    WHERE known.program_version < excluded.program_version
       OR benchgate.compare_definitions(new_checksum, new_version) <> 'same';
    IF benchgate.is_distributed() THEN
        PERFORM benchgate.distribute();
    ELSE
        PERFORM benchgate.refresh_access();
    END IF;
    PERFORM benchgate.drop_retired();
END;
