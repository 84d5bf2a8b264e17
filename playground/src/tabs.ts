// The tabs under the picture: the controls, and each kind of generated code.

import type { Language } from "@codemirror/language";
import { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { Outcome, View } from "./compiler/protocol.ts";
import { byId, messageOf } from "./dom.ts";
import { colors, curly, lisp, spirv } from "./editor/languages.ts";

const LANGUAGES: Record<View, Language> = {
  wgsl: curly,
  glsl: curly,
  spirv,
  ir: lisp,
  expansion: lisp,
  rust: curly,
};

type Source = (view: View) => Promise<Outcome | undefined>;

export class Tabs {
  readonly #tabs = [...byId("tabs").querySelectorAll("button")];
  readonly #code = new EditorView({ parent: byId("code") });
  readonly #source: Source;
  /** `undefined` for the controls. */
  #view: View | undefined;
  #timer: number | undefined;

  constructor(source: Source) {
    this.#source = source;
    for (const [index, tab] of this.#tabs.entries()) {
      tab.onclick = () => this.#select(tab);
      tab.onkeydown = ({ key }) => {
        const to = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[key];
        const next = to === undefined ? undefined : this.#tabs.at(to % this.#tabs.length);
        next?.focus();
        next?.click();
      };
    }
  }

  /** The code that is shown. */
  get text(): string {
    return this.#code.state.doc.toString();
  }

  /** Shows the code of the current text, once typing has paused. */
  refresh(): void {
    window.clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.#fill(), 300);
  }

  /** Drops code that was made from another draft. */
  clear(): void {
    this.#code.dispatch({ changes: { from: 0, to: this.#code.state.doc.length } });
  }

  #select(chosen: HTMLButtonElement): void {
    for (const tab of this.#tabs) {
      tab.ariaSelected = String(tab === chosen);
      tab.tabIndex = tab === chosen ? 0 : -1;
    }
    this.#view = chosen.dataset.view as View | undefined;
    byId("controls").hidden = this.#view !== undefined;
    byId("generated").hidden = this.#view === undefined;
    if (!this.#view) return;
    const label = { "aria-label": chosen.textContent ?? "" };
    const extensions = [
      [LANGUAGES[this.#view], colors, EditorState.readOnly.of(true)],
      EditorView.contentAttributes.of({ ...label, inputmode: "none" }),
    ];
    this.#code.setState(EditorState.create({ extensions }));
    void this.#fill();
  }

  async #fill(): Promise<void> {
    const view = this.#view;
    if (!view) return;
    const outcome = await this.#source(view).catch((error) => ({ refusal: messageOf(error) }));
    if (!outcome || view !== this.#view) return;
    // As the picture does, the last good code stays.
    byId("code-notice").textContent = "refusal" in outcome ? outcome.refusal : "";
    byId("code").classList.toggle("stale", "refusal" in outcome);
    if ("refusal" in outcome || outcome.text === this.text) return;
    const { scrollTop } = this.#code.scrollDOM;
    this.#code.dispatch({
      changes: { from: 0, to: this.#code.state.doc.length, insert: outcome.text },
    });
    this.#code.scrollDOM.scrollTop = scrollTop;
  }
}
