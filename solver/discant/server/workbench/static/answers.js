// Findings, the count, the pitches and other solutions. Each is taken away as soon as the score has changed.

import { on, send, state } from "./connection.js";
import { byId, capital, element, plural, spoken } from "./dom.js";
import { play, stopPlaying } from "./playback.js";
import { mark, placesIn, reveal } from "./staff.js";

const pretty = (pitch) => pitch.replaceAll("#", "♯").replace(/(?<=[A-Gb])b/g, "♭");

// The editor shows a mistake of the rule file in full.
const cause = (trouble) => trouble.replace(/^rules:(\d+): .*/s, "the rule file has a mistake in line $1").replace(/[^.?]$/, "$&.");

// A list keeps its height while it waits, so that the page does not jump.
export function empty(list) {
  if (list.children.length) list.style.minHeight = `${list.offsetHeight}px`;
  list.replaceChildren();
}

export function refill(list, items) {
  list.replaceChildren(...items);
  list.style.minHeight = "";
}

export function choose(button, notes) {
  for (const other of document.querySelectorAll("button.chosen")) other.classList.remove("chosen");
  button.classList.add("chosen");
  mark("chosen", notes);
  reveal(notes[0]);
}

function showFindings({ trouble, findings = [], errors, warnings, is_finished: isFinished, choices = [] }) {
  const counts = [errors && plural(errors, "error"), warnings && plural(warnings, "warning")].filter(Boolean).join(", ");
  const verdict = errors ? counts : `No errors${isFinished ? "" : " so far"}${counts && `; ${counts}`}`;
  byId("tally").textContent = trouble ? `Not marked: ${cause(trouble)}` : verdict;
  byId("choices").textContent = capital(choices.join("; "));
  refill(byId("findings"), findings.map(({ severity, place, message, rule, description, notes }) =>
    element("li", {}, element("button", { class: severity, onclick: (event) => choose(event.currentTarget, notes) },
      element("b", {}, `${capital(severity)}, ${place}. `), message, element("small", {}, `${capital(spoken(rule))}: ${description}`))),
  ));
  for (const severity of ["error", "warning"]) mark(severity, findings.filter((each) => each.severity === severity).flatMap((each) => each.blamed));
  byId("marking").dataset.revision = state.revision;
}

function showCount({ trouble, count, is_none: isNone, guesses_chords: guessesChords }) {
  const end = guessesChords ? " with the likeliest chords." : ".";
  const line = byId("count");
  line.classList.toggle("is-none", Boolean(isNone));
  if (trouble) line.replaceChildren(element("span", { class: "quiet" }, `Not counted: ${cause(trouble)}`));
  else if (isNone) line.replaceChildren(element("b", {}, `No correct completion remains${end}`));
  else if (count) line.replaceChildren(element("b", {}, count), count === "1" ? " correct completion remains" : " correct completions remain", end);
  else line.replaceChildren("Every note is written.");
  refill(byId("reasons"), isNone ? [element("li", { class: "quiet" }, "Finding out why…")] : []);
  line.dataset.revision = state.revision;
}

function showReasons({ reasons = [] }) {
  refill(byId("reasons"), reasons.map(({ rule, place, description }) =>
    element("li", {}, element("b", {}, `${capital(spoken(rule))}, ${place}. `), description)));
}

function showPitches({ trouble, pitches = [], anyway = [], is_finished: isFinished, guesses_chords: guessesChords }) {
  const usual = pitches.length ? "What each pitch would lead to here. Choose one to write it." : "Select a note, or an empty place where one can start.";
  const stuck = anyway.length > 0 && `No pitch here leads on, because of ${anyway.map(spoken).join(" and ")}. What each would break besides:`;
  byId("pitches-note").textContent = trouble ? `Not worked out: ${cause(trouble)}` : stuck || usual;
  refill(byId("pitches"), pitches.map(({ pitch, is_written: isWritten, count, rules, jointly, warnings }) => {
    const names = rules.map(([name]) => spoken(name));
    const against = (jointly && names.length > 1 ? `together: ${names.join(", ")}` : names.join(", ")) || (anyway.length ? "no further fault" : "an error elsewhere remains");
    const good = isFinished ? `no error${warnings.length ? `; warns of ${warnings.map(spoken).join(", ")}` : ""}` : guessesChords ? "leads on" : `${count} completion${count === "1" ? "" : "s"}`;
    return element("li", {}, element("button", {
      class: count ? "leads-on" : undefined,
      title: rules.map(([, description]) => description).join("\n") || undefined,
      "aria-current": isWritten && "true",
      onclick: () => {
        send({ do: "pitch", pitch });
        byId("paper").focus({ preventScroll: true });
      },
    }, element("b", {}, pretty(pitch)), element("span", {}, count ? good : against)));
  }));
}

function showOthers({ pictures }) {
  byId("solutions").replaceChildren(...pictures.map((drawn, index) => {
    const score = element("div");
    score.innerHTML = drawn.svg;
    placesIn(score, drawn);
    const hear = element("button", { type: "button", onclick: () => play(drawn.sounds, 0, hear, false) }, "Play");
    return element("li", {}, score, element("div", { class: "buttons" }, element("button", { class: "primary", value: index }, `Take solution ${index + 1}`), hear));
  }));
  byId("others").returnValue = "";
  byId("others").showModal();
}

export function watchAnswers() {
  const forgetPitches = () => {
    empty(byId("pitches"));
    byId("pitches-note").textContent = "Trying each pitch…";
  };
  on("outdated", () => {
    for (const kind of ["error", "warning", "chosen"]) mark(kind, []);
    for (const id of ["findings", "reasons"]) empty(byId(id));
    byId("tally").textContent = byId("choices").textContent = "";
    byId("count").replaceChildren(element("span", { class: "quiet" }, "Counting…"));
    for (const id of ["count", "marking"]) delete byId(id).dataset.revision;
    forgetPitches();
  });
  on("state", (news) => news.selected && forgetPitches());
  on("findings", showFindings);
  on("count", showCount);
  on("reasons", showReasons);
  on("pitches", showPitches);
  on("others", showOthers);
  byId("others").addEventListener("close", ({ target }) => {
    stopPlaying();
    if (target.returnValue) send({ do: "take", index: Number(target.returnValue) });
  });
}
