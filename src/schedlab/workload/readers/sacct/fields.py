"""What sacct's fields hold. They are named in lower case here."""

EXPORTED = "JobID,User,Account,QOS,Partition,Submit,Eligible,Start,End,Elapsed,Timelimit,AllocTRES"
COMMAND = f"SLURM_TIME_FORMAT=%s sacct -a -X -D -P -S FROM -E TO -o {EXPORTED}"
ADVICE = f"Print the log with `{COMMAND}`."

# One field of each group is needed.
REQUIRED = (
    ("JobID", "JobIDRaw"),
    ("Submit", "Eligible"),
    ("Start",),
    ("End", "Elapsed", "ElapsedRaw"),
    ("AllocTRES", "AllocCPUS", "NCPUS", "ReqTRES", "ReqCPUS"),
)
IDS = ("jobid", "jobidraw")
TIMES = ("submit", "eligible", "start", "end")
DURATIONS = ("elapsed", "elapsedraw", "timelimit", "timelimitraw")
COUNTS = ("alloccpus", "ncpus", "reqcpus", "allocnodes", "nnodes", "reqnodes")
TRES = ("alloctres", "reqtres")  # lists such as cpu=4,mem=16G,gres/gpu=1
GRES = ("allocgres", "reqgres", "tresperjob", "trespernode")  # lists such as gpu:a100:2,mic:1
LABELS = ("user", "uid", "account", "qos", "partition", "cluster")
READ = (*IDS, *TIMES, *DURATIONS, *COUNTS, *TRES, *GRES, *LABELS, "reqmem", "state")

# Slurm prints these as their authors wrote them, with any delimiter or line break.
FREE_TEXT = (
    *("jobname", "submitline", "comment", "admincomment", "systemcomment", "extra", "constraints"),
    *("workdir", "container", "stdin", "stdout", "stderr", "licenses", "wckey", "mcslabel"),
)
NO_VALUE = ("", "Unknown", "None", "UNLIMITED", "Partition_Limit", "INVALID", "N/A", "(null)")
