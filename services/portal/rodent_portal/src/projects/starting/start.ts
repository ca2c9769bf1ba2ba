import { api, http, replyOf } from "@/api/client";
import type { Api } from "@/api/types";
import { counted } from "@/ui/format";

export const BLANK = "blank floor";
export const FILE = "imported file";

/** What an experiment starts from. Each choice keeps its inputs while another is tried. */
export interface Start {
  /** `BLANK`, `FILE`, or a template's name. */
  choice: string;
  width: number | string;
  depth: number | string;
  file: File | null;
}

export const FIRST_START: Start = { choice: BLANK, width: 100, depth: 100, file: null };

export function useTemplates() {
  return api.useQuery("get", "/api/v1/templates", {}, { staleTime: Infinity });
}

export class Refusal extends Error {
  constructor(readonly errors: Api["Diagnostic"][]) {
    super(`The file has ${counted(errors.length, "error")}. Correct it, and choose it again.`);
  }
}

/** The service reads the bytes, so that it can tell their encoding and give their lines. */
async function inspect(content: Blob) {
  const { document, report } = await replyOf(
    http.POST("/api/v1/inspect", { body: content, bodySerializer: (body) => body }),
  );
  return { document, errors: report.diagnostics.filter(({ severity }) => severity === "error") };
}

async function blankFloor(width: number, depth: number) {
  const blank = { arena: { width, depth }, rat: { start: [width / 4, depth / 2] } };
  const { document, errors } = await inspect(new Blob([JSON.stringify(blank)]));
  if (document && errors.length === 0) return document;
  throw new Error(`This floor cannot be used. ${errors.map(({ message }) => message).join(" ")}`);
}

async function imported(file: File | null) {
  if (!file) throw new Error("Choose the file to import.");
  const content = await file.arrayBuffer().catch(() => {
    throw new Error("The file has changed or moved since you chose it. Choose it again.");
  });
  const { document, errors } = await inspect(new Blob([content]));
  if (document && errors.length === 0) return document;
  throw new Refusal(errors);
}

/** What to ask the API for. A floor or a file is checked first, so that nothing is half made. */
export async function requestFor(start: Start): Promise<Api["NewExperiment"]> {
  if (start.choice === FILE) return { document: await imported(start.file) };
  if (start.choice !== BLANK) return { template: start.choice };
  return { document: await blankFloor(Number(start.width), Number(start.depth)) };
}
