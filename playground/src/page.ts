// Joins the page's parts, around the draft that is open.

import { Compiler } from "./compiler/client.ts";
import { byId, messageOf } from "./dom.ts";
import { Drafts } from "./drafts.ts";
import { Editor } from "./editor/editor.ts";
import { BLANK, EXAMPLES, headingOf } from "./examples.ts";
import { Gallery } from "./gallery.ts";
import { fragmentOf, textOf } from "./links.ts";
import { announce, copy } from "./messages.ts";
import { Preview } from "./picture/preview.ts";
import { Tabs } from "./tabs.ts";

export class Page {
  readonly #compiler: Compiler;
  readonly #drafts = new Drafts((id) => this.#takeUp(id));
  readonly #editor: Editor;
  readonly #preview: Preview;
  readonly #tabs: Tabs;
  #id = "";
  #needsConsent = false;

  constructor(module: WebAssembly.Module) {
    const compiler = new Compiler(module);
    this.#compiler = compiler;
    this.#editor = new Editor(compiler, () => {
      this.#save();
      this.#refresh();
    });
    this.#preview = new Preview(compiler, () => this.#refresh());
    this.#tabs = new Tabs((view) => compiler.ask({ method: "view", view, ...this.#subject() }));
    const gallery = new Gallery(module, this.#drafts, (id) => this.#open(id));

    const actions: Record<string, () => unknown> = {
      choose: () => gallery.show(this.#id),
      restore: () => this.#restore(),
      format: () => this.#format(),
      share: () => this.#share(),
      "copy-block": () => this.#copyBlock(),
      "copy-code": () => copy(this.#tabs.text, "Copied the code."),
      help: () => byId<HTMLDialogElement>("instructions").showModal(),
    };
    for (const [id, action] of Object.entries(actions)) byId(id).onclick = () => reporting(action);
    addEventListener("hashchange", () => reporting(() => this.#followLink()));
    addEventListener("keydown", (event) => {
      if (!(event.shiftKey && event.altKey && event.code === "KeyF")) return;
      event.preventDefault();
      byId("format").click();
    });
  }

  /** Opens the link's shader if there is one, or else what was open before. */
  async start(): Promise<void> {
    await reporting(() => this.#followLink());
    const ids = [this.#drafts.open ?? "", ...EXAMPLES.keys()];
    if (!this.#id) this.#open(ids.find((id) => this.#drafts.get(id)) ?? "");
  }

  #subject(): { text: string; shader: string } {
    return { text: this.#editor.text, shader: this.#preview.shader };
  }

  #open(id: string): void {
    const { text, needsConsent = false } = this.#drafts.get(id) ?? { text: BLANK };
    this.#id = this.#drafts.open = id;
    this.#needsConsent = needsConsent;
    this.#editor.open(text);
    this.#tabs.clear();
    this.#preview.clear();
    if (needsConsent) {
      this.#preview.hold("This shader came from a link. It will run on your GPU.", () => {
        this.#needsConsent = false;
        this.#save();
      });
    }
    this.#refresh();
  }

  #save(): void {
    const draft = { text: this.#editor.text, needsConsent: this.#needsConsent };
    if (!this.#drafts.set(this.#id, draft)) {
      announce("This browser won't save your text. Use Share to keep it in a link.");
    }
  }

  #refresh(): void {
    const { text } = this.#editor;
    byId("title").textContent = headingOf(text).title;
    byId("restore").hidden = (EXAMPLES.get(this.#id) ?? text) === text;
    void this.#preview.update(text);
    this.#tabs.refresh();
  }

  /** Shows another tab's edit, so that the next one here does not overwrite it. */
  #takeUp(id: string): void {
    const text = this.#drafts.get(id)?.text;
    if (id === this.#id && text !== undefined && text !== this.#editor.text) {
      this.#editor.replace(text, { isEcho: true });
      this.#refresh();
    }
  }

  async #followLink(): Promise<void> {
    const text = await textOf(location.hash);
    if (text === undefined) return;
    this.#open(this.#drafts.add({ text, needsConsent: true }));
    // A reload should show the draft, with any edits.
    history.replaceState(null, "", location.pathname + location.search);
  }

  /** Puts the example back, and keeps the edited text as a shader of the user's own. */
  #restore(): void {
    this.#drafts.add({ text: this.#editor.text });
    this.#editor.replace(EXAMPLES.get(this.#id) ?? "");
    byId("choose").focus();
    announce("Restored the example. Your version is in the gallery, under Your shaders.");
  }

  async #format(): Promise<void> {
    const refusal = await this.#editor.format();
    if (refusal) announce(`Can't format: ${refusal}`);
  }

  async #share(): Promise<void> {
    const link = location.origin + location.pathname + (await fragmentOf(this.#editor.text));
    await copy(link, "Copied a link that holds this shader.");
  }

  async #copyBlock(): Promise<void> {
    const outcome = await this.#compiler.ask({ method: "block", ...this.#subject() });
    if (!outcome) return;
    if ("refusal" in outcome) announce(outcome.refusal);
    else await copy(outcome.text, "Copied a clsl! block. Paste it into a Rust file.");
  }
}

async function reporting(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    announce(messageOf(error));
  }
}
