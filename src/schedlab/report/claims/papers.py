"""Which of our policies stand for the papers' own."""

DOS, DOS_RANDOM = "udc", "udc_random"
PAPER_FCFS = "fcfs_blind_2"  # blind, and two jobs at a time like PRIORIS
POLICIES = {
    "PRIORIS": ("prioris", PAPER_FCFS, "sjf_blind", "predictor"),
    "DOS": ("heft", "peft", "est", "ac", "dt", DOS, DOS_RANDOM),
}
