// Starting anew, and opening files.

import { on, send, state } from "./connection.js";
import { byId, capital, element, remark, spoken } from "./dom.js";
import { offerSets } from "./rules.js";

const TUNE = "C5/2 C5/2 | D5/2 B4/2 | C5/2 E5/2 | D5/2 D5/2 | C5";
const PAUSE = 1000;
let watching = null;
let isStarting = false;

async function upload(file, isAgain = false) {
  try {
    const response = await fetch(`upload?name=${encodeURIComponent(file.name)}${isAgain ? "&again" : ""}`, { method: "POST", body: file });
    if (!response.ok) remark(`Not opened: ${await response.text()}`, true);
  } catch {
    remark(`Not opened: ${file.name} could not be read or sent.`, true);
  }
}

// Where the browser gives a handle on the file, its later versions are taken in too.
async function open(file, handle) {
  if (!file.name.toLowerCase().endsWith(".pl")) clearInterval(watching);
  await upload(file);
  if (!handle || file.name.toLowerCase().endsWith(".pl")) return;
  let [seen, taken] = [file.lastModified, file.lastModified];
  watching = setInterval(async () => {
    const later = await handle.getFile().catch(() => null);
    if (later?.lastModified === seen && seen !== taken && state.file === file.name) upload(later, (taken = seen) > 0);
    seen = later?.lastModified;
  }, PAUSE);
}

async function pick() {
  if (!window.showOpenFilePicker || navigator.webdriver) return byId("file").click();
  const [handle] = await showOpenFilePicker().catch(() => []);
  if (handle) open(await handle.getFile(), handle);
}

function watchDrops() {
  const isFile = (event) => state.rights.owns_task && event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.classList.toggle("is-dropping", isFile(event));
  });
  addEventListener("dragleave", () => document.body.classList.remove("is-dropping"));
  addEventListener("drop", async (event) => {
    document.body.classList.remove("is-dropping");
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    if (!isFile(event)) return;
    const [file, handle] = [event.dataTransfer.files[0], event.dataTransfer.items[0].getAsFileSystemHandle?.()];
    byId("start").close();
    open(file, await handle);
  });
}

async function prepareForm() {
  const { cantus_firmi: cantusFirmi, examples, sets } = await (await fetch("beginnings")).json();
  const form = byId("start").querySelector("form");
  const fields = form.elements;
  offerSets(sets);
  fields.cantus.append(...Object.keys(cantusFirmi).map((name) => element("option", { value: name }, capital(spoken(name)))), element("option", { value: "" }, "My own"));
  fields.name.append(...examples.map((name) => element("option", {}, name)));
  fields.rules.append(...sets.map((name) => element("option", {}, name)));
  const showKind = () => {
    const kind = fields.kind.value;
    for (const field of form.querySelectorAll("[data-for]")) field.hidden = !field.dataset.for.split(" ").includes(kind);
    fields.notes.value = kind === "harmony" ? TUNE : cantusFirmi[fields.cantus.value] || "";
    [fields.rules.value, fields.voices.value, fields.key.value] = { cantus: ["fux", 2, ""], harmony: ["harmony", 4, ""] }[kind] || ["harmony", 4, "C major"];
  };
  showKind();
  form.querySelector(".kinds").addEventListener("change", showKind);
  fields.cantus.addEventListener("change", () => (fields.notes.value = cantusFirmi[fields.cantus.value] || ""));
  fields.notes.addEventListener("input", () => fields.kind.value === "cantus" && (fields.cantus.value = ""));
  form.addEventListener("submit", (event) => {
    if (event.submitter.value === "file") pick();
    if (event.submitter.value !== "start") return;
    event.preventDefault();
    const given = Object.fromEntries(new FormData(form));
    const notes = (given.kind === "cantus" && given.cantus) || given.notes;
    isStarting = true;
    send({ ...given, do: "start", notes, voices: Number(given.voices), bars: Number(given.bars), below: given.side === "below" });
  });
}

export function watchFiles() {
  let prepared = null;
  const begin = async () => {
    await prepared;
    byId("start-trouble").textContent = "";
    byId("start").showModal();
  };
  on("state", (news) => {
    if (state.rights.owns_task && !prepared) {
      prepared = prepareForm();
      if (state.is_new) begin();
    }
    if (!isStarting || news.is_busy !== false) return;
    isStarting = false;
    byId("start-trouble").textContent = news.trouble || "";
    if (!news.trouble) byId("start").close();
  });
  byId("start").addEventListener("close", () => byId("paper").focus());
  byId("new").addEventListener("click", begin);
  byId("open").addEventListener("click", pick);
  byId("file").addEventListener("change", async ({ target }) => {
    await open(target.files[0]);
    target.value = "";
    byId("paper").focus();
  });
  watchDrops();
}
