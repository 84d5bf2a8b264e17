// Draws frames when something has changed, and keeps the time, the size and the pointer.

import { byId } from "../dom.ts";
import type { Pipeline, Renderer } from "./renderer.ts";
import type { Uniforms } from "./uniforms.ts";

export interface Scene {
  renderer: Renderer;
  pipeline: Pipeline;
  uniforms: Uniforms;
}

const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export class Player {
  readonly #frame = byId("frame");
  #scene: Scene | undefined;
  #isPlaying = false;
  #seconds = 0;
  /** When the last frame was drawn, if time has been running since. */
  #then: number | undefined;
  #pointer: [number, number] = [0.5, 0.5];
  #isStale = false;
  #isDrawing = false;

  constructor() {
    new ResizeObserver(() => this.redraw()).observe(this.#frame);
    this.#frame.onpointerdown = this.#frame.onpointermove = ({ clientX, clientY }) => {
      const { left, top, width, height } = this.#frame.getBoundingClientRect();
      this.#point((clientX - left) / width, (clientY - top) / height);
    };
    this.#frame.onkeydown = (event) => {
      const [step, [x, y]] = [ARROWS[event.key], this.#pointer];
      if (!step) return;
      event.preventDefault();
      this.#point(x + step[0] / 32, y + step[1] / 32);
    };
    byId("play").onclick = () => this.#play(!this.#isPlaying);
    byId("rewind").onclick = () => this.rewind();
    this.#play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
  }

  get scene(): Scene | undefined {
    return this.#scene;
  }

  show(scene: Scene | undefined): void {
    this.#scene?.pipeline.dispose();
    this.#scene = scene;
    this.#frame.classList.toggle("takes-pointer", scene?.uniforms.reads("pointer") ?? false);
    if (!scene) this.#frame.replaceChildren();
    this.redraw();
  }

  rewind(): void {
    this.#seconds = 0;
    this.#then = undefined;
    this.redraw();
  }

  redraw(): void {
    this.#isStale = true;
    if (!this.#isDrawing) void this.#run();
  }

  #play(isPlaying: boolean): void {
    this.#isPlaying = isPlaying;
    byId("play").ariaLabel = byId("play").title = isPlaying ? "Pause" : "Play";
    byId("play").classList.toggle("playing", isPlaying);
    this.redraw();
  }

  #point(x: number, y: number): void {
    const inside = (share: number) => Math.min(Math.max(share, 0), 1);
    this.#pointer = [inside(x), inside(y)];
    if (this.#scene?.uniforms.reads("pointer")) this.redraw();
  }

  async #run(): Promise<void> {
    this.#isDrawing = true;
    while (this.#isStale) {
      const now = await new Promise(requestAnimationFrame);
      const scene = this.#scene;
      this.#isStale = this.#isPlaying && (scene?.uniforms.reads("time") ?? false);
      // Time stands still while the page is hidden.
      if (this.#isStale) this.#seconds += Math.min(now - (this.#then ?? now), 1000) / 1000;
      this.#then = this.#isStale ? now : undefined;
      // A slow shader gets fewer frames, rather than a queue of them. Only a lost device fails.
      if (scene) await this.#draw(scene).catch(() => {});
    }
    this.#isDrawing = false;
  }

  async #draw({ renderer, pipeline, uniforms }: Scene): Promise<void> {
    const { canvas } = renderer;
    const pixels = (length: number) =>
      Math.max(1, Math.round(length * Math.min(devicePixelRatio, 2)));
    const [width, height] = [pixels(this.#frame.clientWidth), pixels(this.#frame.clientHeight)];
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    if (!canvas.isConnected) this.#frame.replaceChildren(canvas);
    uniforms.give({ time: [this.#seconds], size: [width, height], pointer: this.#pointer });
    pipeline.draw(uniforms.blocks);
    byId("clock").textContent = `${this.#seconds.toFixed(1)} s`;
    byId("size").textContent = `${width} × ${height}`;
    await renderer.idle();
  }
}
