// A control for each uniform, chosen by its type and its `:metadata`.

import { element } from "../dom.ts";
import type { Field } from "./uniforms.ts";

/** The most controls that are shown. A large array would otherwise stall the page. */
const MOST = 64;

type Setter = (values: readonly number[]) => void;

export function controls(fields: Field[], onChange: () => void): HTMLElement[] {
  const rows = fields.slice(0, MOST).map((field) => {
    const set: Setter = (values) => {
      field.set(values);
      onChange();
    };
    const name = element("span", { className: "name", title: field.stored.type }, field.name);
    const inputs = element("div", { className: "inputs" }, ...inputsOf(field, set));
    const { documentation } = field.uniform;
    const notes = documentation ? [element("small", {}, documentation)] : [];
    return element("div", { className: "control" }, name, inputs, ...notes);
  });
  const hint = (text: string) => element("p", { className: "hint" }, text);
  if (fields.length > MOST) return [...rows, hint(`${fields.length - MOST} more are not shown.`)];
  if (rows.length > 0) return rows;
  return [
    hint("Each uniform gets a control here. Try adding &uniform (level :float) to the shader."),
  ];
}

function inputsOf(field: Field, set: Setter): HTMLElement[] {
  const { name, kind, rows, values, stored } = field;
  if (stored.members) return stored.is_flags ? flags(field, set) : [menu(field, set)];
  if (isColor(field)) {
    const alpha = rows === 4 ? [slider(field, 3, `${name} alpha`, set)] : [];
    return [colorPicker(field, set), ...alpha];
  }
  const label = (index: number) => (values.length === 1 ? name : `${name} ${"xyzw"[index]}`);
  if (values.length > rows) {
    const cells = values.map((_, index) => numberBox(field, index, `${name} ${index}`, set));
    const grid = element("div", { className: "matrix" }, ...cells);
    grid.style.gridTemplateRows = `repeat(${rows}, auto)`;
    return [grid];
  }
  if (kind !== "bool") return values.map((_, index) => slider(field, index, label(index), set));
  return values.map((value, index) =>
    checkbox(label(index), value !== 0, (is) => set(field.values.with(index, Number(is)))),
  );
}

function isColor({ name, stored, uniform, initial }: Field): boolean {
  const { color } = uniform.metadata;
  const isMeant = color === undefined ? /colou?r|tint/.test(name) : color.toLowerCase() !== "nil";
  return isMeant && /^:vec[34]$/.test(stored.type) && initial.every((it) => it >= 0 && it <= 1);
}

function checkbox(label: string, checked: boolean, set: (is: boolean) => void): HTMLElement {
  const box = element("input", { type: "checkbox", ariaLabel: label, checked });
  box.oninput = () => set(box.checked);
  return box;
}

function flags(field: Field, set: Setter): HTMLElement[] {
  return (field.stored.members ?? []).map(({ name, number }) => {
    const bits = () => field.values[0] ?? 0;
    const box = checkbox(`${field.name} ${name}`, (bits() & number) !== 0, (is) =>
      set([is ? bits() | number : bits() & ~number]),
    );
    return element("label", {}, box, ` :${name}`);
  });
}

function menu({ name, stored, values }: Field, set: Setter): HTMLElement {
  const options = (stored.members ?? []).map(({ name, number }) =>
    element("option", { value: String(number), selected: number === values[0] }, `:${name}`),
  );
  const select = element("select", { ariaLabel: name }, ...options);
  select.oninput = () => set([Number(select.value)]);
  return select;
}

function colorPicker(field: Field, set: Setter): HTMLElement {
  const bytes = field.values.slice(0, 3).map((it) => Math.round(255 * it));
  const value = `#${bytes.map((it) => it.toString(16).padStart(2, "0")).join("")}`;
  const picker = element("input", { type: "color", ariaLabel: field.name, value });
  picker.oninput = () => {
    const channel = (at: number) => Number.parseInt(picker.value.slice(at, at + 2), 16) / 255;
    set([...[1, 3, 5].map(channel), ...field.values.slice(3)]);
  };
  return picker;
}

function numberBox(field: Field, index: number, label: string, set: Setter): HTMLInputElement {
  const number = field.values[index] ?? 0;
  // A float's last digits are noise, but an integer or a float pair needs all of its own.
  const isRounded = field.kind === "float" && !field.stored.low_offset;
  const box = element("input", {
    type: "number",
    ariaLabel: `${label} value`,
    step: field.kind === "float" ? "any" : "1",
    value: String(isRounded ? Number(number.toPrecision(6)) : number),
  });
  box.oninput = () => {
    if (Number.isFinite(box.valueAsNumber)) set(field.values.with(index, box.valueAsNumber));
  };
  return box;
}

/** A slider, and a box that also takes numbers beyond its ends. */
function slider(field: Field, index: number, label: string, set: Setter): HTMLElement {
  const { kind, initial, uniform } = field;
  const given = (key: string) => lispNumber(uniform.metadata[key]);
  const largest = Math.max(...initial.map(Math.abs));
  const reach =
    largest <= 1 && kind === "float" ? 1 : Math.max(2 * largest, kind === "float" ? 0 : 10);
  const min = given("min") ?? (initial.some((it) => it < 0) ? -reach : 0);
  const max = given("max") ?? Math.max(reach, min + 1);
  const step =
    given("step") ?? (kind === "float" ? 10 ** Math.floor(Math.log10((max - min) / 100)) : 1);
  const range = element("input", {
    type: "range",
    ariaLabel: label,
    ...{ min: String(min), max: String(max), step: String(step) },
    value: String(field.values[index]),
  });
  const box = numberBox(field, index, label, (values) => {
    range.value = String(values[index]);
    set(values);
  });
  range.oninput = () => {
    box.value = range.value;
    set(field.values.with(index, range.valueAsNumber));
  };
  return element("div", { className: "slider" }, range, box);
}

/** The value of a Lisp number such as `-2`, `1/4` or `1.5d0`. */
function lispNumber(text: string | undefined): number | undefined {
  const [over, under = 1] = text?.replace(/[df]/i, "e").split("/").map(Number) ?? [];
  return over !== undefined && Number.isFinite(over / under) ? over / under : undefined;
}
