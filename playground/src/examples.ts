// The gallery's shaders, in the order in which they teach the language.

import atlas from "../gallery/atlas.clsl";
import glass from "../gallery/glass.clsl";
import julia from "../gallery/julia.clsl";
import lava from "../gallery/lava.clsl";
import marble from "../gallery/marble.clsl";
import rosette from "../gallery/rosette.clsl";
import sculpture from "../gallery/sculpture.clsl";
import sunset from "../gallery/sunset.clsl";
import truchet from "../gallery/truchet.clsl";

export const EXAMPLES: ReadonlyMap<string, string> = new Map(
  Object.entries({ sunset, lava, julia, truchet, glass, marble, rosette, atlas, sculpture }),
);

export const BLANK = `;;;; Untitled

(define-shader paint :fragment ((uv :vec2) &uniform (time :float))
  (vec4 uv (+ 1/2 (* 1/2 (sin time))) 1))
`;

/** The title and the summary of a text: its first two lines that start with four semicolons. */
export function headingOf(text: string): { title: string; summary: string } {
  const [title, summary] = Array.from(text.matchAll(/^;;;; +(.*)/gm), (it) => it[1]);
  const shader = /\(define-shader\s+([^\s()]+)\s+:fragment/i.exec(text)?.[1];
  return { title: title ?? shader ?? "Untitled", summary: summary ?? "" };
}
