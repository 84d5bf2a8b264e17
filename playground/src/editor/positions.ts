// Converts between CodeMirror's offsets and the compiler's lines and columns.

import type { Text } from "@codemirror/state";
import type { Edit, Position, Range } from "../compiler/protocol.ts";

export function positionAt(doc: Text, offset: number): Position {
  const line = doc.lineAt(offset);
  return [line.number - 1, offset - line.from];
}

export function offsets(doc: Text, [from, to]: Range): { from: number; to: number } {
  const offset = ([line, column]: Position) => doc.line(line + 1).from + column;
  return { from: offset(from), to: offset(to) };
}

export function change(doc: Text, edit: Edit): { from: number; to: number; insert: string } {
  return { ...offsets(doc, edit.range), insert: edit.text };
}
