// The editor, put together from CodeMirror's parts and ours.

import {
  acceptCompletion,
  closeBrackets,
  closeBracketsKeymap,
  completionStatus,
  moveCompletionSelection,
  selectedCompletion,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { nextDiagnostic } from "@codemirror/lint";
import { EditorState, type Extension, Transaction } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  tooltips,
} from "@codemirror/view";
import type { Compiler } from "../compiler/client.ts";
import { byId } from "../dom.ts";
import { analysis } from "./analysis.ts";
import { completion, format, hover, indentation } from "./assistance.ts";
import { colors, lisp } from "./languages.ts";
import { problemList, signature } from "./status.ts";

export class Editor {
  readonly #compiler: Compiler;
  readonly #extensions: Extension;
  readonly #view = new EditorView({ parent: byId("editor") });

  constructor(compiler: Compiler, onEdit: () => void) {
    this.#compiler = compiler;
    this.#extensions = [
      [lisp, colors, lineNumbers(), highlightActiveLineGutter(), highlightSpecialChars()],
      [history(), drawSelection(), bracketMatching(), closeBrackets()],
      tooltips({ parent: document.body }),
      [analysis(compiler), hover(compiler), completion(compiler), indentation(compiler)],
      [problemList(byId("problems")), signature(compiler, byId("signature"))],
      keymap.of([
        { key: "Tab", run: complete },
        { key: "F8", run: nextDiagnostic },
        ...closeBracketsKeymap,
        ...defaultKeymap,
        ...historyKeymap,
      ]),
      EditorView.contentAttributes.of({ "aria-label": "Shader code" }),
      EditorView.updateListener.of(({ transactions }) => {
        if (transactions.some((it) => it.docChanged && !it.annotation(Transaction.remote)))
          onEdit();
      }),
    ];
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  /** Starts on another text, with no history. */
  open(text: string): void {
    this.#view.setState(EditorState.create({ doc: text, extensions: this.#extensions }));
    this.#view.scrollDOM.scrollTo(0, 0);
  }

  /** Replaces the text, as an edit that can be undone. An echo of another tab's is not reported. */
  replace(text: string, { isEcho = false } = {}): void {
    const changes = { from: 0, to: this.#view.state.doc.length, insert: text };
    this.#view.dispatch({
      changes,
      annotations: [isolateHistory.of("full"), Transaction.remote.of(isEcho)],
    });
  }

  /** Formats the text, or gives the reason why it can't be. */
  format(): Promise<string | undefined> {
    return format(this.#compiler, this.#view);
  }
}

/** Takes the chosen completion, or the first. With none on offer, Tab leaves the editor. */
function complete(view: EditorView): boolean {
  if (completionStatus(view.state) !== "active") return false;
  if (!selectedCompletion(view.state)) moveCompletionSelection(true)(view);
  acceptCompletion(view);
  return true;
}
