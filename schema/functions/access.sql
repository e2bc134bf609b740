-- Who is asking, and what they may do in a repository.

CREATE OR REPLACE FUNCTION benchgate.caller() RETURNS name
LANGUAGE sql STABLE AS $$
    SELECT coalesce(nullif(current_setting('role'), 'none')::name, session_user)
$$;
COMMENT ON FUNCTION benchgate.caller IS
    'The role that is asking, also inside a SECURITY DEFINER function.';

-- Forges ignore letter case. Two spellings that were both stored earlier each stay as they are.
CREATE OR REPLACE FUNCTION benchgate.stored_repo(repo text) RETURNS text
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN coalesce((SELECT name FROM benchgate.repos WHERE name = repo),
                    (SELECT name FROM benchgate.repos WHERE lower(name) = lower(repo)
                     ORDER BY id LIMIT 1),
                    repo);
END $$;
COMMENT ON FUNCTION benchgate.stored_repo IS
    'A repository''s name in the letter case in which it was first stored.';

CREATE OR REPLACE FUNCTION benchgate.repos_of_role(who name, needed text) RETURNS text[]
LANGUAGE plpgsql STABLE AS $$
DECLARE
    granted text[];
BEGIN
    IF pg_has_role(who, current_user, 'USAGE') THEN
        RETURN '{*}';
    END IF;
    granted := ARRAY(SELECT g.repo FROM benchgate.held_grants() g
                     WHERE g.level IN (needed, 'owner') AND pg_has_role(who, g.role_id, 'USAGE'));
    RETURN ARRAY(SELECT DISTINCT benchgate.stored_repo(repo) FROM unnest(granted) repo ORDER BY 1);
END $$;
COMMENT ON FUNCTION benchgate.repos_of_role IS
    'The repositories in which a role has a level. It must run with the schema owner''s rights.';

CREATE OR REPLACE FUNCTION benchgate.granted_repos(needed text) RETURNS text[]
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    RETURN benchgate.repos_of_role(benchgate.caller(), needed);
END $$;
COMMENT ON FUNCTION benchgate.granted_repos IS
    'The repositories in which the caller is a reader, writer or owner; "*" stands for all.';

CREATE OR REPLACE FUNCTION benchgate.granted_repo_ids(needed text) RETURNS int[]
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT ARRAY(SELECT id FROM benchgate.repos
                 WHERE (SELECT benchgate.granted_repos(needed)) && ARRAY[name, '*'])
$$;
COMMENT ON FUNCTION benchgate.granted_repo_ids IS 'The same as ids.';

-- A materialized view is filled with its owner's rights, whoever refreshes or restores it. Going by
-- the caller alone would copy the caller's repositories into it.
CREATE OR REPLACE FUNCTION benchgate.visible_repos(acting name, needed text) RETURNS text[]
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    callers text[] := benchgate.repos_of_role(benchgate.caller(), needed);
    actors text[];
BEGIN
    IF acting = benchgate.caller() THEN
        RETURN callers;
    END IF;
    actors := benchgate.repos_of_role(acting, needed);
    RETURN ARRAY(SELECT repo FROM unnest(callers || actors) repo
                 WHERE callers && ARRAY[repo, '*'] AND actors && ARRAY[repo, '*']);
END $$;
COMMENT ON FUNCTION benchgate.visible_repos IS
    'The repositories in which both the caller and the role that a statement runs as have a level.';

CREATE OR REPLACE FUNCTION benchgate.visible_repo_ids(acting name, needed text) RETURNS int[]
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT ARRAY(SELECT id FROM benchgate.repos
                 WHERE (SELECT benchgate.visible_repos(acting, needed)) && ARRAY[name, '*'])
$$;
COMMENT ON FUNCTION benchgate.visible_repo_ids IS 'The same as ids, for row-level security.';

