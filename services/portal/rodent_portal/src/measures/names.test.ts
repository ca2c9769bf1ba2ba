import { expect, test } from "vitest";
import type { Document } from "@/api/types";
import { describeMeasure, formatMeasure, labelWithUnit } from "./names";

const document = {
  arena: { regions: [{ id: "nest", label: "Home" }] },
  arenas: [{ id: "field", regions: [{ id: "middle", label: "Centre" }] }],
  triggers: [{ id: "nest", label: "Back home" }],
  stimuli: [
    { id: "nest", label: "Bedding" },
    { id: "response", label: "" },
  ],
} as Document;

test.each([
  ["distance_cm", "Totals", "Distance (cm)"],
  ["nest.distance_cm", "Region: Home", "Distance (cm)"],
  ["nest.mean_exposure", "Source: Bedding", "Mean exposure"],
  ["unassigned.time_s", "Region: Outside every region", "Time (s)"],
  ["middle.entries", "Region: Centre", "Entries"],
  ["nest.first_firing_s", "Trigger: Back home", "First firing (s)"],
  ["gone.entries", "Region: gone", "Entries"],
  ["response.dominant_steps", "Source: response", "Steps dominant"],
  ["readout.distance_cm", "Read-outs", "distance_cm"],
  ["readout.entries.from_0.5s", "Read-outs", "entries"],
  ["response.affected_steps", "Response", "Steps affected"],
])("%s is put in words", (name, group, label) => {
  const measure = describeMeasure(document, name);
  expect([measure.group, labelWithUnit(measure)]).toEqual([group, label]);
});

test.each([
  ["nest.first_entry_s", null, "Never"],
  ["nest.first_exposure_step", Number.NaN, "Never"],
  ["nest.first_firing_s", null, "Never"],
  ["nest.first_entry_s", undefined, "–"],
  ["nest.first_entry_s", 0, "0"],
  ["mean_speed_cm_s", null, "–"],
  ["distance_cm", 12345.678, "12,345.68"],
  ["nest.mean_exposure", 0.0012345, "0.00123"],
  ["nest.mean_exposure", -0.00000012, "-1.2e-7"],
])("%s of %s reads %s", (name, value, text) => {
  expect(formatMeasure(name, value)).toBe(text);
});
