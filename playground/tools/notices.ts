// Gathers the notices that the libraries' licences ask to go with their code.

import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname } from "node:path";

interface Crate {
  name: string;
  license: string;
  source: string | null;
  manifest_path: string;
}

function crates(): Crate[] {
  const options = ["--locked", "--format-version=1", "--filter-platform=wasm32-unknown-unknown"];
  const json = execFileSync("cargo", ["metadata", "-q", ...options], { maxBuffer: 1 << 26 });
  return JSON.parse(String(json)).packages.filter((crate: Crate) => crate.source);
}

function licenceIn(folder: string): string | undefined {
  const file = ["LICENSE-MIT", "LICENSE"].map((it) => `${folder}/${it}`).find(existsSync);
  return file && readFileSync(file, "utf8");
}

/** The notices of clsl, of the crates in the compiler, and of the packages that `inputs` are in. */
export function notices(inputs: string[]): string {
  const packages = inputs.flatMap(
    (path) => /^node_modules\/((@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? [],
  );
  const texts = new Map<string, string | undefined>([
    ["clsl", licenceIn("..")],
    ["Khronos's SPIR-V grammar", licenceIn("../grammar")],
    ...packages.sort().map((name) => [name, licenceIn(`node_modules/${name}`)] as const),
    // A crate that has no such file only names its licence.
    ...crates().map((it) => [it.name, licenceIn(dirname(it.manifest_path)) ?? it.license] as const),
  ]);
  return [...texts].map(([name, text = ""]) => `== ${name}\n\n${text.trim()}\n`).join("\n");
}
