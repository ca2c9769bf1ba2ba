import type { ReactNode } from "react";
import { InspectionContext, useInspecting } from "./inspection";

export function Checking({ children }: { children: ReactNode }) {
  return <InspectionContext value={useInspecting()}>{children}</InspectionContext>;
}
