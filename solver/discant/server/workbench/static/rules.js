// The rules: their switches, the rule file, and queries.

import { choose, empty, refill } from "./answers.js";
import { isSettled, on, send, state } from "./connection.js";
import { byId, capital, element, plural, spoken } from "./dom.js";
import { mark } from "./staff.js";

const TYPING_PAUSE = 250;
let editor = null;
let known = { words: [], problems: [] };
let typing = null;

function sendRuleFile() {
  if (typing === null) return;
  clearTimeout(typing);
  typing = null;
  send({ do: "rules", text: editor.getText() });
}

// The editor is large, so it is only fetched when it is wanted.
export async function openEditor() {
  const { createEditor } = await import("./editor.min.js");
  editor ||= createEditor(byId("editor"), {
    text: state.rule_file || "",
    label: "Rule file",
    onChange: () => {
      clearTimeout(typing);
      typing = setTimeout(sendRuleFile, TYPING_PAUSE);
    },
  });
  editor.setWords(known.words);
  editor.setProblems(known.problems);
}

function usualLabel(effect) {
  const kinds = effect.split(" or ").map((each) => (each.startsWith("error") ? "error" : each.startsWith("gains") ? "gain" : each.startsWith("quietly") ? "ranks" : "warning"));
  return capital([...new Set(kinds)].join(" or "));
}

function switchOf({ name, usual, state: chosen, is_own: isOwn }) {
  const label = usualLabel(usual);
  const others = label === "Gain" ? [] : [["error", "Error"], ["warning", "Warning"]].filter(([value, text]) => text !== label || value === chosen);
  const options = [["usual", label], ...others, ...(isOwn ? [] : [["off", "Off"]])];
  return element("select", { "aria-label": spoken(name), onchange: ({ target }) => send({ do: "switch", rule: name, state: target.value }) },
    ...options.map(([value, text]) => element("option", { value, selected: value === chosen }, text)));
}

function showRules({ trouble, rules, words, problems = [{ line: 1, severity: "error", message: trouble }] }) {
  known = { words: words || known.words, problems };
  editor?.setWords(known.words);
  if (typing === null) editor?.setProblems(problems);
  byId("problems").replaceChildren(...problems.map(({ line, severity, message }) => element("li", { class: severity }, `Line ${line}: ${message}`)));
  if (!rules) return;
  const focused = byId("rules").contains(document.activeElement) && document.activeElement.ariaLabel;
  byId("rules").replaceChildren(...rules.map((rule) =>
    element("li", { class: rule.state === "usual" ? undefined : "is-changed" }, element("b", {}, capital(spoken(rule.name))), switchOf(rule), element("small", {}, rule.description))));
  filterRules();
  [...byId("rules").querySelectorAll("select")].find((each) => each.ariaLabel === focused)?.focus();
}

function filterRules() {
  const wanted = byId("rule-filter").value.toLowerCase();
  for (const item of byId("rules").children) item.hidden = !`${item.firstChild.textContent} ${item.lastChild.textContent}`.toLowerCase().includes(wanted);
}

function showSetting(news) {
  if ("rule_set" in news) byId("rule-set").value = state.rule_set || "none";
  if ("key" in news || news.trouble) byId("key").value = state.key || "";
  if (!news.voices) return;
  const focused = byId("species").contains(document.activeElement) && document.activeElement.name;
  byId("species").replaceChildren(...state.voices.flatMap(({ name, species }, index) => (!species ? [] : [
    element("label", {}, `Species of the ${name}`, element("select", { name: index, onchange: ({ target }) => send({ do: "species", voice: index + 1, species: Number(target.value) }) },
      ...[1, 2, 3, 4, 5].map((number) => element("option", { selected: number === species }, String(number))))),
  ])));
  if (focused) byId("species").querySelector(`[name="${focused}"]`)?.focus();
}

function showAnswers({ trouble, total, answers = [] }) {
  const shown = total > answers.length ? `; the first ${answers.length} are shown` : "";
  byId("query-note").textContent = trouble || (total ? `${plural(total, "answer")}${shown}.` : "No answer.");
  refill(byId("answers"), answers.map(({ text, notes }) => element("li", {}, element("button", { onclick: ({ target }) => choose(target, notes) }, text))));
  mark("answer", answers.flatMap(({ notes }) => notes));
}

function forgetAnswers() {
  byId("query-note").textContent = "";
  empty(byId("answers"));
  mark("answer", []);
}

export function offerSets(sets) {
  byId("rule-set").replaceChildren(...sets.map((name) => element("option", { selected: name === (state.rule_set || "none") }, name)));
}

export function watchRules() {
  let goal = "";
  on("state", (news) => {
    showSetting(news);
    // What is being typed, or is on its way, is newer than what the server has.
    if (editor && typing === null && isSettled()) editor.setText(state.rule_file);
  });
  on("rules", showRules);
  on("query", showAnswers);
  on("outdated", forgetAnswers);
  on("connected", (isConnected) => isConnected && goal && send({ do: "query", goal }));
  addEventListener("pagehide", sendRuleFile);
  byId("editor").addEventListener("focusout", sendRuleFile);
  byId("rule-filter").addEventListener("input", filterRules);
  byId("rule-set").addEventListener("change", ({ target }) => send({ do: "rule_set", name: target.value }));
  byId("key").addEventListener("change", ({ target }) => send({ do: "key", text: target.value }));
  byId("query").addEventListener("submit", (event) => {
    event.preventDefault();
    forgetAnswers();
    send({ do: "query", goal: (goal = byId("goal").value.slice(0, 10000)) });
  });
}
