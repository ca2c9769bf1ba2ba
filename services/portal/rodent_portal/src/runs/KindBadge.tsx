import { Badge } from "@mantine/core";

export function KindBadge({ simulated }: { simulated: boolean }) {
  return (
    <Badge color={simulated ? undefined : "yellow"} miw="max-content">
      {simulated ? "Simulated" : "Real animal"}
    </Badge>
  );
}
