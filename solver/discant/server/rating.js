
const candidates = [...document.querySelectorAll(".candidate")];
const byId = (id) => document.getElementById(id);
let state = JSON.parse(document.body.dataset.state);
let pending = Promise.resolve();
let leaving = false;
let current = null;

function tell(text, failed = false) {
  byId("status").textContent = text;
  byId("status").classList.toggle("failed", failed);
}

function showState() {
  byId("saving").textContent = state.saving;
  byId("exports").hidden = !state.favourites;
  byId("exports").firstChild.textContent = state.favourites;
}

// Requests wait for each other, so that no rating arrives after the step that it should steer.
function send(request) {
  pending = pending.then(async () => {
    try {
      const body = JSON.stringify({ ...request, round: state.round });
      const response = await fetch("act", { method: "POST", body, keepalive: true });
      if (!response.ok) {
        tell(await response.text(), true);
        return false;
      }
      state = { ...(await response.json()), round: state.round };
      showState();
      return true;
    } catch {
      tell("That was not saved: discant vary is no longer running. Run the same command again to resume.", true);
      return false;
    }
  });
  return pending;
}

// A control shows only what has been saved.
async function save(candidate, input, request, words) {
  const own = [...candidate.querySelectorAll(`input[type=${input.type}]`)];
  const checked = input.checked;
  if (await send({ ...request, number: Number(candidate.dataset.number) })) {
    for (const each of own) each.defaultChecked = each === input && checked;
    if (!leaving) tell(`Variation ${candidate.dataset.number} ${words}.`);
  } else {
    for (const each of own) each.checked = each.defaultChecked;
  }
}

async function leave(action, words) {
  if (leaving) return;
  leaving = true;
  if (stopPlaying) stopPlaying();
  tell(words);
  if (!(await send({ action }))) {
    leaving = false;
  } else if (action === "quit") {
    for (const control of document.querySelectorAll("nav button, .candidate input")) control.disabled = true;
    byId("exports").hidden = true;
    tell("Finished. The terminal has your favourites, and says how to resume.");
  } else {
    location.reload();
  }
}

for (const candidate of candidates) {
  candidate.addEventListener("change", ({ target }) => {
    if (target.type === "radio") {
      save(candidate, target, { action: "rate", rating: Number(target.value) }, `is rated ${target.value}`);
    } else if (target.type === "checkbox") {
      const words = target.checked ? "is a favourite" : "is no favourite";
      save(candidate, target, { action: "keep", favourite: target.checked }, words);
    }
  });
}
byId("next").addEventListener("click", () => leave("next", "Breeding..."));
byId("back").addEventListener("click", () => leave("back", "Going back..."));
byId("quit").addEventListener("click", () => leave("quit", "Quitting..."));

// The keys act on the marked melody: the one last clicked or reached by the keyboard.
function markCurrent(panel) {
  current?.classList.remove("current");
  current = panel;
  current?.classList.add("current");
}
for (const type of ["pointerdown", "focusin"]) {
  document.addEventListener(type, ({ target }) => markCurrent(target.closest(".panel") || current));
}
markCurrent(candidates.find((candidate) => !candidate.querySelector(".rating :checked")) || candidates[0]);

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || leaving) return;
  const key = event.key.toLowerCase();
  if (key === "n") byId("next").click();
  else if (key === "b") byId("back").click();
  else if (key === "p") current?.querySelector(".play").click();
  else if (key === "f") current?.querySelector(".keep input")?.click();
  else if (/^[1-5]$/.test(key) && candidates.includes(current)) {
    current.querySelector(`.rating [value="${key}"]`).click();
    const following = candidates[candidates.indexOf(current) + 1];
    markCurrent(following);
    (following?.querySelector(".play") || byId("next")).focus();
    following?.scrollIntoView({ block: "nearest" });
  }
});

// One tempo serves every player, and lasts from one generation to the next.
const tempos = [...document.querySelectorAll(".player input")];
function setTempo(value) {
  for (const each of tempos) each.value = value;
  sessionStorage.setItem("tempo", value);
}
tempos[0].addEventListener("input", () => setTempo(tempos[0].value));
setTempo(sessionStorage.getItem("tempo") || tempos[0].value);

// Playing starts at the first note, however many rests come before it.
for (const player of document.querySelectorAll(".player")) {
  const sounds = JSON.parse(player.dataset.sounds);
  player.dataset.sounds = JSON.stringify(sounds.map(([note, onset, ...rest]) => [note, onset - sounds[0][1], ...rest]));
}

history.scrollRestoration = "manual";
if (current !== candidates[0]) current.scrollIntoView({ block: "nearest" });
showState();
