// The service's public API. Another front end can start from this file.

/** @typedef {any} Json Shaped as in openapi.yaml. */

const BASE = new URL("../v1/", import.meta.url);
const TOKEN_KEY = "swfa.token";

/** A refusal (RFC 9457), or no reply at all, which has the status 0. */
export class Problem extends Error {
  /** @param {{status: number, detail: string, code?: string, field?: string}} problem */
  constructor({ status, detail, code, field }) {
    super(detail);
    this.status = status;
    this.code = code;
    this.field = field;
  }
}

/** @type {(wasWrong: boolean) => Promise<string>} */
let askForToken = () => Promise.reject(new Problem({ status: 401, detail: "A token is needed." }));
/** @type {Promise<void> | undefined} */
let asking;

/** @param {typeof askForToken} ask */
export function onUnauthorized(ask) {
  askForToken = ask;
}

/**
 * Keeps every digit of an integer that a float cannot hold, where the browser can.
 * @param {string} text
 * @returns {Json}
 */
export function parse(text) {
  const { rawJSON } = /** @type {any} */ (JSON);
  if (!rawJSON || !/[[,:]\s*-?\d{16,}\s*[\],}]/.test(text)) return JSON.parse(text);
  /** @type {(key: string, value: unknown, context?: {source?: string}) => unknown} */
  const keep = (_, value, context) =>
    /^-?\d{16,}$/.test(context?.source ?? "") ? rawJSON(context?.source) : value;
  return JSON.parse(text, keep);
}

/**
 * The token goes in a header, and so is in no URL and no log.
 * @param {string} path
 * @param {RequestInit} [options]
 * @returns {Promise<Response>}
 */
export async function request(path, options = {}) {
  const token = sessionStorage.getItem(TOKEN_KEY);
  const headers = new Headers(options.headers);
  if (token) headers.set("Authorization", `Bearer ${token}`);
  const response = await fetch(new URL(path, BASE), { ...options, headers }).catch((error) => {
    if (options.signal?.aborted) throw error;
    throw new Problem({ status: 0, detail: "The service does not answer." });
  });
  if (response.ok) return response;
  if (response.status !== 401) {
    const plain = { status: response.status, detail: `The reply was ${response.status}.` };
    throw new Problem(await response.json().catch(() => plain));
  }
  if (token === sessionStorage.getItem(TOKEN_KEY)) {
    asking ??= askForToken(token !== null).then((given) => {
      sessionStorage.setItem(TOKEN_KEY, given);
      asking = undefined;
    });
    await asking;
  }
  return request(path, options);
}

/** @param {string} path */
export async function getText(path) {
  return (await request(path)).text();
}

/** @param {string} path */
export async function get(path) {
  return parse(await getText(path));
}

/**
 * @param {string} path
 * @param {Json} body
 * @param {AbortSignal} [signal]
 */
export async function post(path, body, signal) {
  const headers = { "Content-Type": "application/json" };
  const options = { method: "POST", headers, body: JSON.stringify(body), signal };
  return parse(await (await request(path, options)).text());
}

/** @param {string} path */
export async function remove(path) {
  await request(path, { method: "DELETE" });
}

/** @param {number} milliseconds */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/**
 * Each state of a session until it ends, and null while the connection is down. It reads the
 * stream with `fetch`, because `EventSource` cannot send a header.
 * @param {string} id
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<Json | null>}
 */
export async function* watch(id, signal) {
  for (let delay = 250; !signal.aborted; delay = Math.min(2 * delay, 4000)) {
    try {
      const { body } = await request(`sessions/${id}/events`, { signal });
      const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
      let buffer = "";
      for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
        const lines = (buffer + chunk.value).split("\n");
        buffer = lines.pop() ?? "";
        for (const line of lines.filter((line) => line.startsWith("data:"))) {
          const state = parse(line.slice("data:".length));
          delay = 250;
          yield state;
          if (state.session.status !== "running") return;
        }
      }
    } catch (error) {
      if (signal.aborted) return;
      if (error instanceof Problem && error.status >= 400 && error.status < 429) throw error;
    }
    yield null;
    await pause(delay);
  }
}

/** Where clients reach the service. */
export const SERVER = new URL("..", BASE).href.replace(/\/$/, "");

export function hasToken() {
  return sessionStorage.getItem(TOKEN_KEY) !== null;
}
