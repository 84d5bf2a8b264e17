// Writes the page's files into dist, beside the compiler.

import { copyFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { notices } from "./notices.ts";

const { metafile } = await build({
  entryPoints: { main: "src/main.ts", style: "src/style.css", worker: "src/compiler/worker.ts" },
  outdir: "dist",
  bundle: true,
  minify: true,
  metafile: true,
  loader: { ".clsl": "text" },
  logLevel: "warning",
});
for (const file of ["index.html", "icon.svg"]) copyFileSync(`src/${file}`, `dist/${file}`);

writeFileSync("dist/licences.txt", notices(Object.keys(metafile.inputs)));
