import { EffectFields } from "@/baseline/fields";
import { listOf, nameOf } from "@/document/things";
import { useDraft } from "../../context";
import { ChoiceField, NumberField, PointField, TextField } from "../../fields/fields";
import { Note, Pairs, Subheading } from "./parts";

export function TheRat() {
  return (
    <>
      <Note>
        Drag the rat on the plan, and turn it by its knob. Heading 0 faces right, and 90 down.
      </Note>
      <PointField path={["rat", "start"]} label="Start" />
      <NumberField path={["rat", "heading"]} label="Heading" unit="°" />
      <Subheading>Body</Subheading>
      <Pairs>
        <NumberField path={["rat", "radius"]} label="Body radius" unit="cm" />
        <NumberField path={["rat", "eye_height"]} label="Eye height" unit="cm" />
        <NumberField path={["rat", "max_speed"]} label="Top speed" unit="cm/s" />
        <NumberField path={["rat", "max_turn_rate"]} label="Fastest turn" unit="°/s" />
      </Pairs>
    </>
  );
}

export function Treatment() {
  const regions = listOf(
    useDraft((draft) => draft.document),
    "region",
  );
  const dt = useDraft((draft) => draft.document.simulation.dt);
  const chambers = new Map(regions.map((region) => [region.id, nameOf(region)]));
  const giver = useDraft(({ document }) =>
    document.triggers?.find(
      ({ enabled, actions }) => enabled && actions.some(({ type }) => type === "treatment"),
    ),
  );
  const isMedicine = useDraft(({ document }) => document.treatment.condition === "medicine");
  const given = ["treatment", "administration_step"];
  return (
    <>
      <Note>
        A treatment is recorded with the results. Only an effect that you assume changes the rat's
        behaviour.
      </Note>
      <Pairs>
        <ChoiceField path={["treatment", "condition"]} label="Condition" />
        <TextField path={["treatment", "id"]} label="Id" />
        <NumberField path={["treatment", "dose"]} label="Dose" placeholder="None" />
        <TextField path={["treatment", "unit"]} label="Unit" placeholder="Such as mg/kg" />
        <NumberField path={given} label="Given at step" />
        <NumberField path={given} label="Given after" unit="s" scale={dt} />
      </Pairs>
      {giver && <Note>The trigger {nameOf(giver)} gives it, so its step is not used.</Note>}
      <ChoiceField
        path={["treatment", "chamber"]}
        label="Chamber"
        choices={[...chambers].map(([value, label]) => ({ value, label }))}
      />
      <Subheading>Assumed effect</Subheading>
      {!isMedicine && <Note>It acts only under the condition Medicine.</Note>}
      <EffectFields />
    </>
  );
}
