import { type Place, readValue } from "./places";
import { required } from "./readings";

export interface Override {
  place: Place;
  text: string;
}

export interface Variant {
  key: number;
  name: string;
  overrides: Override[];
}

export const CONTROL: Variant = { key: 0, name: "control", overrides: [] };

export function faultInName({ key, name }: Variant, all: Variant[]): string | undefined {
  if (!/^\w[\w-]*$/.test(name)) return "Use letters, digits, _ and -, with no - at the start.";
  if (all.some((other) => other.key < key && other.name === name))
    return "Another variant has this name.";
  return undefined;
}

export function overridesToSend(noun: string, { name, overrides }: Variant) {
  return Object.fromEntries(
    overrides.map(({ place, text }) => [
      place.name,
      required(`${noun} “${name}”, ${place.words}`, readValue(place.schema, text)),
    ]),
  );
}

/** As the server takes them. It throws for the first that cannot be read. */
export function variantsToSend(variants: Variant[]) {
  const entries = variants.map((variant) => {
    const fault = faultInName(variant, variants);
    if (fault) throw new Error(`Variant “${variant.name}”: ${fault}`);
    return [variant.name, overridesToSend("Variant", variant)] as const;
  });
  return Object.fromEntries(entries);
}