CREATE OR REPLACE FUNCTION benchgate.authorize(repo text, needed text) RETURNS void
LANGUAGE plpgsql STABLE AS $$
BEGIN
    repo := benchgate.stored_repo(repo);
    IF repo IS NULL THEN
        RAISE 'no repository was named' USING ERRCODE = 'BG400';
    ELSIF NOT benchgate.granted_repos(needed) && ARRAY[repo, '*'] THEN
        RAISE insufficient_privilege USING
            MESSAGE = format('role "%s" is not %s of repository "%s"', benchgate.caller(),
                             CASE needed WHEN 'owner' THEN 'an ' ELSE 'a ' END || needed, repo),
            HINT = format('the database''s owner can run "benchgate db grant %s --as %s --repo %s"',
                          benchgate.caller(), needed, repo);
    END IF;
    -- Every operation begins here.
    IF benchgate.is_distributed() THEN
        PERFORM benchgate.send_settings_to_workers();
    END IF;
END $$;
COMMENT ON FUNCTION benchgate.authorize IS
    'Raises an error unless the caller has the level, so that a wrong role never reads as no data.';

CREATE OR REPLACE FUNCTION benchgate.readable_repo(repo text) RETURNS int
LANGUAGE plpgsql STABLE AS $$
BEGIN
    repo := benchgate.stored_repo(repo);
    PERFORM benchgate.authorize(repo, 'reader');
    RETURN (SELECT id FROM benchgate.repos WHERE name = repo);
END $$;
COMMENT ON FUNCTION benchgate.readable_repo IS
    'The id of a repository that the caller may read; null if nothing is stored for it.';

CREATE OR REPLACE FUNCTION benchgate.find_or_add_repo(repo text) RETURNS int
LANGUAGE plpgsql AS $$
DECLARE
    repo_key int;
BEGIN
    repo := benchgate.stored_repo(repo);
    LOOP
        SELECT id INTO repo_key FROM benchgate.repos WHERE name = repo;
        EXIT WHEN FOUND;
        INSERT INTO benchgate.repos (name) VALUES (repo) ON CONFLICT (name) DO NOTHING;
    END LOOP;
    IF NOT EXISTS (SELECT FROM benchgate.counters WHERE repo_id = repo_key) THEN
        INSERT INTO benchgate.counters VALUES (repo_key) ON CONFLICT DO NOTHING;
    END IF;
    RETURN repo_key;
END $$;
COMMENT ON FUNCTION benchgate.find_or_add_repo IS 'The id of a repository, which may be new.';

-- Writers of one repository take turns. That settles slugs, ids and clashing keys without races or
-- deadlocks, and a turn lasts one statement, so no client can hold it open. Readers never wait.
CREATE OR REPLACE FUNCTION benchgate.lock_repo(repo text, needed text) RETURNS int
LANGUAGE plpgsql AS $$
DECLARE
    -- Citus would lock the whole of repos, on every node.
    locking CONSTANT text := CASE WHEN benchgate.is_distributed()
        THEN 'SELECT 1 FROM benchgate.counters WHERE repo_id = $1 FOR NO KEY UPDATE'
        ELSE 'SELECT 1 FROM benchgate.repos WHERE id = $1 FOR NO KEY UPDATE' END;
    repo_key int;
    locked int;
BEGIN
    PERFORM benchgate.authorize(repo, needed);
    repo_key := benchgate.find_or_add_repo(repo);
    EXECUTE locking || ' SKIP LOCKED' INTO locked USING repo_key;
    IF locked IS NULL THEN
        RAISE NOTICE 'waiting for another upload, import or prune in repository "%" to finish', repo
        USING ERRCODE = 'BG102';
        -- Behind PostgREST the short lock timeout of its own role would apply.
        IF current_setting('request.method', true) <> '' THEN
            PERFORM set_config('lock_timeout', '50s', true);
        END IF;
        EXECUTE locking USING repo_key;
    END IF;
    -- A stricter level keeps its old snapshot after the wait. Touching a row turns that into a
    -- serialization failure for the next in line, who then tries again.
    IF current_setting('transaction_isolation') <> 'read committed' THEN
        UPDATE benchgate.counters SET last_sample_set_id = last_sample_set_id
        WHERE repo_id = repo_key;
    END IF;
    RETURN repo_key;
END $$;
COMMENT ON FUNCTION benchgate.lock_repo IS
    'Authorizes the caller, creates the repository if it is new, and waits for the turn to write.';
