import { useOutletContext } from "react-router";
import type { Api } from "@/api/types";
import type { Recording } from "./recording";

export interface OpenRun {
  run: Api["Run"];
  project: Api["Project"];
  recording: Recording;
}

/** For the tabs of a run that is done. */
export const useOpenRun = (): OpenRun => useOutletContext();
