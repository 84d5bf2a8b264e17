// Finds and makes elements. A string that is given as a child stays text.

type Tags = HTMLElementTagNameMap;

export function element<T extends keyof Tags>(
  tag: T,
  properties: Partial<Omit<Tags[T], "innerHTML" | "outerHTML">> = {},
  ...children: (Node | string)[]
): Tags[T] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found as T;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
