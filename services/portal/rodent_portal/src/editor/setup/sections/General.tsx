import { Checkbox } from "@mantine/core";
import { useState } from "react";
import { whyNot } from "@/api/access";
import type { Document } from "@/api/types";
import { formatSeconds } from "@/ui/clock";
import { Explained } from "@/ui/guarded";
import { useDraft, useEditor } from "../../context";
import { LongTextField, NumberField, TextField } from "../../fields/fields";
import { retime, timedParts } from "../../schedule/retime";
import { Note, Pairs, Subheading } from "./parts";

export function General() {
  const { draft, project } = useEditor();
  const { dt, steps } = useDraft((now) => now.document.simulation);
  const refusal = useDraft(({ document }) =>
    whyNot(project, ...timedParts(document).map(({ need }) => need)),
  );
  const [wantsTimes, setWantsTimes] = useState(true);
  const keepsTimes = wantsTimes && !refusal;

  function writeStepLength(document: Document, value: number | null) {
    // From before the typing began, so that the lengths passed on the way round nothing off.
    const now = draft.getState();
    const before = now.gesture === "/simulation/dt" ? now.past.at(-1) : undefined;
    retime(document, (before ?? now).document, value as number);
  }

  return (
    <>
      <TextField path={["name"]} label="Name" />
      <LongTextField path={["notes"]} label="Notes" />
      <Pairs>
        <NumberField path={["simulation", "seed"]} label="Seed" />
        <NumberField
          path={["simulation", "dt"]}
          label="Step length"
          unit="s"
          write={keepsTimes ? writeStepLength : undefined}
        />
        <NumberField path={["simulation", "steps"]} label="Steps" />
        <NumberField path={["simulation", "steps"]} label="Duration" unit="s" scale={dt} />
      </Pairs>
      <Note>A run lasts {formatSeconds(steps * dt)}.</Note>
      <Explained whyNot={refusal}>
        <Checkbox
          size="xs"
          label="Keep the duration and the schedule's times when the step length changes"
          checked={keepsTimes}
          disabled={refusal !== undefined}
          aria-description={refusal}
          onChange={(event) => setWantsTimes(event.target.checked)}
        />
      </Explained>
      <Subheading>The summary</Subheading>
      <Pairs>
        <NumberField path={["simulation", "entry_margin"]} label="Entry margin" unit="cm" />
        <NumberField path={["simulation", "exposure_threshold"]} label="Exposure threshold" />
      </Pairs>
      <Note>
        A return to a region is an entry if the rat had left it by more than the margin. A step
        counts as exposed above the threshold.
      </Note>
    </>
  );
}
