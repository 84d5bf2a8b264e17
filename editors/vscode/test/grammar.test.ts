// Colours code with the library that VS Code uses.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { loadWASM, OnigScanner, OnigString } from "vscode-oniguruma";
import { INITIAL, type IOnigLib, parseRawGrammar, Registry } from "vscode-textmate";
import { contributes } from "../package.json";

// It stands in for VS Code's grammar of Rust, as far as the injection depends on that.
const rust = {
  scopeName: "source.rust",
  patterns: [
    { name: "comment.line.rust", match: "//.*" },
    { name: "string.quoted.double.rust", begin: '"', end: '"' },
    { name: "keyword.other.fn.rust", match: "\\bfn\\b" },
    { name: "entity.name.function.macro.rust", match: "\\w+!" },
  ],
};

async function oniguruma(): Promise<IOnigLib> {
  await loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
  return {
    createOnigScanner: (patterns) => new OnigScanner(patterns),
    createOnigString: (text) => new OnigString(text),
  };
}

const registry = new Registry({
  onigLib: oniguruma(),
  loadGrammar: async (scope) => {
    const path = contributes.grammars.find((it) => it.scopeName === scope)?.path;
    return parseRawGrammar(path ? readFileSync(path, "utf8") : JSON.stringify(rust), ".json");
  },
  getInjections: (scope) =>
    contributes.grammars.filter((it) => it.injectTo?.includes(scope)).map((it) => it.scopeName),
});

// Each coloured token of `text`, with the first two words of its scope.
async function colours(scope: string, text: string): Promise<string[]> {
  const grammar = await registry.loadGrammar(scope);
  assert(grammar);
  let state = INITIAL;
  return text.split("\n").flatMap((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    return tokens.flatMap(({ startIndex, endIndex, scopes }) => {
      const [kind, detail] = scopes.at(-1)?.split(".") ?? [];
      const isPlain = kind === "source" || kind === "meta";
      return isPlain ? [] : [`${line.slice(startIndex, endIndex)} ${kind}.${detail}`];
    });
  });
}

test("a definition is coloured", async () => {
  const text = "(define-shader a-1 :vertex (&uniform *b*) ; c\n (if t +pi+ #'f))";
  assert.deepEqual(await colours("source.clsl", text), [
    "define-shader storage.type",
    "a-1 entity.name",
    ":vertex support.type",
    "&uniform storage.modifier",
    "*b* variable.other",
    "; c comment.line",
    "if keyword.control",
    "t constant.language",
    "+pi+ variable.other",
    "#' keyword.operator",
  ]);
});

test("a number is coloured, and a name that has digits is not", async () => {
  const numbers = ["-1", "1/2", ".5", "1e-5", "2d0", "#xFF", "#b10"];
  const found = await colours("source.clsl", `(1+ vec3 a-1 if-t n:t ${numbers.join(" ")})`);
  assert.deepEqual(
    found,
    numbers.map((number) => `${number} constant.numeric`),
  );
});

test("comments nest, and a character starts no string or comment", async () => {
  const found = await colours("source.clsl", '#| #| |# 1 |# #\\" #\\; 2');
  assert.deepEqual(found.slice(-3), [
    '#\\" string.other',
    "#\\; string.other",
    "2 constant.numeric",
  ]);
  assert(!found.includes("1 constant.numeric"));
});

test("a block is coloured as shader code, and the Rust after it as Rust", async () => {
  const text = `clsl::clsl! { pub mod m {
      use crate::{a, b};
      (let ((fn 1/2))) // }
      r#"(when 'x) ; it's "#
  } }
  fn f() { (let 1) }`;
  const found = await colours("source.rust", text);
  const shown = found.map((it) => it.split(" ")[0]).join(" ");
  assert.equal(shown, 'clsl! pub mod m use crate a b let 1/2 // r#" when \' ; "# fn');
});

test("an unfinished form ends with its block", async () => {
  const found = await colours("source.rust", "clsl! { (if (a\n}\nfn");
  assert.equal(found.at(-1), "fn keyword.other");
});

test("a block in a comment or a string is not one", async () => {
  const found = await colours("source.rust", '// clsl! { (if) }\n"clsl! { (if) }"');
  assert(!found.includes("if keyword.control"));
});
