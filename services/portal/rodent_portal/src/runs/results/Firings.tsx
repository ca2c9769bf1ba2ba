import { Section } from "@/ui/Section";
import { OwnerTable } from "./OwnerTable";
import { ownersIn, type Shown } from "./shown";

const MEASURES = ["firings", "first_firing_s"];

export function Firings({ runs }: { runs: [Shown, ...Shown[]] }) {
  if (ownersIn(runs, "trigger").length === 0) return null;
  return (
    <Section title="Triggers" description="A firing counts at once, though its actions may wait.">
      <OwnerTable label="Firings by trigger" runs={runs} kind="trigger" measures={MEASURES} />
    </Section>
  );
}
