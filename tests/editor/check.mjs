// Types into this crate in rust-analyzer, and checks what a user would see.
//
//   node check.mjs RUST-ANALYZER SOURCE-OF-STD

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Editor } from './client.mjs';

setTimeout(() => assert.fail('rust-analyzer gave no answer in 10 minutes'), 600_000).unref();

const [command, sysrootSrc] = process.argv.slice(2);
const folder = dirname(fileURLToPath(import.meta.url));
const file = join(folder, 'src/main.rs');
const valid = readFileSync(file, 'utf8');
const editor = await Editor.open(command, folder, file, valid, {
  cargo: { sysrootSrc },
  checkOnSave: false,
  cachePriming: { enable: false },
  diagnostics: { experimental: { enable: true } },
});

const offers = [
  ['(card::', 'Material'],
  ['let _ = (card::', 'FRAGMENT_SPIRV'],
  ['let _ = material.', 'pack_uniforms'],
  ['let _ = material.key.', 'inner_angle'],
  ['+ frame.', 'time_of_day'],
  ['above.haze.', 'density'],
  ['material.fill.', 'power'],
  ['Vertex::default().', 'a_b'],
  ['default().root.', 'pitch'],
  ['sky::cpu::', 'dimmed'],
];

async function assertCompletes(when) {
  for (const [before, name] of offers) {
    const names = await editor.completions(before);
    assert(names.includes(name), `${when}, ${before} offers ${names.slice(0, 20)} and not ${name}`);
  }
}

assert.deepEqual(await editor.errors(), []);
await assertCompletes('with no mistake');
assert.match(await editor.definition('let _ = material.key.'), /^\(?inner-angle/);

// What is replaced, by what, and the one error with the text where its underline starts.
const mistakes = [
  ['(- a b)', '(- a c)', /In PLACE: .* C\b/s, 'c)'],
  ['(dimmed (spot', '(dimed (spot', /DIMMED/, '(dimed'],
  ['(vec2 1/2)', '()', /In SHADE/, '()'],
  ['(vec2 1/2)', '(vec2 [1])', /square brackets/, '[1]'],
  ['(- 1 (cloud', '(- t (cloud', /In DIMMED/, '(- t'],
  ['(above cloud)', '(above cloud) (new :vec)', /:VEC\b/i, ':vec'],
  ['(fill lamp)', '(fill lamp) (new :vec)', /:VEC\b/i, ':vec'],
  ['(a :float)', '(a :flot)', /:FLOT\b/i, ':flot'],
  ['(sample paper', '(sample papr', /PAPR/, 'papr'],
  ['fog.clsl")', 'fog.clsl") (include "mi")', /can't be read/, '"mi"'],
  ['(reduce #', '((reduce #', /never closed/, 'r#"'],
];
for (const [old, typed, message, at] of mistakes) {
  assert(valid.includes(old), old);
  editor.type(valid.replace(old, typed));
  const errors = await editor.errors();
  assert(errors.length === 1 && message.test(errors[0].message), `${typed} gives ${JSON.stringify(errors)}`);
  assert(errors[0].at.startsWith(at), `the error of ${typed} is at ${errors[0].at}`);
  await assertCompletes(`with ${typed}`);
}

editor.type(valid);
assert.deepEqual(await editor.errors(), []);
await editor.close();
console.log('rust-analyzer shows each mistake at its form, and completes the generated types');
