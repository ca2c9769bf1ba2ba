import { dequal } from "dequal";
import type { Need } from "@/api/access";
import type { Api, Document } from "@/api/types";
import { type Path, valueAt } from "./paths";
import type { Action, Trigger } from "./triggers";

/** As much of JSON Schema as the document's own uses. */
export interface Schema {
  $ref?: string;
  $defs?: Record<string, Schema>;
  anyOf?: Schema[];
  oneOf?: Schema[];
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  items?: Schema;
  prefixItems?: Schema[];
  type?: string;
  const?: unknown;
  enum?: string[];
  default?: unknown;
  description?: string;
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: number;
  exclusiveMaximum?: number;
  maxLength?: number;
  minItems?: number;
  maxItems?: number;
  pattern?: string;
  nullable?: boolean;
  /** Documents leave it out while it has its default. */
  "x-unwritten-default"?: boolean;
}

/** Follows references, and picks the branch of a union that `value` belongs to. */
function resolved(root: Schema, schema: Schema, value: unknown): Schema {
  const { $ref, anyOf, oneOf, ...own } = schema;
  if ($ref) return { ...root.$defs?.[$ref.slice("#/$defs/".length)], ...own };
  const branches = (anyOf ?? oneOf)?.map((branch) => resolved(root, branch, value));
  if (!branches) return schema;
  const type = valueAt(value, ["type"]);
  const chosen = branches.find((branch) => branch.properties?.type?.const === type) ?? branches[0];
  return { ...chosen, ...own, nullable: branches.some((branch) => branch.type === "null") };
}

export const schemaAt = (reference: Api["Reference"], document: Document, path: Path): Schema =>
  schemaIn(reference.document_schema as Schema, path, document);

export function schemaIn(root: Schema, path: Path, document?: unknown): Schema {
  return path.reduce((outer: Schema, key, depth) => {
    const inner =
      outer.properties?.[key] ??
      outer.prefixItems?.[Number(key)] ??
      outer.items ??
      outer.additionalProperties;
    return resolved(
      root,
      typeof inner === "object" ? inner : {},
      valueAt(document, path.slice(0, depth + 1)),
    );
  }, root);
}

/** A new part of a document, with the schema's defaults for whatever is not given. */
export function withDefaults<Name extends keyof Api>(
  reference: Api["Reference"],
  name: Name,
  given: Partial<Api[Name]>,
): Api[Name] {
  const fields = Object.entries(
    (reference.document_schema as Schema).$defs?.[name]?.properties ?? {},
  );
  const kept = fields.filter(
    ([key, field]) => key in given || ("default" in field && !field["x-unwritten-default"]),
  );
  const defaults = Object.fromEntries(
    kept.map(([key, field]) => [key, structuredClone(field.default)]),
  );
  return { ...defaults, ...given } as Api[Name];
}

export function needOfAction(
  reference: Api["Reference"],
  document: Document,
  action: Action,
): Need {
  const need =
    action.type === "source"
      ? document.stimuli.find(({ id }) => id === action.source)?.type
      : reference.action_scopes[action.type];
  return need ?? "lead";
}

const needsOfActions = (reference: Api["Reference"], document: Document, trigger?: Trigger) =>
  trigger?.actions.map((action) => needOfAction(reference, document, action)) ?? [];

/** What it takes to change the value at a path. The database has the last word. */
export function needsAt(reference: Api["Reference"], document: Document, path: Path): Need[] {
  const [key, index] = path;
  if (key === "stimuli") return [document.stimuli[Number(index)]?.type ?? "researcher"];
  const trigger = key === "triggers" ? document.triggers?.[Number(index)] : undefined;
  const need = reference.key_scopes[key as string] ?? "researcher";
  return [need, ...needsOfActions(reference, document, trigger)];
}

/** What it takes to turn one document into another. */
export function needsBetween(
  reference: Api["Reference"],
  before: Document,
  after: Document,
): Need[] {
  const keys = (Object.keys({ ...before, ...after }) as (keyof Document)[]).filter(
    (key) => !dequal(before[key], after[key]),
  );
  const types = new Set([...before.stimuli, ...after.stimuli].map((source) => source.type));
  const ofType = ({ stimuli }: Document, type: string) =>
    stimuli.filter((source) => source.type === type);
  const ofOwnTriggers = (one: Document, other: Document) =>
    (one.triggers ?? [])
      .filter((trigger) => !other.triggers?.some((same) => dequal(same, trigger)))
      .flatMap((trigger) => needsOfActions(reference, one, trigger));
  return [
    ...ofOwnTriggers(before, after),
    ...ofOwnTriggers(after, before),
    ...keys.map((key) => reference.key_scopes[key] ?? "researcher"),
    ...[...types].filter((type) => !dequal(ofType(before, type), ofType(after, type))),
  ];
}
