// Takes a text to a picture: compiles it, has the driver prepare it, and outlives a lost device.

import type { Compiler } from "../compiler/client.ts";
import type { Api } from "../compiler/protocol.ts";
import { byId, element, messageOf } from "../dom.ts";
import { controls } from "./controls.ts";
import { openRenderer } from "./open.ts";
import { Player } from "./player.ts";
import type { Renderer } from "./renderer.ts";
import { Uniforms } from "./uniforms.ts";

const NAMES: Record<Api, string> = { webgpu: "WebGPU", webgl2: "WebGL2" };

/** If the device is lost twice within so many milliseconds, the shader is the likely cause. */
const SOON = 30_000;

export class Preview {
  readonly #compiler: Compiler;
  readonly #player = new Player();
  readonly #menu = byId<HTMLSelectElement>("shader");
  #renderer = this.#open();
  #lostAt = -SOON;
  #text = "";
  /** The last text that was drawn, for a new device to draw while the current one has a mistake. */
  #lastGood: string | undefined;
  #uniforms: Uniforms | undefined;
  /** Counts the updates, so that one which has been overtaken can stop. */
  #version = 0;
  #isHeld = true;

  constructor(compiler: Compiler, onChooseShader: () => void) {
    this.#compiler = compiler;
    this.#menu.onchange = onChooseShader;
  }

  /** The name of the fragment shader that the user chose, if there was a choice. */
  get shader(): string {
    return this.#menu.value;
  }

  /** Forgets the picture, its controls and its time, to start on another text. */
  clear(): void {
    this.#version++;
    this.#lastGood = this.#uniforms = undefined;
    this.#isHeld = false;
    this.#player.show(undefined);
    this.#player.rewind();
    this.#menu.replaceChildren();
    byId("controls").replaceChildren();
    this.#menu.hidden = byId("gate").hidden = true;
    this.#notify("");
  }

  /** Runs nothing on the GPU until the user presses a button, under this explanation. */
  hold(reason: string, onRun?: () => void): void {
    this.#version++;
    this.#isHeld = true;
    byId("gate-reason").textContent = reason;
    byId("gate").hidden = false;
    byId("run").onclick = () => {
      this.#isHeld = false;
      byId("gate").hidden = true;
      byId("frame").focus();
      onRun?.();
      void this.update(this.#text);
    };
  }

  /** Draws `text`. If it can't be drawn, the last picture stays. */
  async update(text: string): Promise<void> {
    this.#text = text;
    const version = ++this.#version;
    const refusal = await this.#draw(text, version).catch(messageOf);
    if (version === this.#version) this.#notify(refusal);
  }

  /** Gives the reason why `text` was not drawn, or an empty string. */
  async #draw(text: string, version: number): Promise<string> {
    const renderer = await this.#renderer;
    if (!renderer) return "This browser has neither WebGPU nor WebGL2. The tabs still work.";
    const { api } = renderer;
    const answer = await this.#compiler.ask({ method: "program", text, api, shader: this.shader });
    if (!answer || version !== this.#version) return "";
    if (answer.shader) this.#offer(answer.shaders, answer.shader);
    if (this.#isHeld) return "";
    if ("refusal" in answer) {
      const kept = this.#player.scene ? " This is the last good picture." : "";
      return answer.refusal ?? `The code has an error.${kept}`;
    }
    const pipeline = await renderer.prepare(answer.program).catch((error) => {
      throw new Error(`${NAMES[api]} refused this shader: ${messageOf(error)}`);
    });
    if (version !== this.#version) {
      pipeline.dispose();
      return "";
    }
    const uniforms = new Uniforms(answer.program.reflection, this.#uniforms);
    this.#uniforms = uniforms;
    this.#lastGood = text;
    this.#player.show({ renderer, pipeline, uniforms });
    byId("controls").replaceChildren(...controls(uniforms.fields, () => this.#player.redraw()));
    return "";
  }

  #offer(shaders: string[], chosen: string): void {
    // With one there is no choice, so a second that is added below it is drawn at once.
    const options = shaders.length > 1 ? shaders : [];
    this.#menu.hidden = options.length === 0;
    this.#menu.replaceChildren(
      ...options.map((it) => element("option", { selected: it === chosen }, it)),
    );
  }

  #notify(text: string): void {
    const notice = byId("notice");
    if (notice.textContent !== text) notice.textContent = text;
  }

  async #open(): Promise<Renderer | undefined> {
    const renderer = await openRenderer();
    byId("api").textContent = renderer ? NAMES[renderer.api] : "";
    void renderer?.lost.then(() => this.#recover());
    return renderer;
  }

  async #recover(): Promise<void> {
    this.#player.show(undefined);
    this.#renderer = this.#open();
    if (!this.#isHeld && performance.now() - this.#lostAt < SOON) {
      this.hold("The GPU has stopped twice. Does the shader have a loop that never ends?");
    }
    this.#lostAt = performance.now();
    const [lastGood, version] = [this.#lastGood, ++this.#version];
    if (lastGood && lastGood !== this.#text) await this.#draw(lastGood, version).catch(() => {});
    await this.update(this.#text);
  }
}
