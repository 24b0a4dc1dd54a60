// Which waits are trouble. In a healthy federation somebody is nearly always waiting for somebody.

/** How many seconds a wait must have lasted, and a federate's time have stood still. */
const GRACE = 0.9;

/** By federation and name, each federate's time and when it was first seen there. */
let standing = new Map();

/** The waits, each with the `blockers` that are to blame for it, and all of those as `blocking`. */
export async function blame(ask, federation) {
  const [federates, { waits: all }] = await Promise.all([ask("federates"), ask("why")]);
  const [now, key] = [performance.now() / 1000, (name) => JSON.stringify([federation, name])];
  standing = new Map(federates.map(({ name, time }) => {
    const before = standing.get(key(name));
    return [key(name), before?.time === time ? before : { time, since: now }];
  }));
  const held = new Set(all.filter((it) => it.kind === "hold").flatMap((it) => it.waiting));
  const stalls = (name) => !held.has(name) && now - standing.get(key(name))?.since >= GRACE;
  const waits = all.map((wait) => {
    const suspects = wait.seconds >= GRACE ? wait.blocked_by : [];
    return { ...wait, blockers: wait.kind === "time" ? suspects.filter(stalls) : suspects };
  });
  return { federates, waits, held, blocking: new Set(waits.flatMap((it) => it.blockers)) };
}
