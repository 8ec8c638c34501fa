// Talking to the server. The token comes in the link's fragment, and goes only in a header.

const SILENCE_MILLISECONDS = 40_000;
const MOST_WAIT_MILLISECONDS = 3000;
const TRIES = 3;

const shelf = `fightlog token ${location.pathname}`;
const inLink = () => location.hash.match(/^#([\w-]{20,})$/)?.[1];
const token = inLink() ?? sessionStorage.getItem(shelf) ?? localStorage.getItem(shelf) ?? "";
if (inLink()) {
  for (const storage of [sessionStorage, localStorage]) storage.setItem(shelf, token);
  history.replaceState(null, "", location.pathname);
}
addEventListener("hashchange", () => inLink() && location.reload());

const headers = { Authorization: `Bearer ${token}` };
const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

export class Refusal extends Error {
  constructor(status, { error, hint }) {
    super(error);
    Object.assign(this, { status, hint });
  }
}

// With a body it is a POST. One that has a key is safe to send again, and so is.
export async function request(path, body, signal) {
  const sent = body && { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) };
  for (let tries = body?.key ? TRIES : 1; ; await sleep(700)) {
    try {
      const response = await fetch(path, { headers, signal, ...sent });
      const reply = await response.json();
      if (response.ok) return reply;
      throw new Refusal(response.status, reply);
    } catch (error) {
      if (error instanceof Refusal) throw error;
      if (--tries) continue;
      const hint = "Look at the log before you try again.";
      throw new Refusal(0, { error: "The server does not answer.", hint });
    }
  }
}

export function newKey() {
  return [...crypto.getRandomValues(new Uint32Array(2))].map((n) => n.toString(36)).join("");
}

export function lineOf(words) {
  const quoted = (word) => (
    /^[\w,.:=+/-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`
  );
  return words.flat(2).filter((word) => word || word === 0).map(String).map(quoted).join(" ");
}

// A space keeps a name or a text that starts with a dash from reading as an option.
export const plain = (text) => text.replace(/^-/, " -");
export const option = (name, value) => (value || value === 0) && `--${name}=${value}`;

async function read(response, onEvent, onLife) {
  const [reader, decoder] = [response.body.getReader(), new TextDecoder()];
  for (let rest = ""; ;) {
    const { value, done } = await reader.read();
    if (done) return;
    onLife();
    const events = (rest + decoder.decode(value, { stream: true })).split("\n\n");
    rest = events.pop();
    for (const event of events) {
      const [, name, data] = event.match(/^event: (\w+)\ndata: (.*)$/s) ?? [];
      try {
        if (name) onEvent(name, JSON.parse(data));
      } catch (error) {
        // Or it might pass for the network's fault, which is a TypeError too.
        reportError(error);
      }
    }
  }
}

// Follows the table for as long as the link is good. A page out of sight gives up its connection,
// of which a browser has only six, and catches up when it is looked at again.
export async function follow({ onNews, onControls, onTrouble, onShutOut }) {
  let stop = new AbortController();
  document.addEventListener("visibilitychange", () => document.hidden && stop.abort());
  addEventListener("online", () => stop.abort());
  for (let failures = 0; ; await sleep(Math.min(200 * failures++, MOST_WAIT_MILLISECONDS))) {
    while (document.hidden) {
      await new Promise((wake) => document.addEventListener("visibilitychange", wake, { once: true }));
    }
    stop = new AbortController();
    let [trouble, isFirst, watchdog] = ["The server cannot be reached.", true, null];
    const onLife = () => {
      clearTimeout(watchdog);
      watchdog = setTimeout(() => stop.abort(), SILENCE_MILLISECONDS);
    };
    try {
      onLife();
      const response = await fetch("/api/events", { headers, signal: stop.signal });
      if (response.status === 401) return onShutOut(await response.json());
      if (!response.ok) trouble = (await response.json()).error;
      else {
        await read(response, (name, data) => {
          if (name === "trouble") return (trouble = data.error);
          if (name === "controls") return onControls(data);
          onNews(data, isFirst);
          [isFirst, failures] = [false, 0];
        }, onLife);
      }
    } catch (error) {
      if (!["AbortError", "TypeError"].includes(error.name)) reportError(error);
    } finally {
      clearTimeout(watchdog);
      stop.abort();
    }
    if (failures) onTrouble(`${trouble} Trying again…`);
  }
}
