// The line to the server. A command is kept until the server has seen it, and is sent again after a break or a reload.

const KEPT = `discant ${location.pathname}`;
const listeners = new Map();
const kept = JSON.parse(sessionStorage.getItem(KEPT)) || {};
// A duplicated tab shares what is stored, so only a tab with something to send again keeps its name.
const tab = kept.unseen?.length ? kept.tab : crypto.getRandomValues(new Uint32Array(4)).join("").slice(0, 40);
let unseen = kept.unseen || [];
let latest = unseen.at(-1)?.number || 0;
let socket = null;

export const state = { cursor: kept.cursor || null };

export function on(kind, listener) {
  listeners.set(kind, [...(listeners.get(kind) || []), listener]);
}

function announce(kind, message) {
  for (const listener of listeners.get(kind) || []) listener(message);
}

function keep() {
  sessionStorage.setItem(KEPT, JSON.stringify({ tab, unseen, cursor: state.cursor }));
}

export function send(command) {
  unseen.push({ ...command, number: ++latest });
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(unseen.at(-1)));
  keep();
}

export const isSettled = () => !unseen.length;

export function connect() {
  socket = new WebSocket(`ws://${location.host}${location.pathname}live`);
  socket.onopen = () => {
    const seen = (unseen[0]?.number ?? latest + 1) - 1;
    socket.send(JSON.stringify({ do: "hello", tab, seen, cursor: state.cursor }));
    for (const command of unseen) socket.send(JSON.stringify(command));
    announce("connected", true);
  };
  socket.onmessage = (event) => {
    const { kind, ...message } = JSON.parse(event.data);
    if (kind === "state") {
      Object.assign(state, message);
      unseen = unseen.filter((command) => command.number > message.seen);
      keep();
      if ("revision" in message || "rights" in message) announce("outdated", message);
    }
    announce(kind, message);
  };
  socket.onclose = (event) => {
    // The server would refuse these again: one is too large, or they are too many.
    if (event.code === 1009) unseen.shift();
    announce("connected", false);
    announce("outdated", {});
    setTimeout(connect, event.code === 1008 ? 3000 : 700);
  };
}
