// Keeps each text that has been edited or opened in the browser's storage, under a key of its own.

import { EXAMPLES } from "./examples.ts";

export interface Draft {
  text: string;
  /** Whether it came from a link, and the user has not yet agreed to run it. */
  needsConsent?: boolean;
}

const DRAFT = "clsl-playground/draft/";
const OPEN = "clsl-playground/open";

/** Runs `use`, which fails if the browser's storage is forbidden or full. */
function attempt<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

export class Drafts {
  /** What could not be stored, and lasts only as long as the page. */
  readonly #unsaved = new Map<string, Draft>();

  /** `onChange` is called when another tab changes a draft. */
  constructor(onChange: (id: string) => void) {
    addEventListener(
      "storage",
      ({ key }) => key?.startsWith(DRAFT) && onChange(key.slice(DRAFT.length)),
    );
    addEventListener("beforeunload", (event) => this.#unsaved.size > 0 && event.preventDefault());
  }

  /** The draft that was last open in this tab, or else in any. */
  get open(): string | undefined {
    return attempt(() => sessionStorage.getItem(OPEN) ?? localStorage.getItem(OPEN)) ?? undefined;
  }

  set open(id: string) {
    attempt(() => sessionStorage.setItem(OPEN, id));
    attempt(() => localStorage.setItem(OPEN, id));
  }

  /** The ids of the drafts that are not examples, newest first. */
  own(): string[] {
    const keys = attempt(() => Object.keys(localStorage)) ?? [];
    const ids = keys.filter((key) => key.startsWith(DRAFT)).map((key) => key.slice(DRAFT.length));
    const all = new Set([...ids, ...this.#unsaved.keys()]);
    return [...all]
      .filter((id) => !EXAMPLES.has(id))
      .sort()
      .reverse();
  }

  /** An example that has not been edited is its own draft. */
  get(id: string): Draft | undefined {
    const stored = attempt(() => JSON.parse(localStorage.getItem(DRAFT + id) ?? "null"));
    const text = EXAMPLES.get(id);
    const original = text === undefined ? undefined : { text };
    return this.#unsaved.get(id) ?? (typeof stored?.text === "string" ? stored : original);
  }

  /** Returns whether the draft will survive a reload. */
  set(id: string, draft: Draft): boolean {
    if (draft.text === EXAMPLES.get(id)) {
      this.delete(id);
      return true;
    }
    this.#unsaved.set(id, draft);
    attempt(() => {
      localStorage.setItem(DRAFT + id, JSON.stringify(draft));
      this.#unsaved.delete(id);
    });
    return !this.#unsaved.has(id);
  }

  /** Adds a draft, unless one already has its text. Returns the id. */
  add(draft: Draft): string {
    const same = this.own().find((id) => this.get(id)?.text === draft.text);
    const id = same ?? `own-${Date.now()}`;
    if (!same) this.set(id, draft);
    return id;
  }

  delete(id: string): void {
    this.#unsaved.delete(id);
    attempt(() => localStorage.removeItem(DRAFT + id));
  }
}
