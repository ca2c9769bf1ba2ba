/** Seeds have 63 bits, and JavaScript's numbers would round those past 53 without a word. */
const LONG_SEED = /"seed":\s*\d{16}/;

type Reviver = (key: string, value: unknown, context?: { source?: string }) => unknown;

const keepSeed: Reviver = (key, value, context) =>
  key === "seed" && !Number.isSafeInteger(value) && /^\d+$/.test(context?.source ?? "")
    ? BigInt(context?.source as string)
    : value;

/** `JSON.parse`, except that such a seed is a bigint, which `JSON.stringify` writes back whole. */
export function parseJson(text: string) {
  return JSON.parse(text, LONG_SEED.test(text) ? keepSeed : undefined);
}

Object.defineProperty(BigInt.prototype, "toJSON", {
  configurable: true,
  value(this: bigint) {
    return (JSON as unknown as { rawJSON: (text: string) => unknown }).rawJSON(String(this));
  },
});
