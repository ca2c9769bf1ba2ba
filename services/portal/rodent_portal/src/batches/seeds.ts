import type { Reading } from "@/editor/fields/useTyped";

/** A seed past 53 bits is a bigint, as in the API's replies. */
export function readSeed(text: string): Reading<number> {
  const digits = text.trim();
  if (!/^\d+$/.test(digits)) return { fault: "Enter a whole number, from 0." };
  if (BigInt(digits) >= 2n ** 63n) return { fault: "This is too large for a seed." };
  const value = Number.isSafeInteger(Number(digits)) ? Number(digits) : BigInt(digits);
  return { value: value as number };
}
