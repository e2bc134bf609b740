"""`doctor` finds what is wrong with a set-up and says how to mend it."""
import re


def findings(outcome):
    return [tuple(re.split(r"\s{2,}", line.strip())) for line in outcome.stdout.splitlines()]


def test_a_sound_set_up(benchgate, git, db):
    git.commit(files={"benchgate.ini": "[gate]\nmin_change = 3%\n"})
    assert [finding[:2] for finding in findings(benchgate("doctor"))] == [
        ("ok", subject) for subject in
        ("configuration", "connection", "schema", "permissions", "git", "token")]


def test_every_problem_is_listed_with_its_remedy(benchgate, empty_db):
    benchgate.write("benchgate.ini", "[gate]\nmin_chnage = 3%\n")
    outcome = benchgate("doctor", status=2)
    found = findings(outcome)
    assert found[:2] == [("problem", "configuration", 'benchgate.ini:2: unknown key "min_chnage"'),
                         ('to mend: did you mean "min_change"?',)]
    assert found[3][:2] == ("problem", "schema") and "benchgate db migrate" in found[4][0]
    assert found[5][:2] == ("warning", "git")
    assert outcome.stderr == "error: found 2 problems\n"


def test_an_unreachable_database_keeps_its_password(benchgate):
    outcome = benchgate("doctor", "--db", f"postgresql://u:hunter2@/d?host={benchgate.folder}",
                        status=3)
    assert findings(outcome)[1][:2] == ("problem", "connection")
    assert "hunter2" not in outcome.stdout + outcome.stderr


def test_a_reader_is_told_how_to_become_a_writer(benchgate, db):
    role = f"doctor_{db.name}"
    db.query(f"CREATE ROLE {role} LOGIN")
    benchgate("db", "grant", role, "--as", "reader", "--repo", "o/r")
    found = findings(benchgate("doctor", "--db", db.as_user(role).url, "--repo", "o/r"))
    assert found[3:5] == [
        ("warning", "permissions", f'role "{role}" may gate but not upload "o/r"'),
        (f"to mend: as the owner, run: benchgate db grant {role} --as writer --repo o/r",)]
    benchgate("doctor", "--db", db.as_user(role).url, "--repo", "o/other", status=3)


def test_a_shallow_clone_is_a_warning(benchgate, git, db, tmp_path):
    git.commit()
    git.commit()
    git("clone", "-q", "--depth", "1", f"file://{tmp_path}", "shallow")
    assert ("warning", "git", "the clone is shallow, so ancestors come from the store and the "
            "forge") in findings(benchgate("doctor", cwd=tmp_path / "shallow"))
