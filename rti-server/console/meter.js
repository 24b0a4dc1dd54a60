// Rates from the API's counters.

/** Remembers one answer's counters, to compare the next with. */
export class Meter {
  #counters = new Map();
  #rates = new Map();
  #at = -Infinity;

  /** Takes `[key, counter]` pairs. Gives whether there are new rates. */
  read(counters) {
    const seconds = (performance.now() - this.#at) / 1000;
    // A poll that a click has brought forward would give mostly noise.
    if (seconds < 0.5) return false;
    const before = this.#counters;
    this.#at = performance.now();
    this.#counters = new Map(counters);
    // A restore sets counters back.
    const rate = (key, now) => Math.max(0, now - (before.get(key) ?? now)) / seconds;
    this.#rates = new Map(counters.map(([key, now]) => [key, rate(key, now)]));
    return Number.isFinite(seconds);
  }

  rate(key) {
    return this.#rates.get(key) ?? 0;
  }
}

/** The rates at which federates send and receive. */
export class FederateMeter extends Meter {
  read(federates) {
    return super.read(federates.flatMap((it) => [[`s${it.handle}`, it.sent], [`r${it.handle}`, it.received]]));
  }

  sent = (federate) => this.rate(`s${federate.handle}`);
  received = (federate) => this.rate(`r${federate.handle}`);
}

export const sum = (items, of) => items.reduce((total, it) => total + of(it), 0);
