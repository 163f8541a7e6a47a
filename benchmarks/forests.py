"""Forest fit with out-of-bag error, beside every peer that is installed.

python -m benchmarks.forests [--tables small letter] [--threads 1 2] [--repeats 5]
"""

import argparse
import statistics

import numpy as np

import explorer as ex
from benchmarks.peers import Job, installed_peers, ours, timed
from benchmarks.tables import CASES

FAR_BEHIND = 2.5  # a peer this much slower than the fastest runs once, if it takes over a second


def main() -> None:
    peers = installed_peers()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--peers", nargs="+", choices=peers, default=list(peers))
    parser.add_argument("--threads", nargs="+", type=int, default=[1, 2])
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    learners = {"ours": ours} | {name: peers[name] for name in options.peers}

    warm_up = Job(ex.load_sample("iris"), 5)
    print(f"Compiling or loading the kernels: {timed(lambda: ours(warm_up, 1, 0)[1])[0]:.1f} s\n")
    for fit in learners.values():
        fit(warm_up, 1, 0)
    for threads in options.threads:
        print(f"\n{threads} thread(s): median seconds (mean OOB error)\n")
        print("| Table | Shape, trees |", " | ".join(learners), "| Lead |")
        print("|---" * (len(learners) + 3) + "|")
        leads = [compare(name, learners, threads, options.repeats) for name in options.tables]
        print(f"\nGeometric mean of the leads: {statistics.geometric_mean(leads):.1f}×")


def compare(table: str, learners: dict, threads: int, repeats: int) -> float:
    """Print one row, and return the fastest peer's time over ours. Learners take turns."""
    job = Job(CASES[table].make(), CASES[table].n_trees)
    runs, fits = np.full((repeats, len(learners), 2), np.nan), list(learners.values())
    for seed in range(repeats):
        for k in np.roll(range(len(fits)), seed):  # what ran just before can slow a short run
            if seed == 0 or k == 0 or runs[0, k, 0] < max(FAR_BEHIND * runs[0, 1:, 0].min(), 1):
                runs[seed, k] = fits[k](job, threads, seed)
    seconds, errors = np.nanmedian(runs[:, :, 0], axis=0), np.nanmean(runs[:, :, 1], axis=0)
    lead = seconds[1:].min() / seconds[0]
    shape = f"{job.data.n_rows:,}×{job.data.n_inputs:,}, {job.n_trees}"
    cells = " | ".join(f"{s:.3g} ({e:.3g})" for s, e in zip(seconds, errors, strict=True))
    print(f"| {table} | {shape} | {cells} | {lead:.1f}× |", flush=True)
    return lead


if __name__ == "__main__":
    main()
