// When the console asks: one round at a time, and never in a hidden tab.

const PERIOD = 1000;

let round, timer, running, again;

/** Calls `ask` again and again, or until the next `refresh` if it gives false. */
export function poll(ask) {
  round = ask;
  document.addEventListener("visibilitychange", refresh);
  refresh();
}

/** Starts the next round as soon as it can. */
export async function refresh() {
  clearTimeout(timer);
  again = running;
  if (running || document.hidden) return;
  const start = performance.now();
  let goOn = true;
  running = true;
  try {
    goOn = await round();
  } finally {
    running = false;
    // A daemon that is slow to answer is asked less often.
    const took = performance.now() - start;
    const rest = Math.min(10 * PERIOD, Math.max(PERIOD - took, 3 * took));
    if (again || goOn) timer = setTimeout(refresh, again ? 0 : rest);
  }
}
