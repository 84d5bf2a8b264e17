// Pictures, as the tests look at them.

import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { PNG } from "pngjs";

export type Color = [red: number, green: number, blue: number];

/** What the page shows in the box of an element, as a user sees it. */
export async function screenshot(page: Page, selector: string): Promise<PNG> {
  const box = await page.locator(selector).boundingBox();
  assert.ok(box, `${selector} is not shown`);
  return PNG.sync.read(await page.screenshot({ clip: box }));
}

/** The colour at a place that runs from (0, 0) at the top left to (1, 1), each channel from 0 to 1. */
export function colorAt({ width, height, data }: PNG, u: number, v: number): Color {
  const start = 4 * (Math.floor(v * height) * width + Math.floor(u * width));
  return [...data.subarray(start, start + 3)].map((byte) => byte / 255) as Color;
}

/** Allows for the rounding to bytes, and for the place being up to a pixel from the centre of one. */
export function assertNear(found: Color, wanted: Color, where: string): void {
  const isNear = found.every((channel, index) => Math.abs(channel - (wanted[index] ?? 0)) < 0.01);
  assert.ok(isNear, `${where} is ${found.map((it) => it.toFixed(3))}, not ${wanted}`);
}

/** The share of the pixels that differ by more than `allowed` in some channel. */
export function shareDiffering(one: Uint8Array, other: Uint8Array, allowed: number): number {
  assert.equal(one.length, other.length);
  let count = 0;
  for (let pixel = 0; pixel < one.length; pixel += 4) {
    const differs = (at: number) =>
      Math.abs((one[pixel + at] ?? 0) - (other[pixel + at] ?? 0)) > allowed;
    if ([0, 1, 2, 3].some(differs)) count++;
  }
  return (4 * count) / one.length;
}
