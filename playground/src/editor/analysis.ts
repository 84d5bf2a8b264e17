// Underlines the compiler's problems, and colours names by what they mean.

import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { type Extension, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin } from "@codemirror/view";
import type { Compiler } from "../compiler/client.ts";
import type { Answer, Problem } from "../compiler/protocol.ts";
import { messageOf } from "../dom.ts";
import { change, offsets } from "./positions.ts";

/** How long typing must pause before half-written code is underlined, in milliseconds. */
const PAUSE = 300;

const recolor = StateEffect.define<DecorationSet>();

const names = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (marks, { effects, changes }) =>
    effects.find((it) => it.is(recolor))?.value ?? marks.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

export function analysis(compiler: Compiler): Extension {
  const plugin = ViewPlugin.define((view) => {
    let timer = window.setTimeout(() => analyse(compiler, view));
    return {
      update({ docChanged }) {
        if (!docChanged) return;
        window.clearTimeout(timer);
        timer = window.setTimeout(() => analyse(compiler, view), PAUSE);
      },
      destroy: () => window.clearTimeout(timer),
    };
  });
  return [names, plugin];
}

async function analyse(compiler: Compiler, view: EditorView): Promise<void> {
  const { doc } = view.state;
  const answer = await compiler.ask({ method: "analysis", text: doc.toString() }).catch(failed);
  if (!answer || view.state.doc !== doc) return;
  const marks = answer.tokens.map(({ range, kind }) => {
    const { from, to } = offsets(doc, range);
    return Decoration.mark({ class: `token-${kind}` }).range(from, to);
  });
  const diagnostics = answer.problems.map((it) => diagnostic(doc, it));
  view.dispatch(setDiagnostics(view.state, diagnostics), {
    effects: recolor.of(Decoration.set(marks)),
  });
}

function failed(error: unknown): Answer<"analysis"> {
  const start: [number, number] = [0, 0];
  const text = messageOf(error);
  return { problems: [{ range: [start, start], severity: "error", text, fix: null }], tokens: [] };
}

function diagnostic(doc: Text, { range, severity, text, fix }: Problem): Diagnostic {
  const apply = (view: EditorView) => {
    // After an edit the place may have moved, and a new analysis is on its way.
    if (fix && view.state.doc === doc) view.dispatch({ changes: change(doc, fix) });
  };
  const actions = fix ? [{ name: `Write ${fix.text}`, apply }] : [];
  return { ...offsets(doc, range), severity, message: text, actions };
}
