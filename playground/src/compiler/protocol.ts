// What the page asks of the compiler, which `compiler/src/lib.rs` answers.

import type { Reflection } from "./reflection.ts";

/** A line and a column in UTF-16 code units, both from 0. */
export type Position = [line: number, column: number];
export type Range = [from: Position, to: Position];

export type Api = "webgpu" | "webgl2";
export type View = "wgsl" | "glsl" | "spirv" | "ir" | "expansion" | "rust";
export type NameKind = "keyword" | "function" | "type" | "constant";

export interface Edit {
  range: Range;
  text: string;
}

export interface Problem {
  range: Range;
  severity: "error" | "warning";
  text: string;
  fix: Edit | null;
}

export interface Choice {
  text: string;
  kind: NameKind | null;
  detail: string | null;
  markdown: string;
}

/** One text of WGSL, or the GLSL of each stage. */
export interface Program {
  texts: string[];
  reflection: Reflection;
}

export type Outcome = { text: string } | { refusal: string };

type At = { at: Position };
/** The name of a fragment shader. If there is none of that name, the last is meant. */
type Shader = { shader: string };

/** Each method's parameters, beside the text, and its answer. */
export interface Methods {
  program: [
    Shader & { api: Api },
    // The refusal is null if the analysis has the reason.
    { shaders: string[]; shader: string | null } & (
      | { program: Program }
      | { refusal: string | null }
    ),
  ];
  view: [Shader & { view: View }, Outcome];
  block: [Shader, Outcome];
  analysis: [object, { problems: Problem[]; tokens: { range: Range; kind: NameKind }[] }];
  hover: [At, { range: Range; markdown: string } | null];
  completions: [At, { range: Range; choices: Choice[] } | null];
  signature: [At, [before: string, active: string, after: string] | null];
  indentation: [At, Edit | null];
  format: [object, { edits: Edit[] } | { refusal: string }];
}

export type Method = keyof Methods;
export type Request<M extends Method = Method> = { method: M; text: string } & Methods[M][0];
export type Answer<M extends Method = Method> = Methods[M][1];

/** What the worker sends back. A failure is the compiler's own, and not a mistake in the text. */
export type Reply = { answer: Answer } | { failure: string };
