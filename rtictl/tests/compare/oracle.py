"""Writes pairs of CSV files, and prints each one's arguments with what SciPy and NumPy make of it."""

import json

import numpy as np
from scipy import signal, stats

random = np.random.default_rng(1516)


def rms(values):
    return np.sqrt(np.mean(values**2))


def lag_one(values):
    centred = values - values.mean()
    return centred[:-1] @ centred[1:] / (centred @ centred) if centred.any() else 0


def spectrum(times, reference, candidate, confidence):
    count = len(times)
    if count < 8:
        return None
    grid, step = np.linspace(times[0], times[-1], count, retstep=True)
    segments = max(min(count // 8, 8), -(-count // 4096))
    length = count // segments
    powers = []
    for values in reference, candidate:
        even = np.interp(grid, times, values)[: segments * length]
        frequencies, power = signal.welch(even, 1 / step, "hann", length, noverlap=0)
        powers.append(power[1 : (length + 1) // 2])
    low, high = stats.f.interval(confidence, 2 * segments, 2 * segments)
    loudest = np.maximum(*powers)
    ratios = (powers[1] / powers[0])[loudest > 1e-10 * loudest.max()]
    return {
        "within": np.mean((low <= ratios) & (ratios <= high)),
        "frequencies": len(ratios),
        "bounds": [low, high],
        "resolution": frequencies[1],
    }


def figures(times, reference, candidate, confidence):
    difference = candidate - reference
    size = np.abs(difference)
    ks = stats.ks_2samp(reference, candidate)
    return {
        "samples": len(times),
        "theil": rms(difference) / (rms(reference) + rms(candidate)),
        "grey": np.mean((size.min() + 0.5 * size.max()) / (size + 0.5 * size.max())),
        "rms_error": rms(difference),
        "max_error": size.max(),
        "mean_difference": {
            "mean": difference.mean(),
            "interval": list(stats.ttest_rel(candidate, reference).confidence_interval(confidence)),
        },
        "ks": {"statistic": ks.statistic, "p": ks.pvalue},
        "spectrum": spectrum(times, reference, candidate, confidence),
        "autocorrelation": {
            "reference": lag_one(reference),
            "candidate": lag_one(candidate),
            "difference": lag_one(difference),
        },
    }


def columns(times, is_candidate):
    def noise():
        return random.normal(size=len(times))

    # In units of what the KS test can just tell, so that its p-values range from 1 to 0.
    shifts = {f"shift{by}": by * is_candidate / np.sqrt(len(times)) for by in (0, 2, 4, 6, 12, 40)}
    return {name: noise() + shift for name, shift in shifts.items()} | {
        "ties": np.round(3 * noise()) + is_candidate / 2 * (times > times.mean()),
        "tone": 100 + np.sin(times * (7 + is_candidate)) + 0.01 * noise(),
        "coloured": signal.lfilter([1], [1, -0.9 + 0.2 * is_candidate], noise()),
    }


def case(name, times, other_times, confidence):
    tables = []
    for is_candidate, at in enumerate([times, other_times]):
        table = columns(at, is_candidate)
        rows, header = np.column_stack([at, *table.values()]), ",".join(["time", *table])
        np.savetxt(f"{name}-{is_candidate}.csv", rows, "%.17g", ",", header=header, comments="")
        tables.append(table)
    both = (other_times[0] <= times) & (times <= other_times[-1])
    expected = {
        key: figures(times[both], a[both], np.interp(times[both], other_times, b), confidence)
        for key, a, b in zip(tables[0], tables[0].values(), tables[1].values())
    }
    return [f"{name}-0.csv {name}-1.csv --confidence {confidence}", expected]


cases = []
for count in 2, 3, 8, 25, 101, 1000, 2000, 2001, 10_000, 10_001, 10_003, 150_000:
    times = np.arange(count) / 64
    cases += [case(f"even-{count}", times, times, 0.99 if count % 2 else 0.95)]
uneven = [np.sort(random.uniform(start, start + 50, count)) for start, count in [(0, 900), (9, 2000)]]
cases += [case("uneven", *uneven, 0.9)]
print(json.dumps(cases, allow_nan=False))
