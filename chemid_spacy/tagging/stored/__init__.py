"""Only what the taggers that earlier releases saved need in order to run."""
