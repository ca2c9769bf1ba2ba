import { Badge } from "@mantine/core";
import { inWords } from "@/ui/format";
import type { Work } from "./work";

const COLOURS: Record<Work["state"], string> = {
  queued: "gray",
  running: "yellow",
  done: "lab",
  failed: "red",
  cancelled: "gray",
};

export function StateBadge({ state }: Pick<Work, "state">) {
  return (
    <Badge color={COLOURS[state]} miw="max-content">
      {inWords(state)}
    </Badge>
  );
}
