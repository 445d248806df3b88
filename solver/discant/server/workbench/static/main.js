// The workbench's page: its frame, and the parts that fill it.

import { watchAnswers } from "./answers.js";
import { connect, on, send, state } from "./connection.js";
import { byId, remark } from "./dom.js";
import { watchEntering } from "./entering.js";
import { watchFiles } from "./files.js";
import { watchPlayback } from "./playback.js";
import { openEditor, watchRules } from "./rules.js";
import { watchStaff } from "./staff.js";

const UNITS_A_PIXEL = 2.1;
const tabs = [...document.querySelectorAll("[role=tab]")];
let view = null;

function sendView() {
  const now = { do: "view", width: 50 * Math.round((byId("staff").clientWidth * UNITS_A_PIXEL) / 50), pitches: !byId("pitches-panel").hidden };
  if (JSON.stringify(now) !== JSON.stringify(view)) send((view = now));
}

function showTab(chosen) {
  for (const tab of tabs) {
    tab.setAttribute("aria-selected", tab === chosen);
    tab.tabIndex = tab === chosen ? 0 : -1;
    byId(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
  }
  document.querySelector("aside").classList.toggle("is-wide", !byId("file-panel").hidden);
  if (!byId("file-panel").hidden) openEditor();
  sendView();
}

function watchTabs() {
  for (const tab of tabs) {
    tab.addEventListener("click", () => showTab(tab));
    tab.addEventListener("keydown", ({ key }) => {
      const next = tabs.filter((each) => each.offsetWidth)[tabs.indexOf(tab) + ({ ArrowLeft: -1, ArrowRight: 1 }[key] ?? NaN)];
      next?.focus();
      if (next) showTab(next);
    });
  }
}

function showFrame(news) {
  const { rights, handed_in: handedIn } = state;
  const classes = { "is-owner": rights.owns_task, "is-student": Boolean(state.student), "has-hints": rights.hints, "has-findings": rights.findings };
  for (const [name, holds] of Object.entries(classes)) document.body.classList.toggle(name, holds);
  const title = [state.title || state.file || state.key, state.student].filter(Boolean).join(" · ");
  byId("title").textContent = title;
  document.title = `${title} · Discant`;
  const time = handedIn && new Date(1000 * handedIn.time).toLocaleTimeString([], { timeStyle: "short" });
  byId("handed-in").textContent = !handedIn ? "" : `Handed in at ${time}${handedIn.is_current ? "" : ", and changed since"}`;
  if (news.trouble) remark(news.trouble, true);
  else if (news.is_busy) remark("The solver is at work…");
  else if (news.revision !== undefined || news.is_busy === false || (news.cursor && byId("remark").matches(".is-trouble"))) remark("");
  if (news.remark) remark(news.remark);
}

on("state", showFrame);
on("connected", (isConnected) => {
  byId("offline").hidden = isConnected;
  document.body.classList.toggle("is-offline", !isConnected);
  document.querySelector("main").inert = !isConnected;
  if (!isConnected) return;
  view = null;
  sendView();
  if (document.activeElement === document.body) byId("paper").focus({ preventScroll: true });
});
for (const watch of [watchStaff, watchEntering, watchPlayback, watchAnswers, watchRules, watchFiles, watchTabs]) watch();
byId("print").addEventListener("click", () => print());
byId("help").addEventListener("click", () => byId("keys").showModal());
byId("hand-in").addEventListener("click", () => send({ do: "hand_in" }));
new ResizeObserver(sendView).observe(byId("staff"));
showTab(tabs[0]);
connect();
