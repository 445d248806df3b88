// Prolog's tokens, and how they look.

import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { Tag, tags } from "@lezer/highlight";

const CHARACTER_CODE = /^0'(?:\\(?:x[\da-fA-F]+\\?|[0-7]+\\?|.)|''|.)/u;
const RADIX_NUMBER = /^(?:0x[\da-fA-F]+|0o[0-7]+|0b[01]+)/;
const DECIMAL_NUMBER = /^\d+(?:_\d+)*(?:r\d+|(?:\.\d+)?(?:[eE][+-]?\d+)?)/;
const VARIABLE = /^[\p{Lu}_][\p{L}\p{N}_]*/u;
const NAME = /^\p{L}[\p{L}\p{N}_]*/u;
const FULL_STOP = /^\.(?=\s|%|$)/;
const OPERATOR = /^(?:[-+*/\\^<>=~:.?@#&$]+|[!;|])/;
const ESCAPE = /^(?:x[\da-fA-F]+\\?|[0-7]+\\?|.)/;
const NAMED_OPERATORS = new Set(["is", "mod", "rem", "div", "rdiv", "xor"]);

const KIND_TAGS = { head: Tag.define(), directive: Tag.define(), word: Tag.define(), helper: Tag.define() };

function readBlockComment(stream, state) {
  state.inComment = !stream.match(/^.*?\*\//);
  if (state.inComment) stream.skipToEnd();
  return "comment";
}

// An unclosed quote ends with its line, unless a backslash continues it, so that it does not recolour the file.
function readQuoted(stream, state) {
  const quote = state.quote;
  state.quote = null;
  while (!stream.eol()) {
    const character = stream.next();
    if (character === quote && !stream.eat(quote)) break;
    if (character !== "\\") continue;
    if (stream.match(/^c?$/)) state.quote = quote;
    else stream.match(ESCAPE);
  }
  return quote === "'" ? "atom" : "string";
}

function readToken(stream, state, kindsByName) {
  if (state.inComment) return readBlockComment(stream, state);
  if (state.quote) return readQuoted(stream, state);
  if (stream.eatSpace()) return null;
  if (stream.match(/^%.*/)) return "comment";
  if (stream.match("/*")) return readBlockComment(stream, state);
  state.quote = stream.eat(/["'`]/) ?? null;
  if (state.quote) return readQuoted(stream, state);
  if (stream.match(CHARACTER_CODE) || stream.match(RADIX_NUMBER) || stream.match(DECIMAL_NUMBER)) return "number";
  if (stream.match(VARIABLE)) return "variableName";
  if (stream.match(NAME)) {
    const name = stream.current();
    return NAMED_OPERATORS.has(name) ? "operator" : (kindsByName.get(name) ?? "name");
  }
  if (stream.match(FULL_STOP)) return "punctuation";
  if (stream.match(OPERATOR)) return "operator";
  stream.next();
  return "punctuation";
}

/** Prolog, with each of these words marked as its kind. Of two words with one name, the first decides. */
export function prologKnowing(words) {
  const kindsByName = new Map(words.map(({ name, kind }) => [name, kind]).reverse());
  return StreamLanguage.define({
    name: "prolog",
    startState: () => ({ inComment: false, quote: null }),
    token: (stream, state) => readToken(stream, state, kindsByName),
    tokenTable: KIND_TAGS,
    languageData: { commentTokens: { line: "%", block: { open: "/*", close: "*/" } } },
  });
}

export const prologColours = syntaxHighlighting(
  HighlightStyle.define([
    { tag: tags.comment, color: "#636c76", fontStyle: "italic" },
    { tag: [tags.string, tags.atom], color: "#1a6b35" },
    { tag: tags.number, color: "#a3246c" },
    { tag: tags.variableName, color: "#8f4a00" },
    { tag: tags.operator, color: "#57606a" },
    { tag: KIND_TAGS.head, color: "#6f2dbd", fontWeight: "600" },
    { tag: KIND_TAGS.directive, color: "#6f2dbd" },
    { tag: KIND_TAGS.word, color: "#0b57b8" },
    { tag: KIND_TAGS.helper, color: "#0a6c74" },
  ]),
);
