import { Section } from "@/ui/Section";
import { Facts } from "./parts";

const DEFINITIONS = {
  Distance: "The straight distance on the plan of each step, added up. A passage adds none.",
  Entries:
    "The starting region has one, at 0 s. A return counts only if the rat had gone further from the region than the entry margin.",
  "Exposed, affected":
    "A step at which the exposure, or the response, is above the exposure threshold.",
  "Total exposure": "Exposure × seconds: the area under its line.",
  Dominant: "The source with the largest pull or push at a step.",
  "Never, –": "What never happened, and what has no value. Neither is 0.",
};

export function Definitions() {
  return (
    <Section title="Definitions" description="The measures count steps, and so not the start.">
      <Facts facts={DEFINITIONS} />
    </Section>
  );
}
