// Hover, completion, indentation and formatting, each of which asks the compiler.

import { autocompletion, type CompletionSource } from "@codemirror/autocomplete";
import { insertNewlineAndIndent, isolateHistory } from "@codemirror/commands";
import { type EditorState, type Extension, Transaction } from "@codemirror/state";
import {
  activateHover,
  type EditorView,
  hoverTooltip,
  keymap,
  type Tooltip,
} from "@codemirror/view";
import type { Compiler } from "../compiler/client.ts";
import type { Position } from "../compiler/protocol.ts";
import { markdown } from "./markdown.ts";
import { change, offsets, positionAt } from "./positions.ts";

/** The parameters of a request about one place. */
export function place({ doc }: EditorState, offset: number): { text: string; at: Position } {
  return { text: doc.toString(), at: positionAt(doc, offset) };
}

export function hover(compiler: Compiler): Extension {
  const describe = async (state: EditorState, offset: number): Promise<Tooltip | null> => {
    const answer = await compiler.tryAsk({ method: "hover", ...place(state, offset) });
    if (!answer) return null;
    const { from, to } = offsets(state.doc, answer.range);
    return { pos: from, end: to, create: () => ({ dom: markdown(answer.markdown) }) };
  };
  // CodeMirror drops an answer that it must wait for unless the pointer asked, so this is got first.
  let ready: Tooltip | null = null;
  const atCursor = async (view: EditorView) => {
    const { doc, selection } = view.state;
    const { head } = selection.main;
    const endsName = /[^\s(]/.test(doc.sliceString(Math.max(0, head - 1), head));
    ready = await describe(view.state, endsName ? head - 1 : head);
    if (view.state.doc === doc) activateHover(view, head, 1, { until: (it) => !!it.selection });
    ready = null;
  };
  const run = (view: EditorView) => {
    void atCursor(view);
    return true;
  };
  return [
    hoverTooltip(
      ({ state }, offset, side) =>
        ready ?? describe(state, Math.max(0, side < 0 ? offset - 1 : offset)),
      { hideOnChange: true },
    ),
    keymap.of([{ key: "Mod-i", run }]),
  ];
}

export function completion(compiler: Compiler): Extension {
  const source: CompletionSource = async (context) => {
    const { state, pos, explicit } = context;
    if (!explicit && !context.matchBefore(/[a-z:&][^\s()]*/i)) return null;
    const answer = await compiler.tryAsk({ method: "completions", ...place(state, pos) });
    if (!answer) return null;
    const options = answer.choices.map((choice, index, all) => ({
      label: choice.text,
      type: choice.kind ?? "variable",
      detail: choice.detail ?? undefined,
      info: choice.markdown ? () => markdown(choice.markdown) : undefined,
      // The likeliest come first.
      boost: -index / all.length,
    }));
    // A hyphen may bring in more names, so only other characters filter this list.
    const typed = state.sliceDoc(offsets(state.doc, answer.range).from, pos);
    const validFor = (text: string) =>
      text.startsWith(typed) && /^\w*$/.test(text.slice(typed.length));
    return { from: pos - typed.length, options, validFor };
  };
  return autocompletion({
    override: [source],
    icons: false,
    selectOnOpen: false,
    interactionDelay: 0,
  });
}

/** Enter starts a line, which is then indented as `clsl fmt` would. */
export function indentation(compiler: Compiler): Extension {
  const reindent = async (view: EditorView, number: number): Promise<void> => {
    const { state } = view;
    const { from } = state.doc.line(number);
    const edit = await compiler.tryAsk({ method: "indentation", ...place(state, from) });
    if (edit === undefined) return;
    // Typing may have gone on, but only what is before the line decides its indentation.
    const end = edit ? offsets(state.doc, edit.range).to : from;
    const [then, now] = [state.sliceDoc(0, end), view.state.sliceDoc(0, end)];
    if (then !== now) {
      const unindented = ({ doc }: EditorState) =>
        [...doc.iterLines(1, number)].map((it) => it.trim()).join("\n");
      // If an earlier line has only been indented since, this one still needs to be.
      const isSameLine =
        number <= view.state.doc.lines && unindented(state) === unindented(view.state);
      return isSameLine ? reindent(view, number) : undefined;
    }
    if (!edit) return;
    const changes = change(state.doc, edit);
    const selection = view.state.selection.map(view.state.changes(changes), 1);
    view.dispatch({ changes, selection, annotations: Transaction.userEvent.of("input.type") });
  };
  const run = (view: EditorView) => {
    const isDone = insertNewlineAndIndent(view);
    void reindent(view, view.state.doc.lineAt(view.state.selection.main.head).number);
    return isDone;
  };
  return keymap.of([{ key: "Enter", run }]);
}

/** Formats the text, or gives the reason why it can't be. */
export async function format(compiler: Compiler, view: EditorView): Promise<string | undefined> {
  const { doc } = view.state;
  const answer = await compiler.ask({ method: "format", text: doc.toString() });
  if (!answer || view.state.doc !== doc) return undefined;
  if ("refusal" in answer) return answer.refusal;
  const changes = answer.edits.map((edit) => change(doc, edit));
  view.dispatch({ changes, annotations: isolateHistory.of("full") });
  return undefined;
}
