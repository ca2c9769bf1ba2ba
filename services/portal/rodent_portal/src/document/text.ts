import compactly from "json-stringify-pretty-compact";
import { http, replyOf } from "@/api/client";
import type { Api, Document } from "@/api/types";

export const textOf = (document: Document): string =>
  `${compactly(document, { maxLength: 100 })}\n`;

/** Have the server read a document's text, or a file in any encoding that it knows. */
export function inspect(content: string | Blob, signal?: AbortSignal): Promise<Api["Inspection"]> {
  return replyOf(http.POST("/api/v1/inspect", { body: {}, bodySerializer: () => content, signal }));
}
