// Compiles each .wgsl file of a folder with Tint, which is stricter than naga.
//
//   node tint.mjs PREFIX FOLDER     where PREFIX holds node_modules/webgpu

import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

const [prefix, folder] = process.argv.slice(2);
const { create } = await import(pathToFileURL(resolve(prefix, 'node_modules/webgpu/index.js')));
// Dawn crashes if this is collected while its device is in use.
const gpu = (globalThis.gpu = create(['backend=null']));
const adapter = await gpu.requestAdapter();
const device = await adapter.requestDevice({ requiredFeatures: [...adapter.features] });

const names = readdirSync(folder).filter((name) => name.endsWith('.wgsl'));
let refused = 0;
for (const name of names) {
  const path = join(folder, name);
  device.pushErrorScope('validation');
  device.createShaderModule({ code: readFileSync(path, 'utf8') });
  const error = await device.popErrorScope();
  if (error) {
    refused += 1;
    console.error(`Tint refuses ${path}:\n${error.message}`);
  }
}
console.log(`Tint: ${names.length - refused} accepted, ${refused} refused`);
process.exit(refused > 0 || names.length === 0 ? 1 : 0);
