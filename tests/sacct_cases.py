"""Logs as sacct prints them."""

JOB = {
    "JobID": "1",
    "JobName": "train",
    "User": "ann",
    "Account": "physics",
    "QOS": "normal",
    "Partition": "gpu",
    "Submit": "2024-01-01T00:00:00",
    "Eligible": "2024-01-01T00:01:00",
    "Start": "2024-01-01T00:03:00",
    "End": "2024-01-01T01:03:00",
    "Elapsed": "01:00:00",
    "Timelimit": "1-00:00:00",
    "AllocTRES": "billing=9,cpu=8,gres/gpu:a100=2,gres/gpu=2,gres/gpumem=80G,mem=1536M,node=1",
    "Comment": "",
}


def log(*changes, without=(), delimiter="|"):
    """A header, and for each change a record that differs from JOB in just that."""
    jobs = [{key: cell for key, cell in (JOB | change).items() if key not in without} for change in changes]
    return "".join(delimiter.join(cells) + "\n" for cells in [jobs[0], *(job.values() for job in jobs)])


def ran(job, submit, start, end, elapsed, **others):
    """The change to a job with these times."""
    times = {"Submit": submit, "Eligible": submit, "Start": start, "End": end, "Elapsed": elapsed}
    return {"JobID": str(job)} | times | others
