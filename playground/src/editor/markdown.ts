// Shows the compiler's Markdown. It builds elements from tokens, so no text is ever read as HTML.

import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { element } from "../dom.ts";

export function markdown(text: string): HTMLElement {
  return element("div", { className: "documentation" }, ...nodes(Lexer.lex(text)));
}

function nodes(tokens: Token[]): (Node | string)[] {
  return (tokens as MarkedToken[]).flatMap((token): (Node | string)[] => {
    switch (token.type) {
      case "code":
        return [element("pre", {}, token.text)];
      case "codespan":
        return [element("code", {}, token.text)];
      case "paragraph":
        return [element("p", {}, ...nodes(token.tokens))];
      case "strong":
      case "em":
        return [element(token.type, {}, ...nodes(token.tokens))];
      case "list":
        return [
          element("ul", {}, ...token.items.map((it) => element("li", {}, ...nodes(it.tokens)))),
        ];
      case "table":
        return [
          element("table", {}, row("th", token.header), ...token.rows.map((it) => row("td", it))),
        ];
      case "escape":
        return [token.text];
      case "text":
        return token.tokens ? nodes(token.tokens) : [token.raw];
      default:
        return [token.raw];
    }
  });
}

function row(tag: "th" | "td", cells: Tokens.TableCell[]): HTMLElement {
  return element("tr", {}, ...cells.map((cell) => element(tag, {}, ...nodes(cell.tokens))));
}
