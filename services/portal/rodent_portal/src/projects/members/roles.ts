import type { Scope } from "@/api/access";
import type { Api } from "@/api/types";

export type Access = Pick<Api["Member"], "role" | "scopes">;

export const ROLES: Record<Access["role"], string> = {
  observer: "Reads and downloads everything, and changes nothing.",
  researcher: "Also runs and copies experiments, uploads, and edits within their scopes.",
  lead: "Holds every scope, manages members, cancels anyone's work, and deletes.",
};

export const SCOPES: Record<Scope, string> = {
  arena: "Regions, walls, doors and materials",
  simulation: "Seed, timing and environment",
  rodent: "The rat, its start, and its profile or model",
  light: "Sources of light",
  sound: "Sources of sound",
  odour: "Sources of odour",
  treatment: "Condition, dose and chamber",
};

export const EVERY_SCOPE = Object.keys(SCOPES) as Scope[];

export function scopesInWords(scopes: Scope[]): string {
  if (scopes.length === 0) return "no scopes";
  if (EVERY_SCOPE.every((scope) => scopes.includes(scope))) return "every scope";
  const named = new Intl.ListFormat("en-GB").format(scopes);
  return `the ${named} ${scopes.length === 1 ? "scope" : "scopes"}`;
}

export const describeAccess = ({ role, scopes }: Access): string =>
  role === "observer" ? "Can read and download" : `Holds ${scopesInWords(scopes)}`;
