"""Timing side by side, and printing the result in one form."""

import statistics
import time


def median_seconds(work, repeats=5):
    """The median time of `work()`, after one call to warm up."""
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def report(work, ours, peer, peer_name, target=None, note=""):
    """Prints a table row. Times are seconds; `target` is the least speed-up over the peer that will do."""
    verdict = "" if target is None else f"{target:.3g}x: {'met' if peer / ours >= target else 'MISSED'}"
    cells = [
        work,
        f"{ours * 1e3:,.1f} ms",
        f"{peer_name}: {peer * 1e3:,.1f} ms",
        f"{peer / ours:.2f}x",
        verdict,
        note,
    ]
    print(f"| {' | '.join(cells)} |", flush=True)
