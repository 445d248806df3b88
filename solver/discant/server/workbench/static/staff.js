// The engraved score: where its slots lie, the marks on it, and what a pointer does there.

import { on, send, state } from "./connection.js";
import { byId } from "./dom.js";

const NAMESPACE = "http://www.w3.org/2000/svg";
const HEAD = 250;
const MARGIN = 110;
const marks = new Map();
let picture = null;
let places = [];
let layers = null;
let drag = null;

function shape(parent, tag, attributes) {
  const made = document.createElementNS(NAMESPACE, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  parent.append(made);
  return made;
}

const numbersIn = (text) => text.match(/-?[\d.]+/g).map(Number);
const glyphOf = (symbol) => numbersIn(symbol.querySelector(".notehead use, use").getAttribute("transform"));

function linesOf(staff) {
  const lines = [...staff.querySelectorAll(":scope > path")].map((line) => numbersIn(line.getAttribute("d")));
  return { left: lines[0][0], right: lines[0][2], top: lines[0][1], bottom: lines.at(-1)[1] };
}

// A place is one note or rest as it is drawn, with the stretch of staff that belongs to it.
export function placesIn(parent, drawn) {
  return [...parent.querySelectorAll(".measure")].flatMap((measure, index) =>
    [...measure.querySelectorAll(".staff")].flatMap((staff) => {
      const lines = linesOf(staff);
      const found = [...staff.querySelectorAll("[data-voice]")].map((symbol) => {
        const [voice, time] = [Number(symbol.dataset.voice), Number(symbol.dataset.time)];
        const [exact, start, kind] = drawn.slots[voice - 1].findLast((slot) => slot[1] <= time + 1e-6);
        const [x, y] = glyphOf(symbol);
        return { symbol, voice, exact, start, kind, x, y, lines, bar: index + drawn.first_bar };
      });
      for (const place of found) {
        const own = found.filter((other) => other.voice === place.voice);
        const isAlone = own.length === 1 && place.kind !== "note";
        const signs = staff.querySelector(".meterSig, .keySig use, .clef");
        place.left = !isAlone ? place.x - MARGIN : signs ? Math.min(place.x - MARGIN, endOfSigns(staff)) : lines.left + 60;
        place.right = Math.min(lines.right - 60, ...own.filter((other) => other.x > place.x).map((other) => other.x - MARGIN - 40));
        place.symbol.classList.toggle("is-open", place.kind === "free" || place.kind === "unknown");
      }
      return found;
    }),
  );
}

function endOfSigns(staff) {
  return Math.max(...[...staff.querySelectorAll(".meterSig use, .keySig use, .clef use")].map((sign) => numbersIn(sign.getAttribute("transform"))[0])) + 520;
}

// Two voices on one staff each get half of it.
function extent(place) {
  const { top, bottom } = place.lines;
  const mates = picture.staves.map((staff, index) => [staff, index + 1]).filter(([staff]) => staff === picture.staves[place.voice - 1]);
  if (mates.length === 1) return [top - 150, bottom + 150];
  return mates[0][1] === place.voice ? [top - 260, (top + bottom) / 2 - 20] : [(top + bottom) / 2 + 20, bottom + 260];
}

function box(parent, kind, place, right = place.right) {
  const head = place.kind === "note" ? [place.y - 170, place.y + 170] : [];
  const [top, bottom] = [Math.min, Math.max].map((outermost) => outermost(...extent(place), ...head));
  return shape(parent, "rect", { class: kind, x: place.left, y: top, width: Math.max(HEAD, right - place.left), height: bottom - top, rx: 70 });
}

function show(drawn) {
  picture = drawn;
  byId("staff").innerHTML = drawn.svg;
  places = placesIn(byId("staff"), drawn);
  const page = byId("staff").querySelector(".page-margin");
  layers = { blanks: shape(page, "g", { class: "overlay" }), cursor: shape(page, "g", { class: "overlay" }), ghost: shape(page, "g", { class: "overlay" }) };
  page.prepend(layers.blanks, layers.cursor);
  for (const place of places) {
    if (place.symbol.classList.contains("is-open")) box(layers.blanks, "blank", place);
    if (place.kind === "note") place.symbol.prepend(shape(page, "circle", { class: "halo", cx: place.x + HEAD / 2, cy: place.y, r: 250 }));
  }
  for (const [kind, notes] of marks) mark(kind, notes);
  showCursor();
}

export function mark(kind, notes) {
  marks.set(kind, notes);
  const wanted = new Set(notes);
  for (const { symbol } of places) symbol.classList.toggle(kind, wanted.has(symbol.dataset.note));
}

export function reveal(note) {
  scrollTo(places.find((place) => place.symbol.dataset.note === note));
}

function scrollTo(place) {
  if (!place) return;
  const paper = byId("paper");
  const [window, staff] = [paper, place.symbol.closest(".staff")].map((each) => each.getBoundingClientRect());
  const system = place.symbol.closest(".system").getBoundingClientRect();
  const shown = system.height < window.height ? system : staff;
  if (shown.top < window.top || shown.bottom > window.bottom) paper.scrollTop += shown.top - window.top - (window.height - shown.height) / 2;
}

function showCursor() {
  if (!picture || !state.selected) return;
  const [voice, start] = state.selected;
  const own = places.filter((place) => place.voice === voice);
  const selected = own.filter((place) => Math.abs(place.start - start) < 1e-6);
  layers.cursor.replaceChildren();
  for (const place of places) place.symbol.classList.toggle("is-selected", selected.includes(place));
  for (const place of state.bars ? own.filter(({ bar }) => state.bars[0] <= bar && bar <= state.bars[1]) : []) box(layers.cursor, "range", place, place.right + 40);
  for (const place of state.bars ? [] : selected) box(layers.cursor, "selection", place, place.kind === "note" ? place.x + HEAD + 170 : place.right);
  const next = state.caret === null ? null : own.find((place) => place.start > state.caret - 1e-6);
  if (next) {
    const [top, bottom] = extent(next);
    shape(layers.cursor, "rect", { class: "caret", x: next.left - 20, y: top, width: 36, height: bottom - top });
  }
  scrollTo(next || selected[0]);
}

function pointOf(event) {
  return new DOMPoint(event.clientX, event.clientY).matrixTransform(layers.ghost.getScreenCTM().inverse());
}

const spacing = ({ lines }) => (lines.bottom - lines.top) / 8;
const lineAt = (place, y) => Math.round((place.lines.bottom - y) / spacing(place));

// A notehead under the pointer, or else the slot in its column: on a shared staff, that of the voice being written.
function target(event) {
  const { x, y } = pointOf(event);
  const reach = event.pointerType === "touch" ? 1.7 : 1;
  const away = (place) => Math.hypot((x - place.x - HEAD / 2) / 2, y - place.y);
  const [head] = places.filter((place) => place.kind === "note" && away(place) < reach * spacing(place)).sort((a, b) => away(a) - away(b));
  if (head) return { place: head, isHead: true, line: lineAt(head, head.y) };
  const distance = ({ lines }) => Math.max(0, lines.top - y, y - lines.bottom);
  const column = places.filter((place) => place.left - 80 <= x && x <= place.right + 80 && distance(place) < 9 * spacing(place));
  const nearest = column.filter((place) => distance(place) === Math.min(...column.map(distance)));
  const isOpen = (place) => place.kind === "free" || place.kind === "unknown";
  const isInside = (place) => extent(place)[0] <= y && y <= extent(place)[1];
  const rank = (place) => 4 * isOpen(place) + 2 * (place.voice === state.selected[0]) + isInside(place);
  const [place] = nearest.sort((a, b) => rank(b) - rank(a));
  return place && { place, isHead: false, line: lineAt(place, y) };
}

// A note that is there is only changed by a click once it has been selected.
function writes({ place, isHead }) {
  return !isHead && !isSelectingBars() && (place.kind !== "note" || place.symbol.classList.contains("is-selected"));
}

const isSelectingBars = () => byId("select-bars").getAttribute("aria-pressed") === "true";

function showGhost(place, line) {
  layers.ghost.replaceChildren();
  if (!place) return;
  const x = place.kind === "note" ? place.x + HEAD / 2 : Math.min(place.left + 300, (place.left + place.right) / 2);
  const height = (own) => place.lines.bottom - own * spacing(place);
  for (let ledger = Math.min(0, Math.ceil(line / 2) * 2); ledger <= Math.max(8, line); ledger += 2) {
    if (ledger < 0 || ledger > 8) shape(layers.ghost, "path", { class: "ledger", d: `M${x - 200} ${height(ledger)}h400` });
  }
  shape(layers.ghost, "ellipse", { class: "ghost", cx: x, cy: height(line), rx: 125, ry: 88 });
}

function select(place, extending) {
  send({ do: "select", voice: place.voice, time: place.exact, extends: extending });
}

function write(place, line) {
  send({ do: "place", voice: place.voice, time: place.exact, line });
}

export function watchStaff() {
  const staff = byId("staff");
  on("picture", (drawn) => (drawn.trouble ? (staff.textContent = drawn.trouble) : show(drawn)));
  on("state", (news) => ["selected", "caret", "bars"].some((name) => name in news) && showCursor());
  staff.addEventListener("pointerdown", (event) => {
    drag = picture && event.button === 0 ? { ...target(event), y: event.clientY } : null;
    if (drag?.isHead && event.pointerType !== "touch") staff.setPointerCapture(event.pointerId);
  });
  staff.addEventListener("pointermove", (event) => {
    if (!picture) return;
    if (drag?.isHead) return showGhost(Math.abs(event.clientY - drag.y) > 3 && drag.place, lineAt(drag.place, pointOf(event).y));
    const found = event.pointerType === "mouse" && !event.shiftKey && target(event);
    showGhost(found && writes(found) && found.place, found?.line);
  });
  staff.addEventListener("pointerup", (event) => {
    const [found, line] = [drag, drag?.place && lineAt(drag.place, pointOf(event).y)];
    drag = null;
    if (!found?.place) return;
    showGhost(null);
    if (event.shiftKey || isSelectingBars()) {
      if (!event.shiftKey && !state.bars) select(found.place, false);
      select(found.place, true);
    } else if (found.isHead && Math.abs(event.clientY - found.y) > 3 && line !== found.line) write(found.place, line);
    else if (writes(found)) write(found.place, found.line);
    else select(found.place, false);
  });
  for (const name of ["pointercancel", "pointerleave"]) {
    staff.addEventListener(name, () => {
      drag = null;
      if (layers) showGhost(null);
    });
  }
}
