import { readNumber } from "@/editor/fields/numbers";
import type { Reading } from "@/editor/fields/useTyped";

export const readCount = (text: string) =>
  readNumber(text, { type: "integer", minimum: 1 }) as Reading<number>;

export const faultIn = (reading: Reading<unknown>) =>
  "fault" in reading ? reading.fault : undefined;

/** The value, or else an error that names its field, so that the form is not sent. */
export function required<Value>(field: string, reading: Reading<Value>): Value {
  if ("fault" in reading) throw new Error(`${field}: ${reading.fault}`);
  return reading.value;
}
