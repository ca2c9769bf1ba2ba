import type { Api, Document } from "@/api/types";
import { pathOf, valueAt } from "@/document/paths";
import { nameOf } from "@/document/things";

const spaced = (key: string) => key.replaceAll("_", " ");

function said(value: unknown): string {
  if (value === null || value === undefined) return "not set";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (Array.isArray(value)) return `(${value.join(", ")})`;
  if (typeof value !== "object") return String(value);
  return Object.entries(value)
    .map(([key, inner]) => `${spaced(key)} ${said(inner)}`)
    .join(", ");
}

/** What a suggestion's patch would change, a sentence for each part. */
export function changesOf(document: Document, { patch }: Pick<Api["Suggestion"], "patch">) {
  return patch.flatMap(({ op, path: pointer, value }) => {
    const path = pathOf(pointer as string);
    const [part, index, key = ""] = path;
    const before = valueAt(document, path);
    if (op === "test" || before === value) return [];
    if (part !== "stimuli") return `${before ? "Replaces" : "Adds"} the ${part}: ${said(value)}.`;
    const source = document.stimuli[Number(index)];
    return source
      ? `Changes ${nameOf(source)}: ${spaced(key)} from ${said(before)} to ${said(value)}.`
      : `Adds a source: ${said(value)}.`;
  });
}
