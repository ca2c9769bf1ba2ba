import type { Api, Document } from "@/api/types";
import { find } from "./things";

export type Trigger = Api["Trigger"];
export type Action = Trigger["actions"][number];

export const passagesOf = ({ actions }: Trigger): Api["PassageAction"][] =>
  actions.filter((action) => action.type === "passage");

/** The zone or the region that a trigger watches. */
export const placeOf = (document: Document, { zone, region }: Trigger) =>
  zone ?? find(document, "region", region ?? "");
