"""One job: what it depends on, where its outputs are stored, how it runs, and the record that it leaves."""
