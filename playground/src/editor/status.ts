// What is shown under the editor: the list of problems, and the call that the cursor is in.

import { forEachDiagnostic, setDiagnosticsEffect } from "@codemirror/lint";
import type { Extension } from "@codemirror/state";
import { type EditorView, ViewPlugin } from "@codemirror/view";
import type { Compiler } from "../compiler/client.ts";
import { element } from "../dom.ts";
import { place } from "./assistance.ts";

export function problemList(list: HTMLElement): Extension {
  return ViewPlugin.define((view) => {
    list.replaceChildren();
    return {
      update({ transactions }) {
        const effects = transactions.flatMap((it) => it.effects);
        if (effects.some((it) => it.is(setDiagnosticsEffect))) list.replaceChildren(...items(view));
      },
    };
  });
}

function items(view: EditorView): HTMLElement[] {
  const all: HTMLElement[] = [];
  forEachDiagnostic(view.state, ({ severity, message, actions = [] }, from, to) => {
    const visit = () => {
      const anchor = Math.min(from, view.state.doc.length);
      view.dispatch({ selection: { anchor }, scrollIntoView: true });
      view.focus();
    };
    const line = element("b", {}, `Line ${view.state.doc.lineAt(from).number}`);
    const fixes = actions.map(({ name, apply }) =>
      element("button", { className: "fix", onclick: () => apply(view, from, to) }, name),
    );
    const text = element("button", { className: "problem", onclick: visit }, line, " ", message);
    all.push(element("li", { className: severity }, text, ...fixes));
  });
  return all;
}

export function signature(compiler: Compiler, output: HTMLElement): Extension {
  const show = async ({ state }: EditorView) => {
    const at = place(state, state.selection.main.head);
    const parts = await compiler.tryAsk({ method: "signature", ...at });
    if (parts === undefined) return;
    output.replaceChildren(...(parts ? [parts[0], element("b", {}, parts[1]), parts[2]] : []));
  };
  return ViewPlugin.define((view) => {
    let timer: number | undefined;
    output.replaceChildren();
    return {
      update({ selectionSet }) {
        if (!selectionSet) return;
        window.clearTimeout(timer);
        timer = window.setTimeout(() => show(view), 200);
      },
      destroy: () => window.clearTimeout(timer),
    };
  });
}
