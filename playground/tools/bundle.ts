// Writes the page's files into dist, beside the compiler.

import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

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

// The libraries' licences ask that their notices go with their code.
const folders = Object.keys(metafile.inputs).flatMap(
  (path) => /^node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
);
const notices = [...new Set(folders)].sort().map((folder) => {
  return `== ${folder.replace("node_modules/", "")}\n\n${readFileSync(`${folder}/LICENSE`, "utf8")}`;
});
writeFileSync(
  "dist/licences.txt",
  [`== clsl\n\n${readFileSync("../LICENSE", "utf8")}`, ...notices].join("\n"),
);
