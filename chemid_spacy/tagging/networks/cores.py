"""Count the cores that this process may run on."""


def usable_cores() -> int:
    """Within its affinity and its container's CPU quota."""
    from joblib import cpu_count

    return int(cpu_count())
