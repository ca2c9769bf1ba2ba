import type { Api } from "@/api/types";
import { counted, inWords } from "@/ui/format";
import { type Access, scopesInWords } from "../members/roles";

type Entry = Pick<Api["AuditEntry"], "action" | "details" | "subject" | "author">;

/** The columns that the database's triggers keep. Each action has only some of them. */
interface Details extends Access {
  id: string;
  name: string;
  /** It is taken out when that account is deleted. */
  email?: string;
  number: number;
  version: number;
  note: string;
  runs_total: number;
  origin: Api["RunSummary"]["origin"];
  sha256: string;
}

const RUN_VERBS = {
  queued: "Queued",
  batch: "Opened",
  uploaded: "Uploaded",
  live: "Kept",
  track: "Imported",
};

function roleInWords({ role, scopes }: Access): string {
  if (role === "researcher") return `a researcher with ${scopesInWords(scopes)}`;
  return role === "lead" ? "a lead" : "an observer";
}

/** What the author of an entry did. */
export function sentenceOf({ action, details, subject, author }: Entry): string {
  const told = details as unknown as Details;
  const member = told.email ?? "a deleted account";
  const named = (kind: string) => (subject === null ? `a deleted ${kind}` : `“${subject}”`);
  const source = `version ${told.version} of ${named("experiment")}`;
  // The start of an id is enough to match the entries about one run or batch.
  const id = told.id?.slice(0, 8);
  switch (action) {
    case "project.created":
      return `Created the project as “${told.name}”.`;
    case "project.renamed":
      return `Renamed the project to “${told.name}”.`;
    case "member.added":
      return `Added ${member} as ${roleInWords(told)}.`;
    case "member.changed":
      return `Made ${member} ${roleInWords(told)}.`;
    case "member.joined":
      return "Joined the project.";
    case "member.removed":
      return told.email === author ? "Left the project." : `Removed ${member}.`;
    case "experiment.saved":
      return `Saved version ${told.number} of ${named("experiment")}${told.note && `, with the note “${told.note}”`}.`;
    case "experiment.deleted":
      return `Deleted the experiment “${told.name}”.`;
    case "batch.submitted":
      return `Queued batch ${id}: ${counted(told.runs_total, "run")} of ${source}.`;
    case "study.submitted":
    case "fit.submitted":
      return `Queued ${action.split(".")[0]} ${id} of ${source}.`;
    case "run.added":
      return `${RUN_VERBS[told.origin]} run ${id} of ${source}.`;
    case "batch.cancelled":
    case "batch.deleted":
    case "study.cancelled":
    case "study.deleted":
    case "fit.cancelled":
    case "fit.deleted":
    case "run.cancelled":
    case "run.deleted":
      return `${inWords(action.split(".").reverse().join(" "))} ${id}.`;
    case "model.uploaded":
      return `Uploaded version ${told.number} of ${named("model")}, with SHA-256 ${told.sha256.slice(0, 12)}.`;
    case "model.version_deleted":
      return `Deleted version ${told.number} of ${named("model")}.`;
    default:
      return `${action}: ${JSON.stringify(details)}`;
  }
}
