// The workbench's rule editor: CodeMirror behind five methods.

import { autocompletion, snippet } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, syntaxTree } from "@codemirror/language";
import { lintGutter, nextDiagnostic, setDiagnostics } from "@codemirror/lint";
import { Annotation, Compartment, Transaction } from "@codemirror/state";
import { EditorView, highlightActiveLineGutter, keymap, lineNumbers } from "@codemirror/view";
import { prologColours, prologKnowing } from "./prolog.js";

const ERROR_COLOUR = "#cf222e";
const WARNING_COLOUR = "#bf8700";

const setByThePage = Annotation.define();

const lightTheme = EditorView.theme({
  "&": { height: "100%", backgroundColor: "#fff", color: "#1f2328" },
  "&.cm-focused": { outline: "2px solid #0b57b8", outlineOffset: "-1px" },
  ".cm-scroller": {
    overflow: "auto",
    fontFamily: "ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace",
    lineHeight: "1.5",
  },
  ".cm-gutters": { backgroundColor: "#f6f8fa", color: "#636c76", borderColor: "#e1e4e8" },
  ".cm-activeLineGutter": { backgroundColor: "#e7edf5", color: "#1f2328" },
  ".cm-tooltip": { backgroundColor: "#fff", border: "1px solid #d0d7de", boxShadow: "0 2px 8px #0002" },
  ".cm-diagnostic": { maxWidth: "min(36em, 80vw)", overflowWrap: "anywhere" },
  ".cm-completionDetail": { float: "right", marginLeft: "2em", opacity: "0.8" },
  // CodeMirror's own marks are data: images, which a Content-Security-Policy may refuse.
  ".cm-lintRange": { textDecoration: "underline wavy 1px", textDecorationSkipInk: "none", textUnderlineOffset: "3px" },
  ".cm-lintRange-error": { backgroundImage: "none", textDecorationColor: ERROR_COLOUR },
  ".cm-lintRange-warning": { backgroundImage: "none", textDecorationColor: WARNING_COLOUR },
  ".cm-lint-marker": { width: "0.8em", height: "0.8em", margin: "0.15em 0.1em" },
  ".cm-lint-marker-error": { content: "normal", backgroundColor: ERROR_COLOUR, borderRadius: "50%" },
  ".cm-lint-marker-warning": {
    content: "normal",
    backgroundColor: WARNING_COLOUR,
    clipPath: "polygon(50% 0, 100% 100%, 0 100%)",
  },
});

/** The one replacement that turns `before` into `after` and leaves their common start and end alone. */
function differingStretch(before, after) {
  const shorter = Math.min(before.length, after.length);
  let start = 0;
  while (start < shorter && before[start] === after[start]) start++;
  let end = 0;
  while (end < shorter - start && before[before.length - 1 - end] === after[after.length - 1 - end]) end++;
  return { from: start, to: before.length - end, insert: after.slice(start, after.length - end) };
}

/** A problem whose line is not in the document goes to the nearest line that is. */
function diagnosticOf({ line, severity, message }, doc) {
  const { from, to, text } = doc.line(Math.min(Math.max(Math.trunc(line) || 1, 1), doc.lines));
  return { from: from + Math.max(text.search(/\S/), 0), to, severity, message: String(message) };
}

function completionOf({ name, arity, kind }) {
  const fields = Array.from({ length: arity }, (_, index) => `#{${index + 1}:_}`);
  const insertCall = arity > 0 ? snippet(`${name}(${fields.join(", ")})#{}`) : name;
  return { label: name, displayLabel: `${name}/${arity}`, detail: kind, apply: insertCall };
}

function complete(context, completions) {
  const { state, pos, explicit } = context;
  const token = syntaxTree(state).resolveInner(pos, -1).name;
  if (["comment", "string", "atom", "number", "variableName"].includes(token)) return null;
  const typed = context.matchBefore(/[a-z]\w*/);
  if (!typed && !explicit) return null;
  const hasArguments = state.sliceDoc(pos, pos + 1) === "(";
  return {
    from: typed?.from ?? pos,
    options: hasArguments ? completions.map((option) => ({ ...option, apply: option.label })) : completions,
    validFor: /^[a-z]\w*$/,
  };
}

/**
 * Puts an editor into `parent`, whose height it fills and whose font size it takes.
 * `onChange(text)` reports the user's own edits. What `setText` does is neither reported nor undoable.
 */
export function createEditor(parent, { text = "", label = "", onChange = () => {} } = {}) {
  const language = new Compartment();
  let completions = [];
  const view = new EditorView({
    parent,
    doc: text,
    extensions: [
      lintGutter(),
      lineNumbers(),
      highlightActiveLineGutter(),
      history(),
      bracketMatching(),
      language.of(prologKnowing([])),
      prologColours,
      autocompletion({ override: [(context) => complete(context, completions)], icons: false }),
      keymap.of([...defaultKeymap, ...historyKeymap, { key: "F8", run: nextDiagnostic }]),
      lightTheme,
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": label }),
      EditorView.updateListener.of(({ transactions, state }) => {
        const byTheUser = transactions.some((edit) => edit.docChanged && !edit.annotation(setByThePage));
        if (byTheUser) onChange(state.doc.toString());
      }),
    ],
  });
  const getText = () => view.state.doc.toString();

  return {
    getText,
    setText(wanted) {
      const [before, after] = [getText(), view.state.toText(wanted).toString()];
      if (before === after) return;
      view.dispatch({
        changes: differingStretch(before, after),
        annotations: [setByThePage.of(true), Transaction.addToHistory.of(false)],
      });
    },
    setProblems(problems) {
      const diagnostics = problems.map((problem) => diagnosticOf(problem, view.state.doc));
      view.dispatch(setDiagnostics(view.state, diagnostics));
    },
    setWords(words) {
      completions = words.map(completionOf);
      view.dispatch({ effects: language.reconfigure(prologKnowing(words)) });
    },
    focus: () => view.focus(),
  };
}
