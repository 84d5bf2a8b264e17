// Tells the user what has just happened.

import { byId } from "./dom.ts";

let timer: number | undefined;

/** Shows a line for a few seconds. */
export function announce(text: string): void {
  byId("toast").textContent = text;
  window.clearTimeout(timer);
  timer = window.setTimeout(() => byId("toast").replaceChildren(), 5000);
}

/** Copies `text`. If the browser refuses, shows it for the user to copy. */
export async function copy(text: string, done: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    announce(done);
  } catch {
    const box = byId<HTMLTextAreaElement>("copied");
    box.value = text;
    byId<HTMLDialogElement>("copy-by-hand").showModal();
    box.select();
  }
}
