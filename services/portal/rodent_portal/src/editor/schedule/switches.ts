import type { Api, Document, Source } from "@/api/types";
import { find, type Thing } from "@/document/things";

/** A door or a source: what a schedule can switch. */
export type Switched = Api["Door"] | Source;
type Event = Switched["events"][number];

export const switchedOf = (document: Document, { kind, id }: Thing): Switched | undefined =>
  kind === "door" || kind === "source" ? find(document, kind, id) : undefined;

/** The state at the start, or the one that an event sets. */
export const isOn = (one: Switched | Event): boolean => ("open" in one ? one.open : one.active);

export const wordsFor = (item: Switched) =>
  "open" in item
    ? { key: "open", on: "Open", off: "Closed" }
    : { key: "active", on: "On", off: "Off" };

const inOrder = (item: Switched): Event[] => item.events.toSorted((a, b) => a.step - b.step);

/** Adds a switch to the opposite of the state at that step, and returns its place in the list. */
export function addSwitch(item: Switched, step: number): number {
  const before = inOrder(item).findLast((event) => event.step <= step) ?? item;
  const later = item.events.findIndex((event) => event.step > step);
  const index = later < 0 ? item.events.length : later;
  if ("open" in item) item.events.splice(index, 0, { step, open: !isOn(before) });
  else item.events.splice(index, 0, { step, active: !isOn(before) });
  return index;
}

/** Half-way from the last switch to the end. */
export function nextStep(item: Switched, steps: number): number {
  const last = inOrder(item).at(-1)?.step ?? 0;
  return Math.max(Math.floor((last + steps) / 2), last + 1);
}

/** The stretches of a run, from step to step, in which it is on or open. */
export function spansOn(item: Switched, steps: number): [number, number][] {
  const spans: [number, number][] = [];
  let since = isOn(item) ? 0 : undefined;
  for (const event of inOrder(item).filter(({ step }) => step < steps)) {
    if (isOn(event)) since ??= event.step;
    else if (since !== undefined) {
      if (event.step > since) spans.push([since, event.step]);
      since = undefined;
    }
  }
  return since === undefined ? spans : [...spans, [since, steps]];
}

/** The steps to which a switch can move without meeting another, or the end. */
export function roomOf(item: Switched, index: number, steps: number): [number, number] {
  const own = (item.events[index] as Event).step;
  const others = item.events.map(({ step }) => step);
  const low = Math.max(-1, ...others.filter((step) => step < own)) + 1;
  const high = Math.min(steps, ...others.filter((step) => step > own)) - 1;
  return [low, Math.max(high, low)];
}
