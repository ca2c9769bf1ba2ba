import { Alert, Badge, Tooltip } from "@mantine/core";
import { Pill } from "lucide-react";
import type { Api } from "@/api/types";
import { effectInWords } from "./effects";

const CAUTION = "The treatment’s effect is the researcher’s assumption, not a prediction";

export function AssumedBadge({ effect }: { effect?: Partial<Api["Effect"]> }) {
  if (!effect) return null;
  const words = `${CAUTION}: ${effectInWords(effect)}.`;
  return (
    <Tooltip label={words}>
      <Badge color="yellow" miw="max-content" tabIndex={0} aria-description={words}>
        Assumed effect
      </Badge>
    </Tooltip>
  );
}

/** Each is of a run or a variant, which is named if there are others. */
export function AssumedEffects({ of }: { of: [name: string, effect?: Partial<Api["Effect"]>][] }) {
  if (!of.some(([, effect]) => effect)) return null;
  return (
    <Alert role="note" color="yellow" icon={<Pill />} title={CAUTION}>
      {of.map(
        ([name, effect]) =>
          effect && (
            <div key={name} style={{ overflowWrap: "anywhere" }}>
              {name || "Assumed"}: {effectInWords(effect)}.
            </div>
          ),
      )}
    </Alert>
  );
}
