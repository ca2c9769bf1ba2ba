import { useMemo } from "react";
import type { Api, Document } from "@/api/types";
import type { Path } from "@/document/paths";
import { type Schema, schemaAt } from "@/document/schema";
import { nameOf } from "@/document/things";
import { useDraft, useEditor } from "@/editor/context";
import { readNumber } from "@/editor/fields/numbers";
import type { Reading } from "@/editor/fields/useTyped";
import { inWords } from "@/ui/format";

/** A value of the document that a variant can override. */
export interface Place {
  /** As the server names it: `stimuli.lamp.intensity`. */
  name: string;
  words: string;
  path: Path;
  value: unknown;
  schema: Schema;
}

/** What only names or describes, what only a study uses, and what the batch itself sets. */
const LEFT_OUT =
  /^(schema_version|name|template|notes|environment|simulation\.(seed|steps)|controller\.(model|fit|variation))$/;
const NAMING = new Set(["id", "type", "label", "colour"]);

function placesIn(reference: Api["Reference"], document: Document): Place[] {
  function within(value: unknown, path: Path, names: string[], words: string[]): Place[] {
    const name = names.join(".").replace(/^arena\.(?=(regions|walls|doors|bridges)\.)/, "");
    if (LEFT_OUT.test(name)) return [];
    if (Array.isArray(value) && value[0]?.id) {
      // Only an entry point's id may be used again in another arena.
      const heading = path.at(-1) === "entry_points" ? words : words.slice(-1);
      return value.flatMap((item, index) =>
        within(item, [...path, index], [...names, item.id], [...heading, nameOf(item)]),
      );
    }
    if (value && typeof value === "object" && !Array.isArray(value)) {
      return Object.entries(value).flatMap(([key, inner]) =>
        NAMING.has(key)
          ? []
          : within(inner, [...path, key], [...names, key], [...words, inWords(key)]),
      );
    }
    const schema = schemaAt(reference, document, path);
    const isSimple = schema.type !== "array" && schema.type !== "object";
    const isNumbers = schema.prefixItems !== undefined && value !== null;
    return isSimple || isNumbers ? [{ name, words: words.join(" › "), path, value, schema }] : [];
  }
  return within(document, [], [], []);
}

/** Those of the saved version. */
export function usePlaces(): Place[] {
  const { reference } = useEditor();
  const document = useDraft((draft) => draft.saved.document);
  return useMemo(() => placesIn(reference, document), [reference, document]);
}

export const asText = (value: unknown): string =>
  Array.isArray(value) ? value.join(", ") : String(value ?? "");

export function readValue(schema: Schema, text: string): Reading<unknown> {
  if (schema.type === "boolean" && text !== "") return { value: text === "true" };
  if (schema.type === "number" || schema.type === "integer") return readNumber(text, schema);
  if (!schema.prefixItems) return { value: text === "" && schema.nullable ? null : text };
  const parts = text.split(",").map((part) => readNumber(part, {}));
  const value = parts.flatMap((part) => ("value" in part ? [part.value] : []));
  return value.length === parts.length && value.length === schema.prefixItems.length
    ? { value }
    : { fault: `Enter ${schema.prefixItems.length} numbers, with commas between.` };
}
