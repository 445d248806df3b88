// Sound. wakeAudio and sing come from tones.js, which the saved pages use too.

import { on, state } from "./connection.js";
import { byId, capital, element } from "./dom.js";
import { mark, reveal } from "./staff.js";

const [muted, solo] = [new Set(), new Set()];
let sounds = [];
let stop = null;

const isHeard = (voice) => (solo.size ? solo.has(voice) : !muted.has(voice));

function output(level) {
  const audio = wakeAudio();
  const gain = audio.createGain();
  gain.gain.value = level;
  gain.connect(audio.destination);
  return gain;
}

// Notes are scheduled a moment ahead, so the tempo and the voices can change while it plays.
export function play(notes, from, button, isOnTheStaff) {
  const wasPlaying = button.getAttribute("aria-pressed") === "true";
  stop?.();
  if (wasPlaying) return;
  const sink = output(0.5 / Math.max(2, state.voices.length));
  const audio = sink.context;
  let waiting = notes.filter(([, onset, duration]) => onset + duration > from + 1e-6);
  let [quarters, clock, sounding, followed] = [from - 0.2, audio.currentTime, [], null];
  const timer = setInterval(() => {
    const pace = byId("tempo").value / 60;
    quarters += (audio.currentTime - clock) * pace;
    clock = audio.currentTime;
    while (waiting.length && waiting[0][1] < quarters + 0.2 * pace) {
      const [, onset, duration, midi, voice] = waiting[0];
      const at = (time) => clock + Math.max(0, time - quarters) / pace;
      if (isHeard(voice)) sing(sink, midi, voice, at(Math.max(from, onset)), at(onset + duration));
      sounding.push(waiting.shift());
    }
    sounding = sounding.filter(([, onset, duration]) => quarters < onset + duration);
    const lit = sounding.filter(([, onset, , , voice]) => onset <= quarters && isHeard(voice)).map(([note]) => note);
    if (isOnTheStaff) mark("playing", lit);
    if (isOnTheStaff && lit.length && followed !== lit.at(-1)) reveal((followed = lit.at(-1)));
    if (!waiting.length && !sounding.length) stop();
  }, 25);
  const show = (isPlaying) => {
    button.textContent = isPlaying ? "Stop" : "Play";
    button.setAttribute("aria-pressed", isPlaying);
  };
  show(true);
  stop = () => {
    clearInterval(timer);
    sink.gain.setTargetAtTime(0, audio.currentTime, 0.03);
    mark("playing", []);
    show(false);
    stop = null;
  };
}

export const stopPlaying = () => stop?.();

// Just after writing, one wants to hear what has been written.
export function togglePlaying(fromStart) {
  play(sounds, fromStart || state.caret !== null ? 0 : state.selected[1], byId("play"), true);
}

function showVoices() {
  const toggle = (chosen, voice, label, name) =>
    element("button", {
      "aria-pressed": String(chosen.has(voice)),
      "aria-label": `${label} ${name}`,
      onclick: ({ target }) => {
        if (!chosen.delete(voice)) chosen.add(voice);
        target.setAttribute("aria-pressed", chosen.has(voice));
      },
    }, label);
  for (const chosen of [muted, solo]) for (const voice of chosen) if (voice > state.voices.length) chosen.delete(voice);
  byId("voices").replaceChildren(
    ...state.voices.map(({ name }, index) =>
      element("p", {}, element("span", {}, capital(name)), toggle(muted, index + 1, "Mute", name), toggle(solo, index + 1, "Solo", name)),
    ),
  );
}

export function watchPlayback() {
  const tempo = byId("tempo");
  let isTempoChosen = false;
  on("picture", (drawn) => {
    sounds = drawn.sounds || [];
    if (!isTempoChosen && drawn.tempo && !stop) byId("tempo-shown").value = tempo.value = drawn.tempo;
  });
  tempo.addEventListener("input", () => {
    isTempoChosen = true;
    byId("tempo-shown").value = tempo.value;
  });
  on("state", (news) => {
    if (news.voices) showVoices();
    if (!news.sounds?.length || stop) return;
    const sink = output(0.25);
    for (const midi of news.sounds) sing(sink, midi, state.selected[0], sink.context.currentTime, sink.context.currentTime + 0.45);
  });
  byId("play").addEventListener("click", () => togglePlaying(false));
}
