// Calls the compiler's WebAssembly, on the thread that it is made on.

import type { Answer, Method, Request } from "./protocol.ts";

interface Exports {
  memory: WebAssembly.Memory;
  resize(length: number): void;
  address(): number;
  length(): number;
  answer(): void;
  resume(work: number): void;
}

type Export = (argument: number) => unknown;

/**
 * Wraps an export so that each call has a stack of its own, if the engine can: that is how it
 * suspends WebAssembly. Ours never suspends, so it has run to its end when the call returns.
 */
const promising = (WebAssembly as { promising?: (it: Export) => Export }).promising ?? ((it) => it);

export class Instance {
  readonly #module: WebAssembly.Module;
  #exports: Exports | undefined;
  /** Why calls on further stacks have failed, innermost first. */
  readonly #failures: unknown[] = [];

  constructor(module: WebAssembly.Module) {
    this.#module = module;
  }

  async answer<M extends Method>(request: Request<M>): Promise<Answer<M>> {
    this.#exports ??= await this.#instantiate();
    const { memory, resize, address, length, answer } = this.#exports;
    const buffer = () => new Uint8Array(memory.buffer, address() >>> 0, length());
    const json = JSON.stringify({ ...request, text: request.text.toWellFormed() });
    const bytes = new TextEncoder().encode(json);
    resize(bytes.length);
    buffer().set(bytes);
    try {
      await promising(answer)(0);
    } catch (error) {
      // A trap unwinds nothing, so the instance can't be used again.
      this.#exports = undefined;
      const [cause = error] = this.#failures.splice(0);
      throw new Error(explain(cause, new TextDecoder().decode(buffer())));
    }
    return JSON.parse(new TextDecoder().decode(buffer()));
  }

  async #instantiate(): Promise<Exports> {
    // If the work fails, the compiler finds no result and traps in turn.
    const on_new_stack = (work: number) => {
      Promise.resolve(resume(work)).catch((error) => this.#failures.push(error));
    };
    const instance = await WebAssembly.instantiate(this.#module, { host: { on_new_stack } });
    const exports = instance.exports as unknown as Exports;
    const resume = promising(exports.resume);
    return exports;
  }
}

function explain(error: unknown, panic: string): string {
  if (!(error instanceof WebAssembly.RuntimeError)) {
    return "this code recurses deeper than the browser's stack allows. Does a macro never end?";
  }
  return panic
    ? `this is a bug in clsl; please report it with the code. It ${panic}`
    : "the compiler ran out of memory.";
}
