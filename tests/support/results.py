"""Looking at the rows that `ingest` prints."""

# These describe the file or the moment of reading, not the measurement.
INCIDENTAL = ("run_id", "run_at")
INCIDENTAL_META = ("report_file", "report_sha256")


def values(rows, metric):
    """The metric's value by benchmark name."""
    found = [(row["name"], row["value"]) for row in rows if row["metric"] == metric]
    assert len(dict(found)) == len(found), "a name has the metric twice"
    return dict(found)


def row_of(rows, name, metric, runtime=None):
    (row,) = [row for row in rows if (row["name"], row["metric"]) == (name, metric)
              and runtime in (None, row["runtime"])]
    return row


def failures(rows):
    """The message by name of each failed benchmark, which must have no other row."""
    failed = {(row["name"], row["runtime"]) for row in rows if row["metric"] == "error"}
    own = [row for row in rows if (row["name"], row["runtime"]) in failed]
    assert len(own) == len(failed)
    return {row["name"]: row["meta"]["error"] for row in own}


def series(rows):
    return {(row["source"], row["name"], row["runtime"], row["metric"], row["unit"], row["better"])
            for row in rows}


def essence(rows):
    """The rows without what differs between two saves of the same results."""
    return [{**{key: value for key, value in row.items() if key not in INCIDENTAL},
             "meta": {key: value for key, value in (row.get("meta") or {}).items()
                      if key not in INCIDENTAL_META}} for row in rows]


def refusal(benchgate, *arguments, **options):
    """The error line for input that must be refused, with nothing printed as a result."""
    outcome = benchgate("ingest", "--dry-run", "--format", "jsonl", *arguments, status=2, **options)
    assert outcome.stdout == ""
    (line,) = [line for line in outcome.stderr.splitlines() if line.startswith("error: ")]
    return line.removeprefix("error: ")


def read_with_warnings(benchgate, *arguments):
    outcome = benchgate("ingest", "--dry-run", "--format", "jsonl", *arguments)
    return outcome.rows, [line.removeprefix("warning: ") for line in outcome.stderr.splitlines()
                          if line.startswith("warning: ")]
