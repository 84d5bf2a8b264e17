// The page's side of the worker. It sends one request at a time, and drops those that are stale.

import type { Answer, Method, Reply, Request } from "./protocol.ts";

/** How long a request about an older text may keep a newer one waiting, in milliseconds. */
const PATIENCE = 1000;

interface Job {
  request: Request;
  settle(reply: Reply | undefined): void;
}

export class Compiler {
  readonly #module: WebAssembly.Module;
  #worker: Worker;
  #waiting: Job[] = [];
  #running: Job | undefined;
  #isOverdue = false;
  #timer: number | undefined;

  constructor(module: WebAssembly.Module) {
    this.#module = module;
    this.#worker = this.#start();
  }

  /** Gives `undefined` if a later request made this one useless. Rejects if the compiler fails. */
  async ask<M extends Method>(request: Request<M>): Promise<Answer<M> | undefined> {
    const reply = await new Promise<Reply | undefined>((settle) => {
      // Each line that is typed needs its own indentation.
      const replaces = (job: Job) =>
        job.request.method === request.method && request.method !== "indentation";
      for (const job of this.#waiting.filter(replaces)) job.settle(undefined);
      this.#waiting = this.#waiting.filter((job) => !replaces(job));
      // The picture goes first.
      this.#waiting[request.method === "program" ? "unshift" : "push"]({ request, settle });
      this.#advance();
    });
    if (reply && "failure" in reply) throw new Error(reply.failure);
    return reply?.answer as Answer<M> | undefined;
  }

  /** As `ask`, for a feature that can do without. The analysis reports any failure. */
  tryAsk<M extends Method>(request: Request<M>): Promise<Answer<M> | undefined> {
    return this.ask(request).catch(() => undefined);
  }

  close(): void {
    this.#worker.terminate();
  }

  #start(): Worker {
    const worker = new Worker("worker.js");
    worker.onmessage = ({ data }: MessageEvent<Reply>) => this.#finish(data);
    worker.onerror = () => this.#restart({ failure: "the compiler could not be started." });
    worker.postMessage(this.#module);
    return worker;
  }

  #restart(reply: Reply | undefined): void {
    if (!this.#running) return;
    this.#worker.onmessage = null;
    this.#worker.terminate();
    this.#worker = this.#start();
    this.#finish(reply);
  }

  #finish(reply: Reply | undefined): void {
    window.clearTimeout(this.#timer);
    this.#running?.settle(reply);
    this.#running = undefined;
    this.#isOverdue = false;
    this.#advance();
  }

  #advance(): void {
    if (this.#running) {
      const { text } = this.#running.request;
      const edit = this.#waiting.find(({ request }) => request.method === "program");
      // Only an edit asks for a program, so what is running has been overtaken.
      if (this.#isOverdue && edit && edit.request.text !== text) {
        const stale = this.#waiting.filter(({ request }) => request.text === text);
        for (const job of stale) job.settle(undefined);
        this.#waiting = this.#waiting.filter((job) => !stale.includes(job));
        this.#restart(undefined);
      }
      return;
    }
    this.#running = this.#waiting.shift();
    if (!this.#running) return;
    this.#worker.postMessage(this.#running.request);
    this.#timer = window.setTimeout(() => {
      this.#isOverdue = true;
      this.#advance();
    }, PATIENCE);
  }
}
