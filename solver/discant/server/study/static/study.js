// The listener's way through the test. The server knows which piece is next, and the browser keeps a half-written answer.

import { byId, capital, element, plural } from "./dom.js";
import { play } from "./player.js";

const HOW_OFTEN = ["never", "yearly", "monthly", "weekly", "daily"];
const RATINGS = [1, 2, 3, 4, 5, 6, 7];
const AUTHORS = { human: "A person", computer: "A computer" };
const RETRY_MILLISECONDS = 1500;
const GONE = 410;
const form = byId("answer");
let about, piece, stopPlaying, playingBar;
let isHeard = false;

// A browser may refuse storage. The test then still works, but a reload empties the form.
function remember(key, value) {
  try {
    if (value) localStorage.setItem(location.pathname + key, JSON.stringify(value));
    else localStorage.removeItem(location.pathname + key);
  } catch {}
}

function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(location.pathname + key));
  } catch {
    return null;
  }
}

const complain = (text) => (byId("trouble").textContent = text);

// Asks until the server answers. A refusal is shown, and gives null.
async function ask(address, body) {
  for (;;) {
    try {
      const reply = await fetch(address, body && { method: "POST", body: JSON.stringify(body) });
      const text = await reply.text();
      if (reply.status === GONE) {
        remember("token", null);
        welcome();
      }
      complain(reply.ok ? "" : text);
      return reply.ok ? JSON.parse(text) : null;
    } catch {
      complain("The server does not answer. Nothing is lost: this page keeps trying.");
      await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
    }
  }
}

function offer(name, values, label = String, type = "radio") {
  const choice = (value) =>
    element("label", {}, element("input", { type, name, value, required: type === "radio" }), element("span", {}, label(value)));
  byId(name).replaceChildren(...values.map(choice));
}

function turnTo(id) {
  stopPlaying?.();
  for (const section of document.querySelectorAll("section")) section.hidden = section.id !== id;
  scrollTo(0, 0);
  byId(id).querySelector("h2").focus({ preventScroll: true });
}

function welcome() {
  history.replaceState(null, "");
  byId("background").reset();
  byId("earlier").hidden = !recall("token");
  turnTo("welcome");
}

// The tab's history holds the token: it outlasts a reload, and is not in an address that may be passed on.
async function resume(token) {
  history.replaceState({ token }, "");
  remember("token", token);
  show(await ask(`listeners/${token}`));
}

function show(next) {
  if (!next) return;
  stopPlaying?.();
  piece = next;
  if (!piece.piece) {
    if (recall("token") === history.state.token) remember("token", null);
    byId("code").textContent = piece.name;
    return turnTo("thanks");
  }
  byId("place").textContent = `Piece ${piece.number} of ${about.pieces}`;
  byId("next").textContent = piece.number < about.pieces ? "Save and go on" : "Save and finish";
  byId("heard").max = piece.seconds;
  offer("bars", piece.bars.map((_, index) => index + 1), String, "checkbox");
  barBoxes().forEach((box, index) => Object.assign(box, { ariaLabel: `Bar ${box.value}`, tabIndex: index ? -1 : 0 }));
  restoreDraft();
  turnTo("piece");
}

const barBoxes = () => [...byId("bars").querySelectorAll("input")];
const saveDraft = () => remember(piece.piece, { isHeard, fields: [...new FormData(form)] });

function restoreDraft() {
  const draft = recall(piece.piece) ?? { isHeard: false, fields: [] };
  isHeard = draft.isHeard;
  const fields = new URLSearchParams(draft.fields);
  for (const input of form.querySelectorAll("input")) input.checked = fields.getAll(input.name).includes(input.value);
  for (const area of form.querySelectorAll("textarea")) area.value = fields.get(area.name) ?? "";
}

function togglePlaying() {
  if (stopPlaying) return stopPlaying();
  isHeard = true;
  saveDraft();
  complain("");
  stopPlaying = play(piece, (seconds) => {
    if (seconds === null) stopPlaying = null;
    playingBar = seconds === null ? -1 : piece.bars.findLastIndex((start) => start <= seconds);
    [...byId("bars").children].forEach((bar, index) => bar.classList.toggle("playing", index === playingBar));
    byId("heard").value = seconds ?? 0;
    byId("play").textContent = seconds === null ? "Play" : "Stop";
  });
}

// The button is off meanwhile, so that a second click sends nothing.
function onSubmit(target, send) {
  target.addEventListener("submit", async (event) => {
    event.preventDefault();
    const button = target.querySelector(".primary");
    button.disabled = true;
    await send(new FormData(target));
    button.disabled = false;
  });
}

onSubmit(byId("background"), async (fields) => {
  const begun = await ask("listeners", { ...Object.fromEntries(fields), training: Number(fields.get("training")), consent: fields.has("consent") });
  if (begun) await resume(begun.token);
});

onSubmit(form, async (fields) => {
  if (!isHeard) {
    byId("play").focus();
    return complain("Please play the piece first.");
  }
  const answered = piece.piece;
  const next = await ask(`listeners/${history.state.token}`, {
    ...Object.fromEntries(fields),
    piece: answered,
    success: Number(fields.get("success")),
    pleasure: Number(fields.get("pleasure")),
    recognised: fields.has("recognised"),
    bars: fields.getAll("bars").map(Number),
  });
  if (next) remember(answered, null);
  show(next);
});

form.addEventListener("input", saveDraft);
// Enter on a choice would send the answer before the comments are reached.
form.addEventListener("keydown", (event) => event.key === "Enter" && event.target.matches("input") && event.preventDefault());
byId("play").addEventListener("click", togglePlaying);
byId("go-on").addEventListener("click", () => resume(recall("token")));
byId("again").addEventListener("click", welcome);

// The bars are one stop for Tab, and the arrow keys move among them.
byId("bars").addEventListener("keydown", (event) => {
  const boxes = barBoxes();
  const target = boxes[boxes.indexOf(event.target) + { ArrowLeft: -1, ArrowRight: 1 }[event.key]];
  if (!target) return;
  for (const box of boxes) box.tabIndex = box === target ? 0 : -1;
  target.focus();
});

addEventListener("keydown", (event) => {
  if (byId("piece").hidden || event.target.matches("textarea") || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if (event.key.toLowerCase() === "p") togglePlaying();
  if (event.key.toLowerCase() === "m") barBoxes()[playingBar]?.click();
});

for (const name of ["playing", "concerts"]) offer(name, HOW_OFTEN, capital);
for (const name of ["success", "pleasure"]) offer(name, RATINGS);
offer("guess", Object.keys(AUTHORS), (author) => AUTHORS[author]);

about = await ask("about");
if (about) {
  byId("amount").textContent = `${plural(about.pieces, "piece")}, about ${plural(about.minutes, "minute")} of music in all`;
  if (about.style) {
    Object.assign(byId("style"), { hidden: false, textContent: `Judge each as a piece in the style of ${about.style}.` });
    byId("success-question").textContent = `How successful is it in the style of ${about.style}?`;
  }
  if (history.state?.token) await resume(history.state.token);
  else welcome();
}
