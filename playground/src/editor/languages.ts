// Lexers that colour text at once. The compiler colours the editor's names a moment later.

import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";

export const colors = syntaxHighlighting(
  HighlightStyle.define([
    { tag: tags.comment, class: "token-comment" },
    { tag: tags.string, class: "token-string" },
    { tag: tags.number, class: "token-number" },
    { tag: tags.keyword, class: "token-keyword" },
    { tag: [tags.atom, tags.typeName], class: "token-type" },
    { tag: tags.labelName, class: "token-function" },
    { tag: tags.paren, class: "token-parenthesis" },
  ]),
);

interface LispState {
  inString: boolean;
  commentDepth: number;
  /** The column of each list that is open. */
  open: number[];
}

export const lisp = StreamLanguage.define<LispState>({
  startState: () => ({ inString: false, commentDepth: 0, open: [] }),
  token(stream, state) {
    if (state.inString || (state.commentDepth === 0 && stream.eat('"'))) {
      stream.match(/^(\\.?|[^\\"])*/);
      state.inString = !stream.eat('"');
      return "string";
    }
    if (state.commentDepth > 0 || stream.match("#|", false)) {
      if (stream.match("#|")) state.commentDepth++;
      else if (stream.match("|#")) state.commentDepth--;
      else stream.match(/^.[^#|]*/);
      return "comment";
    }
    if (stream.eatSpace()) return null;
    if (stream.match(/^(;|\/\/).*/)) return "comment";
    if (stream.match(/^[()]/)) {
      if (stream.current() === "(") state.open.push(stream.column());
      else state.open.pop();
      return "paren";
    }
    if (!stream.match(/^[^\s()";'`,~]+/)) {
      stream.next();
      return null;
    }
    const word = stream.current();
    if (/^([-+]?\.?\d[\d./]*([edf][-+]?\d+)?|#[xbo][\da-f]+)$/i.test(word)) return "number";
    if (/^(define-|&)/i.test(word)) return "keyword";
    return word.startsWith(":") ? "atom" : null;
  },
  // A first guess, which the formatter corrects.
  indent: ({ open, inString }) => (inString ? 0 : (open.at(-1) ?? -2) + 2),
  languageData: {
    commentTokens: { line: ";;" },
    closeBrackets: { brackets: ["(", '"'] },
    wordChars: "-+*/<>=&:",
  },
});

/** A language whose tokens each lie on one line, and are told by the first pattern that matches. */
function byPatterns(patterns: [RegExp, string][]): StreamLanguage<unknown> {
  return StreamLanguage.define({
    token(stream) {
      const found = patterns.find(([pattern]) => stream.match(pattern));
      if (!found) stream.match(/^(\w+|.)/);
      return found?.[1] ?? null;
    },
  });
}

const STRING: [RegExp, string] = [/^"(\\.|[^\\"])*"/, "string"];
const NUMBER: [RegExp, string] = [/^\d[\w.]*/, "number"];

/** WGSL, GLSL and Rust. */
export const curly = byPatterns([
  [/^\/\/.*/, "comment"],
  STRING,
  NUMBER,
  [/^[@#]\w+/, "keyword"],
  [
    /^(as|break|case|const|continue|continuing|default|discard|else|enum|fn|for|if|impl|in|layout|let|loop|match|mod|mut|out|override|precision|pub|return|static|struct|switch|type|uniform|use|var|while)\b/,
    "keyword",
  ],
  [/^([A-Z]\w*|[biu]?vec\d\w?|mat\d\w*|[fiu]\d+|u?int|float|bool|void|array)\b/, "typeName"],
  [/^\w+(?=\()/, "labelName"],
]);

export const spirv = byPatterns([
  [/^;.*/, "comment"],
  STRING,
  NUMBER,
  [/^Op\w+/, "keyword"],
  [/^%\w+/, "name"],
  [/^[A-Z]\w*/, "typeName"],
]);
