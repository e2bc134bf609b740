-- From here on, functions, views and policies are in functions/, which every migration applies anew.

CREATE TABLE benchgate.definitions (
    name name PRIMARY KEY,
    is_retired boolean NOT NULL DEFAULT false
);
COMMENT ON TABLE benchgate.definitions IS
    'A function or view that benchgate made, and so may drop. Others in this schema are left alone.';

INSERT INTO benchgate.definitions SELECT unnest('{
    accept, add_commits, add_measurements, add_sample_sets, analyze_if_grown, authorize, caller,
    change, check_profiles, clear_opposites, compare_with_stored, difference, drop_old_parts,
    drop_unused, export_bounds, export_page, exported_context, exported_records, exported_rows,
    fetch_legacy_rows, find_or_add_host, find_or_add_metas, find_or_add_run, find_or_add_series,
    find_or_add_upload, find_series, give_way, grant_access, granted_repo_ids, granted_repos,
    has_legacy_table, has_rows, hosts_of_runs, id_ranges, import_acceptance, import_commit,
    import_records, import_run, import_series, import_verdict, is_guarded, keep_verdict,
    kinds_column, latest_runs, like_pattern, lock_repo, make_room, matches, matches_branch,
    matches_metric, matching_series, measured_sha, measurements_in, microseconds, need_legacy_table,
    open_candidates, open_exported_records, opposite_series, own_functions, own_relations, pack,
    pack_nearest, pack_slice, pack_whole, perf_acceptances, perf_commits, perf_hosts, perf_profiles,
    perf_results, perf_runs, perf_samples, perf_series, perf_verdict_results, perf_verdict_runs,
    perf_verdicts, plan_pruning, protect_rows, prunable_runs, prune, prune_metas, publish_view,
    put_profile, put_profiles, read_acceptances, read_ancestors, read_baseline, read_commit,
    read_history, read_legacy_page, read_profiles, readable_repo, recent_runs, refresh_access,
    refuse_clash, refuse_other_profile, resolve_sha, retire_legacy_table, revoke_acceptance,
    revoke_access, rows_reply, run_results, run_subject, series_of_benchmark, set_aside,
    set_privileges, stage, status, store_part, stored_name, stored_scenario, take_runs,
    tally_pruning, upload, uploads_by_id, uploads_of
}'::name[]);

CREATE TABLE benchgate.definition_versions (
    checksum text PRIMARY KEY,
    program_version int[] NOT NULL,
    applied_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
COMMENT ON TABLE benchgate.definition_versions IS
    'A set of functions, views and policies that has been applied. The latest is in force.';

-- Two builds of one release can differ too. The database is then the newer if it has left the
-- program's set behind. This is not in functions/ because it decides whether they are applied.
CREATE FUNCTION benchgate.compare_definitions(checksum text, program_version text) RETURNS text
LANGUAGE sql STABLE STRICT AS $$
    SELECT coalesce((
        SELECT CASE WHEN latest.checksum = $1 THEN 'same'
                    WHEN latest.program_version > given THEN 'newer'
                    WHEN latest.program_version < given THEN 'older'
                    WHEN $1 IN (SELECT v.checksum FROM benchgate.definition_versions v) THEN 'newer'
               END
        FROM benchgate.definition_versions latest, CAST(string_to_array($2, '.') AS int[]) given
        ORDER BY latest.applied_at DESC LIMIT 1), 'older')
$$;
COMMENT ON FUNCTION benchgate.compare_definitions IS
    'Whether the database''s functions are "older" than a program''s, the "same" or "newer".';
