export type Path = readonly (string | number)[];
type Container = Record<string | number, unknown>;

export function valueAt(root: unknown, path: Path): unknown {
  return path.reduce((value, key) => (value as Container | null | undefined)?.[key], root);
}

/** Objects that are missing on the way are made, as a material's first override needs. */
export function setAt(root: unknown, path: Path, value: unknown): void {
  let container = root as Container;
  for (const key of path.slice(0, -1)) {
    container[key] ??= {};
    container = container[key] as Container;
  }
  container[path.at(-1) as string] = value;
}

export const pointerTo = (path: Path): string =>
  path.map((key) => `/${String(key).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");

export const pathOf = (pointer: string): string[] =>
  pointer
    .split("/")
    .slice(1)
    .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
