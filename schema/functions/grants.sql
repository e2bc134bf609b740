-- Giving and taking back a role's level in a repository.

CREATE OR REPLACE FUNCTION benchgate.held_grants()
RETURNS TABLE (grantee int, role_id oid, role name, level text, repo text) LANGUAGE sql STABLE AS $$
    SELECT g.grantee, p.polroles[1], pg_get_userbyid(p.polroles[1]), g.level, g.repo
    FROM benchgate.grants g
    JOIN pg_policy p ON p.polrelid = 'benchgate.grantees'::regclass AND p.polname = g.grantee::text
$$;
COMMENT ON FUNCTION benchgate.held_grants IS 'The grants, with the roles that hold them.';

CREATE OR REPLACE FUNCTION benchgate.lock_grants() RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    SET LOCAL citus.multi_shard_modify_mode = sequential;
    LOCK benchgate.grants IN SHARE ROW EXCLUSIVE MODE;
    DELETE FROM benchgate.grants WHERE grantee NOT IN (SELECT grantee FROM benchgate.held_grants());
END $$;
COMMENT ON FUNCTION benchgate.lock_grants IS
    'Waits for the turn to change the grants, and forgets those of roles that are gone.';

CREATE OR REPLACE FUNCTION benchgate.grant_access(role name, level text, repo text DEFAULT '*')
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    wanted_id oid := oid FROM pg_roles WHERE rolname = role;
    number int;
    excess text;
BEGIN
    PERFORM benchgate.lock_grants();
    IF wanted_id IS NULL THEN
        RAISE 'role "%" does not exist', role USING ERRCODE = 'BG400',
            HINT = format('create it first: CREATE ROLE %I LOGIN PASSWORD ''...''', role);
    END IF;
    IF repo LIKE '%*%' AND repo <> '*' THEN
        RAISE 'cannot grant the pattern "%"', repo USING ERRCODE = 'BG400',
            HINT = 'grant each repository by its name, or all of them with ''*''';
    END IF;
    number := min(polname::text)::int FROM pg_policy
              WHERE polrelid = 'benchgate.grantees'::regclass AND polroles[1] = wanted_id;
    IF number IS NULL THEN
        number := coalesce(max(polname::text::int), 0) + 1 FROM pg_policy
                  WHERE polrelid = 'benchgate.grantees'::regclass;
        EXECUTE format('CREATE POLICY %I ON benchgate.grantees TO %I', number, role);
    END IF;
    INSERT INTO benchgate.grants (grantee, level, repo) VALUES (number, level, repo)
    ON CONFLICT DO NOTHING;
    PERFORM benchgate.set_privileges(role);

    excess := benchgate.excess_powers(wanted_id);
    IF excess IS NOT NULL THEN
        RAISE 'role "%" cannot be held to % of "%": it has %', role, level, repo, excess
        USING ERRCODE = 'BG400',
              HINT = 'grant a role made with plain CREATE ROLE, as a provider''s console gives its '
                     'roles such powers; or, to trust this one fully, --as owner --repo ''*''';
    END IF;
    PERFORM benchgate.protect_tables();
END $$;
COMMENT ON FUNCTION benchgate.grant_access IS
    'Makes a role a reader, writer or owner of a repository, or of all ("*").';

CREATE OR REPLACE FUNCTION benchgate.revoke_access(
    role name, level text DEFAULT NULL, repo text DEFAULT NULL)
RETURNS int LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    number int;
    revoked int;
BEGIN
    PERFORM benchgate.lock_grants();
    number := min(g.grantee) FROM benchgate.held_grants() g WHERE g.role = $1;
    DELETE FROM benchgate.grants g
    WHERE g.grantee = number AND g.level = coalesce($2, g.level)
      AND lower(g.repo) = lower(coalesce($3, g.repo));
    GET DIAGNOSTICS revoked = ROW_COUNT;
    IF revoked = 0 THEN
        RETURN 0;
    END IF;
    IF NOT EXISTS (SELECT FROM benchgate.grants WHERE grantee = number) THEN
        EXECUTE format('DROP POLICY %I ON benchgate.grantees', number);
    END IF;
    PERFORM benchgate.set_privileges($1);
    PERFORM benchgate.protect_tables();
    RETURN revoked;
END $$;
COMMENT ON FUNCTION benchgate.revoke_access IS
    'Removes a role''s grants, of one level or repository if given, and says how many there were.';
