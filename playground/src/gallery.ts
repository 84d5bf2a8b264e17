// The dialog that offers the examples and the user's own shaders.

import { Compiler } from "./compiler/client.ts";
import { byId, element } from "./dom.ts";
import type { Drafts } from "./drafts.ts";
import { BLANK, EXAMPLES, headingOf } from "./examples.ts";
import { drawThumbnails } from "./picture/thumbnails.ts";

export class Gallery {
  readonly #dialog = byId<HTMLDialogElement>("gallery");
  readonly #module: WebAssembly.Module;
  readonly #drafts: Drafts;
  readonly #onChoose: (id: string) => void;
  #thumbnails: Map<string, HTMLCanvasElement> | undefined;

  constructor(module: WebAssembly.Module, drafts: Drafts, onChoose: (id: string) => void) {
    this.#module = module;
    this.#drafts = drafts;
    this.#onChoose = onChoose;
    byId("new").onclick = () => this.#choose(drafts.add({ text: BLANK }));
  }

  show(current: string): void {
    this.#thumbnails ??= this.#drawThumbnails();
    const cards = [...EXAMPLES].map(([id, text]) => {
      const { title, summary } = headingOf(text);
      const isEdited = this.#drafts.get(id)?.text !== text;
      const heading = element("b", {}, title, isEdited ? element("mark", {}, "edited") : "");
      const picture = this.#thumbnails?.get(text) ?? "";
      return element(
        "li",
        {},
        this.#button(id, current, picture, heading, element("span", {}, summary)),
      );
    });
    byId("examples").replaceChildren(...cards);
    byId("drafts").replaceChildren(...this.#drafts.own().map((id) => this.#row(id, current)));
    this.#dialog.showModal();
    this.#dialog.querySelector<HTMLElement>("[aria-current=true]")?.focus();
  }

  #row(id: string, current: string): HTMLElement {
    const { title } = headingOf(this.#drafts.get(id)?.text ?? "");
    const remove = element(
      "button",
      { ariaLabel: `Delete ${title}`, disabled: id === current },
      "Delete",
    );
    const row = element("li", {}, this.#button(id, current, title), remove);
    remove.onclick = () => {
      if (!confirm(`Delete “${title}”? This can't be undone.`)) return;
      this.#drafts.delete(id);
      row.remove();
    };
    return row;
  }

  #button(id: string, current: string, ...children: (Node | string)[]): HTMLElement {
    const [ariaCurrent, onclick] = [String(id === current), () => this.#choose(id)];
    return element("button", { className: "choice", ariaCurrent, onclick }, ...children);
  }

  #choose(id: string): void {
    this.#dialog.close();
    this.#onChoose(id);
  }

  #drawThumbnails(): Map<string, HTMLCanvasElement> {
    const canvas = () => element("canvas", { width: 480, height: 270, ariaHidden: "true" });
    const all = new Map([...EXAMPLES.values()].map((text) => [text, canvas()]));
    // With a worker of their own, they neither wait for the editor's nor displace its requests.
    const compiler = new Compiler(this.#module);
    void drawThumbnails(compiler, [...all]).finally(() => compiler.close());
    return all;
  }
}
