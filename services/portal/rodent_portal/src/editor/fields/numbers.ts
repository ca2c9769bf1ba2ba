import type { Schema } from "@/document/schema";
import { formatNumber } from "@/ui/format";
import type { Reading } from "./useTyped";

/** A typed number, with a decimal point or comma, if the schema allows it. */
export function readNumber(text: string, schema: Schema): Reading<number | null> {
  const typed = text.replace(/\s/g, "").replace("−", "-");
  if (typed === "") return schema.nullable ? { value: null } : { fault: "Enter a number." };
  const whole = schema.type === "integer";
  const grouped = /^-?[1-9]\d{0,2}(,\d{3})+$/.test(typed);
  if (grouped && !whole) return { fault: "Leave the comma out, or write a point for decimals." };
  const value = Number(grouped ? typed.replaceAll(",", "") : typed.replace(",", "."));
  if (!Number.isFinite(value)) return { fault: "Enter a number." };
  if (whole && !Number.isSafeInteger(value))
    return { fault: "Enter a whole number, of at most 15 digits." };
  const {
    minimum = -Infinity,
    maximum = Infinity,
    exclusiveMinimum = -Infinity,
    exclusiveMaximum = Infinity,
  } = schema;
  if (value < minimum) return { fault: `At least ${formatNumber(minimum, 6)}.` };
  if (value > maximum) return { fault: `At most ${formatNumber(maximum, 6)}.` };
  if (value <= exclusiveMinimum)
    return { fault: `More than ${formatNumber(exclusiveMinimum, 6)}.` };
  if (value >= exclusiveMaximum)
    return { fault: `Less than ${formatNumber(exclusiveMaximum, 6)}.` };
  return { value };
}

/** The nearest whole count, of units that are each `scale`, to a typed amount. */
export function readScaled(text: string, schema: Schema, scale: number): Reading<number | null> {
  const { minimum = -Infinity, maximum = Infinity } = schema;
  const reading = readNumber(text, { minimum: minimum * scale, maximum: maximum * scale });
  return "fault" in reading ? reading : { value: Math.round(Number(reading.value) / scale) };
}
