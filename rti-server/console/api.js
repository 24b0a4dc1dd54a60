// Requests to the admin API.

/** A request that failed. Its status is 0 if the daemon did not answer. */
export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

// It lasts as long as the tab. A cookie would go to every port of the host.
export const token = {
  get: () => sessionStorage.getItem("token"),
  set: (value) => sessionStorage.setItem("token", value.replace(/[^!-~]/g, "")),
};

/** A `GET`, or with `body` a `POST`. An array in `query` repeats its key. */
export async function request(route, query = {}, body = undefined) {
  const pairs = Object.entries(query).flatMap(([key, value]) => [value ?? []].flat().map((it) => [key, it]));
  const headers = {};
  if (body) headers["Content-Type"] = "application/json";
  if (token.get()) headers.Authorization = `Bearer ${token.get()}`;
  const options = { method: body ? "POST" : "GET", headers, body, cache: "no-store" };
  let response, answer;
  try {
    const signal = AbortSignal.timeout(20_000);
    response = await fetch(`api/${route}?${new URLSearchParams(pairs)}`, { ...options, signal });
    answer = await response.json();
  } catch {
    throw new Refusal(0, "The daemon does not answer.");
  }
  if (!response.ok) throw new Refusal(response.status, answer.error);
  return answer;
}

/** Asks about one federation for one poll. Panels that ask the same share the answer. */
export function asker(federation) {
  const answers = new Map();
  return (route, query) => {
    const key = JSON.stringify([route, query]);
    if (!answers.has(key)) answers.set(key, request(route, { federation, ...query }));
    return answers.get(key);
  };
}
