let stopPlaying = null;

function headsByNote(panel) {
  const heads = new Map();
  for (const head of panel.querySelectorAll("[data-note]")) {
    heads.set(head.dataset.note, [...(heads.get(head.dataset.note) || []), head]);
  }
  return heads;
}

// A disc behind each notehead shows that it is chosen or playing, and is large enough for a finger.
function addHalo(head) {
  const place = /translate\(([-\d.]+), *([-\d.]+)\)/.exec(head.querySelector(".notehead use").getAttribute("transform"));
  const halo = document.createElementNS(head.namespaceURI, "circle");
  halo.setAttribute("class", "halo");
  halo.setAttribute("cx", Number(place[1]) + 130);
  halo.setAttribute("cy", place[2]);
  halo.setAttribute("r", 260);
  head.prepend(halo);
}

function visible(elements) {
  return elements.find((element) => element.getClientRects().length);
}

// Scrolls, if need be, so that the note's system stands between the bars that stick to the window's edges.
// Of a system that is too tall for that, the top is shown.
function revealSystem(head) {
  const system = head.closest(".system").getBoundingClientRect();
  const top = head.closest(".panel").querySelector(".player")?.offsetHeight || 0;
  const bottom = innerHeight - (document.querySelector("nav")?.offsetHeight || 0);
  if (system.top >= top && system.bottom <= bottom) return;
  const above = Math.max(0, bottom - top - system.height) / 4;
  const behavior = matchMedia("(prefers-reduced-motion)").matches ? "instant" : "smooth";
  scrollTo({ top: scrollY + system.top - top - above, behavior });
}

function linkMarks(panel, heads) {
  const marks = [...panel.querySelectorAll(".mark")];
  const notesOf = (mark) => mark.dataset.notes.split(" ");
  const choose = (chosen) => {
    for (const element of document.querySelectorAll(".chosen")) element.classList.remove("chosen");
    const shown = chosen.flatMap(notesOf).flatMap((note) => heads.get(note) || []);
    for (const element of [...chosen, ...shown]) element.classList.add("chosen");
    return shown;
  };
  for (const mark of marks) {
    mark.addEventListener("click", (event) => {
      const head = !event.target.closest("a") && visible(choose([mark]));
      if (head) revealSystem(head);
    });
  }
  panel.addEventListener("click", (event) => {
    const head = event.target.closest("[data-note]");
    if (!head) return;
    const concerned = marks.filter((mark) => notesOf(mark).includes(head.dataset.note));
    choose(concerned);
    concerned.find((mark) => mark.closest(".marks"))?.scrollIntoView({ block: "nearest", behavior: "smooth" });
  });
}

// Notes are scheduled a moment ahead, so the tempo can change while it plays.
function play(player, heads) {
  wakeAudio();
  const sounds = JSON.parse(player.dataset.sounds);
  const button = player.querySelector(".play");
  const output = audio.createGain();
  output.gain.value = 0.5 / Math.max(2, ...new Set(sounds.map((sound) => sound[4])));
  output.connect(audio.destination);
  const light = (note, on) => (heads.get(note) || []).forEach((head) => head.classList.toggle("playing", on));
  let [next, quarters, clock, sounding] = [0, -0.3, audio.currentTime, []];

  // The page moves only when the music reaches another system, so that a reader may look elsewhere meanwhile.
  let [system, followed] = [null, -1];
  const follow = (note) => {
    const head = visible(heads.get(note) || []);
    if (!head || head.closest(".system") === system) return;
    system = head.closest(".system");
    revealSystem(head);
  };

  const timer = setInterval(() => {
    const pace = player.querySelector("input").value / 60;
    quarters += (audio.currentTime - clock) * pace;
    clock = audio.currentTime;
    for (; next < sounds.length && sounds[next][1] < quarters + 0.2 * pace; next++) {
      const [, onset, duration, midi, voice] = sounds[next];
      const start = clock + Math.max(0, onset - quarters) / pace;
      sing(output, midi, voice, start, start + duration / pace);
      sounding.push(sounds[next]);
    }
    for (const [note, onset, duration] of sounding) light(note, onset <= quarters && quarters < onset + duration);
    const latest = sounding.findLast(([, onset]) => onset <= quarters);
    if (latest && latest[1] > followed) {
      followed = latest[1];
      follow(latest[0]);
    }
    sounding = sounding.filter(([, onset, duration]) => quarters < onset + duration);
    if (next === sounds.length && !sounding.length) stopPlaying();
  }, 25);

  const show = (playing) => {
    button.textContent = playing ? "Stop" : "Play";
    button.setAttribute("aria-pressed", playing);
  };
  show(true);
  stopPlaying = () => {
    clearInterval(timer);
    output.gain.setTargetAtTime(0, audio.currentTime, 0.03);
    for (const [note] of sounding) light(note, false);
    show(false);
    stopPlaying = null;
  };
}

for (const panel of document.querySelectorAll(".panel")) {
  const heads = headsByNote(panel);
  for (const own of heads.values()) own.forEach(addHalo);
  linkMarks(panel, heads);
  const player = panel.querySelector(".player");
  player?.querySelector(".play").addEventListener("click", (event) => {
    const wasPlaying = event.target.getAttribute("aria-pressed") === "true";
    if (stopPlaying) stopPlaying();
    if (!wasPlaying) play(player, heads);
  });
}
