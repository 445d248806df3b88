// Keys, buttons and a MIDI keyboard. Each only sends a command; the server knows what it means.

import { on, send, state } from "./connection.js";
import { byId, element, remark } from "./dom.js";
import { togglePlaying } from "./playback.js";

const LENGTHS = { 2: "1/8", 3: "1/4", 4: "1/2", 5: "1", 6: "2", 7: "4", 8: "8" };
const DOTTED = { "3/8": "1/4", "3/4": "1/2", "3/2": "1", 3: "2", 6: "4" };
const PLAIN_KEYS = {
  0: "rest", ".": "dot", t: "tie", j: "respell", delete: "delete", backspace: "delete", escape: "deselect",
  h: "hint", i: "fill", o: "others", r: "repair",
};
const CONTROL_KEYS = { z: "undo", y: "redo", b: "add_bar", delete: "remove_bar" };
const SIGNS = { "+": 1, "#": 1, "-": -1, "=": 0 };
const WAYS = { arrowright: 1, arrowleft: -1, arrowup: 1, arrowdown: -1, end: 1, home: -1 };
let marksKind = null;

function commandOf(event) {
  const [key, control] = [event.key.toLowerCase(), event.ctrlKey || event.metaKey];
  const [way, extending] = [WAYS[key], event.shiftKey];
  if (key === "arrowup" || key === "arrowdown") {
    if (event.altKey && !extending) return { do: "move", by: "voice", way: -way, extends: false };
    return { do: "shift", by: control ? "octave" : event.altKey ? "step" : "semitone", way };
  }
  if (event.altKey) return null;
  if (way) return { do: "move", by: key.startsWith("arrow") ? (control ? "bar" : "note") : "end", way, extends: extending };
  if (control) return CONTROL_KEYS[key] && { do: key === "z" && extending ? "redo" : CONTROL_KEYS[key] };
  if (/^[a-g]$/.test(key)) return { do: "letter", name: key.toUpperCase() };
  if (LENGTHS[key]) return { do: "length", quarters: LENGTHS[key] };
  if (key in SIGNS) return { do: "sign", alteration: SIGNS[key] };
  return PLAIN_KEYS[key] && { do: PLAIN_KEYS[key] };
}

// Keys go to the score from anywhere but a field, a dialog or a row of tabs. Space still presses a button.
function onKey(event) {
  if (event.target.closest("input:not([type=range]), select, textarea, .cm-editor, dialog") || document.body.classList.contains("is-offline")) return;
  if (event.target.closest("[role=tab], [type=range]") && event.key.toLowerCase() in WAYS) return;
  const marks = (event.ctrlKey || event.metaKey) && { g: "figures", k: "numerals" }[event.key.toLowerCase()];
  const command = commandOf(event);
  if (marks) askForMarks(marks);
  else if (event.key === " " && !event.target.closest("button, summary, a")) togglePlaying(event.shiftKey);
  else if (command) send(command);
  else return;
  event.preventDefault();
}

function askForMarks(kind) {
  marksKind = kind;
  byId("marks").hidden = false;
  byId("marks-kind").textContent = kind === "figures" ? "Figures" : "Numeral";
  byId("marks-text").placeholder = kind === "figures" ? "6, 64, #, 4 3" : "I, V65, G: V7";
  showMarks();
  byId("marks-text").focus();
}

function showMarks() {
  byId("marks-text").value = state[marksKind] || "";
  byId("marks-text").select();
  byId("marks-text").dataset.isTyped = "";
}

function watchMarks() {
  const [form, field] = [byId("marks"), byId("marks-text")];
  const set = () => field.dataset.isTyped && send({ do: marksKind, text: field.value });
  const close = () => {
    form.hidden = true;
    byId("paper").focus();
  };
  field.addEventListener("input", () => (field.dataset.isTyped = "yes"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    set();
    close();
  });
  field.addEventListener("keydown", (event) => {
    if (event.key === "Escape") close();
    if (event.key !== "Tab") return;
    event.preventDefault();
    set();
    send({ do: "move", by: "note", way: event.shiftKey ? -1 : 1, extends: false });
    [field.value, field.dataset.isTyped] = ["", ""];
  });
  on("state", () => !form.hidden && !field.dataset.isTyped && showMarks());
}

function buttonCommand({ dataset }) {
  if (dataset.length) return { do: "length", quarters: dataset.length };
  if (dataset.sign) return { do: "sign", alteration: Number(dataset.sign) };
  if (dataset.letter) return { do: "letter", name: dataset.letter };
  if (dataset.move) return { do: "move", by: "note", way: Number(dataset.move), extends: false };
  if (dataset.step || dataset.octave) return { do: "shift", by: dataset.step ? "step" : "octave", way: Number(dataset.step || dataset.octave) };
  return (dataset.do || dataset.act) && { do: dataset.do || dataset.act };
}

async function listenToMidi() {
  try {
    const access = await navigator.requestMIDIAccess();
    const listen = () => {
      for (const input of access.inputs.values()) {
        input.onmidimessage = ({ data: [status, key, force] }) => (status & 0xf0) === 0x90 && force && send({ do: "midi", key });
      }
      remark(access.inputs.size ? "The MIDI keyboard now writes notes." : "No MIDI keyboard is plugged in yet.");
    };
    access.onstatechange = listen;
    listen();
    byId("midi").setAttribute("aria-pressed", true);
  } catch {
    remark("This browser does not let the page use a MIDI keyboard.", true);
  }
}

function showButtons() {
  const length = state.cursor.length;
  for (const button of document.querySelectorAll("[data-length]")) button.setAttribute("aria-pressed", button.dataset.length === (DOTTED[length] || length));
  byId("dot").setAttribute("aria-pressed", length in DOTTED);
  document.querySelector("[data-do=undo]").disabled = !state.can_undo;
  document.querySelector("[data-do=redo]").disabled = !state.can_redo;
  byId("staves").hidden = state.voices.length !== 4;
  byId("staves").setAttribute("aria-pressed", state.on_two_staves);
  byId("stop").hidden = !state.is_busy;
  byId("where").textContent = state.where;
}

export function watchEntering() {
  byId("letters").append(...[..."CDEFGAB"].map((name) => element("button", { "data-letter": name }, name)));
  document.addEventListener("keydown", onKey);
  document.addEventListener("click", (event) => {
    const button = event.target.closest("button");
    for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(event.target) && (menu.id === "mixer" || !event.target.closest("a, button"));
    if (button?.dataset.marks) return askForMarks(button.dataset.marks);
    const command = button && buttonCommand(button);
    if (!command) return;
    send(command);
    if (event.detail) byId("paper").focus({ preventScroll: true });
  });
  byId("select-bars").addEventListener("click", ({ target }) => {
    target.setAttribute("aria-pressed", target.getAttribute("aria-pressed") !== "true");
    send({ do: "deselect" });
    if (target.getAttribute("aria-pressed") === "true") setTimeout(remark, 200, "Tap the first and the last bar. Choose Select bars again to go on writing.");
  });
  byId("staves").addEventListener("click", () => send({ do: "staves", two: !state.on_two_staves }));
  byId("stop").addEventListener("click", () => send({ do: "stop" }));
  byId("midi").addEventListener("click", listenToMidi);
  on("state", showButtons);
  watchMarks();
}
